//! Relabellings that are worth trying: those of the board, and swaps of two values such as colours or equal pieces.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::element::{Relabelling, Swap};
use crate::graph::automorphisms;
use crate::ground::{Atom, Frame, Play};

/// The most automorphisms to try, those nearest the generators first.
const MAX_AUTOMORPHISMS: usize = 2048;
/// The values of a longer domain, or of a longer list of indices, are not swapped.
const MAX_SWAPPED: usize = 12;

/// The board's automorphisms, with and without the exchange of the players.
pub(super) fn of_board(frame: &Frame, play: Play) -> impl Iterator<Item = Relabelling> {
    let mut neighbours = vec![Vec::new(); frame.sites as usize];
    let mut loops = vec![0; frame.sites as usize];
    for &[a, b] in &frame.edges {
        if a == b { loops[a as usize] += 1 } else { neighbours[a as usize].push(b) }
    }
    let generators = automorphisms::generators(&neighbours, &loops).unwrap_or_default();
    let then = |first: &Vec<u32>, second: &Vec<u32>| first.iter().map(|&site| second[site as usize]).collect();
    let all = closure(IndexSet::from_iter([(0..frame.sites).collect()]), &generators, MAX_AUTOMORPHISMS, then);
    let exchanges: &[bool] = if play == Play::Partizan { &[false, true] } else { &[false] };
    all.into_iter().flat_map(move |sites| {
        exchanges.iter().map(move |&exchanges_players| Relabelling {
            sites: sites.clone(),
            exchanges_players,
            swap: None,
        })
    })
}

/// Each pair of values in a domain or among the indices of a field: swapped only there, and wherever they both occur.
pub(super) fn of_values(frame: &Frame) -> impl Iterator<Item = Relabelling> {
    let mut lists = Vec::new();
    for field in frame.slots.chunk_by(|a, b| a.field == b.field) {
        let mut add = |place: Option<usize>, atoms: &mut dyn Iterator<Item = &Atom>| {
            let values = atoms.filter_map(|atom| if let &Atom::Other(value) = atom { Some(value) } else { None });
            lists.push(((field[0].field, place), values.collect::<IndexSet<u64, FxBuildHasher>>()));
        };
        add(None, &mut field[0].domain.iter().flat_map(|domain| domain.iter()));
        for place in 0..field[0].indices.len() {
            add(Some(place), &mut field.iter().filter_map(|slot| slot.indices.get(place)));
        }
    }
    let mut swaps = IndexSet::<Swap, FxBuildHasher>::default();
    for (own, values) in lists.iter().filter(|(_, values)| values.len() <= MAX_SWAPPED) {
        for (a, b) in (0..values.len()).flat_map(|b| (0..b).map(move |a| (values[a], values[b]))) {
            let shared = lists.iter().filter(|(_, values)| values.contains(&a) && values.contains(&b));
            let everywhere: Vec<_> = shared.map(|&(place, _)| place).collect();
            let of_like_kind =
                everywhere.iter().copied().filter(|place| place.1.is_some() == own.1.is_some()).collect();
            swaps.extend(
                [everywhere, of_like_kind, vec![*own]].map(|places| Swap { values: [a.min(b), a.max(b)], places }),
            );
        }
    }
    swaps.into_iter().map(|swap| Relabelling {
        sites: (0..frame.sites).collect(),
        exchanges_players: false,
        swap: Some(swap),
    })
}

/// Multiplies by the generators until nothing is new, or until there are more than `limit` elements.
pub(super) fn closure<T: Eq + std::hash::Hash>(
    mut elements: IndexSet<T, FxBuildHasher>,
    generators: &[T],
    limit: usize,
    then: impl Fn(&T, &T) -> T,
) -> IndexSet<T, FxBuildHasher> {
    let mut done = 0;
    while done < elements.len() && elements.len() <= limit {
        for generator in generators {
            elements.insert(then(&elements[done], generator));
        }
        done += 1;
    }
    elements
}
