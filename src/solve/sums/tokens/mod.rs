//! Games that are a sum of tokens: heaps that are held as a count of each size, and coins that are turned over.
//!
//! A move takes one token and puts out others, whatever else is there. So each slot is one component, and its id is
//! the slot's number. Positions that the proof does not cover go to a general splitter, whose ids follow those.

mod proof;

use rustc_hash::FxHashMap;

use self::proof::{Bag, Holding, TokenRules, token_rules};
use super::general::General;
use super::rules::SumRules;
use super::splitter::{ComponentId, Halt, Options, Part, Splitter, Splitting};
use crate::budget::Budget;
use crate::error::Result;
use crate::ground::{Code, SlotId, Terms};

/// In a position, or in what one move puts out.
const MOST_TOKENS: u64 = 1 << 16;

pub(super) struct Tokens {
    rules: TokenRules,
    /// For a slot: the most of its tokens that can come of one token of each slot. No move raises their sum.
    yields: FxHashMap<SlotId, Vec<u64>>,
    source: (SumRules, Terms),
    general: Option<General>,
    effort: u64,
    budget: Budget,
}

pub(super) fn splitter(source: &SumRules, terms: &Terms, budget: &Budget) -> Result<Option<Box<dyn Splitter>>> {
    let is_modest = |bag: &Bag| bag.iter().map(|&(_, count)| u64::from(count)).sum::<u64>() <= MOST_TOKENS;
    let rules = token_rules(source, terms, budget)?;
    Ok(rules.filter(|rules| rules.moves.iter().flatten().all(|(_, bag)| is_modest(bag))).map(|rules| {
        let (yields, general, effort) = Default::default();
        let source = (source.clone(), terms.clone());
        Box::new(Tokens { rules, yields, source, general, effort, budget: budget.clone() }) as _
    }))
}

fn each_token(bag: &Bag) -> impl Iterator<Item = SlotId> {
    bag.iter().flat_map(|&(slot, count)| std::iter::repeat_n(slot, count as usize))
}

fn total(bag: &Bag, yields: &[u64]) -> u64 {
    bag.iter().fold(0, |sum, &(slot, count)| sum.saturating_add(yields[slot.index()].saturating_mul(count.into())))
}

impl Tokens {
    /// `None` unless the rules are sure not to fail after this position.
    fn tokens(&mut self, slots: &[Code]) -> Result<Option<Bag>> {
        let codes = (0..).map(SlotId).zip(slots.iter().copied());
        let faults = match &self.rules.holding {
            Holding::Counts { faults } => faults,
            Holding::Coins(heads) => {
                let showing = codes.filter(|&(slot, code)| heads[slot.index()] == Some(code));
                return Ok(Some(showing.map(|(slot, _)| (slot, 1)).collect()));
            }
        };
        let mut bag: Bag = codes.filter(|&(_, count)| count > 0).collect();
        let mut limits = FxHashMap::default();
        'faults: for needed in faults {
            for &(slot, _) in needed {
                self.budget.check()?;
                let yields = self.yields.entry(slot).or_insert_with(|| self.rules.yields(slot));
                if total(needed, yields) > *limits.entry(slot).or_insert_with(|| total(&bag, yields)) {
                    continue 'faults;
                }
            }
            return Ok(None);
        }
        bag.retain(|(slot, _)| !self.rules.moves[slot.index()].is_empty());
        Ok(Some(bag).filter(|bag| each_token(bag).nth(MOST_TOKENS as usize).is_none()))
    }

    fn general(&mut self) -> Result<&mut General> {
        Ok(match &mut self.general {
            Some(general) => general,
            none => none.insert(General::new(&self.source.0, self.source.1.clone(), &self.budget)?),
        })
    }

    fn general_parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let mut parts = self.general()?.parts(slots)?;
        for part in &mut parts {
            part.id.0 += self.rules.moves.len() as u32;
        }
        Ok(parts)
    }

    /// The general splitter and its own id, unless the component is a token.
    fn delegated(&self, id: ComponentId) -> Option<(&General, ComponentId)> {
        self.general.as_ref().zip(id.0.checked_sub(self.rules.moves.len() as u32).map(ComponentId))
    }
}

impl TokenRules {
    fn yields(&self, wanted: SlotId) -> Vec<u64> {
        let mut yields = vec![0; self.moves.len()];
        yields[wanted.index()] = 1;
        for &slot in self.order.iter().skip_while(|&&slot| slot != wanted.index()).skip(1) {
            yields[slot] = self.moves[slot].iter().map(|(_, bag)| total(bag, &yields)).max().unwrap_or(0);
        }
        yields
    }
}

impl Splitter for Tokens {
    fn parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        let Some(bag) = self.tokens(slots)? else { return self.general_parts(slots) };
        Ok(each_token(&bag).map(|slot| Part { id: ComponentId(slot.0), slots: vec![slot] }).collect())
    }

    /// Under misère play, two equal coins do not cancel.
    fn literal_parts(&mut self, slots: &[Code]) -> Result<Vec<Part>> {
        if matches!(self.rules.holding, Holding::Coins(_)) { self.general_parts(slots) } else { self.parts(slots) }
    }

    fn options(&mut self, id: ComponentId, _: bool) -> Result<Options, Halt> {
        if let Some((_, id)) = self.delegated(id) {
            let mut options = self.general()?.options(id, false)?;
            options.summands.iter_mut().for_each(|id| id.0 += self.rules.moves.len() as u32);
            return Ok(options);
        }
        let mut options = Options::default();
        for (players, bag) in &self.rules.moves[id.index()] {
            options.summands.extend(each_token(bag).map(|slot| ComponentId(slot.0)));
            options.close(*players);
        }
        self.effort += options.summands.len() as u64;
        Ok(options)
    }

    fn len(&self) -> usize {
        self.rules.moves.len() + self.general.as_ref().map_or(0, General::len)
    }

    fn weight(&self, id: ComponentId) -> u32 {
        self.delegated(id).map_or_else(|| self.rules.moves[id.index()].len() as u32, |(general, id)| general.weight(id))
    }

    fn may_prune(&self, id: ComponentId) -> bool {
        self.delegated(id).is_some_and(|(general, id)| general.may_prune(id))
    }

    fn effort(&self) -> u64 {
        self.effort + self.general.as_ref().map_or(0, General::effort)
    }

    fn splitting(&mut self, slots: &[Code]) -> Result<Splitting> {
        if self.tokens(slots)?.is_some() { Ok(Splitting::Early) } else { self.general()?.splitting(slots) }
    }

    fn method(&self) -> &'static str {
        self.general.as_ref().map_or("a move takes one token and puts out others, so each is a game", General::method)
    }
}
