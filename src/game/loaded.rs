//! A game with its settings fixed, and what has been found out about it so far.

use std::sync::{Arc, Mutex};

use super::compiled::Compiled;
use super::context::Context;
use super::region::Regions;
use super::values::Values;
use crate::budget::{self, Budget};
use crate::error::Result;
use crate::ground::{Play, Position, Staged};
use crate::lazy::Lazy;
use crate::lock::locked;
use crate::rules::program::Verdict as EndVerdict;
use crate::rules::{Move, Name, Program, Rules, Settings, Value};
use crate::solve::Depths;
use crate::source::{Source, Span};
use crate::tables::Folder;

/// How many games made by `with` are kept for the next `with` that asks for the same.
const KEPT_RELOADS: usize = 8;
/// Once the process holds this much, the memory of a kept game is worth more than its answers.
const ROOM_FOR_RELOADS: u64 = 200 << 20;

/// Clones share their answers. Nothing is computed until it is asked for.
#[derive(Clone)]
pub(crate) struct Game(Arc<Loaded>);

struct Loaded {
    /// The path or bundled name that it was opened by.
    name: Arc<str>,
    rules: Arc<Rules>,
    context: Context,
    compiled: Arc<Compiled>,
    found: Found,
    reloads: Mutex<Vec<Game>>,
}

/// The answers so far.
#[derive(Default)]
pub(super) struct Found {
    pub regions: Regions,
    /// `None` inside where tables are not kept.
    pub folder: Lazy<Option<Arc<Folder>>>,
    pub parts: super::plan::Parts,
    pub ledger: super::plan::Ledger,
    pub searcher: super::plan::Searcher,
    /// The game without its blunders, if it has any.
    pub pruned: Lazy<Option<Game>>,
    pub worths: super::worth::Worths,
    pub depths: Lazy<Depths>,
    pub position_graph: Lazy<Value>,
    pub drawn_part: Lazy<Value>,
    pub group_order: Lazy<Value>,
    pub groups: super::puzzle::Groups,
    values: Values,
}

impl Game {
    pub fn new(name: &str, program: Arc<Program>, settings: Settings, context: &Context) -> Result<Self> {
        Ok(Self::of(name, Rules::new(program, settings, &context.budget)?, Arc::default(), context))
    }

    fn of(name: &str, rules: impl Into<Arc<Rules>>, compiled: Arc<Compiled>, context: &Context) -> Self {
        Self(Arc::new(Loaded {
            name: name.into(),
            rules: rules.into(),
            context: context.clone(),
            compiled,
            found: Found::default(),
            reloads: Mutex::default(),
        }))
    }

    /// The same game, with its answers so far, under a setup that only defines more names.
    pub fn with_more_definitions(&self, setup: &super::Setup) -> Result<Self> {
        let program = self.program().rulebook().program(&setup.variants, &setup.rules)?;
        let rules = self.rules().with_more_definitions(program);
        let game = Self::of(self.name(), rules, Arc::clone(&self.0.compiled), self.context());
        game.keep_answers_of(self);
        Ok(game)
    }

    /// A game that is listed by other ground rules, which leave out some of its moves.
    pub(super) fn played_by(&self, rules: Staged) -> Self {
        let game = Self::of(self.name(), self.shared_rules(), Arc::new(Compiled::of(rules)), self.context());
        // Its positions and distances are not those of the rules.
        game.found().folder.offer(None);
        game
    }

    /// The same rules with some params replaced. Nothing is read or resolved again.
    pub fn with_values(&self, params: &[(Name, Value)]) -> Result<Self> {
        let mut settings = self.rules().settings().clone();
        settings.params.extend_from_slice(params);
        Self::new(self.name(), Arc::clone(self.program()), settings, self.context())
    }

