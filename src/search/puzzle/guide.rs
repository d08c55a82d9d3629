//! A guess at how far a position is from a goal. It only orders a search, so no answer depends on it.

use super::walker::Walker;
use crate::backend::{Expansion, Gauge, LANES, Lanes, Machine, Registers};
use crate::error::Result;
use crate::ground::{Node, Position, SMALL_DOMAIN, Term, Terms};

/// How many levels of `all` and `any` in a goal are looked into.
const DEPTH: usize = 4;
/// The most steps of a walk back from a goal.
const LONGEST_WALK: usize = 256;

pub(super) struct Guide(Gauge);

impl Guide {
    /// From walks back from `aim` where the moves can be undone, and otherwise from the wording of the goal.
    pub fn new(walker: &Walker, aim: Option<&Position>, seed: u64) -> Result<Self> {
        let mut terms = walker.ground.terms.clone();
        let layout = walker.layout();
        let score = match (aim, walker.backwards()) {
            (Some(aim), Some(backwards)) if layout.sizes.iter().all(|&size| size <= SMALL_DOMAIN) => {
                let counts = walk_back(walker, backwards, aim, seed)?;
                let surprises = layout.slots().zip(counts).map(|(slot, counts)| {
                    let code = terms.slot(slot);
                    (terms.table(code, &surprises(&counts)), 1)
                });
                let surprises: Vec<_> = surprises.collect();
                terms.linear(0, surprises)
            }
            _ => shortfall(&mut terms, walker.ground.sides[0].goal, DEPTH),
        };
        Gauge::new(&terms, &[score], layout, walker.forwards.kernels).map(Self)
    }

    /// For each key of a batch. Less is better.
    pub fn scores(&self, keys: &[u64], registers: &mut Registers) -> Vec<i64> {
        let mut scores = vec![0; keys.len() / self.0.words];
        for (score, lanes) in self.0.read(keys, registers).values(0, Lanes::first(scores.len())) {
            lanes.for_each(|lane| scores[lane] = score);
        }
        scores
    }
}

/// By how much a condition fails: 0 where it holds.
fn shortfall(terms: &mut Terms, condition: Term, depth: usize) -> Term {
    let denial = terms.not(condition);
    match *terms.node(condition) {
        Node::All(_) if depth > 0 => {
            let parts = terms.parts(condition).into_iter().map(|part| (shortfall(terms, part, depth - 1), 1));
            let parts: Vec<_> = parts.collect();
            terms.linear(0, parts)
        }
        Node::Not(_) if depth > 0 && matches!(terms.node(denial), Node::All(_)) => {
            let mut least = None;
            for part in terms.parts(denial) {
                let alternative = terms.not(part);
                let lack = shortfall(terms, alternative, depth - 1);
                let other = least.unwrap_or(lack);
                let is_less = terms.less(lack, other);
                least = Some(terms.select(is_less, lack, other));
            }
            least.unwrap_or(denial)
        }
        Node::Zero(value) | Node::NonNegative(value) => {
            let excess = if matches!(terms.node(condition), Node::Zero(_)) { value } else { Term::FALSE };
            let lack = terms.linear(0, [(value, -1)]);
            let is_enough = terms.non_negative(value);
            terms.select(is_enough, excess, lack)
        }
        _ => denial,
    }
}

/// How often each slot holds each code, on random walks back from a goal.
fn walk_back(walker: &Walker, backwards: &Machine, goal: &Position, seed: u64) -> Result<Vec<Vec<u32>>> {
    let layout = walker.layout();
    let words = layout.words;
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut counts: Vec<Vec<u32>> = layout.sizes.iter().map(|&size| vec![0; size as usize]).collect();
    let mut keys = layout.key(goal).repeat(backwards.batch);
    let mut expansion = Expansion::default();
    for _ in 0..LONGEST_WALK.min(2 * counts.len()) {
        walker.budget.check()?;
        for key in keys.chunks_exact(words) {
            for (counts, code) in counts.iter_mut().zip(layout.position(key).slots) {
                counts[code as usize] += 1;
            }
        }
        backwards.expand(&keys, &mut expansion)?;
        // Each walk takes one of its moves, all equally likely, and ends if it has none.
        let mut choices = [(0, 0); LANES];
        for (child, link) in expansion.links.iter().enumerate() {
            let (seen, choice) = &mut choices[link.parent()];
            *seen += 1;
            if rng.u32(..*seen) == 0 {
                *choice = child;
            }
        }
        let chosen = choices.iter().filter(|&&(seen, _)| seen > 0);
        keys = chosen.flat_map(|&(_, child)| &expansion.children[child * words..][..words]).copied().collect();
        if keys.is_empty() {
            break;
        }
    }
    Ok(counts)
}

/// How much rarer each code is than the commonest, in eighths of a bit.
fn surprises(counts: &[u32]) -> Vec<i64> {
    let commonest = f64::from(counts.iter().copied().max().unwrap_or(0) + 1);
    counts.iter().map(|&count| (8.0 * (commonest / f64::from(count + 1)).log2()).round() as i64).collect()
}
