//! The work on one position: which methods apply, and whose turn it is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ball::Ball;
use super::beam::Beam;
use super::breadth::Breadth;
use super::shifts::{self, Sums};
use super::solutions::Solutions;
use super::theory::{Goals, Theory};
use super::tiles::{Deepening, Prospect};
use super::{Finding, Question, Stint};
use crate::backend::Stop;
use crate::budget::Phase;
use crate::error::{ErrorKind, Result};
use crate::ground::Position;
use crate::lock::locked;

/// A turn lasts a quarter of the time that the method has had, within these limits.
const SHORTEST_TURN: Duration = Duration::from_millis(5);
const LONGEST_TURN: Duration = Duration::from_millis(500);
/// Beside a method that is made for the puzzle, breadth-first search is only a reserve: it begins this late, and gets
/// this part of the time and of the memory.
const RESERVE_DELAY: Duration = Duration::from_secs(1);
const RESERVE_SHARE: u32 = 16;

/// The general searches are set up at their first turn, as most permutation puzzles never give them one.
enum Method {
    Deepening(Deepening),
    Sums(Sums),
    Breadth(Option<Box<Breadth>>),
    Beam(Option<Box<Beam>>),
}

struct Contender {
    method: Method,
    is_reserve: bool,
    spent: Duration,
}

pub(super) struct Inquiry {
    pub root: Position,
    /// No solution has fewer moves.
    pub at_least: u32,
    is_solvable: Option<bool>,
    /// The best solution so far.
    line: Option<Vec<Position>>,
    /// Whether the rules fix the length of a solution, so that any one is likely to be a shortest.
    has_fixed_length: bool,
    goals: Option<Arc<Goals>>,
    /// The goals that have not been ruled out, if any have.
    aims: Option<Vec<Position>>,
    contenders: Vec<Contender>,
}

impl Method {
    fn bytes(&self) -> u64 {
        match self {
            Self::Breadth(Some(breadth)) => breadth.bytes(),
            Self::Beam(Some(beam)) => beam.bytes(),
            _ => 0,
        }
    }
}

impl Inquiry {
    pub fn begin(theory: &Theory, root: &Position) -> Result<Self, Stop> {
        let side = &theory.ground.sides[0];
        let mut here = theory.ground.terms.at(&root.slots);
        if here.holds(side.invariant_fault) || !here.holds(side.invariant) || here.holds(side.fault) {
            return Err(Stop::Fault(root.clone()));
        }
        let mut inquiry = Self {
            root: root.clone(),
            at_least: 1,
            is_solvable: None,
            line: None,
            has_fixed_length: false,
            goals: None,
            aims: None,
            contenders: Vec::new(),
        };
        if here.holds(side.goal) {
            inquiry.learn(Finding::Shortest(vec![root.clone()]));
            return Ok(inquiry);
        }
        let mut is_reserve = false;
        if let Some(puzzle) = theory.permuting(root)? {
            let Prospect { is_solvable, deepening } = puzzle.prospect(root, theory.symmetry, &theory.tuning)?;
            is_reserve = is_solvable.is_some() && deepening.as_ref().is_some_and(Deepening::is_well_guided);
            inquiry.is_solvable = is_solvable;
            inquiry.enter(deepening.map(Method::Deepening), false);
        } else {
            inquiry.count_shifts(theory)?;
        }
        inquiry.enter([Method::Breadth(None), Method::Beam(None)], is_reserve);
        Ok(inquiry)
    }

    fn enter(&mut self, methods: impl IntoIterator<Item = Method>, is_reserve: bool) {
        self.contenders.extend(methods.into_iter().map(|method| Contender {
            method,
            is_reserve,
            spent: Duration::ZERO,
        }));
    }

    /// Where the moves add fixed amounts to the slots, rules out the goals that no sum of them reaches.
    fn count_shifts(&mut self, theory: &Theory) -> Result<()> {
        let root = self.root.clone();
        let drift = theory.drift();
        let shifts = theory.shifts()?;
        if drift.is_none() && shifts.is_none() {
            return Ok(());
        }
        let Some(goals) = theory.goals(&root)? else { return Ok(()) };
        let mut aims: Vec<Position> = goals.listed.clone().unwrap_or_default();
        if let Some(drift) = drift {
            aims.retain(|goal| shifts::length(drift, &root, goal).is_some());
        }
        if let Some(shifts) = shifts {
            let mut sums = Vec::new();
            for goal in std::mem::take(&mut aims) {
                theory.budget.check()?;
                if let Some(sum) = shifts.between(&root, &goal) {
                    sums.push(sum);
                    aims.push(goal);
                }
            }
            if let Some(sum) = sums.first().filter(|_| shifts.is_free) {
                let mut line = shifts.line(&root, sum);
                let arrival = line.iter().position(|position| aims.contains(position));
                line.truncate(arrival.map_or(usize::MAX, |arrival| arrival + 1));
                self.learn(Finding::Solution(line));
                self.enter(Sums::new(shifts, &root, sums).map(Method::Sums), false);
            }
        }
        if let Some(length) = aims.iter().filter_map(|goal| shifts::length(drift?, &root, goal)).min() {
            self.learn(Finding::AtLeast(length));
            self.has_fixed_length = true;
        }
        if aims.is_empty() {
            self.learn(Finding::Unsolvable);
        }
        self.aims = Some(aims);
        Ok(())
    }

