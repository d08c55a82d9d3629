//! Many conditions at once, one in each lane of a word.
//!
//! Conditions have one *shape* if they differ only by a rotation of the planes, and each has an *anchor*, the lane of
//! one of its slots. One word then holds them all, each at its anchor. Lanes that belong to no condition hold rubbish.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::code::{Flood, Way, Word};
use super::lower::{WordLowering, deeper};
use crate::ground::{NetworkId, Node, SlotId, Term};

/// A conjunction of more parts than this is better split over lanes than repeated in them.
const WIDEST_SHAPE: usize = 10;
/// How deep conditions of unlike shapes are matched part by part. Nothing is shared there, so it must not go far.
const DEEPEST_MATCH: u32 = 4;
/// With no more conditions of unlike shapes than this, they are tested one by one.
const FEW: usize = 6;

/// A bit of a word.
pub(crate) type Lane = u32;
/// Conditions, each in a lane of its own.
pub(crate) type Vector = Vec<(Lane, Term)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Shape(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// A test of one slot, or of one vertex of a flood: this word holds it for all of them.
    Board(Word),
    /// A condition with no anchor, which is the same in every lane.
    Whole(Term),
    Not(Shape),
    /// In order, each with its anchor's distance from that of the conjunction.
    All(Vec<(Shape, i32)>),
}

#[derive(Default)]
pub(super) struct Shapes {
    forms: IndexSet<Form, FxBuildHasher>,
    of: FxHashMap<Term, (Shape, Option<Lane>)>,
    words: FxHashMap<(Shape, i32), Word>,
    floods: FxHashMap<NetworkId, Vec<Word>>,
}

/// Which parts of different lanes are worked out together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Column {
    Same(Term),
    Shifted(Shape, i32),
    /// The first, second, ... of each lane's disjunctions that fit no other column.
    Unlike(u32),
}

/// Puts each item in the first word where its lane is free, and one with no lane wherever there is room.
pub(crate) fn pack<T>(items: impl IntoIterator<Item = (Option<Lane>, T)>) -> Vec<Vec<(Lane, T)>> {
    let (anchored, loose): (Vec<_>, Vec<_>) = items.into_iter().partition(|(lane, _)| lane.is_some());
    let mut words: Vec<(u64, Vec<(Lane, T)>)> = Vec::new();
    for (lane, item) in anchored.into_iter().chain(loose) {
        let wanted = lane.map_or(u64::MAX, |lane| 1 << lane);
        let word = words.iter().position(|(used, _)| wanted & !used != 0).unwrap_or_else(|| {
            words.push((0, Vec::new()));
            words.len() - 1
        });
        let lane = (wanted & !words[word].0).trailing_zeros();
        words[word].0 |= 1 << lane;
        words[word].1.push((lane, item));
    }
    words.into_iter().map(|(_, items)| items).collect()
}

fn mask_of(vector: &[(Lane, Term)]) -> u64 {
    vector.iter().fold(0, |mask, (lane, _)| mask | 1 << lane)
}

impl WordLowering {
    /// A word with a bit for each of the conditions that holds, and no others.
    pub fn vector(&mut self, vector: &[(Lane, Term)]) -> Word {
        let possible: Vector = vector.iter().copied().filter(|&(_, term)| term != Term::FALSE).collect();
        let bits = self.matched(&possible, 0);
        self.code.masked(bits, mask_of(&possible))
    }

    /// Takes each condition as a conjunction, and lines up the parts of all the lanes in columns.
    fn matched(&mut self, vector: &[(Lane, Term)], depth: u32) -> Word {
        let lanes = mask_of(vector);
        let mut failed = Word::ZERO;
        for (column, members) in self.columns(vector, depth) {
            let holds = match column {
                Column::Same(term) => self.choose(term, Word::ONES, Word::ZERO),
                Column::Shifted(shape, by) => self.shifted(shape, by),
                Column::Unlike(_) => {
                    let denied: Vector = members.iter().map(|&(lane, term)| (lane, self.terms.not(term))).collect();
                    let denied = self.matched(&denied, depth + 1);
                    self.code.not(denied)
                }
            };
            let mask = mask_of(&members);
            let fails = self.code.not(holds);
            let fails = self.code.masked(fails, if mask == lanes { u64::MAX } else { mask });
            failed = self.code.or(failed, fails);
        }
        self.code.not(failed)
    }

