//! Ground moves run backwards, so that retrograde analysis needs no stored edges.

use rustc_hash::FxHashMap;

use crate::ground::{Code, GroundMove, Node, Play, SMALL_DOMAIN, Side, SlotId, Substitution, Term, Terms};

/// The most ways to guess what a move overwrote. Beyond it, un-moves cost more than stored edges do.
const GUESS_LIMIT: usize = 6;

/// For each mover, moves that lead to every position from which a move of `sides` leads here, once for each such
/// move. They ignore end rules, and may lead to positions that are never reached. `None` if some move forgets too much.
pub(super) fn invert(terms: &mut Terms, play: Play, sides: &[Side]) -> Option<Vec<Side>> {
    let [goal, fault, invariant_fault] = [Term::FALSE; 3];
    let empty = Side { moves: Vec::new(), ends: Vec::new(), goal, fault, invariant: Term::TRUE, invariant_fault };
    let mut inverse = vec![empty; sides.len()];
    for (mover, ground) in sides.iter().enumerate().flat_map(|(i, side)| side.moves.iter().map(move |m| (i, m))) {
        for before in earlier_codes(terms, ground)? {
            // A guess is right where the move is legal from it, and leads back to the present codes.
            let mut earlier = Substitution::new(before.iter().copied());
            let mut right = vec![earlier.apply(terms, ground.guard)];
            for (&(slot, effect), &(_, code)) in ground.effects.iter().zip(&before) {
                let now = terms.slot(slot);
                let effect = earlier.apply(terms, effect);
                let size = terms.constant(terms.domain_sizes()[slot.index()].into());
                right.extend([terms.equal(now, effect), terms.non_negative(code), terms.less(code, size)]);
            }
            let right = terms.all(right);
            let repeats = earlier.apply(terms, ground.again);
            for (again, when) in [(true, repeats), (false, terms.not(repeats))] {
                let guard = terms.and(right, when);
                let next = if play == Play::Partizan && !again { 1 - mover } else { mover };
                if guard != Term::FALSE {
                    inverse[next].moves.push(GroundMove {
                        guard,
                        effects: before.clone(),
                        again: again.into(),
                        rule: ground.rule,
                    });
                }
            }
        }
    }
    (!terms.overflowed()).then_some(inverse)
}

/// Each way in which the slots that a move sets may have stood before it, in terms of the position after it.
fn earlier_codes(terms: &mut Terms, ground: &GroundMove) -> Option<Vec<Vec<(SlotId, Term)>>> {
    // A code that is copied somewhere, perhaps changed in a way that loses nothing, can be read back from there.
    let mut recovered = FxHashMap::default();
    for &(slot, effect) in &ground.effects {
        if let [source] = terms.slots_read([effect])[..] {
            let old = terms.slot(source);
            let now = terms.slot(slot);
            for sign in [1, -1] {
                let rest = terms.linear(0, [(effect, 1), (old, -sign)]);
                if let Some(offset) = terms.as_constant(rest) {
                    recovered.insert(source, terms.linear(-sign * offset, [(now, sign)]));
                }
            }
            if let Some(table) = undoing_table(terms, source, effect).filter(|_| !recovered.contains_key(&source)) {
                recovered.insert(source, terms.table(now, &table));
            }
        }
    }
    let mut ways = vec![Vec::new()];
    for &(slot, _) in &ground.effects {
        let codes = match recovered.get(&slot) {
            Some(&code) => vec![code],
            None => {
                allowed_codes(terms, ground.guard, slot).into_iter().map(|code| terms.constant(code.into())).collect()
            }
        };
        if ways.len() * codes.len() > GUESS_LIMIT {
            return None;
        }
        ways =
            ways.iter().flat_map(|way| codes.iter().map(move |&code| [&way[..], &[(slot, code)]].concat())).collect();
    }
    Some(ways)
}

/// The code of a small slot for each value of a term that reads only it, if no two codes give the same value.
fn undoing_table(terms: &mut Terms, source: SlotId, effect: Term) -> Option<Vec<i64>> {
    let size = Some(terms.domain_sizes()[source.index()]).filter(|&size| size <= SMALL_DOMAIN)?;
    let mut table = vec![None; SMALL_DOMAIN as usize];
    for code in 0..i64::from(size) {
        let value = Substitution::new([(source, terms.constant(code))]).apply(terms, effect);
        let place = table.get_mut(usize::try_from(terms.as_constant(value)?).ok()?)?;
        if place.replace(code).is_some() {
            return None;
        }
    }
    Some(table.into_iter().map(Option::unwrap_or_default).collect())
}

/// The codes that a guard plainly leaves open for a slot, or more than [`GUESS_LIMIT`] of them.
fn allowed_codes(terms: &Terms, guard: Term, slot: SlotId) -> Vec<Code> {
    let test = terms.conjuncts(&guard).iter().find_map(|&part| match *terms.node(part) {
        Node::Among(tested, codes) if tested == slot => Some(codes),
        _ => None,
    });
    let codes = 0..terms.domain_sizes()[slot.index()];
    codes.filter(|code| test.is_none_or(|codes| codes >> code & 1 == 1)).take(GUESS_LIMIT + 1).collect()
}
