//! Cutting moves into [stages](crate::ground::Staged) while they are ground.
//!
//! A *seam* is a place in a move, known by the statements that remain there. A move that is cut at a seam hands the
//! position that it has made so far to a stage, which it shares with every move that comes to that seam with the same
//! values in the locals that are still to be read.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::liveness::live_locals;
use super::memo::Parts;
use super::moves::{Candidate, Finish, Rest};
use super::unknown::too_open;
use super::{Draft, Evaluator};
use crate::error::{ErrorKind, Result};
use crate::ground::{Stage, StageId, Step, Term};
use crate::rules::expr::{Statement, StatementKind};
use crate::rules::value::Value;

/// Rules that are ground within these bounds stay flat. A stage costs a transposition of every child.
const FLAT_WEIGHT: usize = 40_000;
const FLAT_STEPS: u64 = 300_000;
/// Flat rules spend no more steps than this on trying their seams.
const WATCHING_STEPS: u64 = 1_000_000;
/// A stage has to have this many steps, or this many terms that moves would otherwise each need a copy of.
const LEAST_STEPS: usize = 4;
const LEAST_TERMS: usize = 30;
/// The stages of a seam have to be shared by this many moves each.
const LEAST_USES: usize = 3;

/// When to cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cutting {
    /// Nowhere, but give up once the rules have grown large and a seam is found to be worth cutting.
    Watching,
    WhereItPays,
    #[cfg(test)]
    Everywhere,
}

/// The address of the first remaining statement of each enclosing block.
pub(super) type Seam = SmallVec<[usize; 4]>;

struct SeamRecord {
    /// The live locals of each block, by their places in its frame.
    live: Vec<Vec<usize>>,
    /// Decided by the first move to come here.
    is_cut: Option<bool>,
    /// For each mover, whether a move that shares it has come yet. Those before are left whole for both alike, so that
    /// the players can be proved to play by the same rules.
    is_shared: [bool; 2],
    uses: usize,
    /// By mover, `again` and the values of the live locals.
    stages: FxHashMap<(u8, bool, Vec<Value>), StageId>,
}

pub(super) struct Stager {
    cutting: Cutting,
    /// Whether watching has found a seam.
    pub has_found: bool,
    barred: FxHashSet<Seam>,
    seams: FxHashMap<Seam, SeamRecord>,
    pub stages: Vec<Stage>,
    /// The slots that each stage and those after it read or write.
    touched: Vec<Parts>,
    doomed: FxHashMap<StageId, StageId>,
    /// The declaration being ground, unless it cannot be cut.
    pub rule: Option<usize>,
    /// For each stage being ground, outermost first: its seam, and the slots written on the way to it.
    open: Vec<(Seam, Vec<usize>)>,
    /// How many steps have gone on grounding stages.
    steps: u64,
}

impl Stager {
    pub fn new(cutting: Cutting, barred: FxHashSet<Seam>) -> Self {
        let (seams, stages, touched, doomed, open) = Default::default();
        Self { cutting, has_found: false, barred, seams, stages, touched, doomed, rule: None, open, steps: 0 }
    }

    pub fn is_watching(&self) -> bool {
        self.cutting == Cutting::Watching
    }

    fn is_frugal(&self) -> bool {
        matches!(self.cutting, Cutting::Watching | Cutting::WhereItPays)
    }

