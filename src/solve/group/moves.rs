//! Proving from the ground rules that every move permutes the counters.
//!
//! The moves form a graph. Its nodes are the slots where the blank can be (one node, 0, if there is no blank), and each
//! of its steps is a move that is legal wherever the blank is at that node, with the permutation that it makes there.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::counters::{Counter, Counters};
use super::permutation::Permutation;
use super::prover::{Case, Prover};
use crate::budget::Budget;
use crate::error::Result;
use crate::graph::Vertex;
use crate::graph::search::breadth_first;
use crate::ground::{Ground, GroundMove, SlotId, Substitution, Term};

/// Why a puzzle is not known to be a permutation puzzle. A `rule` is a move declaration, by its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// Whether the move is legal depends on more than the place of one blank.
    Condition {
        rule: usize,
    },
    /// The same, in a position with several blanks.
    Blanks {
        rule: usize,
        blanks: usize,
    },
    /// The move does something other than carry counters from slot to slot.
    Effect {
        rule: usize,
    },
    EndRule,
    /// The rules may fail somewhere.
    Fault,
}

/// A step's place in [`Moves::steps`].
pub(super) type TransitionId = u32;

pub(super) struct Transition {
    pub from: usize,
    pub to: usize,
    pub permutation: Permutation,
    /// The step that undoes this one.
    pub reverse: Option<TransitionId>,
}

pub(super) struct Moves {
    pub blank: Option<Counter>,
    /// Whether some move may write each slot.
    pub written: Vec<bool>,
    /// All that can be reached from the first position. Of moves that do the same, one is kept.
    pub steps: Vec<Transition>,
    pub leaving: Vec<Vec<TransitionId>>,
    pub entering: Vec<Vec<TransitionId>>,
    /// Whether no move can change the truth of the invariants.
    pub keeps_invariants: bool,
}

impl Moves {
    pub fn recognise(ground: &Ground, counters: &Counters, budget: &Budget) -> Result<Result<Self, Obstacle>> {
        let mut written = vec![false; counters.held.len()];
        let effects = ground.sides[0].moves.iter().flat_map(|ground_move| &ground_move.effects);
        effects.for_each(|(slot, _)| written[slot.index()] = true);
        let census = counters.census(counters.held.iter().zip(&written).filter(|held| *held.1).map(|held| *held.0));
        let blanks = counters.empty.map_or(0, |empty| census[usize::from(empty)]);
        let attempt = |blank| Self::with_blank(ground, counters, blank, &written, budget);
        if blanks == 1 {
            return attempt(counters.empty);
        }
        let obstacle = match attempt(None)? {
            Err(Obstacle::Condition { rule }) if blanks > 1 => return Ok(Err(Obstacle::Blanks { rule, blanks })),
            Err(obstacle @ (Obstacle::Condition { .. } | Obstacle::Effect { .. })) if blanks == 0 => obstacle,
            other => return Ok(other),
        };
        // A blank may go by another name, such as 0.
        for (counter, _) in (0..).zip(&census).filter(|&(_, &count)| count == 1) {
            if let Ok(moves) = attempt(Some(counter))? {
                return Ok(Ok(moves));
            }
        }
        Ok(Err(obstacle))
    }

    fn with_blank(
        ground: &Ground,
        counters: &Counters,
        blank: Option<Counter>,
        written: &[bool],
        budget: &Budget,
    ) -> Result<Result<Self, Obstacle>> {
        let side = &ground.sides[0];
        let mut watched: Vec<Term> = side.ends.iter().map(|end| end.when).collect();
        watched.extend([side.fault, side.invariant, side.invariant_fault]);
        let parts = side.moves.iter().flat_map(|m| m.effects.iter().map(|effect| effect.1).chain([m.guard]));
        let roots: Vec<Term> = parts.chain(watched.iter().copied()).collect();
        let mut prover = Prover::new(&ground.terms, &roots, counters, blank, written);

        let lists = vec![Vec::new(); written.len().max(1)];
        let steps = Vec::new();
        let leaving = lists.clone();
        let entering = lists;
        let mut moves = Self { blank, written: written.to_vec(), steps, leaving, entering, keeps_invariants: false };
        let mut nodes = IndexSet::from([moves.node(&counters.held)]);
        let mut values: FxHashMap<Term, FxHashSet<Option<i64>>> = FxHashMap::default();
        let mut visited = 0;
        while let Some(&from) = nodes.get_index(visited) {
            visited += 1;
            let blank_at = blank.map(|_| from);
            let sample = prover.sample(blank_at);
            let mut case = prover.case(blank_at, &sample);
            let permutations = match permutations(&side.moves, &mut case, written.len(), budget)? {
                Ok(permutations) => permutations,
                Err(obstacle) => return Ok(Err(obstacle)),
            };
            for permutation in permutations {
                let to = blank_at.map_or(0, |slot| permutation.image(slot));
                nodes.insert(to);
                moves.add(Transition { from, to, permutation, reverse: None });
            }
            for &term in &watched {
                values.entry(term).or_default().insert(case.constant(term));
            }
        }
        moves.pair_reverses();

        let mut unchanged = FxHashSet::default();
        for (&term, values) in &values {
            if (values.len() == 1 && !values.contains(&None)) || moves.all_preserve(term, ground, counters, budget)? {
                unchanged.insert(term);
            }
        }
        let first = counters.position(&counters.held);
        let never = |term: Term| unchanged.contains(&term) && !ground.terms.at(&first.slots).holds(term);
        moves.keeps_invariants = unchanged.contains(&side.invariant) && unchanged.contains(&side.invariant_fault);
        Ok(if !never(side.fault) {
            Err(Obstacle::Fault)
        } else if side.ends.iter().all(|end| never(end.when)) {
            Ok(moves)
        } else {
            Err(Obstacle::EndRule)
        })
    }

