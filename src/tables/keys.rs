//! Sorting and searching keys that lie back to back.

use std::hint::select_unpredictable;

use crate::backend::{Kernels, compare_keys};

/// How many searches take each step together.
pub(super) const IN_FLIGHT: usize = 64;

/// Puts them in order, and keeps one of each. It is quicker if it is told that they are a few sorted runs.
pub(super) fn sort(keys: &mut Vec<u64>, words: usize, are_runs: bool) {
    if words == 1 {
        if are_runs {
            #[expect(clippy::stable_sort_primitive, reason = "it merges the runs that it finds")]
            keys.sort();
        } else {
            keys.sort_unstable();
        }
        return keys.dedup();
    }
    // The leading words are sorted with the places, so that most comparisons need not follow a place.
    let key = |place: u32| &keys[place as usize * words..][..words];
    let leading = |place| [key(place)[words - 1], key(place)[words - 2]];
    let mut order: Vec<_> = (0..(keys.len() / words) as u32).map(|place| (leading(place), place)).collect();
    order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| compare_keys(key(a.1), key(b.1))));
    order.dedup_by(|a, b| a.0 == b.0 && key(a.1) == key(b.1));
    *keys = order.iter().flat_map(|&(_, place)| key(place)).copied().collect();
}

/// How many of the sorted keys come before this one.
pub(super) fn count_before(sorted: &[u64], key: &[u64]) -> usize {
    let words = key.len();
    let (mut low, mut high) = (0, sorted.len() / words);
    while low < high {
        let middle = low.midpoint(high);
        if compare_keys(&sorted[middle * words..][..words], key).is_lt() { low = middle + 1 } else { high = middle }
    }
    low
}

/// The place of the last of the sorted keys that is not after this one, or else 0.
pub(super) fn last_up_to(sorted: &[u64], key: &[u64]) -> usize {
    let before = count_before(sorted, key);
    if sorted[before * key.len()..].starts_with(key) { before } else { before.saturating_sub(1) }
}

/// The same for each key, of up to [`IN_FLIGHT`] that each end a record of `stride` words. `sorted` is not empty.
pub(super) fn locate(
    kernels: Kernels,
    sorted: &[u64],
    words: usize,
    records: &[u64],
    stride: usize,
) -> [u32; IN_FLIGHT] {
    let mut places = [0; IN_FLIGHT];
    let keys = records.chunks_exact(stride).map(|record| &record[stride - words..]);
    if words > 1 {
        places.iter_mut().zip(keys).for_each(|(place, key)| *place = last_up_to(sorted, key) as u32);
        return places;
    }
    let mut wanted = [records[stride - 1]; IN_FLIGHT];
    wanted.iter_mut().zip(keys).for_each(|(wanted, key)| *wanted = key[0]);
    kernels.run(
        #[inline(always)]
        || {
            for (places, wanted) in places
                .as_chunks_mut::<8>()
                .0
                .iter_mut()
                .zip(wanted.as_chunks::<8>().0)
                .take((records.len() / stride).div_ceil(8))
            {
                let mut lows = [0usize; 8];
                let mut len = sorted.len();
                while len > 1 {
                    let half = len / 2;
                    for (low, &wanted) in lows.iter_mut().zip(wanted) {
                        // SAFETY: `low + len` starts at the length of `sorted` and never grows, and `half < len`.
                        let middle = unsafe { *sorted.get_unchecked(*low + half) };
                        *low = select_unpredictable(middle <= wanted, *low + half, *low);
                    }
                    len -= half;
                }
                *places = lows.map(|low| low as u32);
            }
        },
    );
    places
}
