//! Listing the positions at which a goal holds.

use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, Ground, Position, SlotId, Substitution, Term};

/// Give up after rewriting this many terms, which takes about a tenth of a second.
const MOST_EFFORT: usize = 1_000_000;
/// The most codes in a list, whatever its length.
const MOST_CODES: usize = 1 << 22;

/// Every goal that has the `fixed` codes, or `None` if there are more than `most` or they are hard to find.
/// With a `supply`, the other slots hold no more than so many of each code.
pub(super) fn list(
    ground: &Ground,
    fixed: &[Option<Code>],
    mut supply: Option<Vec<usize>>,
    most: usize,
    budget: &Budget,
) -> Result<Option<Vec<Position>>> {
    let mut terms = ground.terms.clone();
    let sizes = ground.terms.domain_sizes();
    let most = most.min(MOST_CODES / sizes.len().max(1));
    let open: Vec<usize> = (0..sizes.len()).filter(|&slot| fixed[slot].is_none()).collect();
    let known = (0..).zip(fixed).filter_map(|(slot, code)| Some((SlotId(slot), terms.constant((*code)?.into()))));
    let goal = Substitution::new(known).apply(&mut terms, ground.sides[0].goal);

    let mut slots: Vec<Code> = fixed.iter().map(|code| code.unwrap_or(0)).collect();
    let mut goals = Vec::new();
    let mut effort = 0;
    // For each open slot so far, what is left of the goal before it is filled, and the next code to try.
    let mut trail: Vec<(Term, Code)> = vec![(goal, 0)];
    while let Some(&(rest, code)) = trail.last() {
        budget.check()?;
        effort += 1;
        if effort > MOST_EFFORT || goals.len() > most || terms.overflowed() {
            return Ok(None);
        }
        let depth = trail.len() - 1;
        let Some(&slot) = open.get(depth).filter(|&&slot| rest != Term::FALSE && code < sizes[slot]) else {
            if depth == open.len() && terms.at(&slots).holds(rest) {
                goals.push(Position { slots: slots.clone(), mover: 0 });
            }
            trail.pop();
            if let (Some(supply), Some(last)) = (&mut supply, depth.checked_sub(1)) {
                supply[slots[open[last]] as usize] += 1;
            }
            continue;
        };
        trail[depth].1 += 1;
        if let Some(supply) = &mut supply {
            let Some(left) = supply.get_mut(code as usize).filter(|left| **left > 0) else { continue };
            *left -= 1;
        }
        slots[slot] = code;
        let mut filled = Substitution::new([(SlotId(slot as u32), terms.constant(code.into()))]);
        trail.push((filled.apply(&mut terms, rest), 0));
        effort += filled.len();
    }
    Ok(Some(goals).filter(|goals| goals.len() <= most))
}