    /// The game that a `with` asks about. Claims often repeat their settings, so the latest few are kept.
    pub fn reloaded(&self, program: Arc<Program>, settings: Settings) -> Result<Self> {
        // The start does not enter the ground rules.
        let plays_alike = |game: &&Self| {
            let theirs = game.rules().settings();
            Arc::ptr_eq(game.program(), &program)
                && theirs.params == settings.params
                && theirs.all.is_some() == settings.all.is_some()
        };
        let start = |settings: &Settings| settings.start.as_ref().map(|(text, _)| Arc::clone(text));
        let is_wanted = |game: &&Self| plays_alike(game) && start(game.rules().settings()) == start(&settings);
        let kept = || locked(&self.0.reloads);
        if let Some(game) = kept().iter().find(is_wanted) {
            return Ok(game.clone());
        }
        let compiled = kept().iter().chain([self]).find(plays_alike).map(|game| Arc::clone(&game.0.compiled));
        self.make_room();
        let rules = Rules::new(program, settings, self.budget())?;
        let game = Self::of(self.name(), rules, compiled.unwrap_or_default(), self.context());
        kept().push(game.clone());
        Ok(game)
    }

    /// Lets go of the games kept for `with`, if they are many or memory is getting short.
    pub(super) fn make_room(&self) {
        let mut kept = locked(&self.0.reloads);
        if kept.len() >= KEPT_RELOADS
            || !kept.is_empty() && budget::resident_memory() > ROOM_FOR_RELOADS.min(self.budget().memory() / 4)
        {
            kept.clear();
        }
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The declared title, or else the name that the game was opened by.
    pub fn title(&self) -> &str {
        self.program().title.as_deref().unwrap_or(self.name())
    }

    pub fn context(&self) -> &Context {
        &self.0.context
    }

    pub fn budget(&self) -> &Budget {
        &self.0.context.budget
    }

    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// For what outlives a question, such as a graph that names its vertices by their notation.
    pub fn shared_rules(&self) -> Arc<Rules> {
        Arc::clone(&self.0.rules)
    }

    pub fn program(&self) -> &Arc<Program> {
        self.0.rules.program()
    }

    pub fn play(&self) -> Play {
        self.program().play
    }

    pub fn is_puzzle(&self) -> bool {
        self.play() == Play::Solo
    }

    /// Whether play can end with a margin other than a plain win, loss or draw.
    pub fn is_scored(&self) -> bool {
        !self.is_puzzle() && self.program().ends.iter().any(|end| matches!(end.verdict, EndVerdict::Score(_)))
    }

    /// Whether the positions are every assignment that meets the invariants.
    pub fn takes_all(&self) -> bool {
        self.rules().settings().all.is_some()
    }

    pub fn params(&self) -> Result<Vec<(Name, Value)>> {
        let params = self.program().params.iter().enumerate();
        params.map(|(i, param)| Ok((param.name, self.rules().param(i)?))).collect()
    }

    pub fn starts(&self) -> &[Position] {
        self.rules().starts()
    }

    /// The first start, which is where position queries stand.
    pub fn start(&self) -> &Position {
        &self.starts()[0]
    }

    /// The position that a person wrote, which has to meet the invariants; or else the start.
    pub fn position(&self, notation: Option<&str>) -> Result<Position> {
        let Some(notation) = notation else { return Ok(self.start().clone()) };
        let position = self.rules().read_position(notation, &Span::whole(&Source::new("position", notation)))?;
        let checked = self.rules().check_invariants(&position);
        checked.map_err(|error| error.advise(format!("`{notation}` is no position of this game")))?;
        Ok(position)
    }

    pub fn notation(&self, position: &Position) -> String {
        self.rules().notation(position)
    }

    /// The legal moves, in declared order.
    pub fn options(&self, position: &Position) -> Result<Vec<Move>> {
        self.rules().options(position)
    }

    pub(super) fn compiled(&self) -> &Compiled {
        &self.0.compiled
    }

    /// Takes over what is known of a game that is played exactly like this one.
    fn keep_answers_of(&self, earlier: &Self) {
        self.found().regions.copy(&earlier.found().regions);
        self.found().searcher.copy(&earlier.found().searcher);
    }

    pub fn values(&self) -> &Values {
        &self.0.found.values
    }

    pub(super) fn found(&self) -> &Found {
        &self.0.found
    }
}
