//! The file of labels of one layer or sector.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::format::{Blocks, Disk, Labels, Name, damaged, encode_labels};
use super::label::Census;
use crate::error::{Error, Result};
use crate::lock::locked;

#[derive(Default, Serialize, Deserialize)]
struct Facts {
    /// Pairs of a label and the number of positions that have it.
    counts: Vec<(u32, u64)>,
}

pub(super) struct Column {
    pub blocks: Blocks,
    pub census: Census,
}

impl Column {
    /// It has to hold so many labels, in pages of this length.
    pub fn open(name: &Name, len: u64, page: usize) -> Result<Self> {
        let (blocks, facts): (Blocks, Facts) = Blocks::open(name)?;
        if !blocks.is_paged(len, page) {
            return Err(damaged(&name.path, "its blocks are not those of its positions"));
        }
        Ok(Self { blocks, census: facts.counts.into_iter().collect() })
    }

    pub fn page(&self, page: usize) -> Result<Labels> {
        Labels::decode(&self.blocks.read(page)?, self.blocks.count(page))
            .ok_or_else(|| damaged(self.blocks.path(), &format!("block {page} holds no labels")))
    }

    pub fn lacks_a_result(&self, page: usize) -> Error {
        damaged(self.blocks.path(), &format!("block {page} lacks a result"))
    }
}

/// Takes pages from several threads, and writes them in order.
pub(super) struct ColumnWriter(Mutex<(Column, Early)>);

/// The blocks that wait for an earlier one, each with its count.
type Early = BTreeMap<usize, (Vec<u8>, usize)>;

impl ColumnWriter {
    pub fn new(disk: &Disk, name: Name) -> Result<Self> {
        Ok(Self(Mutex::new((Column { blocks: Blocks::draft(disk, name)?, census: Census::new() }, Early::new()))))
    }

    pub fn put(&self, page: usize, labels: &[u32], census: Census) -> Result<()> {
        let block = encode_labels(labels);
        let (column, early) = &mut *locked(&self.0);
        add(&mut column.census, census);
        early.insert(page, (block, labels.len()));
        while let Some((block, count)) = early.remove(&column.blocks.len()) {
            column.blocks.append(&block, count)?;
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let (column, _) = self.0.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        column.blocks.commit(&Facts { counts: column.census.into_iter().collect() })
    }
}

pub(super) fn add(census: &mut Census, more: Census) {
    for (label, count) in more {
        let sum = census.entry(label).or_default();
        *sum = sum.saturating_add(count);
    }
}
