//! About how many positions a space holds, found by capture and recapture.
//!
//! Two flocks of positions set out from the seeds and advance a move at a time, each thinned at random. How often
//! they meet gives the number of positions that so many moves can reach. Where they no longer meet, that number is
//! carried forward by the moves out of a position over the moves into it. No answer rests on an estimate.
//!
//! Counting paths would be simpler, but transpositions put it out by many powers of ten. Samples crowd where random
//! play goes, so a listing is refused only once the positions that they vouch for could not fit.

mod cost;
mod flock;
mod inroads;
mod trails;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::cost::seconds_a_position;
use self::flock::{Brood, Flock};
use self::inroads::Inroads;
use self::trails::Trails;
use super::Scheme;
use super::ranking::Ranking;
use crate::backend::Machine;
use crate::error::Result;
use crate::ground::Play;

/// With fewer meetings than this, their number is mostly chance.
const ENOUGH_MEETINGS: f64 = 24.0;
/// Play that is longer than this is followed no further.
const MOST_STEPS: usize = 400;
/// The flocks stop once so many moves have added next to nothing.
const IDLE_STEPS: usize = 8;
/// How many positions of a step are looked at for the values that they hold.
const CENSUS: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Estimate {
    pub positions: f64,
    /// Whether the flocks met often enough wherever most of the positions lie.
    pub is_sure: bool,
    /// What listing and labelling the positions would take, in seconds, bytes of memory and bytes of finished layers.
    pub seconds: f64,
    pub memory: f64,
    pub disk: f64,
    /// The memory for the keys alone, of as many positions as the meetings vouch for. It errs low.
    pub least_memory: f64,
    /// The width of the flocks, and about the seconds that they took one thread.
    pub width: usize,
    pub effort: f64,
}

impl Estimate {
    /// The seconds that it would take as saved tables.
    pub fn seconds_on_disk(&self) -> f64 {
        cost::ON_DISK * self.seconds
    }
}

/// A rank, and whether the second player is to move.
type Class = (u64, bool);

/// The stored positions of each class. Play may come back to them, so each is the most that any step found.
#[derive(Default)]
struct Classes(FxHashMap<Class, f64>);

impl Classes {
    fn add(&mut self, shares: &FxHashMap<Class, f64>, size: f64) {
        for (&class, share) in shares {
            self.raise(class, share * size);
        }
    }

    fn raise(&mut self, class: Class, size: f64) {
        let most = self.0.entry(class).or_default();
        *most = most.max(size);
    }

    fn total(&self) -> f64 {
        self.0.values().sum()
    }

    fn widest_layer(&self) -> f64 {
        let of = |rank, mover| self.0.get(&(rank, mover)).copied().unwrap_or(0.0);
        self.0.keys().map(|&(rank, _)| of(rank, false) + of(rank, true)).fold(0.0, f64::max)
    }
}

