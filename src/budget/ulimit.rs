//! The limits that `ulimit -d` and `ulimit -v` put on what the process maps, whether it touches it or not.
//!
//! Past one an allocation fails, which aborts the process, so work has to stop short of it. They are read from
//! `/proc`, and there are taken to be none where that is missing.

use std::sync::LazyLock;

use super::in_units;
use crate::error::{Error, Result};

/// A limit's flag, its row in `/proc/self/limits`, and the row of `/proc/self/status` that it bounds.
const KINDS: [(&str, &str, &str); 2] = [("-d", "Max data size", "VmData:"), ("-v", "Max address space", "VmSize:")];
/// This share of a limit is kept for what is allocated between two looks.
const SPARE: u64 = 8;

/// In bytes, for each of the `KINDS`.
static LIMITS: LazyLock<[Option<u64>; 2]> = LazyLock::new(|| KINDS.map(|(_, row, _)| figure("limits", row)));

pub(super) struct Room {
    flag: &'static str,
    pub limit: u64,
    /// The bytes that can still be mapped.
    pub left: u64,
}

/// The limit that leaves least room, if any is set.
pub(super) fn tightest() -> Option<Room> {
    let rooms = KINDS.into_iter().zip(*LIMITS).filter_map(|((flag, _, row), limit)| {
        let limit = limit?;
        Some(Room { flag, limit, left: limit.saturating_sub(figure("status", row)? << 10) })
    });
    rooms.min_by_key(|room| room.left)
}

/// Fails unless `bytes` more can be mapped.
pub(crate) fn reserve_address_space(bytes: u64) -> Result<()> {
    let Some(Room { flag, limit, .. }) = tightest().filter(|room| bytes.saturating_add(room.limit / SPARE) > room.left)
    else {
        return Ok(());
    };
    Err(Error::limit(format!("this needs more memory than the {} that `ulimit {flag}` allows", in_units(limit)))
        .advise("raise that limit, or ask for fewer --threads or about a smaller game"))
}

/// glibc maps 64 MB for the arena of each thread, which alone can use up `ulimit -v`. Call it before any thread starts.
pub(crate) fn fit_allocator_to_ulimit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let [_, Some(address_space)] = *LIMITS {
        // SAFETY: it takes two integers, and only bounds how many arenas are made from now on.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (address_space >> 30).clamp(1, 1024) as i32) };
    }
}

/// The first number of a row. `None` if it is `unlimited`.
fn figure(file: &str, row: &str) -> Option<u64> {
    let text = std::fs::read_to_string(format!("/proc/self/{file}")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(row))?.split_whitespace().next()?.parse().ok()
}
