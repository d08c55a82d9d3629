//! From null windows to answers: which searches an outcome, a distance or a margin takes.

use std::time::Instant;

use super::alpha_beta::Worker;
use super::arena::{Arena, LARGEST_SCORE, Score};
use super::habits::{DEEPEST, Habits};
use super::stakes::{Bounds, Stakes, WON};
use super::team::{Halt, Team};
use crate::backend::Stop;
use crate::ground::Position;

/// The nodes of the first round. Each later one has four times as many.
const FIRST_ROUND: u64 = 1 << 12;
/// A search to the end of play can get lost beside a short win, so a race gets one node for this many of its nodes.
const RACE_SHARE: u64 = 32;
/// From this horizon on, a race whose work has all but stopped growing is going round the same positions.
const SHORTEST_STALE_RACE: usize = 24;

/// A question about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Outcome,
    Margin,
    /// The distance, at a position whose outcome has this sign, if it is known.
    Distance(Option<i32>),
}

/// What is proved so far. It is kept if the search stops short.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proved {
    pub margin: Bounds,
    /// The value under `Stakes::Race(1)`.
    pub race: Bounds,
    /// Whether play has gone on so long that only a race can settle it.
    pub seems_endless: bool,
}

/// Why there is no answer.
#[derive(Debug)]
pub(super) enum Unanswered {
    OutOfAllowance,
    /// The answer turns on endless play, or is too large for the table.
    Open,
    Failed(Stop),
}

/// What a question may use, and who hears how far it has come.
pub(super) struct Brief<'a> {
    pub deadline: Option<Instant>,
    /// No score is larger in size.
    pub largest_score: Score,
    pub on_progress: &'a dyn Fn(&Proved),
}

/// A team, whatever its arena.
pub(super) trait Solver: Send + Sync {
    fn answer(&self, position: &Position, question: Question, brief: &Brief) -> Result<Proved, Unanswered>;

    /// What is known with no further search.
    fn recall(&self, position: &Position) -> Proved;

    fn nodes(&self) -> u64;

    fn description(&self) -> String;
}

impl<A: Arena<W>, const W: usize> Solver for Team<A, W> {
    fn answer(&self, position: &Position, question: Question, brief: &Brief) -> Result<Proved, Unanswered> {
        let mut worker = Worker::new(self, self.habits_for(position));
        worker.pass.deadline = brief.deadline;
        worker.pass.phase = Some(self.budget.phase("searching", None));
        let root = self.arena.node(position);
        let mut bound = |stakes, target, nodes: u64| {
            let start = worker.nodes;
            let found = worker.bound(root, stakes, target, start.saturating_add(nodes));
            let is_late = worker.is_late() || worker.nodes >= self.tuning.most_nodes;
            Attempt { found, nodes: worker.nodes - start, is_late }
        };
        let margin = Bounds { low: -brief.largest_score, high: brief.largest_score };
        let mut inquiry = Inquiry {
            bound: &mut bound,
            brief,
            proved: Proved { margin, race: RACE, seems_endless: false },
            race: Race::new(1),
            guess: 1,
            may_race: !self.arena.style().is_sign_only,
        };
        let answer = inquiry.answer(question).map(|()| inquiry.proved);
        if matches!(answer, Err(Unanswered::OutOfAllowance)) {
            self.keep_habits(position, worker.habits);
        }
        answer
    }

    fn recall(&self, position: &Position) -> Proved {
        let mut worker = Worker::new(self, Habits::new(&[]));
        let [margin, race] = [Stakes::Margin, Stakes::Race(1)].map(|stakes| {
            worker.stakes = stakes;
            worker.known(self.arena.node(position))
        });
        Proved { margin, race, seems_endless: false }
    }

    fn nodes(&self) -> u64 {
        self.nodes()
    }

    fn description(&self) -> String {
        self.arena.description()
    }
}

const RACE: Bounds = Bounds { low: -WON, high: WON };

/// One search of the root.
struct Attempt {
    found: Result<i32, Halt>,
    nodes: u64,
    is_late: bool,
}

/// How far some work has come within its nodes.
#[derive(PartialEq, Eq)]
enum Progress {
    Done,
    Unfinished,
    /// It can get no further.
    Stuck,
}

/// Iterative deepening on the distance.
struct Race {
    least_score: Score,
    bounds: Bounds,
    /// The nodes that it had taken by each horizon.
    work: Vec<u64>,
    nodes: u64,
}

impl Race {
    fn new(least_score: Score) -> Self {
        Self { least_score, bounds: RACE, work: Vec::new(), nodes: 0 }
    }

    /// The target of the nearest win or loss that is not ruled out, and its distance.
    fn next_target(&self) -> (i32, usize) {
        let Bounds { low, high } = self.bounds;
        let is_win = low >= 0 || high > 0 && high >= -low;
        if is_win { (high, (WON - high) as usize) } else { (low + 1, (WON + low) as usize) }
    }

    fn is_stale(&mut self, horizon: usize) -> bool {
        self.work.resize(self.work.len().max(horizon + 1), self.nodes);
        let may_be_drawn = self.bounds.low <= 0 && self.bounds.high >= 0;
        horizon >= DEEPEST
            || may_be_drawn && horizon >= SHORTEST_STALE_RACE && self.nodes < 3 * self.work[horizon * 2 / 3]
    }
}

struct Inquiry<'a> {
    /// Searches the root for a target, within some nodes.
    bound: &'a mut dyn FnMut(Stakes, i32, u64) -> Attempt,
    brief: &'a Brief<'a>,
    proved: Proved,
    race: Race,
    may_race: bool,
    /// The last bound on the margin.
    guess: i32,
}

