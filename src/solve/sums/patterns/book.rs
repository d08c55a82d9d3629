//! Some patterns over the first few slots, and how a position of them falls apart.

use smallvec::SmallVec;

use crate::solve::sums::archive::KeyKind;
use crate::solve::sums::splitter::Players;

pub(super) const MOST_CODES: usize = 16;

/// What a move asks of one slot, and leaves there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub slot: u16,
    /// A bit for each code that bars the move.
    pub barring: u16,
    pub writes: Option<u8>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    /// In the order of their slots.
    pub cells: SmallVec<[Cell; 6]>,
    pub players: Players,
}

/// A bit for each pattern of a book.
pub(super) type Set = SmallVec<[u64; 8]>;

/// Patterns and slots that have nothing to do with the others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub patterns: Set,
    /// In order.
    pub slots: SmallVec<[u16; 16]>,
}

pub(super) struct Book {
    pub patterns: Vec<Pattern>,
    /// More than any code that is told apart or written.
    codes: usize,
    /// For each slot and code: the patterns that it bars, and those that write it.
    barred: Vec<u64>,
    writers: Vec<u64>,
}

/// Sorted and each once, so that equal books are written alike.
pub(super) fn normal(mut patterns: Vec<Pattern>) -> Vec<Pattern> {
    patterns.sort();
    patterns.dedup();
    patterns
}

pub(super) fn key(patterns: &[Pattern]) -> Vec<u8> {
    let mut key = vec![KeyKind::Patterns as u8];
    for Pattern { cells, players } in patterns {
        key.push(*players);
        key.extend((cells.len() as u16).to_le_bytes());
        for Cell { slot, barring, writes } in cells {
            let ([a, b], [c, d]) = (slot.to_le_bytes(), barring.to_le_bytes());
            key.extend([a, b, c, d, writes.unwrap_or(u8::MAX)]);
        }
    }
    key
}

/// The same, with the slots in the opposite order.
pub(super) fn mirrored(patterns: &[Pattern], slots: usize) -> Vec<Pattern> {
    let turned = |&cell: &Cell| Cell { slot: slots as u16 - 1 - cell.slot, ..cell };
    let mirror = |own: &Pattern| Pattern { cells: own.cells.iter().rev().map(turned).collect(), players: own.players };
    normal(patterns.iter().map(mirror).collect())
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(place, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 64 * place + rest.trailing_zeros() as usize)
    })
}