    fn learn(&mut self, finding: Finding) {
        match finding {
            Finding::Shortest(line) => {
                self.at_least = line.len() as u32 - 1;
                self.line = Some(line);
            }
            Finding::Solution(line) => self.line = Some(line),
            Finding::Unsolvable => self.is_solvable = Some(false),
            Finding::AtLeast(bound) => self.at_least = self.at_least.max(bound),
            Finding::GivenUp => {}
        }
    }

    pub fn report(&self, solutions: &mut Solutions, memory: u64) {
        if solutions.outcome(&self.root).is_none() {
            solutions.keep_within(memory / 16, &self.root);
        }
        if let Some(line) = &self.line {
            let length = line.len() as u32 - 1;
            if length == self.at_least || solutions.length(&self.root).is_none_or(|known| length < known) {
                solutions.note_line(line, length == self.at_least);
            }
        } else if let Some(is_solvable) = self.is_solvable {
            solutions.note_solvable(&self.root, is_solvable);
        }
    }

    pub fn bytes(&self) -> u64 {
        self.contenders.iter().map(|contender| contender.method.bytes()).sum()
    }

    /// Gives a turn to the method that has had least of its share. False if none is left.
    pub fn take_turn(
        &mut self,
        theory: &Theory,
        question: Question,
        phase: &Phase,
        deadline: Option<Instant>,
        make_room: &dyn Fn() -> bool,
    ) -> Result<bool, Stop> {
        let wants_any = self.line.is_none() && (question == Question::Solvable || self.has_fixed_length);
        let claim = |contender: &Contender| match contender.method {
            Method::Beam(_) if !wants_any => None,
            _ if contender.is_reserve => Some(RESERVE_DELAY + RESERVE_SHARE * contender.spent),
            _ => Some(contender.spent),
        };
        let claims =
            self.contenders.iter().enumerate().filter_map(|(place, contender)| Some((claim(contender)?, place)));
        let Some((_, place)) = claims.min() else { return Ok(false) };

        let mut contender = self.contenders.remove(place);
        let start = Instant::now();
        let end = start + (contender.spent / 4).clamp(SHORTEST_TURN, LONGEST_TURN);
        let deadline = deadline.map_or(end, |deadline| deadline.min(end));
        let stint = Stint::new(theory, phase, deadline);
        let finding = match self.run(&mut contender.method, theory, &stint) {
            Err(Stop::Error(error)) if error.kind() == ErrorKind::Limit => {
                // A general search that is stopped in mid-turn cannot go on, only begin again.
                match &mut contender.method {
                    Method::Breadth(breadth) => *breadth = None,
                    Method::Beam(beam) => *beam = None,
                    _ => {}
                }
                if make_room() { Finding::AtLeast(0) } else { Finding::GivenUp }
            }
            finding => finding?,
        };
        contender.spent += start.elapsed();
        let is_too_large =
            contender.is_reserve && contender.method.bytes() > theory.budget.memory() / u64::from(RESERVE_SHARE);
        match (&finding, &contender.method) {
            // The reserve takes over, afresh as it may have been dropped.
            (Finding::GivenUp, Method::Deepening(_)) => {
                self.contenders.clear();
                self.enter([Method::Breadth(None), Method::Beam(None)], false);
            }
            (Finding::GivenUp, _) => {}
            _ if is_too_large => {}
            _ => self.contenders.insert(place, contender),
        }
        self.learn(finding);
        Ok(true)
    }

    fn run(&mut self, method: &mut Method, theory: &Theory, stint: &Stint) -> Result<Finding, Stop> {
        match method {
            Method::Deepening(deepening) => Ok(deepening.run(stint)?),
            Method::Sums(sums) => Ok(sums.run(stint)?),
            Method::Breadth(Some(breadth)) => breadth.run(stint),
            Method::Beam(Some(beam)) => beam.run(stint),
            Method::Breadth(unset) => {
                let walker = theory.walker()?;
                self.list_goals(theory)?;
                let far = self.goals.as_ref().map(|goals| {
                    let kept = locked(&goals.ball).take();
                    let centre = || walker.keys(goals.listed.as_deref().unwrap_or_default());
                    kept.unwrap_or_else(|| Ball::new(&centre(), walker.layout().words))
                });
                unset.insert(Box::new(Breadth::new(walker, &self.root, far))).run(stint)
            }
            Method::Beam(unset) => {
                self.list_goals(theory)?;
                let aims = self.aims.clone().or_else(|| self.goals.as_ref()?.listed.clone()).unwrap_or_default();
                unset.insert(Box::new(Beam::new(theory.walker()?, &self.root, aims))).run(stint)
            }
        }
    }

    /// A list of the goals is of use to the general searches only if they can go back from them.
    fn list_goals(&mut self, theory: &Theory) -> Result<()> {
        if theory.walker()?.backwards().is_some() {
            self.goals = theory.goals(&self.root)?;
        }
        Ok(())
    }

    /// Leaves the positions near the goals for the next search.
    pub fn finish(self) {
        for contender in self.contenders {
            if let (Method::Breadth(Some(breadth)), Some(goals)) = (contender.method, &self.goals) {
                let mut kept = locked(&goals.ball);
                *kept = kept.take().into_iter().chain(breadth.far).max_by_key(Ball::bytes);
            }
        }
    }
}
