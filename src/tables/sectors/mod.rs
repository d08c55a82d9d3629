//! Sectors on disk: a label for every position of a class that can be counted, reachable or not, and no keys.

mod cells;
mod chart;
mod numbering;
mod pages;
mod plan;
mod solve;
mod special;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::cells::{Cells, Sector};
use self::numbering::{MOST_TURNS, Numberer, Numbering};
pub(crate) use self::plan::Floor;
pub(super) use self::plan::Surveyor;
use super::Reader;
use super::column::Column;
use super::format::{Manifest, Name, PAGE_BITS, StoredElement, damaged, is_permutation, names_in};
use crate::backend::Kernels;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::lock::locked;
use crate::solve::{Merit, Outcome};
use crate::space::Element;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    /// The positions in a block: a power of two.
    page: usize,
    /// The first slot that is a cell, and the first after them.
    cells: [usize; 2],
    /// The symmetries that only move cells, without the identity: for each cell, the one that it is sent to.
    turns: Vec<Vec<u32>>,
    /// One that exchanges the players, and moves no cell. With it, only the first player's sectors are stored.
    exchange: Option<StoredElement>,
    /// For each mover, the codes in the order of the digits.
    orders: Vec<Vec<u32>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    sectors: BTreeSet<Sector>,
}

pub(super) struct Sectors {
    reader: Arc<Reader>,
    manifest: Manifest<Design, Progress>,
    numberer: Numberer,
    exchange: Option<Element>,
    numberings: Mutex<FxHashMap<Sector, Arc<Numbering>>>,
    /// For each sector that has been asked about, the way to its results if there are any.
    ways: Mutex<FxHashMap<Sector, Option<Arc<Solved>>>>,
}

struct Solved {
    numbering: Arc<Numbering>,
    /// That of the numbering, in the codes of the sector that was asked about.
    order: Vec<usize>,
    column: Column,
}

impl Sectors {
    /// `None` if it has no manifest. `missing` is told of each file that has been lost.
    pub fn open(reader: &Arc<Reader>, folder: &Path, missing: &dyn Fn(&Path)) -> Result<Option<Self>> {
        let saved = saved_in(folder)?;
        let Some(mut manifest) = Manifest::<Design, Progress>::read(folder)? else {
            if !saved.is_empty() {
                missing(&folder.join("manifest"));
            }
            return Ok(None);
        };
        manifest.progress.sectors.difference(&saved).for_each(|&sector| missing(&folder.join(file_name(sector))));
        manifest.progress.sectors.retain(|sector| saved.contains(sector));
        Self::new(reader, manifest).map(Some)
    }

    fn new(reader: &Arc<Reader>, manifest: Manifest<Design, Progress>) -> Result<Self> {
        let layout = &reader.layout;
        let Design { page, cells, turns, exchange, orders } = &manifest.design;
        let sound = || {
            let cells = Cells::new(layout, cells[0]..cells[1], Kernels::default())?;
            let exchange = match exchange {
                Some(stored) => Some(stored.element(layout).filter(|element| plan::is_exchange(element, &cells))?),
                None => None,
            };
            let fits = page.is_power_of_two()
                && page.ilog2() <= PAGE_BITS
                && orders.len() == usize::from(layout.play.movers())
                && orders.iter().all(|order| is_permutation(order, cells.codes))
                && is_group(turns, cells.len())
                && manifest.progress.sectors.iter().all(|&key| layout.are_keys(&[key]) && cells.sector_of(key) == key);
            fits.then(|| (Numberer::new(cells, turns), exchange))
        };
        let (numberer, exchange) =
            sound().ok_or_else(|| damaged(&manifest.path(), "it does not describe sectors of this game"))?;
        let (numberings, ways) = Default::default();
        Ok(Self { reader: Arc::clone(reader), manifest, numberer, exchange, numberings, ways })
    }

    fn page(&self) -> usize {
        self.manifest.design.page
    }

    /// That of the whole group.
    fn order(&self) -> usize {
        self.numberer.order() * (1 + usize::from(self.exchange.is_some()))
    }

    fn step(&self, sector: Sector) -> Name {
        self.manifest.step(&file_name(sector))
    }

