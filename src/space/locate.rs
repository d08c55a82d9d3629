//! Finding where the children of many positions are stored.
//!
//! One search at a time would miss the cache three times over. So children are first sorted into parts by the
//! leading bits of their heads; the searches of one part then share a stretch of each array that fits in cache.

use std::ops::Range;

use super::store::{Index, Scramble, leading, stream};
use super::symmetry::OrbitSizes;
use super::{Space, stretches};
use crate::backend::{Expansion, Link, Machine};
use crate::error::Result;

/// How many searches take each step together.
const IN_FLIGHT: usize = 128;
const MAX_PART_BITS: u32 = 9;
/// A join is worth sorting once it has a child for every so many stored positions: several for each cache line.
const POSITIONS_A_CHILD: usize = 4;
/// A part with a word of records for every so many positions touches most of their cache lines.
const DENSE: usize = 16;
/// A note shares its word with a layer.
const NOTE_BITS: u32 = 48;

/// A stored position: its layer, and its index there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub layer: u32,
    pub index: u32,
}

/// One thread's batch: the moves, each with the least position of its child's orbit and the layer of that.
#[derive(Default)]
pub(crate) struct Batch {
    pub expansion: Expansion,
    /// A number that is no layer's, where there is none of that rank.
    pub layers: Vec<u64>,
    /// Of the parents.
    pub orbits: OrbitSizes,
}

impl Batch {
    /// Keeps only the moves whose child's layer passes a test.
    pub fn keep(&mut self, words: usize, wanted: impl Fn(usize) -> bool) {
        let links = &mut self.expansion.links;
        let children = &mut self.expansion.children;
        let mut kept = 0;
        for i in 0..links.len() {
            (links[kept], self.layers[kept]) = (links[i], self.layers[i]);
            children[kept * words] = children[i * words];
            (1..words).for_each(|word| children[kept * words + word] = children[i * words + word]);
            kept += usize::from(wanted(self.layers[i] as usize));
        }
        links.truncate(kept);
        children.truncate(kept * words);
        self.layers.truncate(kept);
    }
}

/// Children waiting to be found, each with a note for whoever asked.
pub(crate) struct Join<'a> {
    space: &'a Space,
    layers: Vec<usize>,
    part_bits: u32,
    /// Records: a layer and a note in one word, and then a scrambled key.
    parts: Vec<Vec<u64>>,
    /// The first words of the records of one batch.
    tags: Vec<u64>,
}

/// A child that has been found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Found {
    /// The first word of its record.
    tag: u64,
    index: u32,
    record: u32,
}

impl Found {
    #[inline(always)]
    pub fn place(self) -> Place {
        Place { layer: (self.tag >> NOTE_BITS) as u32, index: self.index }
    }

    #[inline(always)]
    pub fn note(self) -> u64 {
        self.tag & ((1 << NOTE_BITS) - 1)
    }
}

/// A few children that have been found. It pays to prefetch for them all before reading for any.
pub(crate) struct Hits<'a> {
    pub found: &'a [Found],
    records: &'a [u64],
    scramble: Scramble,
}

impl Hits<'_> {
    #[inline]
    pub fn append_key(&self, found: Found, keys: &mut Vec<u64>) {
        let key = &self.records[found.record as usize * (1 + self.scramble.words) + 1..][..self.scramble.words];
        keys.push(self.scramble.first_word(key[0], &key[1..]));
        keys.extend(key[1..].iter().copied());
    }
}

impl Space {
    /// Expands keys of a layer.
    pub fn expand_layer(&self, layer: usize, keys: &[u64], batch: &mut Batch) -> Result<()> {
        let [only] = self.layers[layer].targets[..] else { return self.expand(&self.machine, keys, batch) };
        self.expand_only(&self.machine, keys, batch)?;
        self.symmetry.canonicalise(&mut batch.expansion.children, &mut batch.expansion.registers);
        batch.layers.clear();
        batch.layers.resize(batch.expansion.links.len(), only as u64);
        Ok(())
    }

    /// Expands any keys, by this space's machine or its inverse.
    pub fn expand(&self, machine: &Machine, keys: &[u64], batch: &mut Batch) -> Result<()> {
        self.expand_only(machine, keys, batch)?;
        self.find_layers(batch);
        Ok(())
    }

    fn expand_only(&self, machine: &Machine, keys: &[u64], batch: &mut Batch) -> Result<()> {
        machine.expand(keys, &mut batch.expansion)?;
        batch.orbits = self.symmetry.orbit_sizes(keys.len() / self.scramble.words, &mut batch.expansion.registers);
        Ok(())
    }

    /// Makes a batch whose children are these keys, leaving out none.
    pub fn adopt(&self, keys: &[u64], batch: &mut Batch) {
        keys.clone_into(&mut batch.expansion.children);
        batch.expansion.links.resize(keys.len() / self.scramble.words, Link::default());
        self.find_layers(batch);
    }

    /// Where the orbit of each key is stored. They all have to be positions of the space.
    pub fn places(&self, keys: &[u64], batch: &mut Batch) -> Vec<Place> {
        self.adopt(keys, batch);
        let mut places = vec![Place::default(); batch.layers.len()];
        let mut join = self.join(&[]);
        join.post(batch, |i, _| i as u64);
        join.drain(true, &mut |hits| hits.found.iter().for_each(|hit| places[hit.note() as usize] = hit.place()));
        places
    }

    fn find_layers(&self, Batch { expansion, layers, .. }: &mut Batch) {
        self.symmetry.canonicalise(&mut expansion.children, &mut expansion.registers);
        self.ranking.rank(self.machine.kernels, &self.machine.layout, &expansion.children, layers);
        for rank in layers.iter_mut() {
            *rank = self.layer_of[*rank as usize].into();
        }
    }