    fn columns(&mut self, vector: &[(Lane, Term)], depth: u32) -> IndexMap<Column, Vector, FxBuildHasher> {
        let mut parts = Vec::new();
        let mut sizes = FxHashMap::<Column, usize>::default();
        for &(lane, condition) in vector {
            for part in self.terms.conjuncts(&condition).to_vec() {
                let (shape, anchor) = self.shape(part);
                let shifted = anchor.map(|anchor| Column::Shifted(shape, anchor as i32 - lane as i32));
                [shifted, Some(Column::Same(part))]
                    .into_iter()
                    .flatten()
                    .for_each(|c| *sizes.entry(c).or_default() += 1);
                parts.push((lane, part, shifted));
            }
        }
        let is_disjunction = |part: Term| matches!(*self.terms.node(part), Node::Not(inner) if matches!(self.terms.node(inner), Node::All(_)));
        let own = |&(_, part, shifted): &(Lane, Term, Option<Column>)| {
            shifted.filter(|shifted| sizes[shifted] >= sizes[&Column::Same(part)]).unwrap_or(Column::Same(part))
        };
        let is_loose =
            |entry: &(Lane, Term, Option<Column>)| is_disjunction(entry.1) && sizes[&Column::Same(entry.1)] == 1;
        // Disjunctions are matched part by part if that takes far fewer columns than their shapes do.
        let loose: Vec<_> = parts.iter().filter(|entry| is_loose(entry)).collect();
        let by_shape = loose.iter().map(|entry| own(entry)).collect::<IndexSet<_, FxBuildHasher>>().len();
        let by_lane = loose.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0);
        let is_unlike = depth < DEEPEST_MATCH && by_shape > 3 * by_lane;

