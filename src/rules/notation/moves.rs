//! Reading a move as a person types it: `slide(a1, b2)`, `slide a1 b2` or `a1 b2`.

use super::words::{Word, split};
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::rules::Rules;
use crate::rules::name::Name;
use crate::rules::play::Move;
use crate::rules::value::Value;

pub(in crate::rules) struct TypedMove {
    /// A place in `Program::moves`, if it was named.
    rule: Option<usize>,
    pub words: Vec<Word>,
}

impl TypedMove {
    fn new(text: &str, rules: &Rules) -> Self {
        let words = split(text, |c| c.is_whitespace() || "(),".contains(c));
        let mut words: Vec<Word> =
            words.into_iter().filter(|word| !word.is_empty()).map(|word| Word(word.into())).collect();
        let named = |first: &Word| rules.program().moves.iter().position(|rule| rule.name.as_str() == first.0);
        let rule = words.first().and_then(named);
        words.drain(..usize::from(rule.is_some()));
        Self { rule, words }
    }

    pub fn written_as(&self, name: Name) -> String {
        let words: Vec<&str> = self.words.iter().map(|word| word.0.as_str()).collect();
        if words.is_empty() { name.to_string() } else { format!("{name}({})", words.join(", ")) }
    }

    /// The options that it may mean: with all their arguments, or else without their directions, or else their start.
    fn fitting<'m>(&self, options: &'m [Move]) -> Vec<&'m Move> {
        let agree = |values: Vec<&Value>| {
            values.len() == self.words.len() && self.words.iter().zip(values).all(|(word, value)| word.means(value))
        };
        let fits = |option: &Move, way: usize| {
            let values = option.arguments.iter().map(|(_, value)| value);
            self.rule.is_none_or(|rule| rule == option.rule)
                && agree(match way {
                    0 => values.collect(),
                    1 => values.filter(|value| !matches!(value, Value::List(_))).collect(),
                    _ => values.take(self.words.len()).collect(),
                })
        };
        let ways = if self.rule.is_none() && self.words.is_empty() { 0 } else { 3 };
        let fitting = (0..ways).map(|way| options.iter().filter(|option| fits(option, way)).collect::<Vec<_>>());
        fitting.into_iter().find(|fitting| !fitting.is_empty()).unwrap_or_default()
    }
}

impl Rules {
    /// The one legal move that a person means. The error says why there is none: it is ambiguous, unknown or illegal.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Move> {
        let options = self.options(position)?;
        let typed = TypedMove::new(text, self);
        let mut fitting: Vec<&Move> = options.iter().filter(|option| option.to_string() == text.trim()).collect();
        if fitting.is_empty() {
            fitting = typed.fitting(&options);
        }
        let Some(&first) = fitting.first() else { return Err(self.refusal(position, &typed, text)?) };
        if fitting.iter().all(|other| other.to_string() == first.to_string() && other.position == first.position) {
            return Ok(first.clone());
        }
        Err(Error::input(format!("`{}` could be more than one move", text.trim()))
            .advise(format!("it fits {}", listing(fitting.into_iter()))))
    }

    /// `None` if the move is legal; otherwise a diagnostic that points at the rule in its way, with the values.
    pub fn why_illegal(&self, position: &Position, text: &str) -> Result<Option<Error>> {
        let options = self.options(position)?;
        let typed = TypedMove::new(text, self);
        if options.iter().any(|option| option.to_string() == text.trim()) || !typed.fitting(&options).is_empty() {
            return Ok(None);
        }
        self.refusal(position, &typed, text).map(Some)
    }

    /// Whether the text has the form of a move of this game, legal or not.
    pub fn resembles_move(&self, position: &Position, text: &str) -> bool {
        let typed = TypedMove::new(text, self);
        let on_board = |word: &Word| {
            let is_site = |name: &str| self.board().is_some_and(|board| board.site(name).is_some());
            let ends = word.0.split('\'').next().and_then(|edge| edge.split_once('-'));
            is_site(&word.0) || ends.is_some_and(|(a, b)| is_site(a) && is_site(b))
        };
        typed.rule.is_some()
            || !typed.words.is_empty() && typed.words.iter().all(on_board)
            || self.options(position).is_ok_and(|options| !typed.fitting(&options).is_empty())
    }

    fn refusal(&self, position: &Position, typed: &TypedMove, text: &str) -> Result<Error> {
        if self.ending(position)?.is_some()
            && let Some(over) = self.why_ended(position)?
        {
            return Ok(over);
        }
        if let Some(rule) = typed.rule {
            let (reached, error) = self.objection(position, rule, typed)?;
            let declaration = &self.program().moves[rule];
            let names: Vec<&str> =
                declaration.binders.iter().flat_map(|binder| &binder.names).map(|name| name.as_str()).collect();
            // With arguments left out, there is no telling which of them the words that do not fit were meant for.
            if reached < typed.words.len() && typed.words.len() < names.len() {
                let form = format!("to learn why, give every argument: {}({})", declaration.name, names.join(", "));
                return Ok(Error::input(format!("no legal move fits `{}`", text.trim())).advise(form));
            }
            return Ok(error);
        }
        let mut furthest: Option<(usize, Error)> = None;
        for (rule, declaration) in self.program().moves.iter().enumerate() {
            let declared = declaration.binders.iter().map(|binder| binder.names.len()).sum::<usize>();
            let (reached, error) = self.objection(position, rule, typed)?;
            // Of moves that get equally far, the one with just so many arguments is the one that was meant.
            let merit = reached.min(typed.words.len()) * 2 + usize::from(declared == typed.words.len());
            if reached > 0 && declared <= typed.words.len() && furthest.as_ref().is_none_or(|(best, _)| merit > *best) {
                furthest = Some((merit, error));
            }
        }
        if let Some((_, error)) = furthest.filter(|_| !typed.words.is_empty()) {
            return Ok(error);
        }
        let names = self.program().moves.iter().map(|rule| rule.name.as_str());
        let error = Error::input(format!("`{}` is no legal move", text.trim()));
        let error = error.suggest(typed.words.first().map_or("", |word| &word.0), names);
        Ok(match &self.options(position)?[..] {
            [] => error.advise("there is none here"),
            options => error.advise(format!("the legal moves are {}", listing(options.iter()))),
        })
    }
}

fn listing<'m>(moves: impl ExactSizeIterator<Item = &'m Move>) -> String {
    const SHOWN: usize = 12;
    let more = moves.len().saturating_sub(SHOWN);
    let shown = moves.take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
