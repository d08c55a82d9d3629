//! What a good player knows about a game, derived from its ground rules as further terms.
//!
//! Each is proved from the terms, or only orders the moves. Beside those of the files here, search counts safe moves
//! where moves only rule others out, and files large trees under their least image.

mod banks;
mod claims;
mod dead;
mod material;
mod outlook;
mod threats;

pub(super) use self::banks::{banks, lasting_score};
pub(super) use self::claims::claimed_slots;
pub(super) use self::dead::dead_slots;
pub(super) use self::material::Material;
pub(super) use self::outlook::{Outlook, winning_conditions};
pub(super) use self::threats::Threats;
use crate::ground::{Node, SlotId, Term, Terms};

/// The tests of single slots among the parts of a condition, each with the codes that pass.
pub(super) fn tests<'a>(terms: &'a Terms, condition: &'a Term) -> impl Iterator<Item = (SlotId, u64)> + 'a {
    terms.conjuncts(condition).iter().filter_map(|&part| match *terms.node(part) {
        Node::Among(slot, codes) => Some((slot, codes)),
        _ => None,
    })
}

/// Whether a condition only tests single slots.
pub(super) fn is_cube(terms: &Terms, condition: Term) -> bool {
    tests(terms, &condition).count() == terms.conjuncts(&condition).len()
}

/// The *lines* of a condition, if it is an `any` of `all`s of tests of single slots.
pub(super) fn lines(terms: &mut Terms, condition: Term) -> Option<Vec<Term>> {
    Some(terms.disjuncts(condition)).filter(|lines| lines.iter().all(|&line| is_cube(terms, line)))
}
