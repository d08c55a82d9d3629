//! Two forms of a game side by side: what they share, and where they first part.

mod lineup;
mod parting;
mod translation;

use self::lineup::Contender;
pub(crate) use self::parting::{MovesPart, Search, VerdictsPart};
use self::translation::Translation;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Context;
use crate::game::Game;
use crate::game::Setup;
use crate::ground::Position;
use crate::rules::{Name, Value};
use crate::solve::contrast::Contrast;
pub(crate) use crate::solve::contrast::Shared;
use crate::study::Summary;

pub(crate) struct Comparison {
    pub base: Side,
    pub rivals: Vec<(Side, Differences)>,
    /// Why each rival that is too large to solve was left out.
    pub left_out: Vec<Error>,
}

impl Comparison {
    /// Compares a path or bundled game with its rivals. No more than two solved games are held at a time.
    pub fn of(name: &str, rivals: &[String], setup: &Setup, at: Option<&str>, context: &Context) -> Result<Self> {
        let (base, rivals) = lineup::lineup(name, rivals, setup, context)?;
        let mut comparison = Self { base: Side::solve(base, at)?, rivals: Vec::new(), left_out: Vec::new() };
        for rival in rivals {
            let label = rival.label.clone();
            let compared = Side::solve(rival, at).and_then(|side| {
                let differences = differences(&comparison.base, &side)?;
                Ok((side.unloaded()?, differences))
            });
            match compared {
                Ok(compared) => comparison.rivals.push(compared),
                Err(error) if error.kind() == ErrorKind::Limit => {
                    comparison.left_out.push(error.advise(format!("`{label}` is left out of the comparison")));
                }
                Err(error) => return Err(error.advise(format!("this is in `{label}`"))),
            }
        }
        Ok(comparison)
    }

    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        [&self.base].into_iter().chain(self.rivals.iter().map(|(side, _)| side))
    }
}

/// One of the games compared, solved.
pub(crate) struct Side {
    pub label: String,
    pub game: Game,
    pub at: Position,
    pub summary: Summary,
    pub measures: Vec<(Name, Value)>,
}

impl Side {
    fn solve(Contender { label, game }: Contender, at: Option<&str>) -> Result<Self> {
        let at = game.position(at)?;
        // Comparing position by position needs them listed, even where sums or groups could do without.
        game.tally(&at)?;
        Ok(Self { label, summary: game.summary(&at)?, measures: game.measures(&at)?, game, at })
    }

    /// Frees the memory of the solved game, and keeps what is needed to write about it.
    fn unloaded(self) -> Result<Self> {
        Ok(Self { game: self.game.with_values(&[])?, ..self })
    }
}

pub(crate) struct Differences {
    /// `None` if the two have different slots, so that no position of one is a position of the other.
    pub shared: Option<Shared>,
    pub moves: Search<MovesPart>,
    pub verdicts: Search<VerdictsPart>,
}

fn differences(base: &Side, other: &Side) -> Result<Differences> {
    let Some(translation) = Translation::between(&base.game, &other.game) else {
        let (moves, verdicts) = parting::search([base, other], None, None, None)?;
        return Ok(Differences { shared: None, moves, verdicts });
    };
    let ours = base.game.counted_region(&base.at)?.1;
    let theirs = other.game.counted_region(&other.at)?.1;
    let translate = |position: &Position| translation.apply(position);
    let contrast = Contrast {
        ours: ours.outcomes()?,
        theirs: theirs.outcomes()?,
        translate: if translation.is_identity { None } else { Some(&translate) },
    };
    let shared = contrast.shared()?;
    let (moves, verdicts) = if translate(&base.at).as_ref() == Some(&other.at) {
        // Going through every position stores nothing, so it can rule out what a search could not finish.
        let never_moves = contrast.moves_agree()?.then_some(Search::Never);
        let never_verdicts = (shared.changed() == 0).then_some(Search::Never);
        parting::search([base, other], Some(&translation), never_moves, never_verdicts)?
    } else {
        parting::search([base, other], None, None, None)?
    };
    Ok(Differences { shared: Some(shared), moves, verdicts })
}