fn meet(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

fn merge(set: &mut [u64], other: &[u64], join: impl Fn(u64, u64) -> u64) {
    set.iter_mut().zip(other).for_each(|(own, &other)| *own = join(*own, other));
}

impl Book {
    pub fn new(patterns: Vec<Pattern>, slots: usize, codes: usize) -> Self {
        let words = patterns.len().div_ceil(64);
        let [mut barred, mut writers] = [0, 1].map(|_| vec![0; slots * codes * words]);
        for (number, pattern) in patterns.iter().enumerate() {
            for &Cell { slot, barring, writes } in &pattern.cells {
                let place = |code: usize| (usize::from(slot) * codes + code) * words + number / 64;
                members(&[barring.into()]).for_each(|code| barred[place(code)] |= 1 << (number % 64));
                if let Some(code) = writes {
                    writers[place(code.into())] |= 1 << (number % 64);
                }
            }
        }
        Self { patterns, codes, barred, writers }
    }

    /// The bytes that [`Self::new`] takes for its tables.
    pub fn table_bytes(patterns: usize, slots: usize, codes: usize) -> u64 {
        (16 * slots * codes * patterns.div_ceil(64)) as u64
    }

    fn row<'t>(&self, table: &'t [u64], slot: usize, code: usize) -> &'t [u64] {
        let words = self.patterns.len().div_ceil(64);
        &table[(slot * self.codes + code) * words..][..words]
    }

    fn every(&self) -> Set {
        let count = self.patterns.len();
        (0..count.div_ceil(64)).map(|word| u64::MAX >> (64 * word + 64).saturating_sub(count)).collect()
    }

    pub fn legal(&self, position: &[u8]) -> Set {
        let mut legal = self.every();
        for (slot, &code) in position.iter().enumerate() {
            merge(&mut legal, self.row(&self.barred, slot, code.into()), |legal, barred| legal & !barred);
        }
        legal
    }

    /// The patterns that may ever be played, and the codes that each slot may come to hold: a least fixed point.
    fn foresee(&self, position: &[u8]) -> (Set, SmallVec<[u16; 32]>) {
        let mut possible: SmallVec<[u16; 32]> = position.iter().map(|code| 1 << code).collect();
        let mut live = self.legal(position);
        let mut dead = live.clone();
        loop {
            let mut grew = false;
            for (slot, possible) in possible.iter_mut().enumerate() {
                for code in 0..self.codes {
                    if *possible >> code & 1 == 0 && meet(self.row(&self.writers, slot, code), &live) {
                        *possible |= 1 << code;
                        grew = true;
                    }
                }
            }
            if !grew {
                return (live, possible);
            }
            live = self.every();
            for (slot, &possible) in possible.iter().enumerate() {
                dead.fill(u64::MAX);
                for code in members(&[possible.into()]) {
                    merge(&mut dead, self.row(&self.barred, slot, code), |a, b| a & b);
                }
                merge(&mut live, &dead, |live, dead| live & !dead);
            }
        }
    }

    /// A slot that can bar a pattern ties it to the others that it can bar, and to those that write it.
    pub fn divide(&self, position: &[u8]) -> SmallVec<[Group; 2]> {
        let (mut live, possible) = self.foresee(position);
        let mut groups = SmallVec::<[Group; 2]>::new();
        let mut tied = live.clone();
        for (slot, &possible) in possible.iter().enumerate().filter(|(_, possible)| !possible.is_power_of_two()) {
            let codes = [possible.into()];
            tied.fill(0);
            members(&codes).for_each(|code| merge(&mut tied, self.row(&self.barred, slot, code), |a, b| a | b));
            if !meet(&tied, &live) {
                continue;
            }
            members(&codes).for_each(|code| merge(&mut tied, self.row(&self.writers, slot, code), |a, b| a | b));
            merge(&mut tied, &live, |a, b| a & b);
            let mut home = None::<usize>;
            let mut place = 0;
            while place < groups.len() {
                match home {
                    _ if !meet(&groups[place].patterns, &tied) => place += 1,
                    None => (home, place) = (Some(place), place + 1),
                    Some(home) => {
                        let joined = groups.remove(place);
                        merge(&mut groups[home].patterns, &joined.patterns, |a, b| a | b);
                        groups[home].slots.extend(joined.slots);
                        groups[home].slots.sort_unstable();
                    }
                }
            }
            let home = home.unwrap_or_else(|| {
                groups.push(Group { patterns: tied.clone(), slots: SmallVec::new() });
                place
            });
            merge(&mut groups[home].patterns, &tied, |a, b| a | b);
            groups[home].slots.push(slot as u16);
        }
        groups.iter().for_each(|group| merge(&mut live, &group.patterns, |live, grouped| live & !grouped));
        // What nothing can bar, and changes nothing of account, is a pass.
        groups.extend(meet(&live, &live).then(|| Group { patterns: live, slots: SmallVec::new() }));
        groups
    }

    /// The patterns of a group, over its own slots.
    pub fn excerpt(&self, group: &Group) -> Vec<Pattern> {
        let renamed = |cell: &Cell| Some(Cell { slot: group.slots.binary_search(&cell.slot).ok()? as u16, ..*cell });
        let own = members(&group.patterns).map(|number| &self.patterns[number]);
        normal(own.map(|own| Pattern { cells: own.cells.iter().filter_map(renamed).collect(), ..*own }).collect())
    }
}
