//! Moves that each add fixed amounts to the codes of some slots, as a press in Lights Out or a jump in solitaire does.
//!
//! Modulo a prime, a position can then reach only those that differ from it by a sum of moves. Where every move is
//! always legal the converse holds too, and the order of the moves does not matter.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Finding, Stint};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Ground, GroundMove, Node, Position, SMALL_DOMAIN, Side, SlotId, Term, Terms};

/// Elimination takes the cube of this many slots or moves.
const MOST_ROWS: usize = 4096;
/// The most sums of moves that are tried for the shortest.
const MOST_SUMS: u64 = 1 << 40;

/// Numbers modulo a prime.
type Vector = Vec<u8>;
/// What the moves add, up to a multiple. With each, for each multiple, the fewest moves that make it, as multiples.
type Directions = IndexMap<Vector, Vec<Vec<u8>>>;

/// Every amount by which a move may raise a slot's code, if its effect reads no other slot.
fn rises(terms: &Terms, guard: Term, (slot, effect): (SlotId, Term)) -> Option<Vec<i64>> {
    let size = terms.domain_sizes()[slot.index()];
    if size > SMALL_DOMAIN || terms.slots_read([effect]).iter().any(|&read| read != slot) {
        return None;
    }
    let allows = |code: Code| {
        let forbids =
            |&part| matches!(*terms.node(part), Node::Among(at, codes) if at == slot && codes >> code & 1 == 0);
        !terms.conjuncts(&guard).iter().any(forbids)
    };
    let rise = |code: Code| terms.at(&vec![code; slot.index() + 1]).value(effect) - i64::from(code);
    Some((0..size).filter(|&code| allows(code)).map(rise).collect())
}

fn only(mut values: impl Iterator<Item = i64>) -> Option<i64> {
    values.next().filter(|&first| values.all(|value| value == first))
}

/// The amount, other than 0, by which every move raises the sum of all the codes.
pub(super) fn drift(ground: &Ground) -> Option<i64> {
    let total = |ground_move: &GroundMove| {
        let rise = |&effect| only(rises(&ground.terms, ground_move.guard, effect)?.into_iter());
        ground_move.effects.iter().map(rise).sum::<Option<i64>>()
    };
    let totals: Vec<i64> = ground.sides[0].moves.iter().map(total).collect::<Option<_>>()?;
    only(totals.into_iter()).filter(|&drift| drift != 0)
}

/// How many moves any line from one position to another has, given the drift. `None` if there can be no such line.
pub(super) fn length(drift: i64, from: &Position, to: &Position) -> Option<u32> {
    let rise: i64 = to.slots.iter().zip(&from.slots).map(|(&to, &from)| i64::from(to) - i64::from(from)).sum();
    u32::try_from(rise / drift).ok().filter(|_| rise % drift == 0)
}

pub(super) struct Shifts {
    prime: u8,
    slots: usize,
    directions: Directions,
    /// An echelon basis, with the first slot of each row. A row has a number for each slot, and then for each direction
    /// how much of it went into the row.
    rows: Vec<(usize, Vector)>,
    /// A basis of the sums of directions that do nothing.
    idle: Vec<Vector>,
    /// Whether every move is legal and sound at every position.
    pub is_free: bool,
}

impl Shifts {
    /// `None` unless the slots that moves write have one prime size, and each move adds fixed amounts modulo that.
    pub fn new(ground: &Ground, budget: &Budget) -> Result<Option<Self>> {
        let side = &ground.sides[0];
        let slots = ground.terms.domain_sizes().len();
        let Some((prime, directions)) = directions(&ground.terms, side) else { return Ok(None) };
        let troubles = side.ends.iter().map(|end| end.when).chain([side.fault, side.invariant_fault]);
        let needs = side.moves.iter().map(|ground_move| ground_move.guard).chain([side.invariant]);
        let is_free = troubles.into_iter().all(|term| term == Term::FALSE) && { needs }.all(|term| term == Term::TRUE);
        let mut shifts = Self { prime, slots, directions, rows: Vec::new(), idle: Vec::new(), is_free };
        for number in 0..shifts.directions.len() {
            budget.check()?;
            let mut row = shifts.directions.get_index(number).map(|(vector, _)| vector.clone()).unwrap_or_default();
            row.extend((0..shifts.directions.len()).map(|other| u8::from(other == number)));
            shifts.reduce(&mut row);
            match row[..slots].iter().position(|&amount| amount != 0) {
                Some(first) => shifts.rows.push((first, divided(&row, row[first], prime))),
                None => shifts.idle.push(row.split_off(slots)),
            }
        }
        Ok(Some(shifts))
    }

    pub fn description(&self) -> String {
        let when = if self.is_free { "are always legal, and " } else { "" };
        format!("The moves {when}add fixed amounts modulo {}, in a space of dimension {}.", self.prime, self.rows.len())
    }

    fn reduce(&self, row: &mut [u8]) {
        for (first, other) in &self.rows {
            if row[*first] != 0 {
                add(row, other, self.prime - row[*first], self.prime);
            }
        }
    }

    /// How much of each direction takes one position to another, if any sum does. They agree on unwritten slots.
    pub fn between(&self, from: &Position, to: &Position) -> Option<Vector> {
        let gap = |(&from, &to): (&Code, &Code)| (i64::from(from) - i64::from(to)).rem_euclid(self.prime.into()) as u8;
        let mut row: Vector = from.slots.iter().zip(&to.slots).map(gap).collect();
        row.resize(self.slots + self.directions.len(), 0);
        self.reduce(&mut row);
        let amounts = row.split_off(self.slots);
        row.iter().all(|&left| left == 0).then_some(amounts)
    }

