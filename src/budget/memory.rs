//! What the system says about memory: how much the process holds, and how much it could get.

use std::sync::{LazyLock, Mutex};

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::ulimit;
use crate::lock::locked;

/// Taken to be free where the system does not say.
const UNKNOWN: u64 = 4 << 30;

static SYSTEM: LazyLock<Option<Mutex<System>>> = LazyLock::new(|| System::new().ok().map(Mutex::new));

/// The bytes that this process holds.
pub(crate) fn resident_memory() -> u64 {
    ask(|_, process| process.memory()).unwrap_or(0)
}

/// Hands freed memory back to the system. Once glibc has seen one large array freed, it keeps all smaller ones in its
/// heaps, where they stay resident: a sixth more at the peak of a listing of a billion positions.
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes an integer, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The budget of a process that was given none.
pub(super) fn default_memory() -> u64 {
    if let Some(system) = &*SYSTEM {
        locked(system).refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    }
    let free = ask(|system, process| {
        // On macOS `available_memory` includes the pages that other programs are using.
        let machine = (system.total_memory(), system.used_memory());
        // The process's own control group, and the root one, which a container shows where it hides the other.
        let groups = [process.cgroup_limits(), system.cgroup_limits()];
        let pools = groups.into_iter().flatten().map(|group| (group.total_memory, group.rss));
        least_free(pools.chain([machine]))
    });
    // A list that doubles maps twice what it holds, and a `ulimit` counts what is mapped.
    let mappable = ulimit::tightest().map_or(u64::MAX, |room| room.left / 2);
    resident_memory() + free.flatten().unwrap_or(UNKNOWN).min(mappable) / 10 * 9
}

/// Of pools of memory, each as its size and what is used of it. A size of zero was not read.
fn least_free(pools: impl IntoIterator<Item = (u64, u64)>) -> Option<u64> {
    pools.into_iter().filter(|&(size, _)| size > 0).map(|(size, used)| size.saturating_sub(used)).min()
}

fn ask<T>(question: impl FnOnce(&System, &Process) -> T) -> Option<T> {
    let mut system = locked(SYSTEM.as_ref()?);
    let own = sysinfo::get_current_pid().ok()?;
    let only_memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, only_memory);
    Some(question(&system, system.process(own)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_with_least_room_decides() {
        assert_eq!(least_free([(1000, 100), (500, 50), (600, 400)]), Some(200));
        assert_eq!(least_free([(0, 0), (500, 600)]), Some(0));
        assert_eq!(least_free([(0, 0)]), None);
    }

    #[test]
    fn the_resident_size_counts_bytes_that_are_touched() {
        let block = std::hint::black_box(vec![1u8; 32 << 20]);
        assert!(resident_memory() > block.len() as u64);
    }
}
