//! Slots whose value can no longer matter.
//!
//! Say that a slot has come to a code that it never leaves, and that only lines tell such codes apart. If every line
//! that this code helps has become impossible, all that is left of it is that it blocks the other lines. Positions that
//! differ only in such slots have the same moves and the same ends for ever after, so they can share a key.

use super::{Outlook, lines, tests};
use crate::ground::{Ground, Node, SlotId, Term, Terms};
use crate::search::contest::stages::Stages;

/// Each slot that can die, with the condition under which it has.
pub(in crate::search::contest) fn dead_slots(
    ground: &Ground,
    stages: &[Stages],
    outlook: &mut Outlook,
    terms: &mut Terms,
) -> Vec<(SlotId, Term)> {
    let slots = (0..terms.domain_sizes().len() as u32).map(SlotId);
    let mut lasting: Vec<u64> = slots.clone().map(|slot| outlook.lasting(slot)).collect();
    if lasting.iter().all(|codes| codes.count_ones() < 2) {
        return Vec::new();
    }
    let mut all_lines = Vec::new();
    let mut others = Vec::new();
    for stages in stages {
        for end in stages.ends() {
            others.push(end.score);
            match lines(terms, end.when) {
                Some(lines) => all_lines.extend(lines),
                None => others.push(end.when),
            }
        }
        others.push(stages.broken);
        others.extend(stages.tiers.iter().flatten().map(|guarded| guarded.guard));
    }
    for ground in ground.sides.iter().flat_map(|side| &side.moves) {
        others.extend(ground.effects.iter().map(|effect| effect.1).chain([ground.again]));
    }
    let tells_apart = |codes: u64, lasting: u64| codes & lasting != 0 && lasting & !codes != 0;
    for term in terms.cone(others) {
        match *terms.node(term) {
            Node::Among(slot, codes) if !tells_apart(codes, lasting[slot.index()]) => {}
            Node::Among(slot, _) | Node::Slot(slot) => lasting[slot.index()] = 0,
            _ => {}
        }
    }

    // For each slot, the lines that tell its lasting codes apart, each with the codes that help it.
    let mut helped = vec![Vec::new(); lasting.len()];
    for line in all_lines {
        for (slot, codes) in tests(terms, &line).filter(|&(slot, codes)| tells_apart(codes, lasting[slot.index()])) {
            helped[slot.index()].push((line, codes));
        }
    }
    let mut dead = Vec::new();
    for slot in slots.filter(|slot| lasting[slot.index()].count_ones() >= 2) {
        let mut cases = Vec::new();
        for code in (0..64).filter(|code| lasting[slot.index()] >> code & 1 == 1) {
            let mut parts = vec![terms.among(slot, 1 << code)];
            for &(line, _) in helped[slot.index()].iter().filter(|(_, codes)| codes >> code & 1 == 1) {
                let possible = outlook.possible(terms, line);
                parts.push(terms.not(possible));
            }
            cases.push(terms.all(parts));
        }
        dead.push((slot, terms.any(cases)));
    }
    dead
}
