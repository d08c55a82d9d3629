//! Whether sectors suit a position, and how they would be laid out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::cells::{Cells, Sector};
use super::chart::{Chart, floor, mixing};
use super::numbering::MOST_TURNS;
use super::{Design, Sectors};
use crate::backend::Machine;
use crate::error::Result;
use crate::ground::{Ground, Position};
use crate::space::{Element, Symmetry};
use crate::tables::Reader;
use crate::tables::format::{Manifest, StoredElement};

/// Seconds of one thread, and bytes of disk, for a stored position. They are those of Nine Men's Morris.
const SECONDS: f64 = 0.8e-6;
const BYTES: f64 = 0.6;

/// The unsolved sectors that would settle a position, or let search settle it.
pub(crate) struct Floor {
    pub(super) design: Design,
    pub(super) sectors: BTreeSet<Sector>,
    /// Whether the position is in one of them.
    pub holds_position: bool,
    /// With orbits unfolded.
    pub positions: f64,
    pub seconds: f64,
    pub disk: f64,
    /// The seconds for these and for the solved ones too.
    pub whole_seconds: f64,
    /// With the flat rules, large sectors are solved several times faster.
    pub flat: Option<Arc<Ground>>,
}

impl Floor {
    pub fn is_solved(&self) -> bool {
        self.sectors.is_empty()
    }
}

/// What has been found out about a game's sectors.
#[derive(Default)]
pub(in crate::tables) struct Surveyor {
    pub(super) chart: Chart,
    design: Option<Design>,
}

impl Surveyor {
    /// `None` unless play from here comes to loops in sectors that it seems to fill.
    pub fn floor(
        &mut self,
        reader: &Arc<Reader>,
        saved: Option<&Sectors>,
        machine: &Machine,
        position: &Position,
        may_use_symmetry: bool,
    ) -> Result<Option<Floor>> {
        let Some(cells) = saved.map_or_else(|| cells_of(machine), |saved| Some(saved.numberer.cells.clone())) else {
            return Ok(None);
        };
        let key = machine.layout.key(position)[0];
        let first = cells.sector_of(key);
        let Some(moves) = self.chart.from(first, &cells, machine, &reader.budget)? else { return Ok(None) };
        let mut sectors = floor(&moves);
        let is_solved = |sector: &Sector| saved.is_some_and(|saved| saved.is_solved(*sector));
        if sectors.is_empty() || !sectors.is_disjoint(&self.chart.faulty) {
            return Ok(None);
        }
        // Sectors that are saved have passed the test of mixing, which play that ends at once would fail.
        let design = if let Some(saved) = saved {
            saved.manifest.design.clone()
        } else {
            let Some(orders) = mixing(key, &sectors, &cells, machine)? else { return Ok(None) };
            if self.design.is_none() {
                let mut random = fastrand::Rng::with_seed(0);
                let sample = sectors.iter().cycle().take(64).map(|&sector| cells.draw(sector, &mut random)).collect();
                let symmetry =
                    may_use_symmetry.then(|| Symmetry::everywhere(machine, sample, &reader.budget)).transpose()?;
                self.design = Some(design(machine, &cells, &symmetry.unwrap_or_default(), orders));
            }
            self.design.clone().expect("it has just been made")
        };
        let holds_position = sectors.contains(&first);
        let whole: f64 = sectors.iter().map(|&sector| cells.size(sector)).sum();
        sectors.retain(|sector| !is_solved(sector));
        let fresh =
            saved.is_none().then(|| Sectors::new(reader, Manifest::new(Path::new(""), design.clone()))).transpose()?;
        let Some(table) = saved.or(fresh.as_ref()) else { return Ok(None) };
        let stored: BTreeSet<Sector> = sectors.iter().map(|&sector| table.stored(sector)).collect();
        if !stored.iter().all(|&sector| table.numberer.can_number(sector, table.digits(sector))) {
            return Ok(None);
        }
        let size = |sectors: &BTreeSet<Sector>| sectors.iter().map(|&sector| cells.size(sector)).sum::<f64>();
        let numbers = size(&stored) / table.numberer.order() as f64;
        let [seconds, whole_seconds] = [numbers, whole / table.order() as f64]
            .map(|numbers| numbers * SECONDS / rayon::current_num_threads() as f64);
        Ok(Some(Floor {
            design,
            positions: size(&sectors),
            sectors,
            holds_position,
            seconds,
            disk: numbers * BYTES,
            whole_seconds,
            flat: None,
        }))
    }
}

/// The longest state whose slots can be taken as cells.
fn cells_of(machine: &Machine) -> Option<Cells> {
    let slots = &machine.rules()?.heads().frame.slots;
    let mut first = 0;
    let fields = slots.chunk_by(|a, b| a.field == b.field).filter_map(|field| {
        first += field.len();
        Cells::new(&machine.layout, first - field.len()..first, machine.kernels)
    });
    fields.max_by_key(Cells::len)
}

fn design(machine: &Machine, cells: &Cells, symmetry: &Symmetry, orders: Vec<Vec<u32>>) -> Design {
    let first = cells.slots.start;
    let is_turn = |element: &&Element| {
        let stays =
            |(slot, image): (usize, &crate::ground::SlotId)| cells.slots.contains(&slot) || image.index() == slot;
        !element.exchanges_players
            && element.codes.iter().all(Option::is_none)
            && element.slots.iter().enumerate().all(stays)
    };
    let images =
        |turn: &Element| turn.slots[cells.slots.clone()].iter().map(|slot| (slot.index() - first) as u32).collect();
    let mut turns: Vec<Vec<u32>> = symmetry.elements().iter().filter(is_turn).map(images).collect();
    turns.sort();
    if turns.len() >= MOST_TURNS {
        turns.clear();
    }
    Design {
        page: 8 * machine.tuning.table_page.next_power_of_two(),
        cells: [first, cells.slots.end],
        turns,
        exchange: symmetry.elements().iter().find(|element| is_exchange(element, cells)).map(StoredElement::new),
        orders,
    }
}

/// Whether it exchanges the players, undoes itself, and changes the codes of all cells alike while moving none.
pub(super) fn is_exchange(element: &Element, cells: &Cells) -> bool {
    let is_alike =
        |slot: usize| element.slots[slot].index() == slot && element.codes[slot] == element.codes[cells.slots.start];
    element.exchanges_players
        && cells.slots.clone().all(is_alike)
        && element.then(element) == Element::identity(element.slots.len())
}
