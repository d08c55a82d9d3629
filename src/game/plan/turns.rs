//! The methods take turns at a question. The next is the one that would then have used least of its share.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Allowance, Answer, Asked, Attempt, Bid, Method, Question, Tried, refusal};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::lock::locked;

/// No turn is shorter.
const SHORTEST_TURN: Duration = Duration::from_millis(20);
/// The method that answered last goes first, for this many times the longest that it has needed.
const HEAD_START: u32 = 4;

/// What earlier questions about a game have shown.
#[derive(Default)]
pub(in crate::game) struct Ledger {
    leaders: Mutex<FxHashMap<Asked, Leader>>,
    /// The time that all the attempts have taken.
    spent: Mutex<Duration>,
    /// What `--verbose` has said, since many questions have the same plan.
    said: Mutex<FxHashSet<String>>,
}

#[derive(Clone, Copy)]
struct Leader {
    method: &'static dyn Method,
    longest: Duration,
}

impl Ledger {
    /// The name of the method that last had to work for such an answer, and found it.
    pub(super) fn leader(&self, asked: Asked) -> Option<&'static str> {
        locked(&self.leaders).get(&asked).map(|leader| leader.method.name())
    }

    pub(super) fn spent(&self) -> Duration {
        *locked(&self.spent)
    }

    pub(super) fn credit(&self, asked: Asked, method: &'static dyn Method, spent: Duration) {
        let mut leaders = locked(&self.leaders);
        let earlier = leaders.get(&asked).filter(|leader| leader.method.name() == method.name());
        let longest = earlier.map_or(spent, |leader| leader.longest.max(spent));
        leaders.insert(asked, Leader { method, longest });
    }
}

struct Runner {
    method: &'static dyn Method,
    bid: Bid,
    spent: Duration,
    has_run: bool,
}

impl Runner {
    /// The seconds that a method with a share of one may use before this one has its turn. Turns grow, and
    /// faster for a small share, since each breaks into the work of the others.
    fn due(&self) -> f64 {
        let end =
            |needs: Duration| self.spent + needs.max(if self.bid.share < 1.0 { self.spent } else { self.spent / 2 });
        self.bid.needs.map_or(f64::INFINITY, |needs| end(needs).as_secs_f64() / self.bid.share)
    }

    /// Enough to last until the next is due.
    fn allowance(&self, next: f64) -> Allowance {
        let until = Duration::try_from_secs_f64(next * self.bid.share).ok()?;
        Some(until.saturating_sub(self.spent).max(self.bid.needs?).max(SHORTEST_TURN))
    }
}

pub(super) fn take(game: &Game, question: Question, allowance: Allowance) -> Result<Tried<Answer>> {
    let begun = Instant::now();
    let ledger = &game.found().ledger;
    let name = question.asked.name(game);
    let mut runners = Vec::new();
    let mut reasons = Vec::new();
    let mut plan = Vec::new();
    for method in game.methods() {
        match method.bid(game, question)? {
            Ok(bid) => runners.push(Runner { method, bid, spent: Duration::ZERO, has_run: false }),
            Err(reason) if game.forces(method) => {
                return Ok(Tried::Unable(refusal(method.name(), &format!("give `{name}`"), reason)));
            }
            Err(reason) => plan.push(format!("not {}, as {reason}", method.name())),
        }
    }
    say(game, || describe(name, &runners, &plan));
    let _phase = game.budget().phase("solving", None);
    let mut leader = locked(&ledger.leaders).get(&question.asked).copied();
    while !runners.is_empty() {
        let left = allowance.map(|allowance| allowance.saturating_sub(begun.elapsed()));
        let Some((place, turn)) = next_turn(&runners, leader.take(), left) else {
            if reasons.is_empty() || runners.iter().any(|runner| runner.bid.needs.is_some()) {
                return Ok(Tried::OutOfAllowance);
            }
            // All that remain wait to be a last resort, which no allowance would let them be.
            reasons.push(Error::limit("the positions are too many to list"));
            break;
        };
        let attempt = run(game, question, &mut runners[place], turn);
        match attempt.map_err(|error| with_proofs(error, game, question, &runners))? {
            Attempt::Answered(answer) => {
                let Runner { method, spent, .. } = runners[place];
                ledger.credit(question.asked, method, spent);
                say(game, || format!("`{name}` is answered by the method `{}`.", method.name()));
                return Ok(Tried::Answered(answer));
            }
            Attempt::Unfinished(bid) => runners[place].bid = bid,
            Attempt::Unable(reason) => {
                let Runner { method, .. } = runners.remove(place);
                say(game, || format!("The method `{}` gives up: {reason}.", method.name()));
                reasons.push(reason);
            }
        }
    }
    Ok(Tried::Unable(weightiest(game, name, reasons)))
}

