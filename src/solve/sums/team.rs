//! One question about nimbers, put to every thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::nimbers::NimberSearch;
use super::splitter::{ComponentId, Halt, Means, Quota};
use crate::lock::locked;

/// A helper starts with nothing at hand, so it is called only to a search that outlasts this.
const ALONE: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 3 });

pub(super) type Ask<T> = fn(&mut NimberSearch, &mut Means, &[ComponentId]) -> Result<T, Halt>;

/// The answer of whichever thread has it first.
pub(super) fn together<T: Send>(
    search: &mut NimberSearch,
    means: &mut Means,
    summands: &[ComponentId],
    ask: Ask<T>,
) -> Result<T, Halt> {
    let Means { archive, budget, quota, .. } = *means;
    let soon = Instant::now() + ALONE;
    // Steps have to come out the same on every run.
    let has_time = quota.is_none_or(|quota| matches!(quota, Quota::Until(deadline) if deadline > soon));
    if !has_time || rayon::current_num_threads() == 1 || !means.splitter.is_shared() {
        return ask(search, means, summands);
    }
    let splitter = &mut *means.splitter;
    let alone = Some(Quota::Until(soon));
    match ask(search, &mut Means { splitter, archive, budget, quota: alone, team: None }, summands) {
        Err(Halt::Spent) => {}
        answer => return answer,
    }
    let is_over = AtomicBool::new(false);
    let team = Some(&is_over);
    let first = Mutex::new(Err(Halt::Spent));
    let report = |answer| {
        if !is_over.swap(true, Relaxed) {
            *locked(&first) = answer;
        }
    };
    rayon::in_place_scope(|scope| {
        for mut helper in (1..rayon::current_num_threads()).filter_map(|_| splitter.fork(summands)) {
            scope.spawn(move |_| {
                let mut means = Means { splitter: &mut *helper, archive, budget, quota, team };
                report(ask(&mut NimberSearch::default(), &mut means, summands));
            });
        }
        report(ask(search, &mut Means { splitter, archive, budget, quota, team }, summands));
    });
    std::mem::replace(&mut *locked(&first), Err(Halt::Spent))
}
