//! Saved tables: results on disk that outlive the process, and may be larger than its memory.
//!
//! A layer in memory is ordered by hash, which leaves nothing to compress. On disk it is ordered by key. Every step
//! streams, so none needs its layer to fit.
#![allow(clippy::inline_always, reason = "a kernel gets AVX2 only in the code that is inlined into it")]

mod audit;
mod cache;
mod column;
mod folder;
mod format;
mod job;
mod keys;
mod label;
mod listing;
mod orders;
mod outcomes;
mod peers;
mod sectors;

use std::sync::OnceLock;

pub(crate) use self::audit::Audit;
use self::cache::Cache;
use self::column::Column;
use self::folder::Margin;
pub(crate) use self::folder::{Folder, Source};
use self::format::Labels;
pub(crate) use self::listing::{Listing, MOST_SHARES};
use self::orders::Cluster;
use self::outcomes::Outcomes;
pub(crate) use self::peers::Peers;
#[cfg(test)]
pub(crate) use self::peers::StandIn;
pub(crate) use self::sectors::Floor;
use crate::backend::Layout;
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::{Merit, Outcome};

/// What a file of labels holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Kind {
    /// With their distances.
    Outcomes,
    Margins,
}

/// What the tables of one game share when they are asked about single positions.
struct Reader {
    layout: Layout,
    budget: Budget,
    keys: Cache<Vec<u64>>,
    labels: Cache<Labels>,
    outcomes: Cache<Outcomes>,
    cluster: OnceLock<Cluster>,
}

impl Reader {
    fn new(layout: Layout, budget: &Budget) -> Self {
        // Search takes half of the memory, and may come to these at every leaf.
        let share = |percent: u64| usize::try_from(budget.memory() / 100 * percent).unwrap_or(usize::MAX);
        Self {
            layout,
            budget: budget.clone(),
            keys: Cache::new(share(10)),
            labels: Cache::new(share(20)),
            outcomes: Cache::new(share(15)),
            cluster: OnceLock::new(),
        }
    }

    /// The other processes, if there are any.
    fn cluster(&self) -> Option<&Cluster> {
        self.cluster.get()
    }

    fn merit(&self, column: &Column, page: usize, offset: usize) -> Result<Merit> {
        let read = || column.page(page).map(|labels| (labels.bytes(), labels)).map(|(bytes, labels)| (labels, bytes));
        match self.labels.get([column.blocks.serial(), page], &read)?.get(offset) {
            label::NO_POSITION => Err(column.lacks_a_result(page)),
            label => Ok(label::merit(label)),
        }
    }

    fn outcome(&self, column: &Column, page: usize, offset: usize) -> Result<Outcome> {
        let read = || {
            let outcomes = Outcomes::new(&column.page(page)?);
            let bytes = outcomes.bytes();
            Ok((outcomes, bytes))
        };
        self.outcomes.get([column.blocks.serial(), page], &read)?.get(offset).ok_or_else(|| column.lacks_a_result(page))
    }

    /// Makes room for other work.
    fn forget(&self) {
        self.keys.clear();
        self.labels.clear();
        self.outcomes.clear();
    }
}
