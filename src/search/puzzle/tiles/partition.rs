//! Sharing out the tiles of a sliding puzzle among patterns. Tiles that end near each other get in each other's way
//! most, so they are kept together.

use super::Model;

/// How many random partitions are improved.
const TRIES: u64 = 16;

/// So many partitions of the tiles other than the blank, into patterns of at most `size`. Later ones tend to join the
/// tiles that earlier ones part.
pub(super) fn partitions(model: &Model, size: usize, count: usize) -> Vec<Vec<Vec<usize>>> {
    let mut bonds = bonds(model);
    let mut partitions = Vec::new();
    for _ in 0..count {
        let tries = (0..TRIES).map(|seed| improved(&bonds, size, seed));
        let (_, order) = tries.max_by_key(|&(worth, _)| worth).unwrap_or_default();
        let mut patterns: Vec<Vec<usize>> = order.chunks(size).map(<[usize]>::to_vec).collect();
        for pattern in &mut patterns {
            pattern.sort_unstable();
            for &a in &*pattern {
                for &b in &*pattern {
                    bonds[a][b] /= 2;
                }
            }
        }
        partitions.push(patterns);
    }
    partitions
}

fn pull(gap: i64) -> i64 {
    3600 / gap.pow(2)
}

/// How much it is worth to have each two tiles in one pattern.
fn bonds(model: &Model) -> Vec<Vec<i64>> {
    let len = model.mechanism.len();
    let mut gaps = vec![vec![len as i64; len]; len];
    for step in &model.mechanism.steps {
        gaps[usize::from(step.from)][usize::from(step.to)] = 1;
        gaps[usize::from(step.to)][usize::from(step.from)] = 1;
    }
    for via in 0..len {
        for a in 0..len {
            for b in 0..len {
                gaps[a][b] = gaps[a][b].min(gaps[a][via] + gaps[via][b]);
            }
        }
    }
    let home = |tile: usize| model.targets.home(tile);
    let gap = |a: usize, b: usize| gaps[home(a)][home(b)];
    // Every solution ends with the tiles around the blank, which only a pattern that holds them all can know.
    let bond = |a: usize, b: usize| if a == b { 0 } else { pull(gap(a, b)) + pull(gap(a, 0) * gap(b, 0)) };
    (0..len).map(|a| (0..len).map(|b| bond(a, b)).collect()).collect()
}

/// An order of the tiles, to be cut into patterns, that no exchange of two improves; and its worth.
fn improved(bonds: &[Vec<i64>], size: usize, seed: u64) -> (i64, Vec<usize>) {
    let mut order: Vec<usize> = (1..bonds.len()).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let held = |order: &[usize], place: usize| -> i64 {
        order[place / size * size..].iter().take(size).map(|&other| bonds[order[place]][other]).sum()
    };
    let mut improving = true;
    while std::mem::take(&mut improving) {
        for a in 0..order.len() {
            for b in 0..a / size * size {
                let before = held(&order, a) + held(&order, b);
                order.swap(a, b);
                if held(&order, a) + held(&order, b) > before {
                    improving = true;
                } else {
                    order.swap(a, b);
                }
            }
        }
    }
    ((0..order.len()).map(|place| held(&order, place)).sum(), order)
}
