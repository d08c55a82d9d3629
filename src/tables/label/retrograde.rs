//! Retrograde analysis of a step with moves inside it, as `solve` does it in memory.
//!
//! Offers to parents travel by mail, and the cells of the pages that do not fit wait in a scratch file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::mail::{Mail, NOTE_BITS};
use super::pass::{NOT_FOUND, Pass, Worker, note};
use super::{Labeller, Mishap, Sink, Wanted, emit};
use crate::backend::{Link, Machine, prefetch};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::solve::Merit;
use crate::tables::cache::Cache;
use crate::tables::format::{Blocks, PAGE_BITS, Scratch};
use crate::tables::job::Crew;

/// The share of memory for cells, and about the bytes of one with its place on the agenda.
const CELLS: usize = 55;
const CELL_BYTES: usize = 11;

#[derive(Clone, Copy)]
struct Cell {
    best: Merit,
    /// The options inside the step that are not yet known to lose. It is 0 where play has ended.
    open: u32,
}

/// The state of one page.
#[derive(Default)]
struct Sheet {
    /// Empty while they are on disk.
    cells: Vec<Cell>,
    /// By grade, the settled positions that their parents have yet to hear of. A sheet on disk keeps only the grades.
    due: BTreeMap<u32, Vec<u32>>,
    /// The offset and size of each orbit that is smaller than the group.
    short_orbits: Vec<(u32, u16)>,
}

struct Analysis<'a> {
    pass: &'a Pass<'a>,
    /// Between two orbits, the moves from one position times its orbit's size equal the un-moves from the other
    /// times that orbit's size. So with un-moves, open options are counted in those units.
    inverse: Option<&'a Machine>,
    sheets: Vec<Mutex<Sheet>>,
    /// The sheets before this one stay in memory.
    first_on_disk: usize,
    cells: Arc<Scratch>,
    /// With no inverse, the moves into each page: an offset there, above the parent's page, its offset and `again`.
    moves: Vec<Mutex<Blocks>>,
    sorted_moves: Cache<Vec<u64>>,
    /// Each grade, with each page that has positions due at it.
    agenda: Mutex<BTreeSet<(u32, usize)>>,
}

impl Cell {
    fn is_settled(self) -> bool {
        self.best > Merit::DRAWN || self.best < Merit::DRAWN && self.open == 0
    }

    /// Offers it a move of this merit. Says whether that settles it, or makes its win quicker.
    #[inline(always)]
    fn offer(&mut self, merit: Merit, weight: u32) -> bool {
        if self.best >= merit.max(Merit::DRAWN) || self.open == 0 {
            return false;
        }
        if merit < Merit::DRAWN {
            self.open -= weight;
        }
        self.best = self.best.max(merit);
        self.is_settled()
    }
}

impl<'a> Labeller<'a> {
    /// `folder` is for scratch files.
    pub fn analyse(&'a self, folder: &std::path::Path, sink: Sink) -> Result<(), Mishap> {
        let job = self.job;
        let shape = self.atlas.shape();
        let len: usize = (0..shape.own_pages).map(|page| self.atlas.len(page)).sum();
        let inverse = if len >= job.machine.tuning.invert_from { job.machine.inverse() } else { None };
        let pass =
            Pass::new(self, if inverse.is_some() { Wanted::Outside } else { Wanted::All }, shape.own_pages, [15, 12]);
        let moves = job.disk.scratch(folder)?;
        let analysis = Analysis {
            pass: &pass,
            inverse,
            sheets: (0..shape.own_pages).map(|_| Mutex::default()).collect(),
            first_on_disk: job.share(CELLS) / (CELL_BYTES * shape.page_len),
            cells: job.disk.scratch(folder)?,
            moves: (0..shape.own_pages).map(|_| Mutex::new(Blocks::in_scratch(Arc::clone(&moves)))).collect(),
            sorted_moves: Cache::new(job.share(8)),
            agenda: Mutex::default(),
        };
        let tasks = pass.tasks();
        let open = |worker: &mut Worker, task: usize| analysis.open(tasks[task].clone(), worker);
        Crew::new(job, || pass.worker()).run(tasks.len(), &open, &|_| Ok(()))?;
        // A move that was stored leads to an offset, and needs no key.
        let stride = 1 + inverse.map_or(0, |_| shape.key_words);
        let crew =
            Crew::new(job, || Worker { mail: Mail::new(shape.own_pages, stride, pass.mail_bytes), ..pass.worker() });
        while let Some((grade, pages)) = analysis.next_grade() {
            let tell = |worker: &mut Worker, task: usize| analysis.tell(pages[task], grade, worker);
            crew.run(pages.len(), &tell, &|worker| analysis.deliver(&mut worker.mail))?;
        }
        Ok(crew.run(shape.own_pages, &|_, page| analysis.emit(page, sink), &|_| Ok(()))?)
    }
}

