//! A file of checksummed blocks that can be read one at a time, with an index and some facts at its end.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk::{Disk, Draft, Scratch, read_at, unreadable};
use super::{PAGE_BITS, VERSION, check_version, damaged};
use crate::error::Result;
use crate::source::input;

const MAGIC: &[u8; 8] = b"torere\r\n";
const HEADER: usize = MAGIC.len() + 4;
/// The lengths of the four parts of the index, a checksum, and nothing after.
const TRAILER: usize = 4 * 8 + 4;
const ENTRY: usize = 3 * 4;

static OPENED: AtomicUsize = AtomicUsize::new(0);

/// Where a file lies, and what it has to call itself.
pub(in crate::tables) struct Name {
    pub path: PathBuf,
    /// Its table and its step, so that a file that is copied to another place is not believed there.
    pub owner: String,
}

#[derive(Clone, Copy)]
struct Entry {
    at: u64,
    bytes: u32,
    count: u32,
    checksum: u32,
}

enum Store {
    /// With a number that no other opened file has.
    Saved(PathBuf, usize),
    Draft(Draft, String),
    Scratch(Arc<Scratch>),
}

pub(in crate::tables) struct Blocks {
    store: Store,
    entries: Vec<Entry>,
    /// In a file of keys, the first of each block.
    pub firsts: Vec<u64>,
}

impl Blocks {
    pub fn draft(disk: &Disk, name: Name) -> Result<Self> {
        let mut draft = disk.draft(name.path.parent().unwrap_or(&name.path), &name.path)?;
        draft.append(&header(VERSION))?;
        Ok(Self { store: Store::Draft(draft, name.owner), entries: Vec::new(), firsts: Vec::new() })
    }

    pub fn in_scratch(scratch: Arc<Scratch>) -> Self {
        Self { store: Store::Scratch(scratch), entries: Vec::new(), firsts: Vec::new() }
    }

    pub fn is_scratch(&self) -> bool {
        matches!(self.store, Store::Scratch(_))
    }

    pub fn path(&self) -> &Path {
        match &self.store {
            Store::Saved(path, _) => path,
            Store::Draft(draft, _) => draft.path(),
            Store::Scratch(scratch) => &scratch.folder,
        }
    }

