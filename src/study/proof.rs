//! What `solve` finds in a game that is too large to list: one result after another, for as long as it is left to.

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Line, Rated, Worth};
use crate::ground::Position;
use crate::rules::{Move, Name, Value};

pub(crate) struct Proof {
    pub worth: Worth,
    pub line: Option<Line>,
    /// Best first.
    pub options: Vec<Rated>,
    /// The moves whose results are not known.
    pub unrated: Vec<Move>,
    /// Without those that need a listing.
    pub measures: Vec<(Name, Value)>,
    /// Why the work is not complete.
    pub stop: Option<Error>,
}

pub(crate) enum News<'a> {
    Verdict(&'a Worth),
    Line(&'a Line),
    /// With how many came before it.
    Option(&'a Rated, usize),
}

impl Proof {
    /// Once there is a verdict, a limit or an interruption only cuts the rest short.
    pub fn of(game: &Game, at: &Position, hear: &mut dyn FnMut(News) -> Result<()>) -> Result<Self> {
        let worth = game.worth(at)?;
        hear(News::Verdict(&worth))?;
        let unrated = game.options(at)?;
        let mut proof = Self { worth, line: None, options: Vec::new(), unrated, measures: Vec::new(), stop: None };
        match proof.carry_on(game, at, hear) {
            Err(error) if error.kind() == ErrorKind::Input => return Err(error),
            result => proof.stop = result.err(),
        }
        proof.options.sort_by_cached_key(|option| std::cmp::Reverse(option.merit()));
        Ok(proof)
    }

    /// The line comes first, since it follows from the verdict, and some move may never be settled.
    fn carry_on(&mut self, game: &Game, at: &Position, hear: &mut dyn FnMut(News) -> Result<()>) -> Result<()> {
        hear(News::Line(self.line.insert(game.best_line(at)?)))?;
        let (options, unrated) = game.rated_within(at, None, &mut |option| {
            let text = option.played.to_string();
            let is_same = |played: &Move| played.position == option.played.position && played.to_string() == text;
            if let Some(place) = self.unrated.iter().position(is_same) {
                self.unrated.remove(place);
                self.options.push(option.clone());
                hear(News::Option(option, self.options.len() - 1))?;
            }
            Ok(())
        })?;
        self.options = options;
        self.measures = game.measures_in_reach(at)?;
        unrated.into_iter().find_map(|unrated| unrated.reason).map_or(Ok(()), Err)
    }
}
