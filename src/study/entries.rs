//! The entries of a tablebase, worked out in batches and passed on in order.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::tablebase::Tablebase;
use crate::backend::{Expansion, LANES, Link};
use crate::cgt::{Grundy, Rational};
use crate::error::Result;
use crate::ground::Position;
use crate::rules::{Call, Decimal};
use crate::solve::chance::among_best;
use crate::solve::{Outcomes, Verdict};
use crate::space::{Batch, Place};

/// How many positions a thread takes at a time, and how many such pages are held at once.
const PAGE: usize = 4 * LANES;
const PAGES: usize = 64;

/// All that is known about one position.
pub(crate) struct Entry<'a> {
    pub position: Position,
    pub standing: Standing,
    /// None where play is over, or a puzzle is solved or cannot be.
    pub best: Option<Cow<'a, str>>,
    pub margin: Option<Rational>,
    pub grundy: Option<Grundy>,
    /// Only in a game with `costs`, and there `None` inside where no end can be forced.
    #[expect(clippy::option_option, reason = "a column that is left out is not an empty cell")]
    pub cost: Option<Option<u64>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Standing {
    Certain(Verdict),
    /// In a game of chance.
    Expected(Decimal),
}

struct Lister<'a> {
    table: &'a Tablebase,
    /// For each mover, the ground move of each rank, once the evaluator has named it. Empty if names may vary.
    names: [Vec<OnceLock<Arc<Call>>>; 2],
}

impl Tablebase {
    /// Of the columns that its entries fill.
    pub fn headings(&self) -> Vec<&'static str> {
        if self.game.has_rolls() {
            return vec!["position", "expected", "best_move"];
        }
        let mut headings = vec!["position", "outcome", "distance", "best_move"];
        headings.extend(self.has_grundy_values().then_some("grundy"));
        headings.extend(self.game.is_scored().then_some("margin"));
        headings.extend(self.game.program().has_costs().then_some("cost"));
        headings
    }

    /// Passes on the entries in order, a page at a time, each page as `show` writes it.
    pub fn stream<Page: Send>(
        &self,
        show: impl Fn(&[Entry]) -> Page + Sync,
        mut take: impl FnMut(Page) -> Result<()>,
    ) -> Result<()> {
        let space = self.space();
        let words = space.machine.layout.words;
        // Worked out here, or every thread would set about it.
        self.grundy(self.game.start())?;
        let keys = space.keys_in_order()?;
        for place in space.places(&keys[..words.min(keys.len())], &mut Batch::default()) {
            match self.outcomes() {
                None => drop(self.weighing().expected_at(place)?),
                Some(_) if self.game.program().has_costs() => drop(self.weighing().cost_at(place)?),
                Some(_) => {}
            }
        }
        let named = space.machine.rules().filter(|rules| rules.heads().has_fixed_arguments);
        let names = [(); 2].map(|()| vec![OnceLock::new(); named.map_or(0, |rules| rules.moves() as usize)]);
        let lister = Lister { table: self, names };
        let phase = space.budget.phase("writing positions", Some(space.positions()));
        for (first, keys) in (0..).step_by(PAGES * PAGE).zip(keys.chunks(PAGES * PAGE * words)) {
            let pages = keys.par_chunks(PAGE * words).enumerate();
            let pages = pages.map_init(Default::default, |(expansion, batch), (page, keys)| {
                let mut entries = Vec::with_capacity(PAGE);
                for keys in keys.chunks(space.machine.batch * words) {
                    let first = first + page * PAGE + entries.len();
                    match self.outcomes() {
                        Some(outcomes) => lister.add_entries(outcomes, first, keys, expansion, batch, &mut entries)?,
                        None => lister.add_chance_entries(keys, expansion, batch, &mut entries)?,
                    }
                }
                Ok(show(&entries))
            });
            pages.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(&mut take)?;
            phase.advance((keys.len() / words) as u64);
        }
        Ok(())
    }
}