    /// What a cache knows a saved file by.
    pub fn serial(&self) -> usize {
        if let Store::Saved(_, serial) = self.store { serial } else { unreachable!("only saved files are cached") }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// How many positions a block holds.
    pub fn count(&self, block: usize) -> usize {
        self.entries[block].count as usize
    }

    /// Whether it holds so many positions, in full pages but for the last.
    pub fn is_paged(&self, positions: u64, page: usize) -> bool {
        let wanted = |block: usize| (positions - (block * page) as u64).min(page as u64) as usize;
        self.len() as u64 == positions.div_ceil(page as u64) && (0..self.len()).all(|i| self.count(i) == wanted(i))
    }

    pub fn append(&mut self, bytes: &[u8], count: usize) -> Result<()> {
        let at = match &mut self.store {
            Store::Saved(..) => unreachable!("a saved file never changes"),
            Store::Scratch(scratch) => scratch.write(None, bytes)?,
            Store::Draft(draft, _) => {
                draft.append(bytes)?;
                self.entries.last().map_or(HEADER as u64, |last| last.at + u64::from(last.bytes))
            }
        };
        self.entries.push(Entry {
            at,
            bytes: bytes.len() as u32,
            count: count as u32,
            checksum: crc32fast::hash(bytes),
        });
        Ok(())
    }

    /// A saved file is opened for each read, since a table may have more files than a process may hold open.
    pub fn read(&self, block: usize) -> Result<Vec<u8>> {
        let Entry { at, bytes, checksum, .. } = self.entries[block];
        let bytes = match &self.store {
            Store::Scratch(scratch) => scratch.read(at, bytes as usize)?,
            _ => input::open(self.path())
                .and_then(|mut file| read_at(&mut file, at, bytes as usize))
                .map_err(|cause| unreadable(self.path(), &cause))?,
        };
        if !checks_out(&bytes, checksum) {
            return Err(damaged(self.path(), &format!("block {block} fails its checksum")));
        }
        Ok(bytes)
    }

    pub fn commit(self, facts: &impl Serialize) -> Result<()> {
        self.commit_json(&serde_json::to_vec(facts).expect("facts are plain data"))
    }

    fn commit_json(self, facts: &[u8]) -> Result<()> {
        let Store::Draft(mut draft, owner) = self.store else { unreachable!("only a draft is committed") };
        let entries = self.entries.iter().flat_map(|entry| [entry.bytes, entry.count, entry.checksum]);
        let entries: Vec<u8> = entries.flat_map(u32::to_le_bytes).collect();
        let firsts: Vec<u8> = self.firsts.iter().flat_map(|word| word.to_le_bytes()).collect();
        let parts = [&entries, &firsts, owner.as_bytes(), facts];
        let mut index = parts.concat();
        index.extend(parts.iter().flat_map(|part| (part.len() as u64).to_le_bytes()));
        index.extend(crc32fast::hash(&[&header(VERSION), &index[..]].concat()).to_le_bytes());
        draft.append(&index)?;
        draft.commit()
    }

    /// Reads the index and the facts, and none of the blocks.
    pub fn open<F: DeserializeOwned>(name: &Name) -> Result<(Self, F)> {
        let (blocks, facts) = Self::open_json(name)?;
        let facts = serde_json::from_slice(&facts);
        Ok((blocks, facts.map_err(|cause| damaged(&name.path, &format!("its facts cannot be read ({cause})")))?))
    }

    fn open_json(Name { path, owner }: &Name) -> Result<(Self, Vec<u8>)> {
        let cannot = |cause| unreadable(path, &cause);
        let mut file = input::open(path).map_err(cannot)?;
        let len = file.metadata().map_err(cannot)?.len();
        let head = read_at(&mut file, 0, HEADER).map_err(cannot)?;
        let Some(version) = head.strip_prefix(MAGIC).map(little_endian) else {
            return Err(damaged(path, "it does not begin as a table does"));
        };
        check_version(path, version as u32)?;
        let altered = || damaged(path, "it is cut short, or its index is altered");
        let room = len.checked_sub((HEADER + TRAILER) as u64).ok_or_else(altered)?;
        let trailer = read_at(&mut file, len - TRAILER as u64, TRAILER).map_err(cannot)?;
        let lens: [u64; 4] = std::array::from_fn(|part| little_endian(&trailer[8 * part..][..8]));
        let start = lens.iter().try_fold(room, |room, &len| room.checked_sub(len)).ok_or_else(altered)? + HEADER as u64;
        let index = read_at(&mut file, start, (len - start - 4) as usize).map_err(cannot)?;
        if !checks_out(&[&head[..], &index].concat(), little_endian(&trailer[TRAILER - 4..]) as u32) {
            return Err(altered());
        }
        let mut rest = &index[..];
        let [entries, firsts, its_owner, facts] = lens.map(|len| rest.split_off(..len as usize).unwrap_or_default());
        if its_owner != owner.as_bytes() {
            return Err(damaged(path, "it belongs to another table, or to another step"));
        }
        let mut end = HEADER as u64;
        let entry = |entry: &[u8]| {
            let [bytes, count, checksum] = [0, 4, 8].map(|at| little_endian(&entry[at..][..4]) as u32);
            end += u64::from(bytes);
            Entry { at: end - u64::from(bytes), bytes, count, checksum }
        };
        let entries: Vec<Entry> = entries.chunks_exact(ENTRY).map(entry).collect();
        if end != start || entries.iter().any(|entry| !(1..=1 << PAGE_BITS).contains(&entry.count)) {
            return Err(altered());
        }
        let firsts = firsts.chunks_exact(8).map(little_endian).collect();
        Ok((Self { store: Store::Saved(path.clone(), OPENED.fetch_add(1, Relaxed)), entries, firsts }, facts.to_vec()))
    }
}

fn header(version: u32) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes()].concat()
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// A fuzzer could never get past the checksums to what they guard.
fn checks_out(bytes: &[u8], checksum: u32) -> bool {
    cfg!(fuzzing) || crc32fast::hash(bytes) == checksum
}
