//! One way through the pages of a step. A thread expands some of them, and posts each child to the page that holds it.
//! It then reads those pages one by one. A child that another process has is sent there, and its offer comes back.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mail::{Mail, NOTE_BITS};
use super::{Address, Batch, Labeller, Mishap, Shape, Sink, Wanted, emit, merit};
use crate::backend::{Expansion, LANES, Link, prefetch};
use crate::error::Result;
use crate::solve::Merit;
use crate::tables::cache::Cache;
use crate::tables::format::Labels;
use crate::tables::job::Crew;
use crate::tables::keys::{IN_FLIGHT, locate};
use crate::tables::peers::flattened;

pub(super) const NOT_FOUND: u32 = u32::MAX;

pub(super) struct Pass<'a> {
    pub labeller: &'a Labeller<'a>,
    pub shape: Shape,
    wanted: Wanted,
    /// The pages before this one have no labels yet.
    first_labelled: usize,
    pages: Cache<Page>,
    pub mail_bytes: usize,
    /// The merit of a move to each common label: without, and then with, `again`.
    offers: [Merit; 512],
}

pub(super) struct Page {
    pub keys: Vec<u64>,
    labels: Labels,
}

pub(super) struct Worker {
    pub batch: Batch,
    pub mail: Mail,
    /// For each position of the task, the best of its end and its labelled options.
    pub best: Vec<Merit>,
    /// For each, its moves within the step.
    pub inside: Vec<u32>,
    /// For each, the size of its orbit, or 0 for no position.
    pub orbits: Vec<u16>,
    ends: FxHashMap<i64, Merit>,
    /// The number, among those of the step's pages, of the first position of the task.
    first: usize,
    /// For each process, the records that are for it.
    pub away: Vec<Vec<u64>>,
    /// The moves of other processes that it is finding. Each has a place in `best`, after those of the task.
    guests: Vec<u64>,
}

/// Is told of moves to an unlabelled page: each is an offset there, above a [`Pass::mark`].
type Inward<'a> = &'a (dyn Fn(usize, &[u64]) -> Result<()> + Sync);

/// Is given the pages of a task, and the worker that has filled its arrays for them.
type Finish<'a> = &'a (dyn Fn(Range<usize>, &Worker) -> Result<()> + Sync);

impl<'a> Pass<'a> {
    /// The shares of memory are those of the mail and of the pages that are kept.
    pub fn new(labeller: &'a Labeller<'a>, wanted: Wanted, first_labelled: usize, [mail, pages]: [usize; 2]) -> Self {
        let mail_bytes = labeller.job.share(mail) / 5 * 4 / labeller.job.threads;
        let offers = std::array::from_fn(|i| merit(i as u32 / 2).before(i % 2 == 1, labeller.stakes.ageing()));
        let pages = Cache::new(labeller.job.share(pages));
        Self { labeller, shape: labeller.atlas.shape(), wanted, first_labelled, pages, mail_bytes, offers }
    }

    pub fn worker(&self) -> Worker {
        let mail = Mail::new(self.shape.pages, 1 + self.shape.key_words, self.mail_bytes);
        let (batch, best, inside, orbits, ends, guests) = Default::default();
        Worker {
            batch,
            mail,
            best,
            inside,
            orbits,
            ends,
            first: 0,
            away: vec![Vec::new(); self.labeller.job.peers.count()],
            guests,
        }
    }

    /// Stretches of the step's pages, each with about as many children as make it worth reading all the others.
    /// Processes wait for each other, so they all cut theirs for the same number of rounds, which comes second.
    fn tasks(&self) -> Result<(Vec<Range<usize>>, usize)> {
        let Shape { own_pages, pages, page_len, key_words, .. } = self.shape;
        let job = self.labeller.job;
        let fitting = self.mail_bytes.min(Mail::MOST_BYTES) / (32 * (1 + key_words) * page_len);
        // What is sent is held several times over on its way.
        let most = (pages / 8).min(fitting) / if job.peers.is_alone() { 1 } else { 2 };
        let rounds = job.peers.gather(own_pages.div_ceil(most.max(1) * job.threads))?.into_iter().max().unwrap_or(0);
        let tasks = own_pages.min(rounds * job.threads);
        Ok(((0..tasks).map(|task| task * own_pages / tasks..(task + 1) * own_pages / tasks).collect(), rounds))
    }