impl Lister<'_> {
    /// `first` is the place of the first key among all the positions.
    fn add_entries<'n>(
        &'n self,
        outcomes: &Outcomes,
        first: usize,
        keys: &[u64],
        expansion: &mut Expansion,
        batch: &mut Batch,
        entries: &mut Vec<Entry<'n>>,
    ) -> Result<()> {
        let (table, space) = (self.table, self.table.space());
        let margins = table.margins();
        let layout = &space.machine.layout;
        space.budget.check()?;
        let places = space.places(keys, batch);
        let verdicts: Vec<Verdict> = places.iter().map(|&place| outcomes.at(place)).collect();
        space.machine.expand_ranked(keys, expansion)?;
        let moves = expansion.links.iter().zip(expansion.ranks());
        let children = space.places(&expansion.children, batch);
        let merit = |again: bool, child: Place| outcomes.at(child).before(again).merit();
        let best = match margins {
            None => best_ranks(places.len(), expansion, |place, link| merit(link.again(), children[place])),
            Some(margins) => best_ranks(places.len(), expansion, |place, link| {
                let (child, again) = (children[place], link.again());
                let margin = if again { margins.margin_at(child) } else { -&margins.margin_at(child) };
                // Whoever is to get more than endless play gives has to bring the end nearer.
                let mover = layout.mover(&keys[link.parent() * layout.words..]);
                let gains = margin > space.machine.convention().endless_score(mover).into();
                (margin, Reverse(if gains { margins.pace_at(child) } else { 0 }), merit(again, child))
            }),
        };
        let has_costs = table.game.program().has_costs();
        for (lane, (key, verdict)) in keys.chunks_exact(layout.words).zip(verdicts).enumerate() {
            let position = layout.position(key);
            let is_settled = verdict.distance().map_or(table.game.is_puzzle(), |distance| distance == 0);
            let name = |rank: u32| {
                let earlier = || moves.clone().filter(|&(link, &other)| link.parent() == lane && other < rank).count();
                self.name(&position, rank, earlier)
            };
            let best = best[lane].filter(|_| !is_settled).map(name).transpose()?;
            let margin = margins.filter(|_| table.game.is_scored()).map(|margins| margins.margin_at(places[lane]));
            let cost = has_costs.then(|| table.weighing().cost_at(places[lane])).transpose()?;
            let grundy = table.grundy_in_order(first + lane);
            entries.push(Entry { position, standing: Standing::Certain(verdict), best, margin, grundy, cost });
        }
        Ok(())
    }

    fn add_chance_entries<'n>(
        &'n self,
        keys: &[u64],
        expansion: &mut Expansion,
        batch: &mut Batch,
        entries: &mut Vec<Entry<'n>>,
    ) -> Result<()> {
        let (weighing, space) = (self.table.weighing(), self.table.space());
        let layout = &space.machine.layout;
        space.budget.check()?;
        let places = space.places(keys, batch);
        let options = space.machine.expand_weighed(keys, expansion).map_err(|stop| self.table.game.explain(stop))?;
        let children = space.places(&expansion.children, batch);
        // For each parent: how many options it has had, and each move's worth, first link and place among them.
        let mut moves = vec![(0, Vec::new()); places.len()];
        for rolls in options.chunk_by(|_, (_, next)| next.is_later_roll) {
            let mut worth = 0.0;
            for &(link, weight) in rolls {
                let part = weighing.expected_at(children[link])? / weight.ways as f64;
                worth += if expansion.links[link].again() { part } else { -part };
            }
            let (earlier, moves) = &mut moves[expansion.links[rolls[0].0].parent()];
            moves.push((worth, rolls[0].0, *earlier));
            *earlier += rolls.len();
        }
        expansion.goals.iter().for_each(|&lane| moves[lane].1.clear());
        for ((key, place), (_, moves)) in keys.chunks_exact(layout.words).zip(places).zip(moves) {
            let is_best = among_best(&mut moves.iter().map(|&(worth, ..)| worth));
            let best = moves.into_iter().find(|&(worth, ..)| is_best(worth));
            let position = layout.position(key);
            let best = best.map(|(_, link, earlier)| self.name(&position, expansion.ranks()[link], || earlier));
            let standing = Standing::Expected(Decimal::new(weighing.expected_at(place)?));
            entries.push(Entry { position, standing, best: best.transpose()?, margin: None, grundy: None, cost: None });
        }
        Ok(())
    }

    /// `earlier` counts the legal moves that come before the one of this rank.
    fn name(&self, from: &Position, rank: u32, earlier: impl Fn() -> usize) -> Result<Cow<'_, str>> {
        let kept = self.names[usize::from(from.mover)].get(rank as usize);
        if let Some(call) = kept.and_then(OnceLock::get) {
            return Ok(call.text().into());
        }
        let call = self.table.game.options(from)?.swap_remove(earlier()).call;
        Ok(match kept {
            Some(kept) => kept.get_or_init(|| call).text().into(),
            None => call.text().to_owned().into(),
        })
    }
}

/// For each parent, the rank of its first move of the greatest merit. That is given each link, with its place.
fn best_ranks<M: Ord + Clone>(
    parents: usize,
    expansion: &Expansion,
    merit: impl Fn(usize, Link) -> M,
) -> Vec<Option<u32>> {
    let mut best = vec![None; parents];
    for (place, (&link, &rank)) in expansion.links.iter().zip(expansion.ranks()).enumerate() {
        let offer = Some((merit(place, link), Reverse(rank)));
        if offer > best[link.parent()] {
            best[link.parent()] = offer;
        }
    }
    best.into_iter().map(|best| best.map(|(_, Reverse(rank))| rank)).collect()
}
