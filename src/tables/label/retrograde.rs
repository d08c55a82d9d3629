//! Retrograde analysis of a step with moves inside it, as `solve` does it in memory.
//!
//! Offers to parents travel by mail, and the cells of the pages that do not fit wait in a scratch file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use super::mail::{Mail, NOTE_BITS};
use super::pass::{NOT_FOUND, Pass, Worker, note, send_away};
use super::{Labeller, Mishap, Sink, Wanted, emit};
use crate::backend::{LANES, Link, Machine, prefetch};
use crate::error::{Error, Result};
use crate::lock::locked;
use crate::solve::Merit;
use crate::tables::cache::Cache;
use crate::tables::format::{Blocks, Scratch};
use crate::tables::job::Crew;
use crate::tables::peers::flattened;

/// The share of memory for cells, and about the bytes of one with its place on the agenda.
const CELLS: usize = 55;
const CELL_BYTES: usize = 11;
/// Among processes, a thread tells the parents of so many pages before the offers are sent.
const PAGES_A_ROUND: usize = 4;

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
    /// With no inverse, the moves into each page: an offset there, above a [`Pass::mark`].
    moves: Vec<Mutex<Blocks>>,
    sorted_moves: Cache<Vec<u64>>,
    /// Each grade, with each page that has positions due at it.
    agenda: Mutex<BTreeSet<(u32, usize)>>,
    /// Of any process.
    fewest_threads: usize,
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
        let inverse = if shape.len >= job.machine.tuning.invert_from as u64 { job.machine.inverse() } else { None };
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
            fewest_threads: job.peers.gather(job.threads)?.into_iter().min().unwrap_or(1),
        };
        let store = |page: usize, moves: &[u64]| {
            let bytes: Vec<[u8; 8]> = moves.iter().map(|word| word.to_le_bytes()).collect();
            locked(&analysis.moves[page]).append(bytes.as_flattened(), moves.len())
        };
        pass.take_best(Some(&store), &|pages, worker| analysis.open(pages, worker))?;
        // A move that was stored leads to an offset, and needs no key.
        let stride = 1 + inverse.map_or(0, |_| shape.key_words);
        let crew = Crew::new(job, || {
            let mut worker = pass.worker();
            worker.mail = Mail::new(shape.own_pages, stride, pass.mail_bytes);
            worker
        });
        while let Some((grade, pages, most)) = analysis.next_grade()? {
            let deliver = |worker: &mut Worker| analysis.deliver(&mut worker.mail);
            if job.peers.is_alone() {
                crew.run(pages.len(), &|worker, task| analysis.tell(pages[task], grade, worker), &deliver)?;
                continue;
            }
            let rounds = most.div_ceil(PAGES_A_ROUND * analysis.fewest_threads);
            for round in 0..rounds {
                let pages = &pages[pages.len() * round / rounds..pages.len() * (round + 1) / rounds];
                crew.run(pages.len(), &|worker, task| analysis.tell(pages[task], grade, worker), &|_| Ok(()))?;
                analysis.trade(&crew)?;
            }
            crew.all(&|worker, _| deliver(worker))?;
        }
        Ok(crew.run(shape.own_pages, &|_, page| analysis.emit(page, sink), &|_| Ok(()))?)
    }
}

impl Analysis<'_> {
    /// Fills the cells of some pages from all that is known outside the step.
    fn open(&self, pages: std::ops::Range<usize>, worker: &Worker) -> Result<()> {
        let Pass { labeller, shape, .. } = self.pass;
        let stuck = labeller.stuck();
        for (page, first) in pages.zip((0..).step_by(shape.page_len)) {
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

    /// The lowest grade that is due in any process, its pages here, and the most that it has in one process.
    fn next_grade(&self) -> Result<Option<(u32, Vec<usize>, usize)>> {
        let mut agenda = locked(&self.agenda);
        let pages = |grade: u32| agenda.range((grade, 0)..=(grade, usize::MAX)).map(|&(_, page)| page);
        let due =
            self.pass.labeller.job.peers.gather(agenda.first().map(|&(grade, _)| (grade, pages(grade).count())))?;
        let Some((grade, most)) = due.into_iter().flatten().min_by_key(|&(grade, count)| (grade, Reverse(count)))
        else {
            return Ok(None);
        };
        let pages: Vec<usize> = pages(grade).collect();
        for &page in &pages {
            agenda.remove(&(grade, page));
        }
        Ok(Some((grade, pages, most)))
    }

    /// Sends the offers to parents that are away, and posts those that come.
    fn trade(&self, crew: &Crew<Worker>) -> Result<()> {
        let Labeller { job, atlas, .. } = self.pass.labeller;
        let stride = 1 + self.inverse.map_or(1, |_| self.pass.shape.key_words);
        let sent = job.peers.joined(crew.workers().collect::<Vec<_>>().iter_mut().map(|worker| &mut worker.away));
        let received = flattened(job.peers.swap(sent, stride)?);
        crew.all(&|Worker { batch, mail, .. }, number| {
            for records in crew.part(number, &received, stride).chunks(LANES * stride) {
                let records = records.chunks_exact(stride);
                if self.inverse.is_some() {
                    atlas.admit(job.machine, &mut records.clone().flat_map(|record| &record[1..]).copied(), batch);
                    let notes = batch.addresses.iter().copied().zip(records.map(|record| record[0]));
                    mail.post_all(notes, &batch.expansion.children, stride - 1);
                } else {
                    records.for_each(|record| self.post(mail, record[1] as usize, record[0]));
                }
                if mail.is_full() {
                    self.deliver(mail)?;
                }
            }
            Ok(())
        })
    }

    /// Posts an offer along a stored move, to the parent of this number.
    fn post(&self, mail: &mut Mail, parent: usize, offer: u64) {
        let page_len = self.pass.shape.page_len;
        mail.post((parent / page_len) as u32, ((parent % page_len) as u64) << NOTE_BITS | 1 << 32 | offer, &[]);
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
    fn tell(&self, page: usize, grade: u32, Worker { batch, mail, away, .. }: &mut Worker) -> Result<()> {
        let Labeller { job, atlas, stakes, .. } = self.pass.labeller;
        let ageing = stakes.ageing();
        let due = self.take_due(page, grade)?;
        let offer = |merit: Merit, again| u64::from(merit.before(again, ageing).0 as u32);
        let Some(inverse) = self.inverse else {
            let moves = self.moves_into(page)?;
            for (offset, merit) in due {
                let first = moves.partition_point(|word| word >> NOTE_BITS < u64::from(offset));
                for &word in moves[first..].iter().take_while(|&word| word >> NOTE_BITS == u64::from(offset)) {
                    match (self.pass.unmark(note(&[word])), offer(merit, word & 1 == 1)) {
                        ((process, parent), offer) if process == job.peers.own() => self.post(mail, parent, offer),
                        ((process, parent), offer) => away[process].extend([offer, parent as u64]),
                    }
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
            if away.len() > 1 {
                send_away(away, &batch.addresses, &batch.expansion, key_words, note);
            }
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
