//! Search: forwards from one position, through only as much of the game as the answer needs.

use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Allowance, Answer, Asked, Attempt, Bid, Method, Question};
use crate::backend::Stop;
use crate::error::{Error, Result};
use crate::game::{Context, Game};
use crate::ground::Position;
use crate::lock::locked;
use crate::search::{self, Leaves, Options, Searched};
use crate::solve::{Outcome, Verdict};
use crate::tables::Folder;

/// In a game that may be small, listing has this long first. It meets every fault, and serves every later question.
const WAIT: Duration = Duration::from_millis(25);

/// With loops it proves only ends that are near, and those it finds soon.
const SHARE_IN_LOOPS: f64 = 0.25;

/// A game's search, once one is wanted: `None` inside if the rules cannot be searched.
#[derive(Default)]
pub(in crate::game) struct Searcher(Mutex<Option<Prepared>>);

type Prepared = Option<Arc<Reporting>>;

/// A search that says under `--verbose` how much it has done, once it is let go.
struct Reporting {
    search: search::Search,
    context: Context,
}

impl Deref for Reporting {
    type Target = search::Search;

    fn deref(&self) -> &Self::Target {
        &self.search
    }
}

impl Drop for Reporting {
    fn drop(&mut self) {
        self.context.explain(|| format!("Search looked at {} nodes.", self.search.nodes()));
    }
}

impl Searcher {
    pub fn copy(&self, other: &Self) {
        let search = locked(&other.0).clone();
        *locked(&self.0) = search;
    }

    /// Whether there is a search under way, in a game where it can come to an end.
    pub(super) fn has_met_no_loops(&self) -> bool {
        self.known().is_some_and(|search| !search.seems_endless())
    }

    fn known(&self) -> Prepared {
        locked(&self.0).clone().flatten()
    }
}

pub(super) struct Search;

impl Method for Search {
    fn name(&self) -> &'static str {
        "search"
    }

    fn bid(&self, game: &Game, question: Question) -> Result<Result<Bid, &'static str>> {
        Ok(match question.asked {
            Asked::Margin if game.has_endless_rule() => Err("its margins count endless play as 0"),
            Asked::Outcome | Asked::Verdict | Asked::Margin => {
                Ok(Bid::new(1.0, game.time_to_flatten()? + if game.is_vast() { Duration::ZERO } else { WAIT }))
            }
            _ => Err("it gives only outcomes, distances and margins"),
        })
    }

    fn attempt(&self, game: &Game, Question { asked, at, .. }: Question, allowance: Allowance) -> Result<Attempt> {
        let Some(search) = prepared(game)? else {
            return Ok(Attempt::Unable(Error::input("these rules cannot be compiled for search")));
        };
        let phase = game.budget().phase("searching", None);
        let watched = Arc::clone(&search);
        phase.remark_with(move || watched.proved());
        let blame = |stop: Stop| game.explain_nearby(at, stop);
        let outcome = |outcome| settled(game, at, outcome).map(Answer::Outcome);
        let verdict = |verdict| game.settled(at, verdict).map(Answer::Verdict);
        Ok(match asked {
            Asked::Outcome => attempt(game, &search, search.outcome(at, allowance).map_err(blame)?, outcome),
            Asked::Verdict => attempt(game, &search, search.verdict(at, allowance).map_err(blame)?, verdict),
            _ => attempt(game, &search, search.margin(at, allowance).map_err(blame)?, |it| Some(Answer::Margin(it))),
        })
    }

    fn release(&self, game: &Game) {
        locked(&game.found().searcher.0).take_if(|search| search.is_some());
    }

    fn known_outcome(&self, game: &Game, at: &Position) -> Option<Outcome> {
        settled(game, at, game.found().searcher.known()?.known_outcome(at)?)
    }

    fn good_option(&self, game: &Game, at: &Position) -> Option<Position> {
        game.found().searcher.known()?.good_option(at)
    }

    fn proved(&self, game: &Game) -> Option<String> {
        game.found().searcher.known()?.proved()
    }
}

/// Tables, as search sees them.
struct Saved {
    folder: Arc<Folder>,
    is_scored: bool,
    score_unit: i64,
}

impl Leaves for Saved {
    fn verdict(&self, position: &Position) -> Result<Option<Verdict>> {
        self.folder.verdict(position)
    }

    fn score(&self, position: &Position) -> Result<Option<i64>> {
        let margin = if self.is_scored {
            self.folder.margin(position)?.map(|margin| margin.score)
        } else {
            self.folder.outcome(position)?.map(|outcome| outcome.sign().into())
        };
        Ok(margin.and_then(|margin| (&margin * &self.score_unit.into()).to_i64()))
    }
}

fn prepared(game: &Game) -> Result<Prepared> {
    let kept = || locked(&game.found().searcher.0);
    if let Some(search) = kept().clone() {
        return Ok(search);
    }
    let mut options = Options::new(game.budget().clone(), game.context().symmetry);
    let ground = game.ground()?;
    if let (Some(folder), Some(ground)) = (game.folder()?, &ground)
        && !folder.is_empty()?
    {
        let saved = Saved { folder: Arc::clone(folder), is_scored: game.is_scored(), score_unit: ground.score_unit };
        game.context().explain(|| "Search looks up its leaves in the saved tables.".into());
        options.leaves = Some(Arc::new(saved));
    }
    let search = ground.map_or(Ok(None), |ground| search::Search::new(&ground, &options))?;
    if let Some(search) = search.as_ref().filter(|_| game.context().is_verbose()) {
        search.strategy().into_iter().for_each(|sentence| game.context().explain(|| sentence));
    }
    let reporting = search.map(|search| Arc::new(Reporting { search, context: game.context().clone() }));
    Ok(kept().get_or_insert(reporting).clone())
}

fn settled(game: &Game, at: &Position, outcome: Outcome) -> Option<Outcome> {
    if outcome == Outcome::Drawn { game.settled(at, Verdict::Drawn).map(Verdict::outcome) } else { Some(outcome) }
}

fn attempt<T>(
    game: &Game,
    search: &search::Search,
    searched: Searched<T>,
    answer: impl Fn(T) -> Option<Answer>,
) -> Attempt {
    match searched {
        Searched::Proved(proved) => answer(proved).map_or_else(
            || Attempt::Unable(Error::input("search cannot tell a drawn end from endless play")),
            Attempt::Answered,
        ),
        Searched::OutOfAllowance if search.seems_endless() => Attempt::Unfinished(Bid::again(SHARE_IN_LOOPS)),
        Searched::OutOfAllowance => Attempt::Unfinished(Bid::again(1.0)),
        Searched::Open if game.is_puzzle() => Attempt::Unable(
            Error::limit("this puzzle is too large to search within the memory limit")
                .advise("raise the limit with --memory"),
        ),
        Searched::Open => Attempt::Unable(Error::input(
            "the answer turns on endless play, or on a line or a score past the limits of search",
        )),
    }
}