    fn exchanged(&self, sector: Sector) -> Option<Sector> {
        let layout = &self.reader.layout;
        let image = self.exchange.as_ref()?.apply(&layout.position(&[sector]));
        Some(self.numberer.cells.sector_of(layout.key(&image)[0]))
    }

    /// The sector that is stored for this one.
    fn stored(&self, sector: Sector) -> Sector {
        if sector.is_multiple_of(2) { sector } else { self.exchanged(sector).unwrap_or(sector) }
    }

    /// The codes of a stored sector, in the order of its digits.
    fn digits(&self, stored: Sector) -> &[u32] {
        let orders = &self.manifest.design.orders;
        &orders[stored as usize % orders.len()]
    }

    /// The codes of a sector, in the order of the digits of the one that is stored for it.
    fn order_of_codes(&self, sector: Sector) -> Vec<usize> {
        let stored = self.stored(sector);
        let cell = self.numberer.cells.slots.start;
        let exchange = self.exchange.as_ref().filter(|_| stored != sector);
        let codes = self.digits(stored).iter();
        codes.map(|&code| exchange.map_or(code, |exchange| exchange.code(cell, code)) as usize).collect()
    }

    fn numbering(&self, stored: Sector) -> Result<Arc<Numbering>> {
        if let Some(numbering) = locked(&self.numberings).get(&stored) {
            return Ok(Arc::clone(numbering));
        }
        let numbering = self.numberer.numbering(stored, self.digits(stored));
        let numbering = Arc::new(numbering.ok_or_else(|| Error::limit("a sector has too many positions to number"))?);
        Ok(Arc::clone(locked(&self.numberings).entry(stored).or_insert(numbering)))
    }

    fn is_solved(&self, sector: Sector) -> bool {
        self.manifest.progress.sectors.contains(&self.stored(sector))
    }

    fn solved(&self, sector: Sector) -> Result<Option<Arc<Solved>>> {
        if let Some(way) = locked(&self.ways).get(&sector) {
            return Ok(way.clone());
        }
        let open = || -> Result<_> {
            let numbering = self.numbering(self.stored(sector))?;
            let column = Column::open(&self.step(numbering.sector), numbering.len, self.page())?;
            Ok(Arc::new(Solved { numbering, order: self.order_of_codes(sector), column }))
        };
        let way = self.is_solved(sector).then(open).transpose()?;
        Ok(locked(&self.ways).entry(sector).or_insert(way).clone())
    }

    pub fn merit(&self, position: &Position) -> Result<Option<Merit>> {
        self.look_up(position, Reader::merit)
    }

    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        self.look_up(position, Reader::outcome)
    }

    /// `read` is given a page of a column, and an offset there.
    fn look_up<T>(
        &self,
        position: &Position,
        read: fn(&Reader, &Column, usize, usize) -> Result<T>,
    ) -> Result<Option<T>> {
        let key = self.reader.layout.key(position)[0];
        let cells = &self.numberer.cells;
        let sets = cells.sets(key);
        let Some(solved) = self.solved(cells.sector(key, &sets))? else { return Ok(None) };
        let number = self.numberer.number(&solved.numbering, &solved.order, &sets).0;
        let page = self.page() as u64;
        read(&self.reader, &solved.column, (number / page) as usize, (number % page) as usize).map(Some)
    }
}

/// Whether they are permutations that make a group with the identity, which is not among them.
fn is_group(turns: &[Vec<u32>], cells: usize) -> bool {
    let identity: Vec<u32> = (0..cells as u32).collect();
    let all: BTreeSet<&Vec<u32>> = turns.iter().chain([&identity]).collect();
    let product = |a: &[u32], b: &[u32]| a.iter().map(|&cell| b[cell as usize]).collect::<Vec<_>>();
    all.len() == turns.len() + 1
        && all.len() <= MOST_TURNS
        && turns.iter().all(|turn| is_permutation(turn, cells))
        && turns.iter().all(|a| turns.iter().all(|b| all.contains(&product(a, b))))
}

fn file_name(sector: Sector) -> String {
    format!("{sector:016x}.outcomes")
}

fn saved_in(folder: &Path) -> Result<BTreeSet<Sector>> {
    let sector =
        |name: &String| Sector::from_str_radix(name.get(..16)?, 16).ok().filter(|&sector| file_name(sector) == *name);
    Ok(names_in(folder)?.iter().filter_map(sector).collect())
}