impl Scheme {
    /// From two flocks of `width` positions. The seeds are fixed, so a game always gets the same estimate.
    pub fn estimate(&self, width: usize) -> Result<Estimate> {
        let machine = &*self.machine;
        let ranking = Ranking::guess(machine, &self.sample);
        let inroads = Inroads::learn(self, &ranking)?;
        let phase = self.budget.phase("sampling positions", None);
        let order = self.symmetry.order() as f64;
        let seeds = self.seeds.len(machine.layout.words) as f64;
        let mut flocks = [1, 2].map(|seed| Flock::new(self, width, seed));
        let mut size = (seeds / order).max(flocks[0].len() as f64);
        let mut likely = Classes::default();
        let mut vouched = Classes::default();
        let mut met = Classes::default();
        for classes in [&mut likely, &mut vouched, &mut met] {
            classes.add(&self.shares(&ranking, flocks[0].keys()), size);
        }
        // The moves into a position, at the last few steps where the flocks met.
        let mut entries = [1.0_f64; 3];
        let is_layered = inroads::is_layered(self, &ranking);
        let mut trails = Trails::default();
        let mut totals = Vec::new();
        let mut work = cost::Work::default();
        while totals.len() < MOST_STEPS && flocks.iter().all(|flock| flock.len() > 0) {
            let usual = entries.iter().product::<f64>().cbrt();
            let breed = |flock: &mut Flock| flock.breed(self, size, inroads.as_ref(), usual);
            let [first, second] = &mut flocks;
            let (ours, theirs) = rayon::join(|| breed(first), || breed(second));
            let broods = [ours?, theirs?];
            let parents = broods.iter().map(|brood| brood.parents).sum::<usize>();
            let moves = broods.iter().map(|brood| brood.moves).sum::<usize>();
            let branching = moves as f64 / parents as f64;
            phase.advance(parents as u64);
            work.add(parents, moves, size);
            let meeting = Brood::meet(&broods);
            flocks.iter_mut().zip(&broods).for_each(|(flock, brood)| flock.thin(brood));
            let shares = self.shares(&ranking, flocks[0].keys());
            if !is_layered {
                trails.add(&self.machine, &ranking, &flocks);
            }
            let is_met = meeting.is_whole || meeting.count >= ENOUGH_MEETINGS;
            let carried = f64::midpoint(broods[0].weight, broods[1].weight);
            let carried = carried.min(assignments(machine, flocks[0].keys()) / order);
            let next = match (is_met, &inroads) {
                (false, _) => carried.max(meeting.least),
                // Both err low: flocks meet where they crowd, and some parents that are counted cannot arise.
                (true, Some(_)) if !meeting.is_whole => carried.max(meeting.size),
                (true, _) => meeting.size,
            };
            if is_met {
                entries = [entries[1], entries[2], (size * branching / next.max(1.0)).max(1.0)];
                met.add(&shares, next);
            }
            size = next;
            likely.add(&shares, size);
            vouched.add(&shares, if is_met { meeting.size } else { meeting.least });
            totals.push(likely.total());
            if totals.iter().rev().nth(IDLE_STEPS).is_some_and(|earlier| likely.total() < 1.02 * earlier) {
                break;
            }
        }
        for (class, size) in trails.sizes() {
            for classes in [&mut likely, &mut met] {
                classes.raise(class, size);
            }
        }
        let stored = likely.total().min(machine.layout.assignments());
        let shape = cost::Shape { stored, widest: likely.widest_layer(), is_layered };
        let least = cost::Shape { stored: vouched.total(), widest: vouched.widest_layer(), ..shape };
        Ok(Estimate {
            positions: (stored * order).max(seeds),
            is_sure: totals.len() < MOST_STEPS && met.total() > stored / 2.0,
            seconds: shape.seconds(self, work.branching()),
            memory: shape.memory(machine),
            disk: shape.disk(machine),
            least_memory: least.least_memory(machine),
            width,
            effort: work.seconds(machine),
        })
    }

    /// What part of these keys lies in each class.
    fn shares(&self, ranking: &Ranking, keys: &[u64]) -> FxHashMap<Class, f64> {
        let classes = classes(&self.machine, ranking, keys);
        let mut shares = FxHashMap::default();
        for &class in &classes {
            *shares.entry(class).or_default() += 1.0 / classes.len() as f64;
        }
        shares
    }
}

fn classes(machine: &Machine, ranking: &Ranking, keys: &[u64]) -> Vec<Class> {
    let layout = &machine.layout;
    let mut ranks = Vec::new();
    ranking.rank(machine.kernels, layout, keys, &mut ranks);
    let movers = keys.chunks_exact(layout.words).map(|key| layout.play == Play::Partizan && key[0] & 1 == 1);
    ranks.into_iter().zip(movers).collect()
}

/// The number of ways to rearrange the values of some of these keys, each value within its own run of like slots.
fn assignments(machine: &Machine, keys: &[u64]) -> f64 {
    let layout = &machine.layout;
    let mut seen = FxHashSet::default();
    let mut total = 0.0;
    for key in keys.chunks_exact(layout.words).take(CENSUS) {
        let mut position = layout.position(key);
        let mut ways = 1.0;
        let mut rest = &mut position.slots[..];
        for sizes in layout.sizes.chunk_by(|a, b| a == b) {
            let (run, later) = rest.split_at_mut(sizes.len());
            run.sort_unstable();
            let repeats = run.chunk_by(|a, b| a == b).flat_map(|alike| 1..=alike.len());
            ways *= repeats.zip(1..).map(|(repeat, placed)| f64::from(placed) / repeat as f64).product::<f64>();
            rest = later;
        }
        if seen.insert(position) {
            total += ways;
        }
    }
    total.min(1e300)
}