    pub fn sweep(&self, sink: Sink) -> Result<(), Mishap> {
        let stuck = self.labeller.stuck();
        self.take_best(None, &|pages, worker| {
            for (page, first) in pages.zip((0..).step_by(self.shape.page_len)) {
                let best = worker.best[first..].iter().map(|&best| if best == Merit::NONE { stuck } else { best });
                emit(page, best, &worker.orbits[first..][..self.labeller.atlas.len(page)], sink)?;
            }
            Ok(())
        })
    }

    /// Goes through all the pages. With no `inward`, a move within the step is a stray.
    pub fn take_best(&self, inward: Option<Inward>, finish: Finish) -> Result<(), Mishap> {
        let job = self.labeller.job;
        let (tasks, rounds) = self.tasks()?;
        let crew = Crew::new(job, || self.worker());
        if job.peers.is_alone() {
            let work = |worker: &mut Worker, task: usize| {
                self.expand(tasks[task].clone(), worker, inward)?;
                self.deliver(worker, inward)?;
                Ok(finish(tasks[task].clone(), worker)?)
            };
            return crew.run(tasks.len(), &work, &|_| Ok(()));
        }
        for round in 0..rounds {
            let pages = |worker: usize| tasks.get(round * job.threads + worker).cloned().unwrap_or_default();
            crew.all(&|worker, number| self.expand(pages(number), worker, inward))?;
            self.trade(&crew, inward)?;
            crew.all(&|worker, number| finish(pages(number), worker))?;
        }
        Ok(())
    }

    /// Sends the children that are away, finds those that are sent here together with its own, and takes in the offers.
    fn trade(&self, crew: &Crew<Worker>, inward: Option<Inward>) -> Result<(), Mishap> {
        let peers = self.labeller.job.peers;
        let stride = 1 + self.shape.key_words;
        let place = |worker: &Worker, record: &[u64]| (self.unmark(record[0]).1 - worker.first) as u32;
        let places = |worker: &Worker| {
            worker
                .away
                .iter()
                .map(|sent| sent.chunks_exact(stride).map(|record| place(worker, record)).collect())
                .collect()
        };
        let places: Vec<Vec<Vec<u32>>> = crew.workers().map(|worker| places(&worker)).collect();
        let received = peers
            .swap(peers.joined(crew.workers().collect::<Vec<_>>().iter_mut().map(|worker| &mut worker.away)), stride)?;
        let counts: Vec<usize> = received.iter().map(|records| records.len() / stride).collect();
        let received = flattened(received);
        crew.all(&|worker, number| {
            for records in crew.part(number, &received, stride).chunks(LANES * stride) {
                self.admit(records, worker)?;
                if worker.mail.is_full() {
                    self.deliver(worker, inward)?;
                }
            }
            self.deliver(worker, inward)
        })?;
        drop(received);
        let mut offers = Vec::new();
        for worker in crew.workers() {
            let guests = &worker.best[worker.orbits.len()..];
            offers.extend(guests.iter().map(|&offer| if offer == Merit::NONE { 0 } else { offer.label() + 1 }));
        }
        let mut rest = &offers[..];
        let replies = counts.iter().map(|&count| rest.split_off(..count).unwrap_or_default().to_vec()).collect();
        for (process, offers) in peers.swap(replies, 1)?.into_iter().enumerate() {
            let mut offers = offers.into_iter();
            for (mut worker, places) in crew.workers().zip(&places) {
                for (&place, offer) in places[process].iter().zip(&mut offers).filter(|&(_, offer)| offer > 0) {
                    worker.best[place as usize] = worker.best[place as usize].max(merit(offer as u32));
                }
            }
        }
        Ok(())
    }

    /// Posts the records of other processes, as if they were moves from positions beyond the task's own.
    fn admit(&self, records: &[u64], Worker { batch, mail, best, guests, .. }: &mut Worker) -> Result<(), Mishap> {
        let Labeller { job, atlas, .. } = self.labeller;
        let records = records.chunks_exact(1 + self.shape.key_words);
        atlas.admit(job.machine, &mut records.clone().flat_map(|record| &record[1..]).copied(), batch);
        if !batch.addresses.iter().all(|address| address.is_here()) {
            return Err(Mishap::Stray(0, Vec::new()));
        }
        let notes = (best.len() as u64..).zip(records.clone()).map(|(place, record)| (2 * place) | (record[0] & 1));
        mail.post_all(batch.addresses.iter().copied().zip(notes), &batch.expansion.children, self.shape.key_words);
        best.resize(best.len() + records.len(), Merit::NONE);
        guests.extend(records.map(|record| record[0]));
        Ok(())
    }