impl Analysis<'_> {
    /// Fills the cells of some pages from all that is known outside the step.
    fn open(&self, pages: std::ops::Range<usize>, worker: &mut Worker) -> Result<(), Mishap> {
        let Pass { labeller, shape, .. } = self.pass;
        let store = |target: usize, moves: &mut Vec<u64>| {
            let place = |word: &u64| {
                let parent = note(&[*word]) as usize / 2;
                let parent =
                    ((pages.start + parent / shape.page_len) as u64) << PAGE_BITS | (parent % shape.page_len) as u64;
                (word >> NOTE_BITS << NOTE_BITS | parent << 1 | word & 1).to_le_bytes()
            };
            locked(&self.moves[target]).append(&moves.iter().flat_map(place).collect::<Vec<u8>>(), moves.len())
        };
        self.pass.take_best(pages.clone(), worker, Some(&store))?;
        let stuck = labeller.stuck();
        for (page, first) in pages.clone().zip((0..).step_by(shape.page_len)) {
            let places = first..first + labeller.atlas.len(page);
            let orbits = &worker.orbits[places.clone()];
            let cell = |((&best, &inside), &orbit): ((&Merit, &u32), &u16)| {
                let open = inside.checked_mul(self.inverse.map_or(1, |_| orbit.into()));
                let best = if inside == 0 && best == Merit::NONE { stuck } else { best };
                open.map(|open| Cell { best: if orbit == 0 { Merit::DRAWN } else { best }, open })
            };
            let mut sheet = Sheet { cells: Vec::with_capacity(orbits.len()), ..Sheet::default() };
            for cell in worker.best[places.clone()].iter().zip(&worker.inside[places]).zip(orbits).map(cell) {
                sheet.cells.push(cell.ok_or_else(|| Error::limit("a position has too many moves to count"))?);
            }
            sheet.short_orbits = (0..).zip(orbits.iter().copied()).filter(|&(_, size)| size != shape.order).collect();
            for offset in 0..orbits.len() {
                if sheet.cells[offset].is_settled() {
                    self.put_down(page, &mut sheet, offset);
                }
            }
            self.put_away(page, &mut sheet)?;
            *locked(&self.sheets[page]) = sheet;
        }
        Ok(())
    }

    #[inline(always)]
    fn put_down(&self, page: usize, sheet: &mut Sheet, offset: usize) {
        let grade = sheet.cells[offset].best.grade();
        let due = sheet.due.entry(grade).or_insert_with(|| {
            locked(&self.agenda).insert((grade, page));
            Vec::new()
        });
        if page < self.first_on_disk {
            due.push(offset as u32);
        }
    }

    fn place_on_disk(&self, page: usize) -> Option<u64> {
        Some(page.checked_sub(self.first_on_disk)? as u64 * 8 * self.pass.shape.page_len as u64)
    }

    fn put_away(&self, page: usize, sheet: &mut Sheet) -> Result<()> {
        let Some(at) = self.place_on_disk(page) else { return Ok(()) };
        let word = |cell: &Cell| (u64::from(cell.open) << 32 | u64::from(cell.best.0 as u32)).to_le_bytes();
        let words: Vec<[u8; 8]> = std::mem::take(&mut sheet.cells).iter().map(word).collect();
        self.cells.write(Some(at), words.as_flattened()).map(drop)
    }

    fn read_cells(&self, page: usize) -> Result<Option<Vec<Cell>>> {
        let Some(at) = self.place_on_disk(page) else { return Ok(None) };
        let bytes = self.cells.read(at, 8 * self.pass.labeller.atlas.len(page))?;
        let cell = |word: u64| Cell { best: Merit(word as i32), open: (word >> 32) as u32 };
        Ok(Some(bytes.as_chunks().0.iter().map(|&word| cell(u64::from_le_bytes(word))).collect()))
    }

    fn next_grade(&self) -> Option<(u32, Vec<usize>)> {
        let mut agenda = locked(&self.agenda);
        let grade = agenda.first()?.0;
        let mut pages = Vec::new();
        while agenda.first().is_some_and(|first| first.0 == grade) {
            pages.extend(agenda.pop_first().map(|(_, page)| page));
        }
        Some((grade, pages))
    }

    /// The positions of a page that are settled at this grade, in order. Offers of higher grades cannot change them.
    fn take_due(&self, page: usize, grade: u32) -> Result<Vec<(u32, Merit)>> {
        let mut sheet = locked(&self.sheets[page]);
        let mut due = sheet.due.remove(&grade).unwrap_or_default();
        let on_disk = self.read_cells(page)?;
        let cells = on_disk.as_ref().unwrap_or(&sheet.cells);
        if on_disk.is_some() {
            due.extend((0..).zip(cells).filter(|(_, cell)| cell.is_settled()).map(|(offset, _)| offset));
        }
        due.sort_unstable();
        // A position that has since found a quicker win has been dealt with.
        let due = due.into_iter().map(|offset| (offset, cells[offset as usize].best));
        Ok(due.filter(|(_, merit)| merit.grade() == grade).collect())
    }

    /// Posts an offer to each parent of the positions that are due.
    fn tell(&self, page: usize, grade: u32, Worker { batch, mail, .. }: &mut Worker) -> Result<()> {
        let Labeller { job, atlas, stakes, .. } = self.pass.labeller;
        let ageing = stakes.ageing();
        let due = self.take_due(page, grade)?;
        let offer = |merit: Merit, again| u64::from(merit.before(again, ageing).0 as u32);
        let Some(inverse) = self.inverse else {
            let moves = self.moves_into(page)?;
            for (offset, merit) in due {
                let first = moves.partition_point(|word| word >> NOTE_BITS < u64::from(offset));
                for &word in moves[first..].iter().take_while(|&word| word >> NOTE_BITS == u64::from(offset)) {
                    let parent = note(&[word]) >> 1;
                    mail.post(
                        (parent >> PAGE_BITS) as u32,
                        parent << NOTE_BITS | 1 << 32 | offer(merit, word & 1 == 1),
                        &[],
                    );
                }
            }
            return if mail.is_full() { self.deliver(mail) } else { job.budget.check() };
        };
        let keys = &self.pass.page(page)?.keys;
        let key_words = self.pass.shape.key_words;
        for due in due.chunks(inverse.batch) {
            job.budget.check()?;
            batch.offsets.clear();
            batch.offsets.extend(due.iter().map(|&(offset, _)| offset));
            atlas.expand(inverse, page, keys, Wanted::Inside, batch)?;
            let note =
                |link: &Link| u64::from(batch.orbits[link.parent()]) << 32 | offer(due[link.parent()].1, link.again());
            let notes = batch.addresses.iter().copied().zip(batch.expansion.links.iter().map(note));
            mail.post_all(notes, &batch.expansion.children, key_words);
            if mail.is_full() {
                self.deliver(mail)?;
            }
        }
        Ok(())
    }

    fn moves_into(&self, page: usize) -> Result<Arc<Vec<u64>>> {
        self.sorted_moves.get([page, 0], &|| {
            let blocks = locked(&self.moves[page]);
            let mut moves = Vec::new();
            for block in 0..blocks.len() {
                moves.extend(blocks.read(block)?.as_chunks().0.iter().copied().map(u64::from_le_bytes));
            }
            moves.sort_unstable();
            let bytes = 8 * moves.capacity();
            Ok((moves, bytes))
        })
    }

    /// An un-move may lead to a position that play never reaches, which is then not found.
    fn deliver(&self, mail: &mut Mail) -> Result<()> {
        let stride = mail.stride;
        mail.deliver(&mut |page, bundles| {
            self.pass.labeller.job.budget.check()?;
            let keyed = (stride > 1).then(|| self.pass.page(page)).transpose()?;
            let sheet = &mut *locked(&self.sheets[page]);
            if let Some(cells) = self.read_cells(page)? {
                sheet.cells = cells;
            }
            for &bundle in bundles {
                let offsets = self.pass.offsets(keyed.as_ref().map_or(&[], |page| &page.keys), bundle, stride);
                offsets[..bundle.len() / stride].iter().for_each(|&offset| prefetch(&sheet.cells, offset as usize));
                for (record, offset) in bundle.chunks_exact(stride).zip(offsets) {
                    if offset != NOT_FOUND
                        && sheet.cells[offset as usize].offer(Merit(record[0] as i32), (note(record) >> 32) as u32)
                    {
                        self.put_down(page, sheet, offset as usize);
                    }
                }
            }
            self.put_away(page, sheet)
        })
    }

    fn emit(&self, page: usize, sink: Sink) -> Result<()> {
        self.pass.labeller.job.budget.check()?;
        let Sheet { cells, short_orbits, .. } = std::mem::take(&mut *locked(&self.sheets[page]));
        let cells = self.read_cells(page)?.unwrap_or(cells);
        let mut orbits = vec![self.pass.shape.order; cells.len()];
        for (offset, size) in short_orbits {
            orbits[offset as usize] = size;
        }
        let merits = cells.iter().map(|cell| if cell.is_settled() { cell.best } else { Merit::DRAWN });
        emit(page, merits, &orbits, sink)
    }
}
