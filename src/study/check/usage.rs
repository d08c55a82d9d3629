//! The warnings that need play: a move that is never legal, and an end rule that never decides.
//!
//! A rule earns its place if any form of the game uses it, and is given the benefit of the doubt if any form that
//! has it is too large to explore.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::source::{Source, Span};
use crate::space::Usage;

/// No more positions than this are explored for the sake of warnings.
const MOST_POSITIONS: u64 = 200_000;

pub(super) struct Coverage {
    file: Arc<Source>,
    /// The file's moves and end rules by where they start: the warning to give, or `None` once it is not deserved.
    idle: BTreeMap<usize, Option<Error>>,
    /// The base game's end rules, and whether each decides there.
    base_ends: Vec<(Span, bool)>,
    hidden: Vec<Error>,
    /// For the first form of the game that is slow to run.
    cost: Option<Error>,
}

impl Coverage {
    pub fn new(file: &Arc<Source>) -> Self {
        Self { file: Arc::clone(file), idle: BTreeMap::new(), base_ends: Vec::new(), hidden: Vec::new(), cost: None }
    }

    /// Takes in one form of the game, the base game first. Fails if exploring meets a fault of the rules.
    pub fn observe(&mut self, game: &Game, variant: Option<&str>) -> Result<()> {
        let program = game.program();
        let usage = if program.moves.is_empty() && program.ends.is_empty() { None } else { usage(game)? };
        if self.cost.is_none() && !program.moves.is_empty() && game.compilable().is_ok() {
            self.cost = game.cost_warning()?;
        }
        for (i, rule) in program.moves.iter().enumerate() {
            let is_idle = usage.as_ref().is_some_and(|usage| !usage.moves.contains(&i));
            self.record(&rule.span, is_idle, || {
                Error::warning(format!("the move `{}` is never legal", rule.name))
                    .label(&rule.span, "no reachable position allows it")
                    .advise(format!("in `torere repl`, `:why {} ...` shows what stands in its way", rule.name))
            });
        }
        for (i, rule) in program.ends.iter().enumerate() {
            let holds = usage.as_ref().is_none_or(|usage| usage.ends_holding.contains(&i));
            let decides = usage.as_ref().is_none_or(|usage| usage.ends_deciding.contains(&i));
            let is_hidden = holds && !decides && self.note_hiding(game, i, variant, usage.as_ref());
            self.record(&rule.span, !decides && !is_hidden, || {
                let why = if holds {
                    "wherever it holds, an earlier rule decides"
                } else {
                    "it holds in no reachable position"
                };
                Error::warning("this end rule never fires").label(&rule.span, why)
            });
            if variant.is_none() {
                self.base_ends.push((rule.span.clone(), decides));
            }
        }
        Ok(())
    }

    /// Warns if an inherited rule that never decides comes after rules that this form of the game adds.
    fn note_hiding(&mut self, game: &Game, rule: usize, variant: Option<&str>, usage: Option<&Usage>) -> bool {
        let ends = &game.program().ends;
        let in_base = |span: &Span| self.base_ends.iter().find(|(base, _)| is_same(base, span));
        let is_added = |span: &Span| self.is_own(span) && (variant.is_none() || in_base(span).is_none());
        let hidden = &ends[rule].span;
        if is_added(hidden) || in_base(hidden).is_some_and(|(_, decides)| variant.is_some() && !decides) {
            return false;
        }
        let deciding = usage.into_iter().flat_map(|usage| usage.ends_deciding.range(..rule));
        let hiding: Vec<_> = deciding.map(|&i| &ends[i].span).filter(|span| is_added(span)).collect();
        if hiding.is_empty() {
            return false;
        }
        let culprit = variant.map_or("this file".into(), |name| format!("the variant `{name}`"));
        let warning =
            Error::warning(format!("an end rule of {culprit} hides an inherited one, which then never fires"));
        let warning = hiding.into_iter().fold(warning, |warning, span| warning.label(span, "this is tried first"));
        self.hidden.push(
            warning.label(hidden, "so this never fires").advise("to replace a rule, end both with the same `as name`"),
        );
        true
    }

    fn record(&mut self, span: &Span, is_idle: bool, warning: impl FnOnce() -> Error) {
        if !self.is_own(span) {
            return;
        }
        let entry = self.idle.entry(span.range().start).or_insert_with(|| is_idle.then(warning));
        if !is_idle {
            *entry = None;
        }
    }

    fn is_own(&self, span: &Span) -> bool {
        Arc::ptr_eq(&span.source, &self.file)
    }

    pub fn warnings(self) -> impl Iterator<Item = Error> {
        self.idle.into_values().flatten().chain(self.hidden).chain(self.cost)
    }
}

fn is_same(a: &Span, b: &Span) -> bool {
    Arc::ptr_eq(&a.source, &b.source) && a.range() == b.range()
}

/// `None` if the game is too large to tell.
fn usage(game: &Game) -> Result<Option<Usage>> {
    match game.compilable() {
        Ok(Some(_)) => {
            let Some(whole) = game.region_in_passing(None, MOST_POSITIONS)? else { return Ok(None) };
            game.ground()?.map(|ground| whole.space.usage(&ground)).transpose()
        }
        Err(error) if error.kind() != ErrorKind::Limit => Err(error),
        _ => Ok(None),
    }
}