    /// What any process knows a move by: the number of its parent here, this process, and whether it is made `again`.
    fn mark(&self, parent: usize, again: bool) -> u64 {
        let peers = self.labeller.job.peers;
        2 * (parent * peers.count() + peers.own()) as u64 + u64::from(again)
    }

    /// The process and the number of the parent.
    pub fn unmark(&self, mark: u64) -> (usize, usize) {
        let (parent, count) = (mark as usize / 2, self.labeller.job.peers.count());
        (parent % count, parent / count)
    }

    pub fn page(&self, page: usize) -> Result<Arc<Page>> {
        let atlas = self.labeller.atlas;
        self.pages.get([page, 0], &|| {
            let labels = if page < self.first_labelled { Labels::default() } else { atlas.labels(page)? };
            let keys = atlas.keys(page)?;
            let bytes = 8 * keys.len() + labels.bytes();
            Ok((Page { keys, labels }, bytes))
        })
    }

    /// Posts the children of some pages, and delivers them whenever the mail is full.
    fn expand(&self, pages: Range<usize>, worker: &mut Worker, inward: Option<Inward>) -> Result<(), Mishap> {
        let Labeller { job, atlas, phase, .. } = self.labeller;
        let len = pages.clone().last().map_or(0, |last| (last - pages.start) * self.shape.page_len + atlas.len(last));
        worker.first = pages.start * self.shape.page_len;
        worker.guests.clear();
        refill(&mut worker.best, len, Merit::NONE);
        refill(&mut worker.orbits, len, 0);
        refill(&mut worker.inside, if inward.is_some() { len } else { 0 }, 0);
        for (page, first) in pages.zip((0..).step_by(self.shape.page_len)) {
            let keys = atlas.keys(page)?;
            for offsets in crate::space::stretches(atlas.len(page), job.machine.batch) {
                job.budget.check()?;
                worker.batch.offsets.clear();
                worker.batch.offsets.extend(offsets.start as u32..offsets.end as u32);
                atlas.expand(job.machine, page, &keys, self.wanted, &mut worker.batch)?;
                phase.advance(worker.batch.orbits.iter().map(|&orbit| u64::from(orbit)).sum());
                self.post(page, first, worker)?;
                if worker.mail.is_full() {
                    self.deliver(worker, inward)?;
                }
            }
        }
        Ok(())
    }

    /// Takes in the batch, whose page begins at `first` in the task.
    fn post(&self, page: usize, first: usize, worker: &mut Worker) -> Result<(), Mishap> {
        let Worker { batch, mail, best, inside, orbits, ends, first: task, away, .. } = worker;
        let Batch { offsets, expansion, addresses, .. } = &*batch;
        let words = self.labeller.job.words();
        let place = |lane: usize| first + offsets[lane] as usize;
        if let Some(lane) = expansion.broken.first() {
            return Err(Mishap::Fault(batch.keys[lane * words..][..words].to_vec()));
        }
        batch.orbits.iter().enumerate().for_each(|(lane, &orbit)| orbits[place(lane)] = orbit);
        for &(lane, score) in &expansion.ends {
            best[place(lane)] = *ends.entry(score).or_insert_with(|| self.labeller.end(score));
        }
        expansion.goals.iter().for_each(|&lane| best[place(lane)] = Merit::new(1, 0));
        let (own_pages, key_words) = (self.first_labelled as u32, self.shape.key_words);
        let moves = expansion.links.iter().zip(addresses);
        let is_within =
            |address: &Address| address.page < own_pages || !address.is_here() && address.page != Address::AWAY;
        if addresses.iter().fold(false, |any, address| any | is_within(address)) {
            for (nth, (link, address)) in moves.clone().enumerate() {
                match inside.get_mut(place(link.parent())).filter(|_| address.page != Address::NOWHERE) {
                    Some(count) => *count += u32::from(is_within(address)),
                    None if is_within(address) => {
                        return Err(Mishap::Stray(page, expansion.children[nth * words..][..words].to_vec()));
                    }
                    None => {}
                }
            }
        }
        let note = |link: &Link| (2 * place(link.parent()) + usize::from(link.again())) as u64;
        mail.post_all(moves.map(|(link, &address)| (address, note(link))), &expansion.children, key_words);
        if away.len() > 1 {
            let origin = self.mark(*task, false);
            let step = 2 * away.len() as u64;
            let mark = |link: &Link| origin + step * place(link.parent()) as u64 + u64::from(link.again());
            send_away(away, addresses, expansion, words, mark);
        }
        Ok(())
    }