/// Gives one method a turn out of order. If it answers, it leads at the next question.
pub(super) fn solo(game: &Game, method: &'static dyn Method, question: Question, turn: Duration) -> Result<bool> {
    let mut runner = Runner { method, bid: Bid::again(1.0), spent: Duration::ZERO, has_run: false };
    let has_answered = matches!(run(game, question, &mut runner, Some(turn))?, Attempt::Answered(_));
    if has_answered {
        game.found().ledger.credit(question.asked, method, runner.spent);
    }
    Ok(has_answered)
}

/// Who is next, and for how long. `None` if nobody has a use for the time that is `left`.
fn next_turn(runners: &[Runner], leader: Option<Leader>, left: Allowance) -> Option<(usize, Allowance)> {
    let has_use = |runner: &Runner| match left {
        None => true,
        Some(Duration::ZERO) => false,
        Some(left) => runner.bid.needs.is_some_and(|needs| needs <= left) || runners.len() == 1 && !runner.has_run,
    };
    let able = || runners.iter().enumerate().filter(|(_, runner)| has_use(runner));
    let soonest = |skipped: Option<usize>| {
        let others = able().filter(|&(place, _)| Some(place) != skipped);
        others.map(|(place, runner)| (place, runner.due())).min_by(|a, b| a.1.total_cmp(&b.1))
    };
    let leading = leader.and_then(|leader| {
        let leads = |runner: &Runner| runner.method.name() == leader.method.name() && runner.bid.needs.is_some();
        Some((able().find(|(_, runner)| leads(runner))?.0, HEAD_START * leader.longest))
    });
    let (place, least) = leading.or_else(|| Some((soonest(None)?.0, Duration::ZERO)))?;
    let turn = soonest(Some(place)).and_then(|(_, due)| runners[place].allowance(due)).map(|turn| turn.max(least));
    Some((place, [turn, left].into_iter().flatten().min()))
}

/// A method that reaches a stated limit is out, and leaves its memory to the others.
fn run(game: &Game, question: Question, runner: &mut Runner, turn: Allowance) -> Result<Attempt> {
    let begun = Instant::now();
    let attempt = runner.method.attempt(game, question, turn);
    runner.has_run = true;
    runner.spent += begun.elapsed();
    *locked(&game.found().ledger.spent) += begun.elapsed();
    match attempt {
        Err(error) if error.kind() == ErrorKind::Limit => {
            runner.method.release(game);
            Ok(Attempt::Unable(error))
        }
        attempt => attempt,
    }
}

fn with_proofs(error: Error, game: &Game, question: Question, runners: &[Runner]) -> Error {
    let stopped = runners.iter().filter(|runner| runner.has_run && error.kind() == ErrorKind::Interrupted);
    let proofs: Vec<String> = stopped.filter_map(|runner| runner.method.proved(game)).collect();
    // A report may have gone on to some other position than the user asked about.
    let said = |proved| format!("for the player to move at `{}`, proved so far: {proved}", game.notation(question.at));
    proofs.into_iter().map(said).fold(error, Error::advise)
}

/// A limit can be raised, so that is the reason to give, with the others beside it.
fn weightiest(game: &Game, name: &str, mut reasons: Vec<Error>) -> Error {
    let place = reasons.iter().rposition(|reason| reason.kind() == ErrorKind::Limit).unwrap_or(0);
    let first = reasons.remove(place);
    match game.context().method {
        Some(forced) if first.kind() == ErrorKind::Input => {
            refusal(forced, &format!("give `{name}`"), &first.to_string())
        }
        _ => reasons.iter().fold(first, |first, other| first.advise(format!("no other method helps: {other}"))),
    }
}

fn describe(name: &str, runners: &[Runner], declined: &[String]) -> String {
    let mut order: Vec<&Runner> = runners.iter().collect();
    order.sort_by(|a, b| a.due().total_cmp(&b.due()));
    let step = |runner: &&Runner| {
        let is_last_resort = runner.bid.needs.is_none() && runners.len() > 1;
        format!("{}{}", runner.method.name(), if is_last_resort { " as a last resort" } else { "" })
    };
    let steps = order.iter().map(step).collect::<Vec<_>>().join(", then ");
    let turns = if runners.iter().filter(|runner| runner.bid.needs.is_some()).count() > 1 { ", in turns" } else { "" };
    format!("The plan for `{name}` is {}.", [&[steps + turns], declined].concat().join("; "))
}

fn say(game: &Game, text: impl FnOnce() -> String) {
    if game.context().is_verbose() {
        let text = text();
        if locked(&game.found().ledger.said).insert(text.clone()) {
            game.context().explain(|| text);
        }
    }
}