    fn add(&mut self, step: Transition) {
        self.leaving[step.from].push(self.steps.len() as TransitionId);
        self.entering[step.to].push(self.steps.len() as TransitionId);
        self.steps.push(step);
    }

    fn pair_reverses(&mut self) {
        let ids: FxHashMap<_, TransitionId> =
            self.steps.iter().map(|step| (step.from, &step.permutation)).zip(0..).collect();
        let reverse = |step: &Transition| ids.get(&(step.to, &step.permutation.inverse())).copied();
        let reverses: Vec<Option<TransitionId>> = self.steps.iter().map(reverse).collect();
        self.steps.iter_mut().zip(reverses).for_each(|(step, reverse)| step.reverse = reverse);
    }

    /// Whether the term is word for word the same after each step, as "no two counters are alike" is.
    fn all_preserve(&self, term: Term, ground: &Ground, counters: &Counters, budget: &Budget) -> Result<bool> {
        let mut terms = ground.terms.clone();
        let sizes = ground.terms.domain_sizes();
        for Transition { permutation, .. } in &self.steps {
            budget.check()?;
            let carried = || permutation.support().map(|from| (from, permutation.image(from)));
            if carried().any(|(from, to)| sizes[from] != sizes[to] || counters.codes[from] != counters.codes[to]) {
                return Ok(false);
            }
            let slots = carried().map(|(from, to)| (SlotId(to as u32), terms.slot(SlotId(from as u32))));
            if Substitution::new(slots).apply(&mut terms, term) != term || terms.overflowed() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn step(&self, id: TransitionId) -> &Transition {
        &self.steps[id as usize]
    }

    pub fn node(&self, arrangement: &[Counter]) -> usize {
        let is_blank = |&slot: &usize| self.written[slot] && Some(arrangement[slot]) == self.blank;
        (0..arrangement.len()).find(is_blank).unwrap_or(0)
    }

    pub fn product(&self, steps: &[TransitionId]) -> Permutation {
        let identity = Permutation::identity(self.written.len());
        steps.iter().fold(identity, |product, &id| product.then(&self.step(id).permutation))
    }

    /// The steps that undo these, if each has a reverse.
    pub fn reversed(&self, steps: &[TransitionId]) -> Option<Vec<TransitionId>> {
        steps.iter().rev().map(|&id| self.step(id).reverse).collect()
    }

    /// A shortest way from one node to another that does not take the `barred` step.
    pub fn route(&self, from: usize, to: usize, barred: Option<TransitionId>) -> Option<Vec<TransitionId>> {
        let mut came_by: FxHashMap<usize, Option<TransitionId>> = FxHashMap::from_iter([(from, None)]);
        let open = |node: Vertex| self.leaving[node as usize].iter().copied().filter(move |&id| Some(id) != barred);
        let onward = |node| open(node).map(|id| self.step(id).to as Vertex);
        let mut nodes = breadth_first(self.leaving.len(), [from as Vertex], onward);
        while !came_by.contains_key(&to) {
            for id in open(nodes.next()?) {
                came_by.entry(self.step(id).to).or_insert(Some(id));
            }
        }
        let mut route: Vec<TransitionId> =
            std::iter::successors(came_by[&to], |&id| came_by[&self.step(id).from]).collect();
        route.reverse();
        Some(route)
    }
}

/// What the moves that are legal in this case do, each permutation once.
///
/// A move may also ask for one counter in some slot, as in "slide tile 7", if its fellows do the same for all the others.
fn permutations(
    moves: &[GroundMove],
    case: &mut Case,
    slots: usize,
    budget: &Budget,
) -> Result<Result<IndexSet<Permutation>, Obstacle>> {
    let mut permutations = IndexSet::new();
    let mut families: IndexMap<(Permutation, usize), (usize, FxHashSet<Counter>)> = IndexMap::new();
    for ground_move in moves {
        budget.check()?;
        let rule = ground_move.rule;
        let demand = match case.constant(ground_move.guard) {
            Some(0) => continue,
            Some(_) => None,
            None => match case.demand(ground_move.guard) {
                None => return Ok(Err(Obstacle::Condition { rule })),
                demand => demand,
            },
        };
        let Some(permutation) = permutation_of(ground_move, case, demand, slots) else {
            return Ok(Err(Obstacle::Effect { rule }));
        };
        if let Some((slot, counter)) = demand {
            families.entry((permutation, slot)).or_insert((rule, FxHashSet::default())).1.insert(counter);
        } else {
            permutations.insert(permutation);
        }
    }
    for ((permutation, slot), (rule, counters)) in families {
        if counters.len() < case.choices(slot) && !permutations.contains(&permutation) {
            return Ok(Err(Obstacle::Condition { rule }));
        }
        permutations.insert(permutation);
    }
    Ok(Ok(permutations))
}

/// `demand` is a slot, and the counter that it holds wherever the move is legal.
fn permutation_of(
    ground_move: &GroundMove,
    case: &mut Case,
    demand: Option<(usize, Counter)>,
    slots: usize,
) -> Option<Permutation> {
    let mut sources: Vec<usize> = (0..slots).collect();
    for &(target, effect) in &ground_move.effects {
        let named = demand.filter(|&(_, counter)| case.puts(effect, target.index(), counter));
        sources[target.index()] = named.map(|(slot, _)| slot).or_else(|| case.source(effect, target.index()))?;
    }
    Permutation::from_images(&sources).map(|gather| gather.inverse())
}
