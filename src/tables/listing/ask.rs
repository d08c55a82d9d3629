//! Asking a listing, each of whose shares answers for itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Listing;
use crate::backend::{Kernels, Registers, compare_keys};
use crate::error::Result;
use crate::ground::Position;
use crate::solve::{Merit, Verdict};
use crate::tables::format::{Blocks, damaged};
use crate::tables::keys::last_up_to;
use crate::tables::label::merit;
use crate::tables::orders::Order;
use crate::tables::{Kind, Margin};

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::tables) enum Query {
    /// The merit of a stored key, as a label; with no kind, any number if the key is there.
    LookUp { key: Vec<u64>, rank: u64, kind: Option<Kind> },
    /// Pairs of a label and a count.
    Census,
    /// For each layer, the first position that has this label among its outcomes.
    First(u32),
    /// Whether the table of this id is listed, has outcomes and has margins.
    Progress(String),
}

impl Listing {
    /// The replies of all the shares, one after another.
    fn ask(&self, query: &Query) -> Result<Vec<u64>> {
        let Some(cluster) = self.reader.cluster().filter(|_| self.is_spread()) else { return self.reply(query) };
        let _turn = cluster.order(Order::Ask(self.name(), query.clone()))?;
        Ok(cluster.peers.gather(self.reply(query)?)?.concat())
    }

    /// For the shares that are here.
    pub(in crate::tables) fn reply(&self, query: &Query) -> Result<Vec<u64>> {
        let layers = (0..self.layers().len()).filter(|&layer| self.is_here(self.layers()[layer].share));
        let mut reply = Vec::new();
        match query {
            Query::LookUp { key, rank, kind } => reply.extend(self.look_up(key, *rank, *kind)?),
            Query::Census => {
                for layer in layers {
                    let census = &self.column(layer, Kind::Outcomes)?.census;
                    reply.extend(census.iter().flat_map(|(&label, &count)| [label.into(), count]));
                }
            }
            Query::First(label) => {
                for layer in layers {
                    reply.extend(self.first_in(layer, *label)?);
                }
            }
            Query::Progress(id) => {
                let done = [self.is_listed(), self.has(Kind::Outcomes), self.has(Kind::Margins)];
                reply.extend(done.map(|is_done| u64::from(is_done && id == self.manifest.id())));
            }
        }
        Ok(reply)
    }

    /// The same listing, with only the progress that all its processes have made.
    pub(in crate::tables) fn agreed(mut self) -> Result<Self> {
        if self.is_spread() {
            let replies = self.ask(&Query::Progress(self.manifest.id().into()))?;
            let all = |which: usize| replies.iter().skip(which).step_by(3).sum::<u64>() == self.shares().count as u64;
            let [is_listed, outcomes, margins] = [0, 1, 2].map(all);
            let progress = &mut self.manifest.progress;
            progress.layers.take_if(|_| !is_listed);
            (progress.outcomes, progress.margins) = (outcomes, margins);
        }
        Ok(self)
    }

    /// How many positions have each verdict. It has to have outcomes.
    pub fn histogram(&self) -> Result<BTreeMap<Verdict, u64>> {
        let mut histogram = BTreeMap::new();
        for &[label, count] in self.ask(&Query::Census)?.as_chunks().0 {
            let sum: &mut u64 = histogram.entry(merit(label as u32).verdict()).or_default();
            *sum = sum.saturating_add(count);
        }
        Ok(histogram)
    }

    /// The first position, in order, with this verdict. It has to have outcomes.
    pub fn first_with(&self, wanted: Verdict) -> Result<Option<Position>> {
        let layout = &self.reader.layout;
        let label = Merit::new(wanted.merit().signum() as i32, wanted.distance().unwrap_or(0)).label() as u32 + 1;
        Ok(self.ask(&Query::First(label))?.chunks_exact(layout.words).map(|key| layout.position(key)).min())
    }

    /// Empty if there is none.
    fn first_in(&self, layer: usize, label: u32) -> Result<Vec<u64>> {
        let words = self.reader.layout.words;
        let column = self.column(layer, Kind::Outcomes)?;
        let mut registers = Registers::default();
        let mut first = Vec::new();
        for page in (0..column.blocks.len()).filter(|_| column.census.contains_key(&label)) {
            self.reader.budget.check()?;
            let labels = column.page(page)?;
            let mut offsets = (0..column.blocks.count(page)).filter(|&offset| labels.get(offset) == label).peekable();
            let keys = if offsets.peek().is_some() { self.unstored(self.keys(layer)?, page)? } else { continue };
            first.extend(offsets.flat_map(|offset| &keys[offset * words..][..words]));
            self.symmetry.canonicalise(&mut first, &mut registers);
            first = first.chunks(words).min_by(|a, b| compare_keys(a, b)).unwrap_or_default().to_vec();
        }
        Ok(first)
    }

    /// The stored key of a position's orbit, and its rank.
    fn least(&self, position: &Position) -> (Vec<u64>, u64) {
        let layout = &self.reader.layout;
        let mut key = self.order.key(&self.symmetry, layout, position);
        let mut rank = Vec::new();
        self.ranking.rank(Kernels::default(), layout, &key, &mut rank);
        self.order.turn(Kernels::default(), &mut key);
        (key, rank[0])
    }

    /// No move lowers it.
    pub fn rank(&self, position: &Position) -> u64 {
        self.least(position).1
    }

    fn look_up(&self, key: &[u64], rank: u64, kind: Option<Kind>) -> Result<Option<u64>> {
        let share = self.shares().owner(key);
        let Some(layer) = self.layer_of(rank, share).filter(|_| self.is_here(share)) else { return Ok(None) };
        let run = self.keys(layer)?;
        if run.len() == 0 {
            return Ok(None);
        }
        let page = last_up_to(run.firsts(), key);
        let read = || run.block(page).map(|keys| (keys.to_vec(), 8 * keys.len()));
        let keys = self.reader.keys.get([run.blocks.as_ref().map_or(0, Blocks::serial), page], &read)?;
        let offset = last_up_to(&keys, key);
        let label = |kind| Ok(self.reader.merit(self.column(layer, kind)?, page, offset)?.label());
        keys[offset * key.len()..].starts_with(key).then(|| kind.map_or(Ok(0), label)).transpose()
    }

    fn find(&self, position: &Position, kind: Option<Kind>) -> Result<Option<Merit>> {
        if !self.is_listed() {
            return Ok(None);
        }
        let (key, rank) = self.least(position);
        Ok(self.ask(&Query::LookUp { key, rank, kind })?.pop().map(Merit::from_label))
    }

    pub fn holds(&self, position: &Position) -> Result<bool> {
        Ok(self.find(position, None)?.is_some())
    }

    /// It has to have outcomes.
    pub(in crate::tables) fn merit(&self, position: &Position) -> Result<Option<Merit>> {
        self.find(position, Some(Kind::Outcomes))
    }

    /// It has to have margins.
    pub(in crate::tables) fn margin(&self, position: &Position) -> Result<Option<Margin>> {
        let Some(merit) = self.find(position, Some(Kind::Margins))? else { return Ok(None) };
        let scale = self.scale()?;
        let score =
            scale.margin(merit).ok_or_else(|| damaged(&self.manifest.path(), "it lacks a score that its table has"))?;
        Ok(Some(Margin { score, pace: (scale.ageing() > 0).then(|| scale.pace(merit)) }))
    }
}
