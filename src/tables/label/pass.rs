//! One way through the pages of a step. A thread expands some of them, and posts each child to the page that holds it.
//! It then reads those pages one by one.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mail::{Mail, NOTE_BITS};
use super::{Address, Batch, Labeller, Mishap, Shape, Sink, Wanted, emit, merit};
use crate::backend::{Link, prefetch};
use crate::error::Result;
use crate::solve::Merit;
use crate::tables::cache::Cache;
use crate::tables::format::Labels;
use crate::tables::job::Crew;
use crate::tables::keys::{IN_FLIGHT, locate};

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
    pub ends: FxHashMap<i64, Merit>,
}

/// Is told of moves to an unlabelled page: each is an offset there, above its parent's place in the task and `again`.
type Inward<'a> = &'a dyn Fn(usize, &mut Vec<u64>) -> Result<()>;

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
        let (batch, best, inside, orbits, ends) = Default::default();
        Worker { batch, mail, best, inside, orbits, ends }
    }

    /// Stretches of the step's pages, each with about as many children as make it worth reading all the others.
    pub fn tasks(&self) -> Vec<Range<usize>> {
        let Shape { own_pages, pages, page_len, key_words, .. } = self.shape;
        let fitting = self.mail_bytes.min(Mail::MOST_BYTES) / (32 * (1 + key_words) * page_len);
        let tasks = own_pages.div_ceil((pages / 8).min(fitting).max(1)).next_multiple_of(self.labeller.job.threads);
        crate::space::stretches(own_pages, own_pages.div_ceil(tasks)).collect()
    }

    pub fn sweep(&self, sink: Sink) -> Result<(), Mishap> {
        let Labeller { job, atlas, .. } = self.labeller;
        let tasks = self.tasks();
        let stuck = self.labeller.stuck();
        let work = |worker: &mut Worker, task: usize| {
            self.take_best(tasks[task].clone(), worker, None)?;
            for (page, first) in tasks[task].clone().zip((0..).step_by(self.shape.page_len)) {
                let best = worker.best[first..].iter().map(|&best| if best == Merit::NONE { stuck } else { best });
                emit(page, best, &worker.orbits[first..][..atlas.len(page)], sink)?;
            }
            Ok(())
        };
        Crew::new(job, || self.worker()).run(tasks.len(), &work, &|_| Ok(()))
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

    /// Fills a worker's arrays for some pages. With no `inward`, a move within the step is a stray.
    pub fn take_best(&self, pages: Range<usize>, worker: &mut Worker, inward: Option<Inward>) -> Result<(), Mishap> {
        let Labeller { job, atlas, phase, .. } = self.labeller;
        let len = (pages.len() - 1) * self.shape.page_len + atlas.len(pages.end - 1);
        refill(&mut worker.best, len, Merit::NONE);
        refill(&mut worker.orbits, len, 0);
        refill(&mut worker.inside, if inward.is_some() { len } else { 0 }, 0);
        for (page, first) in pages.clone().zip((0..).step_by(self.shape.page_len)) {
            let keys = atlas.keys(page)?;
            for offsets in crate::space::stretches(atlas.len(page), job.machine.batch) {
                job.budget.check()?;
                worker.batch.offsets.clear();
                worker.batch.offsets.extend(offsets.start as u32..offsets.end as u32);
                atlas.expand(job.machine, page, &keys, self.wanted, &mut worker.batch)?;
                phase.advance(worker.batch.orbits.iter().map(|&orbit| u64::from(orbit)).sum());
                self.post(page, first, worker)?;
                if worker.mail.is_full() {
                    self.deliver(pages.start, worker, inward)?;
                }
            }
        }
        self.deliver(pages.start, worker, inward)
    }

    /// Takes in the batch, whose page begins at `first` in the task.
    fn post(&self, page: usize, first: usize, worker: &mut Worker) -> Result<(), Mishap> {
        let Worker { batch, mail, best, inside, orbits, ends } = worker;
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
        let is_within = |address: &Address| address.page < own_pages || address.page >= Address::INSIDE;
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
        Ok(())
    }

    fn deliver(&self, first_page: usize, worker: &mut Worker, inward: Option<Inward>) -> Result<(), Mishap> {
        let Worker { mail, best, .. } = worker;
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
                    return Err(Mishap::Stray(first_page + parent(record) / self.shape.page_len, record[1..].to_vec()));
                }
                if !is_labelled {
                    moves.extend(records.map(|(record, offset)| u64::from(offset) << NOTE_BITS | note(record)));
                    continue;
                }
                for (record, offset) in records {
                    let (label, again) = (page.labels.get(offset as usize), record[0] as usize & 1);
                    let offer = self.offers.get(2 * label as usize + again).copied();
                    let best = &mut best[parent(record)];
                    best.0 = best.0.max(offer.unwrap_or_else(|| merit(label).before(again == 1, ageing)).0);
                }
            }
            Ok(inward.filter(|_| !is_labelled).map_or(Ok(()), |inward| inward(target, &mut moves))?)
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

fn refill<T: Clone>(items: &mut Vec<T>, len: usize, item: T) {
    items.clear();
    items.resize(len, item);
}