    /// A join for children that lie in these layers.
    pub fn join(&self, layers: &[usize]) -> Join<'_> {
        let part_bits = (self.stored(layers) / self.machine.tuning.part_positions).max(1).ilog2().min(MAX_PART_BITS);
        Join {
            space: self,
            layers: layers.to_vec(),
            part_bits,
            parts: vec![Vec::new(); 1 << part_bits],
            tags: Vec::new(),
        }
    }

    /// Shares `len` positions of a layer among the threads, in stretches whose children fill one join into `targets`.
    pub fn tasks(
        &self,
        layer: usize,
        len: usize,
        targets: &[usize],
    ) -> impl ExactSizeIterator<Item = Range<usize>> + Clone + use<> {
        let layer = &self.layers[layer];
        let threads = rayon::current_num_threads();
        let children = self.stored(targets) / POSITIONS_A_CHILD * 2 / threads.clamp(2, 8);
        let parents = children / layer.moves.div_ceil(layer.len() as u64).max(1) as usize;
        let tasks = len.div_ceil(parents.max(1)).next_multiple_of(threads).max(1);
        stretches(len, len.div_ceil(tasks).max(self.machine.task_len()))
    }

    fn stored(&self, layers: &[usize]) -> usize {
        layers.iter().map(|&layer| self.layers[layer].len()).sum()
    }
}

impl Join<'_> {
    #[cfg(test)]
    pub fn parts(&self) -> usize {
        self.parts.len()
    }

    /// Adds a batch's children, each with the note that is made from its place in the batch and its link.
    pub fn post(&mut self, batch: &Batch, note: impl Fn(usize, Link) -> u64) {
        self.tags.clear();
        let moves = batch.expansion.links.iter().zip(&batch.layers).enumerate();
        self.tags.extend(moves.map(|(i, (&link, &layer))| layer << NOTE_BITS | note(i, link)));
        self.scatter(&batch.expansion.children);
    }

    fn scatter(&mut self, keys: &[u64]) {
        let scramble = self.space.scramble;
        let part_bits = self.part_bits;
        let parts = &mut self.parts[..];
        let tags = &self.tags[..];
        self.space.machine.kernels.run_on(
            scramble.words,
            #[inline(always)]
            move |words| {
                for (&tag, key) in tags.iter().zip(keys.chunks_exact(words)) {
                    let head = scramble.head(key);
                    stream(&mut parts[leading(head, part_bits)], [tag, head], &key[1..]);
                }
            },
        );
    }

    /// Shows the children that are stored, some at a time and in no fixed order, and empties the join. It is faster
    /// if they are known to be `present`, as those of stored positions are.
    pub fn drain(&mut self, present: bool, visit: &mut dyn FnMut(Hits)) {
        self.drain_warming(present, &|_, _| {}, visit);
    }

    /// The same, telling `warm` of each stretch of a layer in which many children are about to be found.
    pub fn drain_warming(&mut self, present: bool, warm: &dyn Fn(usize, Range<usize>), visit: &mut dyn FnMut(Hits)) {
        let layers = &self.space.layers[..];
        let mut found = [Found::default(); IN_FLIGHT];
        self.space.machine.kernels.run_on(
            self.space.scramble.words,
            #[inline(always)]
            |words| {
                for (part, block, records) in blocks(&self.parts, IN_FLIGHT * (1 + words)) {
                    if block == 0 && self.parts[part].len() * DENSE > self.space.stored(&self.layers) >> self.part_bits
                    {
                        self.layers
                            .iter()
                            .for_each(|&layer| warm(layer, layers[layer].keys.warm(part, self.part_bits, present)));
                    }
                    let layer = |record: &[u64]| (record[0] >> NOTE_BITS) as usize;
                    // Most often they all lie in one layer, whose arrays can then be held in registers.
                    let mixed =
                        records.chunks_exact(1 + words).fold(0, |mixed, record| mixed | layer(record) ^ layer(records));
                    let count = match layers.get(layer(records)).filter(|_| mixed == 0).map(|only| only.keys.index()) {
                        Some(only) => search(records, words, present, &mut found, |_| Some(only)),
                        None => search(records, words, present, &mut found, |record| {
                            layers.get(layer(record)).map(|layer| layer.keys.index())
                        }),
                    };
                    visit(Hits { found: &found[..count], records, scramble: self.space.scramble });
                }
            },
        );
        self.parts.iter_mut().for_each(Vec::clear);
    }
}

/// Each block of each part, with the numbers of both.
fn blocks(parts: &[Vec<u64>], len: usize) -> impl Iterator<Item = (usize, usize, &[u64])> {
    parts.iter().enumerate().flat_map(move |(part, records)| {
        (0..).zip(records.chunks(len)).map(move |(block, records)| (part, block, records))
    })
}

/// Returns how many were found.
#[inline(always)]
fn search<'a>(
    records: &[u64],
    words: usize,
    present: bool,
    found: &mut [Found; IN_FLIGHT],
    index: impl Fn(&[u64]) -> Option<Index<'a>>,
) -> usize {
    let mut buckets = [[0; 2]; IN_FLIGHT];
    let mut count = 0;
    for (record, bucket) in records.chunks_exact(1 + words).zip(&mut buckets) {
        if let Some(index) = index(record) {
            *bucket = index.bucket(record[1]);
        }
    }
    for (i, (record, &bucket)) in records.chunks_exact(1 + words).zip(&buckets).enumerate() {
        if let Some(set) = index(record)
            && let Some(index) = set.search(bucket, record[1], &record[2..], present)
        {
            found[count % IN_FLIGHT] = Found { tag: record[0], index, record: i as u32 };
            count += 1;
        }
    }
    count
}
