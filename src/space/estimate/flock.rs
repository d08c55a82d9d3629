//! A sample of the positions that some number of moves can reach, as nearly even as can be managed.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::inroads::Inroads;
use crate::backend::Expansion;
use crate::error::Result;
use crate::space::Scheme;

/// A flock has at most about this many children for each of its places.
const LITTER: usize = 8;

pub(super) struct Flock {
    /// In random order, each the least of its orbit.
    keys: Vec<u64>,
    words: usize,
    width: usize,
    random: Rng,
    expansion: Expansion,
}

/// The different children of a flock.
pub(super) struct Brood {
    keys: Vec<u64>,
    /// In order of hash.
    children: Vec<Child>,
    pub parents: usize,
    pub moves: usize,
    pub weight: f64,
}

struct Child {
    hash: u64,
    /// Where its key lies.
    place: u32,
    /// One over the chance that it had of being found.
    weight: f64,
}

/// What the children that two broods share say of the positions that they were drawn from.
pub(super) struct Meeting {
    pub count: f64,
    pub size: f64,
    /// A size that holds even if the broods were unlucky not to meet more.
    pub least: f64,
    /// Whether the broods are the same, as they are while they miss nothing.
    pub is_whole: bool,
}

impl Flock {
    pub fn new(scheme: &Scheme, width: usize, seed: u64) -> Self {
        let words = scheme.machine.layout.words;
        let mut random = Rng::with_seed(seed);
        let mut expansion = Expansion::default();
        let mut keys = scheme.seeds.draw(words, width, &mut random);
        scheme.symmetry.canonicalise(&mut keys, &mut expansion.registers);
        let mut flock = Self { keys: Vec::new(), words, width, random, expansion };
        flock.thin(&Brood::new(keys, words, 0, |_| 1.0));
        flock
    }

    pub fn len(&self) -> usize {
        self.keys.len() / self.words
    }

    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// Makes every move. The flock stands for `size` positions, and `usual` moves lead into a child if nothing tells.
    pub fn breed(&mut self, scheme: &Scheme, size: f64, inroads: Option<&Inroads>, usual: f64) -> Result<Brood> {
        let mut keys = Vec::new();
        let mut parents = 0;
        for batch in self.keys.chunks(scheme.machine.batch.min(self.width / 2 + 1) * self.words) {
            scheme.budget.check()?;
            scheme.machine.expand(batch, &mut self.expansion)?;
            scheme.symmetry.canonicalise(&mut self.expansion.children, &mut self.expansion.registers);
            keys.extend_from_slice(&self.expansion.children);
            parents += batch.len() / self.words;
            if keys.len() >= LITTER * self.width * self.words {
                break;
            }
        }
        let missed = (-(parents as f64 / size).min(1.0)).ln_1p();
        let weight = |entries: f64| -1.0 / (entries * missed).exp_m1();
        let Some(inroads) = inroads else {
            let weight = weight(usual);
            return Ok(Brood::new(keys, self.words, parents, |_| weight));
        };
        let weights: Vec<f64> = (0..=inroads.len()).map(|entries| weight(entries.max(1) as f64)).collect();
        Ok(Brood::new(keys, self.words, parents, |key| weights[inroads.leading_to(key)]))
    }

    /// Becomes a sample of the brood, in which the children that were hard to find are the likelier to be kept.
    pub fn thin(&mut self, brood: &Brood) {
        let scale = if brood.children.len() <= self.width { f64::INFINITY } else { self.width as f64 / brood.weight };
        let kept = brood.children.iter().filter(|child| self.random.f64() < scale * child.weight);
        let mut places: Vec<usize> = kept.map(|child| child.place as usize * self.words).collect();
        self.random.shuffle(&mut places);
        self.keys.clear();
        self.keys.extend(places.into_iter().flat_map(|place| &brood.keys[place..place + self.words]));
    }
}

impl Brood {
    fn new(keys: Vec<u64>, words: usize, parents: usize, weigh: impl Fn(&[u64]) -> f64) -> Self {
        let hashes = keys.chunks_exact(words).map(|key| FxBuildHasher.hash_one(key));
        let mut found: Vec<(u64, u32)> = hashes.zip(0..).collect();
        let moves = found.len();
        found.sort_unstable_by_key(|&(hash, _)| hash);
        found.dedup_by_key(|&mut (hash, _)| hash);
        let child = |(hash, place)| Child { hash, place, weight: weigh(&keys[place as usize * words..][..words]) };
        let children: Vec<Child> = found.into_iter().map(child).collect();
        let weight = children.iter().map(|child| child.weight).sum();
        Self { keys, children, parents, moves, weight }
    }

    pub fn meet([ours, theirs]: &[Self; 2]) -> Meeting {
        let mut count = 0;
        let mut shared = 0.0;
        let mut others = theirs.children.iter().peekable();
        for child in &ours.children {
            while others.next_if(|other| other.hash < child.hash).is_some() {}
            if let Some(twin) = others.next_if(|other| other.hash == child.hash) {
                count += 1;
                shared += child.weight / ours.weight * twin.weight / theirs.weight;
            }
        }
        let lens = [ours.children.len(), theirs.children.len()];
        let is_whole = lens == [count; 2];
        let count = count as f64;
        let [first, second] = lens.map(|len| len as f64);
        let least = (first * second / (count + 2.0 * count.sqrt() + 4.0)).max(first).max(second);
        Meeting { count, size: if is_whole { count } else { (1.0 / shared).max(first) }, least, is_whole }
    }
}