    fn deliver(&self, worker: &mut Worker, inward: Option<Inward>) -> Result<(), Mishap> {
        let Worker { mail, best, first, orbits, guests, .. } = worker;
        let ageing = self.labeller.stakes.ageing();
        let stride = mail.stride;
        let mut moves = Vec::new();
        mail.deliver(&mut |target, bundles| {
            self.labeller.job.budget.check()?;
            let page = self.page(target)?;
            let is_labelled = target >= self.first_labelled;
            moves.clear();
            let best = &mut best[..];
            let parent = |record: &[u64]| note(record) as usize / 2;
            for &bundle in bundles {
                bundle.chunks_exact(stride).for_each(|record| prefetch(best, parent(record)));
                let offsets = self.offsets(&page.keys, bundle, stride);
                let records = bundle.chunks_exact(stride).zip(offsets);
                if let Some((record, _)) = records.clone().find(|&(_, offset)| offset == NOT_FOUND) {
                    return Err(Mishap::Stray((*first + parent(record)) / self.shape.page_len, record[1..].to_vec()));
                }
                if !is_labelled {
                    let mark = |record: &[u64]| match parent(record).checked_sub(orbits.len()) {
                        Some(guest) => guests[guest],
                        None => self.mark(*first + parent(record), record[0] & 1 == 1),
                    };
                    moves.extend(records.map(|(record, offset)| u64::from(offset) << NOTE_BITS | mark(record)));
                    continue;
                }
                for (record, offset) in records {
                    let (label, again) = (page.labels.get(offset as usize), record[0] as usize & 1);
                    let offer = self.offers.get(2 * label as usize + again).copied();
                    let best = &mut best[parent(record)];
                    best.0 = best.0.max(offer.unwrap_or_else(|| merit(label).before(again == 1, ageing)).0);
                }
            }
            Ok(inward.filter(|_| !is_labelled).map_or(Ok(()), |inward| inward(target, &moves))?)
        })
    }

    /// Where each record of a bundle points in a page that has these keys, or [`NOT_FOUND`].
    pub fn offsets(&self, keys: &[u64], bundle: &[u64], stride: usize) -> [u32; IN_FLIGHT] {
        let words = stride - 1;
        let mut offsets = [0; IN_FLIGHT];
        if words == 0 {
            offsets.iter_mut().zip(bundle).for_each(|(offset, record)| *offset = (record >> NOTE_BITS) as u32);
            return offsets;
        }
        offsets = locate(self.labeller.job.machine.kernels, keys, words, bundle, stride);
        if words == 1 {
            for (offset, [_, key]) in offsets.iter_mut().zip(bundle.as_chunks().0) {
                *offset = select_unpredictable(keys[*offset as usize] == *key, *offset, NOT_FOUND);
            }
            return offsets;
        }
        for (offset, record) in offsets.iter_mut().zip(bundle.chunks_exact(stride)) {
            *offset = if keys[*offset as usize * words..].starts_with(&record[1..]) { *offset } else { NOT_FOUND };
        }
        offsets
    }
}

#[inline(always)]
pub(super) fn note(record: &[u64]) -> u64 {
    record[0] & ((1 << NOTE_BITS) - 1)
}

/// Puts each child that another process has in that one's outbox, after a note.
#[inline(always)]
pub(super) fn send_away(
    away: &mut [Vec<u64>],
    addresses: &[Address],
    expansion: &Expansion,
    words: usize,
    note: impl Fn(&Link) -> u64,
) {
    for ((link, child), address) in expansion.links.iter().zip(expansion.children.chunks_exact(words)).zip(addresses) {
        if let Some(process) = address.process() {
            away[process].push(note(link));
            away[process].extend(child.iter().copied());
        }
    }
}

fn refill<T: Clone>(items: &mut Vec<T>, len: usize, item: T) {
    items.clear();
    items.resize(len, item);
}