    fn moves_in(&self, amounts: &[u8]) -> usize {
        if self.prime == 2 {
            return amounts.iter().map(|&amount| u32::from(amount)).sum::<u32>() as usize;
        }
        self.directions.values().zip(amounts).map(|(words, &amount)| words[usize::from(amount)].len()).sum()
    }

    /// The positions on the way, where the moves are free.
    pub fn line(&self, from: &Position, amounts: &[u8]) -> Vec<Position> {
        let mut line = vec![from.clone()];
        for ((vector, words), &amount) in self.directions.iter().zip(amounts) {
            for &multiple in &words[usize::from(amount)] {
                let mut next = line[line.len() - 1].clone();
                for (code, &rise) in next.slots.iter_mut().zip(vector).filter(|&(_, &rise)| rise != 0) {
                    *code = (*code + Code::from(rise) * Code::from(multiple)) % Code::from(self.prime);
                }
                line.push(next);
            }
        }
        line
    }
}

fn directions(terms: &Terms, side: &Side) -> Option<(u8, Directions)> {
    let sizes = terms.domain_sizes();
    let written = side.moves.iter().flat_map(|ground_move| &ground_move.effects);
    let size = only(written.map(|(slot, _)| sizes[slot.index()].into()))?;
    let prime = u8::try_from(size).ok().filter(|&size| size >= 2 && (2..size).all(|factor| size % factor != 0))?;
    if sizes.len().max(side.moves.len()) > MOST_ROWS {
        return None;
    }
    let mut multiples: IndexMap<Vector, Vec<u8>> = IndexMap::new();
    for ground_move in &side.moves {
        let mut vector = vec![0; sizes.len()];
        for &effect in &ground_move.effects {
            let rises = rises(terms, ground_move.guard, effect)?;
            vector[effect.0.index()] = only(rises.into_iter().map(|rise| rise.rem_euclid(size)))? as u8;
        }
        if let Some(&first) = vector.iter().find(|&&amount| amount != 0) {
            multiples.entry(divided(&vector, first, prime)).or_default().push(first);
        }
    }
    Some((prime, multiples.into_iter().map(|(vector, multiples)| (vector, fewest(&multiples, prime))).collect()))
}

/// For each number, the fewest of these that add up to it.
fn fewest(multiples: &[u8], prime: u8) -> Vec<Vec<u8>> {
    let mut words = IndexMap::from([(0, Vec::new())]);
    let mut done = 0;
    while let Some((&sum, word)) = words.get_index(done) {
        let word: Vec<u8> = word.clone();
        for &multiple in multiples {
            words.entry((sum + multiple) % prime).or_insert_with(|| [&word[..], &[multiple]].concat());
        }
        done += 1;
    }
    words.sort_keys();
    words.into_values().collect()
}

fn add(row: &mut [u8], other: &[u8], times: u8, prime: u8) {
    if prime == 2 {
        row.iter_mut().zip(other).for_each(|(a, b)| *a ^= b & times);
    } else {
        let sum = |a: u8, b: u8| ((u16::from(a) + u16::from(b) * u16::from(times)) % u16::from(prime)) as u8;
        row.iter_mut().zip(other).for_each(|(a, &b)| *a = sum(*a, b));
    }
}

fn divided(row: &[u8], divisor: u8, prime: u8) -> Vector {
    let inverse = (1..prime).find(|&times| u16::from(times) * u16::from(divisor) % u16::from(prime) == 1);
    let mut quotient = vec![0; row.len()];
    add(&mut quotient, row, inverse.unwrap_or(1), prime);
    quotient
}

/// The search for the shortest of all the sums of free moves that reach a goal.
pub(super) struct Sums {
    shifts: Arc<Shifts>,
    root: Position,
    /// One for each goal that is still to be tried. The last is being varied.
    pending: Vec<Vector>,
    /// How many sums reach each goal, and how many have been tried for this one.
    count: u64,
    tried: u64,
    best: (usize, Vector),
}

impl Sums {
    /// `None` if there are too many to try.
    pub fn new(shifts: &Arc<Shifts>, root: &Position, sums: Vec<Vector>) -> Option<Self> {
        let count =
            u64::from(shifts.prime).checked_pow(shifts.idle.len() as u32).filter(|&count| count <= MOST_SUMS)?;
        Some(Self {
            shifts: Arc::clone(shifts),
            root: root.clone(),
            pending: sums,
            count,
            tried: 0,
            best: (usize::MAX, vec![]),
        })
    }

    pub fn run(&mut self, stint: &Stint) -> Result<Finding> {
        let shifts = &*self.shifts;
        let prime = u64::from(shifts.prime);
        for done in 1.. {
            let Some(sum) = self.pending.last_mut() else { break };
            let moves = shifts.moves_in(sum);
            if moves < self.best.0 {
                self.best = (moves, sum.clone());
            }
            self.tried += 1;
            if self.tried == self.count {
                self.tried = 0;
                self.pending.pop();
            } else {
                // A Gray code: the idle sum to add is told by the lowest digit of the count that is not 0.
                let digits = std::iter::successors(Some(self.tried), |rest| Some(rest / prime));
                add(sum, &shifts.idle[digits.take_while(|rest| rest % prime == 0).count()], 1, shifts.prime);
            }
            if done % stint.tuning.quota == 0 {
                stint.budget.check()?;
                stint.count(stint.tuning.quota);
                if stint.is_over() {
                    return Ok(Finding::AtLeast(0));
                }
            }
        }
        Ok(Finding::Shortest(shifts.line(&self.root, &self.best.1)))
    }
}
