//! The proof that a game is a placement game.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{SlotId, Terms};
use crate::solve::sums::envelope::Envelope;
use crate::solve::sums::rules::{Move, SumRules};
use crate::solve::sums::splitter::Players;

/// A move whose guard is a conjunction of tests of single slots.
pub(super) struct Placement {
    pub players: Players,
    /// Each slot with the codes that pass.
    pub tests: Vec<(SlotId, u64)>,
    /// The slots that it both tests and changes.
    pub takes: Vec<SlotId>,
    /// The moves that are illegal for good once it is played, itself among them. It affects no others.
    pub kills: FixedBitSet,
}

/// `None` unless the rules cannot fail, and every move kills itself and some others, revives none, and does the same
/// wherever it is played.
pub(super) fn placements(rules: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<Vec<Placement>>> {
    let tested: Option<Vec<_>> = rules.moves.iter().map(|own| Some((own, own.tests(terms)?))).collect();
    let Some(mut tested) = tested.filter(|_| rules.faults.is_empty()) else { return Ok(None) };
    // In the order of their slots, the moves on a row make a band.
    tested.sort_by(|(a, these), (b, those)| (these, a.players).cmp(&(those, b.players)));
    let mut testers = vec![BTreeMap::<u64, Vec<usize>>::new(); rules.slots.len()];
    for (number, (_, tests)) in tested.iter().enumerate() {
        for &(slot, passing) in tests {
            testers[slot.index()].entry(passing).or_default().push(number);
        }
    }
    let mut envelope = Envelope::new(terms);
    let mut placements = Vec::new();
    for (Move { players, effects, .. }, tests) in tested {
        budget.check()?;
        let mut kills = FixedBitSet::with_capacity(rules.moves.len());
        let mut takes = Vec::new();
        // What becomes of a slot that no move tests is of no account.
        for &(slot, code) in effects.iter().filter(|(slot, _)| !testers[slot.index()].is_empty()) {
            if terms.slots_read([code]).iter().any(|&read| read != slot) {
                return Ok(None);
            }
            let own = tests.iter().find(|test| test.0 == slot).map(|test| test.1);
            takes.extend(own.map(|_| slot));
            let before =
                (0..terms.domain_sizes()[slot.index()]).filter(|old| own.is_none_or(|own| own >> old & 1 == 1));
            let changes: Vec<(u32, i64)> = before
                .map(|old| {
                    envelope.stand_at(&[slot], &[old]);
                    (old, envelope.bounds(terms, code).low)
                })
                .collect();
            for (&passing, numbers) in &testers[slot.index()] {
                let passes = |code: i64| (0..64).contains(&code) && passing >> code & 1 == 1;
                if changes.iter().all(|&(_, new)| !passes(new)) {
                    kills.extend(numbers.iter().copied());
                } else if changes.iter().any(|&(old, new)| passes(old.into()) != passes(new)) {
                    return Ok(None);
                }
            }
        }
        if !kills.contains(placements.len()) {
            return Ok(None);
        }
        placements.push(Placement { players: *players, tests, takes, kills });
    }
    Ok(Some(placements))
}
