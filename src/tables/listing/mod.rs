//! A listing on disk: every position that follows some starts, by its key, a layer to a file.

mod check;
mod explore;
mod order;
mod pages;
mod run;
mod solve;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::order::Order;
use self::run::Run;
use super::column::{Column, add};
use super::format::{Blocks, Manifest, Name, PAGE_BITS, StoredElement, damaged, names_in};
use super::keys::last_up_to;
use super::label::{Census, Mishap, Stakes, merit};
use super::{Kind, Margin, Reader};
use crate::backend::Kernels;
use crate::cgt::Dyadic;
use crate::error::{Error, Result};
use crate::ground::Position;
use crate::lazy::Lazy;
use crate::solve::{Merit, Scale, Verdict};
use crate::space::{Counts, Ranking, RankingTerms, Symmetry};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    /// The positions in a block.
    page: usize,
    /// The group, without its identity.
    symmetries: Vec<StoredElement>,
    ranking: RankingTerms,
    /// Whether keys are stored with their bits reversed.
    backwards: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Progress {
    /// By rising rank, once all are saved.
    layers: Option<Vec<LayerFacts>>,
    outcomes: bool,
    margins: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct LayerFacts {
    rank: u64,
    stored: u64,
    positions: u64,
    moves: u64,
    ended: u64,
    /// The ranks that its moves lead to, in order.
    targets: Vec<u64>,
    /// The sizes of the scores with which play ends here.
    scores: Vec<String>,
}

#[derive(Clone, Copy)]
enum Step {
    Keys,
    Labels(Kind),
}

/// A table as it stood when its manifest was read.
pub(crate) struct Listing {
    reader: Arc<Reader>,
    manifest: Manifest<Design, Progress>,
    symmetry: Symmetry,
    ranking: Ranking,
    order: Order,
    /// For each layer, its files once they have been opened.
    opened: Vec<(Lazy<Run>, [Lazy<Column>; 2])>,
    scale: Lazy<Scale>,
}

impl Listing {
    /// `None` if it has no manifest. `missing` is told of each file that has been lost, whose step then counts as undone.
    pub(super) fn open(reader: &Arc<Reader>, folder: &Path, missing: &dyn Fn(&Path)) -> Result<Option<Self>> {
        let names = names_in(folder)?;
        let Some(mut manifest) = Manifest::<Design, Progress>::read(folder)? else {
            if names.iter().any(|name| step_of(name).is_some()) {
                missing(&folder.join("manifest"));
            }
            return Ok(None);
        };
        let Progress { layers, outcomes, margins } = &mut manifest.progress;
        let is_whole = |step: Step| {
            let files = layers.iter().flatten().map(|layer| file_name(layer.rank, step));
            files.filter(|name| !names.contains(name)).inspect(|name| missing(&folder.join(name))).count() == 0
        };
        *outcomes = *outcomes && is_whole(Step::Labels(Kind::Outcomes));
        *margins = *margins && is_whole(Step::Labels(Kind::Margins));
        if !is_whole(Step::Keys) {
            manifest.progress = Progress::default();
        }
        Self::new(reader, manifest).map(Some)
    }

    fn new(reader: &Arc<Reader>, manifest: Manifest<Design, Progress>) -> Result<Self> {
        let layout = &reader.layout;
        let Design { page, symmetries, ranking, backwards } = &manifest.design;
        let elements = symmetries.iter().map(|element| element.element(layout)).collect::<Option<Vec<_>>>();
        let layers = manifest.progress.layers.as_deref().unwrap_or_default();
        let is_layer = |rank: &u64| layers.binary_search_by_key(rank, |layer| layer.rank).is_ok();
        let fits = (1..=1 << PAGE_BITS).contains(page)
            && layers.is_sorted_by(|a, b| a.rank < b.rank)
            && layers.iter().all(|layer| layer.targets.iter().all(|rank| *rank >= layer.rank && is_layer(rank)));
        let symmetry = elements.and_then(|elements| Symmetry::stored(elements, layout));
        let (Some(symmetry), Some(ranking), Some(order), true) =
            (symmetry, Ranking::stored(ranking, layout), Order::new(*backwards, layout), fits)
        else {
            return Err(damaged(&manifest.path(), "it does not describe a table of this game"));
        };
        let opened = layers.iter().map(|_| Default::default()).collect();
        Ok(Self { reader: Arc::clone(reader), manifest, symmetry, ranking, order, opened, scale: Lazy::default() })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.manifest.folder
    }

    pub(super) fn is_listed(&self) -> bool {
        self.manifest.progress.layers.is_some()
    }

    pub fn has(&self, kind: Kind) -> bool {
        match kind {
            Kind::Outcomes => self.manifest.progress.outcomes,
            Kind::Margins => self.manifest.progress.margins,
        }
    }

    pub(super) fn is_labelled(&self) -> bool {
        self.has(Kind::Outcomes) || self.has(Kind::Margins)
    }

    fn page(&self) -> usize {
        self.manifest.design.page
    }

    fn layers(&self) -> &[LayerFacts] {
        self.manifest.progress.layers.as_deref().unwrap_or_default()
    }

    fn layer_of(&self, rank: u64) -> Option<usize> {
        self.layers().binary_search_by_key(&rank, |layer| layer.rank).ok()
    }

    fn step(&self, rank: u64, step: Step) -> Name {
        self.manifest.step(&file_name(rank, step))
    }

    fn open_keys(&self, rank: u64) -> Result<(Run, LayerFacts)> {
        let name = self.step(rank, Step::Keys);
        let (blocks, facts): (Blocks, LayerFacts) = Blocks::open(&name)?;
        if facts.rank != rank || self.layer_of(rank).is_some_and(|layer| self.layers()[layer] != facts) {
            return Err(damaged(&name.path, "it does not agree with its manifest"));
        }
        Ok((Run::saved(self.reader.layout.words, self.page(), facts.stored, blocks)?, facts))
    }

    fn keys(&self, layer: usize) -> Result<&Run> {
        self.opened[layer].0.get(|| Ok(self.open_keys(self.layers()[layer].rank)?.0))
    }

    /// The keys of a block, as the machine takes them.
    fn unstored(&self, run: &Run, block: usize) -> Result<Vec<u64>> {
        let mut keys = run.block(block)?.into_owned();
        self.order.turn(Kernels::default(), &mut keys);
        Ok(keys)
    }

    fn column(&self, layer: usize, kind: Kind) -> Result<&Column> {
        let LayerFacts { rank, stored, .. } = self.layers()[layer];
        self.opened[layer].1[kind as usize]
            .get(|| Column::open(&self.step(rank, Step::Labels(kind)), stored, self.page()))
    }

    pub fn counts(&self) -> Counts {
        let sum = |count: fn(&LayerFacts) -> u64| self.layers().iter().map(count).fold(0, u64::saturating_add);
        let [positions, moves, ended] =
            [sum(|layer| layer.positions), sum(|layer| layer.moves), sum(|layer| layer.ended)];
        Counts { positions, moves, ended, stored_moves: 0 }
    }

    /// How many positions have each verdict. It has to have outcomes.
    pub fn histogram(&self) -> Result<BTreeMap<Verdict, u64>> {
        let mut census = Census::new();
        for layer in 0..self.layers().len() {
            add(&mut census, self.column(layer, Kind::Outcomes)?.census.clone());
        }
        Ok(census.into_iter().map(|(label, count)| (merit(label).verdict(), count)).collect())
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

    /// The layer, page and offset at which a position's orbit is stored.
    fn find(&self, position: &Position) -> Result<Option<[usize; 3]>> {
        let (key, rank) = self.least(position);
        let Some(layer) = self.layer_of(rank) else { return Ok(None) };
        let run = self.keys(layer)?;
        let page = last_up_to(run.firsts(), &key);
        let read = || run.block(page).map(|keys| (keys.to_vec(), 8 * keys.len()));
        let keys = self.reader.keys.get([run.blocks.as_ref().map_or(0, Blocks::serial), page], &read)?;
        let offset = last_up_to(&keys, &key);
        Ok(keys[offset * key.len()..].starts_with(&key).then_some([layer, page, offset]))
    }

    pub fn holds(&self, position: &Position) -> Result<bool> {
        Ok(self.find(position)?.is_some())
    }

    /// It has to have this kind of label.
    pub(super) fn merit(&self, position: &Position, kind: Kind) -> Result<Option<Merit>> {
        let Some([layer, page, offset]) = self.find(position)? else { return Ok(None) };
        self.reader.merit(self.column(layer, kind)?, page, offset).map(Some)
    }

    /// It has to have margins.
    pub(super) fn margin(&self, position: &Position) -> Result<Option<Margin>> {
        let Some(merit) = self.merit(position, Kind::Margins)? else { return Ok(None) };
        let scale = self.scale()?;
        let score =
            scale.margin(merit).ok_or_else(|| damaged(&self.manifest.path(), "it lacks a score that its table has"))?;
        Ok(Some(Margin { score, pace: (scale.ageing() > 0).then(|| scale.pace(merit)) }))
    }

    /// What its margins mean. They have paces wherever play may be able to loop.
    fn scale(&self) -> Result<&Scale> {
        self.scale.get(|| {
            let scores: BTreeSet<&String> = self.layers().iter().flat_map(|layer| &layer.scores).collect();
            let scores = scores.into_iter().map(|score| score.parse()).collect::<Result<Vec<Dyadic>>>();
            let scores = scores.map_err(|_| damaged(&self.manifest.path(), "a score is not a number"))?;
            let scale = Scale::new(scores, 1);
            let is_cyclic = self.layers().iter().any(|layer| layer.targets.contains(&layer.rank));
            Ok(if is_cyclic { scale.with_longest_paces() } else { scale })
        })
    }

    fn stakes(&self, kind: Kind) -> Result<Stakes> {
        Ok(match kind {
            Kind::Outcomes => Stakes::Outcomes,
            Kind::Margins => Stakes::Margins(self.scale()?.clone()),
        })
    }

    fn blame(&self, rank: u64, mishap: Mishap) -> Error {
        let how = match mishap {
            Mishap::Error(error) => return error,
            Mishap::Fault(_) => "the rules fail at one of its positions",
            Mishap::Stray(..) => "a move from one of its positions leads to none that is stored",
        };
        damaged(&self.step(rank, Step::Keys).path, how)
    }
}

const STEPS: [(Step, &str); 3] =
    [(Step::Keys, "keys"), (Step::Labels(Kind::Outcomes), "outcomes"), (Step::Labels(Kind::Margins), "margins")];

fn file_name(rank: u64, step: Step) -> String {
    let place = if let Step::Labels(kind) = step { 1 + kind as usize } else { 0 };
    format!("{rank:05}.{}", STEPS[place].1)
}

/// `None` for a file that is not ours.
fn step_of(name: &str) -> Option<(u64, Step)> {
    let rank = name.split_once('.')?.0.parse().ok()?;
    STEPS.iter().map(|&(step, _)| (rank, step)).find(|&(rank, step)| file_name(rank, step) == name)
}