    /// The seams that were cut, but whose stages turned out to be hardly shared.
    pub fn poor_seams(&self) -> impl Iterator<Item = Seam> {
        let is_poor =
            |record: &SeamRecord| record.is_cut == Some(true) && record.uses < LEAST_USES * record.stages.len();
        self.seams.iter().filter(move |(_, record)| self.is_frugal() && is_poor(record)).map(|(seam, _)| seam.clone())
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn is_staging(&self) -> bool {
        self.stager.as_ref().is_some_and(|stager| {
            let is_large = || self.terms.weight() > FLAT_WEIGHT || self.steps > FLAT_STEPS;
            stager.rule.is_some() && (!stager.is_watching() || is_large() && stager.steps < WATCHING_STEPS)
        })
    }

    fn stager(&mut self) -> &mut Stager {
        self.stager.as_mut().expect("the rules are being staged")
    }

    /// Ends this way through a move by handing it to a stage for the statements that remain, if that is sound and pays.
    pub(super) fn cut(
        &mut self,
        statements: &'a [Statement],
        rest: &Rest<'_, 'a>,
        finish: &mut Finish<'_, 'a>,
    ) -> Result<bool> {
        let is_choice = matches!(statements[0].kind, StatementKind::Choose(_));
        let is_untouched = self.scene.draft.writes.is_empty() && self.stager().open.is_empty();
        if is_untouched && !is_choice {
            return Ok(false);
        }
        let Some((seam, stage)) = self.stage_at(statements, rest)? else { return Ok(false) };
        let guard = self.terms.all(self.path.assumed.iter().copied());
        let Some((spilled, spills)) = self.spills(guard, stage)? else { return Ok(false) };
        let touched = self.stager().touched[stage.0];
        self.parts_read.add(touched);
        if let Some(record) = self.stager().seams.get_mut(&seam) {
            record.uses += 1;
        }
        if spills != Term::FALSE {
            let doomed = self.doomed(stage);
            self.fork(spills, |evaluator| {
                evaluator.scene.draft.writes.retain(|slot, _| !spilled.contains(slot));
                evaluator.scene.draft.then = Some(doomed);
                finish(evaluator)
            })?;
        }
        let fits = self.terms.not(spills);
        self.assume(fits);
        self.scene.draft.then = Some(stage);
        finish(self).map(|()| true)
    }

    /// The stage for this seam and these locals, which is ground when it is first needed.
    fn stage_at(&mut self, statements: &'a [Statement], rest: &Rest<'_, 'a>) -> Result<Option<(Seam, StageId)>> {
        let here = Rest::Block { statements, frame: self.frame, depth: self.locals.len(), then: rest };
        let seam: Seam = here.blocks().map(|(statements, ..)| statements.as_ptr().addr()).collect();
        let draft = &self.scene.draft;
        let stager = self.stager.as_mut().expect("the rules are being staged");
        let is_own = stager.open.last().is_some_and(|(own, _)| *own == seam);
        if is_own || stager.barred.contains(&seam) || !matches!(draft.again, Term::TRUE | Term::FALSE) {
            return Ok(None);
        }
        let is_frugal = stager.is_frugal();
        let record = stager.seams.entry(seam.clone()).or_insert_with(|| SeamRecord {
            live: here.blocks().map(|(statements, frame, depth)| live_locals(statements, depth - frame)).collect(),
            is_cut: None,
            is_shared: [!is_frugal; 2],
            uses: 0,
            stages: FxHashMap::default(),
        });
        if record.is_cut == Some(false) {
            return Ok(None);
        }
        let frames = here.blocks().zip(&record.live);
        let live = frames.flat_map(|((_, frame, _), places)| places.iter().map(move |place| frame + place));
        let known = live.map(|place| self.locals[place].known().cloned());
        let Some(values) = known.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let is_shared = draft.arguments.iter().any(|(_, value)| value.known().is_none_or(|it| !values.contains(it)));
        let key = (draft.mover, draft.again == Term::TRUE, values);
        if let Some(&stage) = record.stages.get(&key) {
            return Ok(Some((seam, stage)));
        }
        let is_first = record.is_cut.is_none();
        record.is_shared[usize::from(key.0)] |= is_shared;
        if !record.is_shared[usize::from(key.0)] {
            return Ok(None);
        }
        let steps = self.steps;
        let stage = match self.ground_stage(&seam, statements, rest) {
            Err(error)
                if error.kind() == ErrorKind::Limit && self.stager().is_watching() && !self.stager().has_found =>
            {
                None
            }
            stage => Some(stage?),
        };
        let stage = stage.filter(|&stage| !is_first || !is_frugal || self.pays(stage));
        let steps = self.steps - steps;
        let stager = self.stager();
        stager.steps += steps;
        let record = stager.seams.get_mut(&seam).expect("the seam was recorded above");
        record.is_cut = Some(stage.is_some());
        record.stages.extend(stage.map(|stage| (key, stage)));
        if stage.is_some() && stager.is_watching() {
            stager.has_found = true;
            return Err(too_open("the rules are better ground in stages"));
        }
        Ok(stage.map(|stage| (seam, stage)))
    }

    fn ground_stage(&mut self, seam: &Seam, statements: &'a [Statement], rest: &Rest<'_, 'a>) -> Result<StageId> {
        let Draft { mover, again, ref arguments, ref writes, .. } = self.scene.draft;
        let written = writes.keys().copied().collect();
        let fresh = Draft { again, arguments: arguments.clone(), ..Draft::new(mover) };
        let rule = self.stager().rule.expect("only a declaration that can be cut comes here");
        let draft = std::mem::replace(&mut self.scene.draft, fresh);
        self.scene.draft_calls.clear();
        self.stager().open.push((seam.clone(), written));
        let read = self.parts_read;
        let mut candidates = Vec::new();
        self.parts_read = Parts::default();
        let ground = self.isolated(|evaluator| {
            evaluator.fork(Term::TRUE, |evaluator| {
                evaluator.proceed(statements, rest, &mut |evaluator| evaluator.add_candidate(rule, &mut candidates))
            })
        });
        self.stager().open.pop();
        self.scene.draft = draft;
        let stage = ground.and_then(|((), fault)| self.add_stage(&candidates, fault));
        self.parts_read.add(read);
        stage
    }

    pub(super) fn add_stage(&mut self, candidates: &[Candidate], fault: Term) -> Result<StageId> {
        let (steps, overflow) = self.isolated(|evaluator| {
            let step = |candidate: &Candidate| {
                let mut play = evaluator.ground_move(candidate, candidate.guard)?;
                let then = candidate.draft.then;
                play.again = if then.is_some() { Term::TRUE } else { play.again };
                Ok(Step { play, then })
            };
            candidates.iter().map(step).collect::<Result<Vec<_>>>()
        })?;
        let stage = Stage { mover: self.scene.draft.mover, steps, fault, overflow };
        // The terms would not show this: they take it that every slot is inside its domain.
        let mut touched = self.parts_read;
        for candidate in candidates {
            touched.add(candidate.draft.changed);
        }
        let stager = self.stager();
        stager.stages.push(stage);
        stager.touched.push(touched);
        Ok(StageId(stager.stages.len() - 1))
    }

    /// Terms that read nothing that the move has changed would be shared in flat rules too.
    fn pays(&self, stage: StageId) -> bool {
        let Some(stager) = &self.stager else { return false };
        let stage = &stager.stages[stage.0];
        let field = |slot: usize| self.rules.fields().partition_point(|field| field.slots.end <= slot);
        let earlier = stager.open.iter().flat_map(|(_, written)| written);
        let written: FxHashSet<usize> =
            self.scene.draft.writes.keys().chain(earlier).map(|&slot| field(slot)).collect();
        stage.steps.len() >= LEAST_STEPS
            || self.terms.cone(stage.roots()).len() >= LEAST_TERMS
                && self.terms.slots_read(stage.roots()).iter().any(|slot| written.contains(&field(slot.index())))
    }

    /// The slots that the draft may have put outside their domains, and the condition for its having done so. `None` if
    /// a key cannot carry to the stage all that it needs of the draft.
    fn spills(&mut self, guard: Term, stage: StageId) -> Result<Option<(Vec<usize>, Term)>> {
        let mut spilled = Vec::new();
        let mut conditions = Vec::new();
        let writes: Vec<_> = self.scene.draft.writes.iter().map(|(&slot, (value, _))| (slot, value.clone())).collect();
        for (slot, value) in writes {
            let domain = &self.rules.domains[slot];
            if !domain.is_plain() {
                return Ok(None);
            }
            for outside in self.encode(&value, domain)?.outside {
                if self.both(guard, outside) != Term::FALSE {
                    spilled.push(slot);
                    conditions.push(outside);
                }
            }
        }
        let touched = self.stager().touched[stage.0];
        let is_carried = !spilled.iter().any(|&slot| touched.meets(Parts::slot(slot)));
        Ok(is_carried.then(|| (spilled, self.terms.any(conditions))))
    }

    /// The same stage for a move that has left a slot outside its domain: it overflows wherever it would end.
    fn doomed(&mut self, id: StageId) -> StageId {
        if let Some(&doomed) = self.stager().doomed.get(&id) {
            return doomed;
        }
        let mut stage = self.stager().stages[id.0].clone();
        let ending = stage.steps.iter().filter(|step| step.then.is_none()).map(|step| step.play.guard);
        stage.overflow = self.terms.any(ending.chain([stage.overflow]));
        stage.steps.retain(|step| step.then.is_some());
        for step in &mut stage.steps {
            step.then = step.then.map(|then| super::deeper(|| self.doomed(then)));
        }
        let stager = self.stager();
        stager.stages.push(stage);
        stager.touched.push(stager.touched[id.0]);
        stager.doomed.insert(id, StageId(stager.stages.len() - 1));
        stager.doomed[&id]
    }
}
