//! Ground moves run backwards, so that retrograde analysis needs no stored edges.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ground::{
    Code, Compilable, Frame, Ground, GroundMove, Node, Opening, Play, SMALL_DOMAIN, Side, SlotId, Stage, StageId,
    Staged, Step, Substitution, Term, Terms,
};

/// The most ways to guess what a move overwrote. Beyond it, un-moves cost more than stored edges do.
const GUESS_LIMIT: usize = 6;

/// Rules whose moves lead to every position from which a move of these leads here, once for each such move. They
/// ignore end rules, and may lead to positions that are never reached. `None` if some move forgets too much.
pub(super) fn invert(rules: &Compilable) -> Option<Compilable> {
    let Ground { play, terms, sides, .. } = rules.heads();
    let mut terms = terms.clone();
    let mut lasts = vec![Vec::new(); sides.len()];
    let mover_after = |mover: usize, unmove: &GroundMove| {
        if *play == Play::Partizan && unmove.again == Term::FALSE { 1 - mover } else { mover }
    };
    let ground = |terms: Terms, moves: Vec<Vec<GroundMove>>| {
        let sides = moves.into_iter().map(Side::of_moves).collect();
        (!terms.overflowed()).then(|| Ground {
            play: *play,
            terms,
            sides,
            score_shift: 0,
            frame: Frame::default(),
            has_fixed_arguments: false,
        })
    };
    let Compilable::Staged(staged) = rules else {
        for (mover, ground) in sides.iter().enumerate().flat_map(|(i, side)| side.moves.iter().map(move |m| (i, m))) {
            unmoves(&mut terms, ground)?.into_iter().for_each(|unmove| lasts[mover_after(mover, &unmove)].push(unmove));
        }
        return Some(Compilable::Flat(Arc::new(ground(terms, lasts)?)));
    };
    // Each stage is mirrored by one that undoes the steps into it. Then come those that undo the last steps.
    let count = staged.stages.len();
    let mirror = |stage: usize| count - 1 - stage;
    let movers = staged.stages.iter().rev().map(|stage| stage.mover).chain(0..play.movers());
    let mut stages: Vec<Stage> =
        movers.map(|mover| Stage { mover, steps: Vec::new(), fault: Term::FALSE, overflow: Term::FALSE }).collect();
    for (id, stage) in staged.stages.iter().enumerate() {
        let then = staged.openings.iter().all(|opening| opening.first.0 != id).then(|| StageId(mirror(id)));
        for step in &stage.steps {
            for play in unmoves(&mut terms, &step.play)? {
                let home = step.then.map_or(count + mover_after(stage.mover.into(), &play), |next| mirror(next.0));
                stages[home].steps.push(Step { play, then });
            }
        }
    }
    let opening = |first| Opening { first: StageId(first), if_stuck: Side::of_moves(Vec::new()), asks: Term::FALSE };
    let mut inverse =
        Staged { openings: (count..stages.len()).map(opening).collect(), heads: ground(terms, lasts)?, stages };
    inverse.prune();
    Some(Compilable::Staged(Arc::new(inverse)))
}

/// The ways to take back a move. In each it is known whether the move was played `again`.
fn unmoves(terms: &mut Terms, ground: &GroundMove) -> Option<Vec<GroundMove>> {
    let mut unmoves = Vec::new();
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
            if guard != Term::FALSE {
                unmoves.push(GroundMove { guard, effects: before.clone(), again: again.into(), rule: ground.rule });
            }
        }
    }
    Some(unmoves)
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