        let mut columns = IndexMap::<Column, Vector, FxBuildHasher>::default();
        let mut ranks = [0; 64];
        for entry in &parts {
            let column = if is_unlike && is_loose(entry) {
                ranks[entry.0 as usize] += 1;
                Column::Unlike(ranks[entry.0 as usize])
            } else {
                own(entry)
            };
            columns.entry(column).or_default().push((entry.0, entry.1));
        }
        columns
    }

    /// Words that hold the conditions, each word with the lanes that count. Those that are better tested alone go to
    /// `singles`.
    pub(super) fn side_by_side(&mut self, conditions: &[Term], singles: &mut Vec<Term>) -> Vec<(Word, u64)> {
        let mut groups = IndexMap::<Shape, Vector, FxBuildHasher>::default();
        let mut taken = FxHashSet::default();
        for &condition in conditions {
            match self.shape(condition) {
                // Two ways of writing one condition would share a lane, and be counted once.
                (shape, Some(anchor)) if taken.insert((shape, anchor)) => {
                    groups.entry(shape).or_default().push((anchor, condition));
                }
                _ => singles.push(condition),
            }
        }
        let mut words = Vec::new();
        let mut unlike = Vector::new();
        for (shape, members) in groups {
            if members.len() > 1 || matches!(self.shapes.forms[shape.0 as usize], Form::Board(_)) {
                words.push((self.shifted(shape, 0), mask_of(&members)));
            } else {
                unlike.extend(members);
            }
        }
        if unlike.len() <= FEW {
            singles.extend(unlike.into_iter().map(|(_, condition)| condition));
        } else {
            for vector in pack(unlike.into_iter().map(|(lane, condition)| (Some(lane), condition))) {
                words.push((self.matched(&vector, 0), mask_of(&vector)));
            }
        }
        words
    }

    fn shape(&mut self, condition: Term) -> (Shape, Option<Lane>) {
        if let Some(&known) = self.shapes.of.get(&condition) {
            return known;
        }
        let (form, anchor) = deeper(|| self.form(condition)).unzip();
        let shape = Shape(self.shapes.forms.insert_full(form.unwrap_or(Form::Whole(condition))).0 as u32);
        self.shapes.of.insert(condition, (shape, anchor));
        (shape, anchor)
    }

    fn form(&mut self, condition: Term) -> Option<(Form, Lane)> {
        if let Some((board, lane)) = self.literal(condition) {
            return Some((Form::Board(board), lane));
        }
        match self.terms.node(condition).clone() {
            Node::Not(inner) => {
                let (shape, anchor) = self.shape(inner);
                Some((Form::Not(shape), anchor?))
            }
            Node::All(parts) if parts.len() <= WIDEST_SHAPE => {
                let parts: Vec<_> = parts.iter().map(|&part| self.shape(part)).collect();
                let is_compound = |shape: Shape| !matches!(self.shapes.forms[shape.0 as usize], Form::Board(_));
                let (_, anchor) = parts.iter().filter_map(|&(shape, at)| Some((is_compound(shape), at?))).min()?;
                let relative =
                    |(shape, at): (Shape, Option<Lane>)| (shape, at.unwrap_or(anchor) as i32 - anchor as i32);
                let mut parts: Vec<_> = parts.into_iter().map(relative).collect();
                parts.sort_unstable();
                Some((Form::All(parts), anchor))
            }
            _ => None,
        }
    }

    /// A word whose every lane holds the condition of this shape that is anchored `by` lanes further on.
    fn shifted(&mut self, shape: Shape, by: i32) -> Word {
        if let Some(&word) = self.shapes.words.get(&(shape, by)) {
            return word;
        }
        let word = deeper(|| match self.shapes.forms[shape.0 as usize].clone() {
            Form::Board(board) => self.code.rotate(board, by),
            Form::Whole(condition) => self.choose(condition, Word::ONES, Word::ZERO),
            Form::Not(inner) => {
                let inner = self.shifted(inner, by);
                self.code.not(inner)
            }
            Form::All(parts) => parts.chunk_by(|a, b| a.0 == b.0).fold(Word::ONES, |all, alike| {
                // Parts of one shape are joined from the first of them, so that a longer run uses the shorter ones.
                let (shape, first) = alike[0];
                let base = self.shifted(shape, 0);
                let run = alike.iter().fold(Word::ONES, |run, &(_, at)| {
                    let next = self.code.rotate(base, at - first);
                    self.code.and(run, next)
                });
                let is_whole = matches!(self.shapes.forms[shape.0 as usize], Form::Whole(_));
                let run = self.code.rotate(run, if is_whole { 0 } else { by + first });
                self.code.and(all, run)
            }),
        });
        self.shapes.words.insert((shape, by), word);
        word
    }

    /// The word and the lane of a test of one slot in planes, or of one vertex of a network.
    pub(super) fn literal(&mut self, condition: Term) -> Option<(Word, Lane)> {
        match *self.terms.node(condition) {
            Node::Among(slot, codes) if self.planes.is_in_planes(slot) => {
                let possible = (1 << self.terms.domain_sizes()[slot.index()]) - 1;
                let bits = self.planes.bits(slot);
                let (width, lane) = (bits.len(), bits[0].lane);
                Some((self.board(slot, codes, possible & !codes, width), lane))
            }
            Node::Reached(network, vertex) => Some((self.flood(network)[vertex as usize / 64], vertex % 64)),
            _ => None,
        }
    }

    /// Tells the codes of `yes` from those of `no` by their lowest `width` bits, in the lanes of the lowest plane.
    fn board(&mut self, slot: SlotId, yes: u64, no: u64, width: usize) -> Word {
        if yes == 0 || no == 0 {
            return if yes == 0 { Word::ZERO } else { Word::ONES };
        }
        let half = 1 << (width - 1);
        let [yes, no] = [yes, no].map(|codes| [codes & ((1 << half) - 1), codes >> half]);
        if (yes[0] | yes[1]) & (no[0] | no[1]) == 0 {
            return self.board(slot, yes[0] | yes[1], no[0] | no[1], width - 1);
        }
        let [clear, set] = [0, 1].map(|bit| self.board(slot, yes[bit], no[bit], width - 1));
        let bits = self.planes.bits(slot);
        let plane = self.code.input(bits[width - 1].word);
        let plane = self.code.rotate(plane, bits[width - 1].lane as i32 - bits[0].lane as i32);
        let elsewhere = self.code.not(plane);
        match [clear, set] {
            [Word::ONES, _] => self.code.or(elsewhere, set),
            [_, Word::ONES] => self.code.or(plane, clear),
            _ => {
                let cases = [self.code.and(plane, set), self.code.and(elsewhere, clear)];
                self.code.any(cases)
            }
        }
    }

    fn flood(&mut self, id: NetworkId) -> Vec<Word> {
        if let Some(words) = self.shapes.floods.get(&id) {
            return words.clone();
        }
        let network = self.terms.network(id).clone();
        let seeds =
            network.seeds.chunks(64).map(|seeds| self.vector(&(0..).zip(seeds.iter().copied()).collect::<Vector>()));
        let seeds = seeds.collect();
        let mut arcs = std::collections::BTreeMap::<(u32, u32, u32), Vec<(Option<Lane>, Term)>>::new();
        for &(from, to, open) in &network.arcs {
            arcs.entry((to / 64, from / 64, from.wrapping_sub(to) % 64)).or_default().push((Some(to % 64), open));
        }
        let mut ways = Vec::new();
        for ((to, from, rotation), arcs) in arcs {
            ways.extend(pack(arcs).iter().map(|arcs| Way { from, to, rotation, open: self.vector(arcs) }));
        }
        let words = self.code.flood(Flood { seeds, ways });
        self.shapes.floods.insert(id, words.clone());
        words
    }
}