impl Inquiry<'_> {
    fn answer(&mut self, question: Question) -> Result<(), Unanswered> {
        match question {
            Question::Outcome => self.outcome(),
            Question::Margin => self.margin(),
            Question::Distance(sign) => {
                match sign {
                    Some(sign) => self.learn_sign(sign),
                    None => self.outcome()?,
                }
                self.finish_race()
            }
        }
    }

    fn learn_sign(&mut self, sign: i32) {
        for bounds in [&mut self.race.bounds, &mut self.proved.margin] {
            bounds.low = if sign >= 0 { bounds.low.max(sign) } else { bounds.low };
            bounds.high = if sign <= 0 { bounds.high.min(sign) } else { bounds.high };
        }
        self.proved.race = self.race.bounds;
    }

    fn outcome(&mut self) -> Result<(), Unanswered> {
        let mut nodes = FIRST_ROUND;
        let mut race = if self.may_race { Progress::Unfinished } else { Progress::Stuck };
        loop {
            if race == Progress::Unfinished {
                race = self.run_race(nodes.min(FIRST_ROUND * 4).max(nodes / RACE_SHARE))?;
            }
            if race == Progress::Done {
                break;
            }
            match self.close_in(nodes, |margin| margin.sign().is_some())? {
                Progress::Done => break,
                Progress::Unfinished => nodes *= 4,
                Progress::Stuck if race == Progress::Stuck => return Err(Unanswered::Open),
                Progress::Stuck => return self.finish_race(),
            }
        }
        self.learn_sign(self.proved.margin.sign().or(self.race.bounds.sign()).unwrap_or(0));
        Ok(())
    }

    fn margin(&mut self) -> Result<(), Unanswered> {
        if self.brief.largest_score == 1 {
            return self.outcome();
        }
        self.guess = 0;
        let mut nodes = FIRST_ROUND;
        while self.close_in(nodes, |margin| margin.low == margin.high)? == Progress::Unfinished {
            nodes *= 4;
        }
        // With loops, the margin is the largest score that one of the players can force an end with.
        while self.proved.margin.low < self.proved.margin.high {
            let Bounds { low, high } = self.proved.margin;
            let least = match self.proved.margin.sign() {
                Some(_) => i32::midpoint(low.abs(), high.abs() + 1),
                None => 1,
            };
            self.race = Race::new(least);
            self.finish_race()?;
            self.proved.margin = match self.race.bounds.low.signum() {
                1 => Bounds { low: low.max(least), high },
                -1 => Bounds { low, high: high.min(-least) },
                _ => Bounds { low: low.max(1 - least), high: high.min(least - 1) },
            };
        }
        if self.proved.margin.low.abs() == LARGEST_SCORE { Err(Unanswered::Open) } else { Ok(()) }
    }

    /// A bound, or how the work stands if there is none.
    fn attempt(&mut self, stakes: Stakes, target: i32, nodes: &mut u64) -> Result<Result<i32, Progress>, Unanswered> {
        (self.brief.on_progress)(&self.proved);
        let attempt = (self.bound)(stakes, target, *nodes);
        *nodes = nodes.saturating_sub(attempt.nodes);
        self.race.nodes += if stakes == Stakes::Margin { 0 } else { attempt.nodes };
        self.proved.seems_endless |= matches!(attempt.found, Err(Halt::Endless));
        match attempt.found {
            Ok(bound) => Ok(Ok(bound)),
            Err(Halt::Failed(stop)) => Err(Unanswered::Failed(stop)),
            Err(_) if attempt.is_late => Err(Unanswered::OutOfAllowance),
            Err(Halt::Endless) => Ok(Err(Progress::Stuck)),
            Err(Halt::Spent | Halt::Settled(..)) => Ok(Err(Progress::Unfinished)),
        }
    }

    /// Null windows close in on the margin, each from the bound that the last one gave.
    fn close_in(&mut self, mut nodes: u64, is_enough: fn(Bounds) -> bool) -> Result<Progress, Unanswered> {
        while !is_enough(self.proved.margin) {
            let target = self.guess.clamp(self.proved.margin.low + 1, self.proved.margin.high);
            match self.attempt(Stakes::Margin, target, &mut nodes)? {
                Ok(bound) => self.guess = bound.clamp(self.proved.margin.low, self.proved.margin.high),
                Err(progress) => return Ok(progress),
            }
            self.proved.margin.narrow(target, self.guess);
        }
        Ok(Progress::Done)
    }

    fn run_race(&mut self, mut nodes: u64) -> Result<Progress, Unanswered> {
        while self.race.bounds.low < self.race.bounds.high {
            let (target, horizon) = self.race.next_target();
            if self.race.is_stale(horizon) {
                return Ok(Progress::Stuck);
            }
            match self.attempt(Stakes::Race(self.race.least_score), target, &mut nodes)? {
                Ok(bound) => self.race.bounds.narrow(target, bound),
                Err(progress) => return Ok(progress),
            }
            if self.race.least_score == 1 {
                self.proved.race = self.race.bounds;
            }
        }
        Ok(Progress::Done)
    }

    fn finish_race(&mut self) -> Result<(), Unanswered> {
        // What a search to the end of play has ruled out need not be raced for.
        let margin = self.proved.margin;
        if margin.low > -self.race.least_score {
            self.race.bounds.low = self.race.bounds.low.max(0);
        }
        if margin.high < self.race.least_score {
            self.race.bounds.high = self.race.bounds.high.min(0);
        }
        let mut nodes = FIRST_ROUND;
        loop {
            match self.run_race(nodes)? {
                Progress::Done => break,
                Progress::Unfinished => nodes *= 4,
                Progress::Stuck => return Err(Unanswered::Open),
            }
        }
        if self.race.least_score == 1 {
            self.learn_sign(self.race.bounds.low.signum());
        }
        Ok(())
    }
}
