//! Nimber search, after Lemoine and Viennot.
//!
//! To show that a component is not worth `n` takes just one option that is. So instead of finding the value of every
//! option, the search asks of each whether it has one particular value, and stops at the first that does. Of a sum,
//! only the heaviest summand is asked that question; the values of the others are found outright.
//!
//! Several threads may search the same root. They meet in the archive, and each puts off what another is in.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::archive::Record;
use super::splitter::{Choice, ComponentId, Halt, Means, Options};
use crate::budget::Phase;
use crate::solve::loopy_grundy::mex;

/// Values below this are tested one at a time. Where they run higher, it is cheaper to evaluate every option.
const TESTED: u32 = u8::BITS;
/// A list of this many options is kept from one question about its component to the next.
const WORTH_KEEPING: usize = 64;

/// One thread's search.
#[derive(Default)]
pub(super) struct NimberSearch {
    /// The line of play that is being followed.
    line: FxHashSet<ComponentId>,
    kept: FxHashMap<ComponentId, Options>,
}

struct Search<'a, 'b> {
    own: &'a mut NimberSearch,
    means: &'a mut Means<'b>,
    phase: Option<Arc<Phase>>,
}

impl NimberSearch {
    pub fn nimber(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<u32, Halt> {
        Search { own: self, means, phase: None }.sum(summands)
    }

    /// Often much quicker than finding the nimber.
    pub fn is_zero(&mut self, means: &mut Means, summands: &[ComponentId]) -> Result<bool, Halt> {
        Search { own: self, means, phase: None }.sum_equals(&mut summands.to_vec(), 0)
    }
}

impl<'b> Search<'_, 'b> {
    fn record(&self, id: ComponentId) -> &'b Record {
        self.means.archive.record(id)
    }

    fn nimber(&mut self, id: ComponentId) -> Result<u32, Halt> {
        let record = self.record(id);
        if let Some(nimber) = record.nimber() {
            return Ok(nimber);
        }
        if let Some(stem) = self.means.splitter.stem(id)? {
            let above = deeper(|| self.sum(&stem.above))?;
            return Ok(record.set_nimber(above + u32::from(stem.players != 0)));
        }
        self.within(id, |search, options| {
            if search.means.splitter.may_prune(id)
                && let Some(nimber) = search.value_below(id, TESTED, options)?
            {
                return Ok(nimber);
            }
            search.identify_deferred(id, options, None)?;
            search.any_option(options, |search, summands| search.sum(summands).map(|_| false))?;
            Ok(record.set_nimber(mex(options.list.iter().filter_map(|choice| search.known(options, choice)).collect())))
        })
    }

    fn sum(&mut self, summands: &[ComponentId]) -> Result<u32, Halt> {
        summands.iter().try_fold(0, |sum, &id| Ok(sum ^ self.nimber(id)?))
    }

    fn sum_equals(&mut self, summands: &mut [ComponentId], value: u32) -> Result<bool, Halt> {
        if summands.len() > 1 {
            // Another thread may settle a summand meanwhile, so each is looked at only once.
            summands.sort_by_cached_key(|&id| (self.record(id).nimber().is_none(), self.means.splitter.weight(id)));
        }
        let Some((&heaviest, others)) = summands.split_last() else { return Ok(value == 0) };
        let wanted = value ^ self.sum(others)?;
        self.equals(heaviest, wanted)
    }

    /// Whether the component is worth exactly `value`.
    fn equals(&mut self, id: ComponentId, value: u32) -> Result<bool, Halt> {
        let record = self.record(id);
        if record.nimber().is_some() || value >= TESTED || !self.means.splitter.may_prune(id) {
            return Ok(self.nimber(id)? == value);
        }
        if record.excluded() >> value & 1 == 1 {
            return Ok(false);
        }
        self.within(id, |search, options| {
            if search.has_option_worth(id, value, options)? {
                return Ok(false);
            }
            // No option is worth `value`, so the component is worth that unless it is worth less.
            Ok(record.set_nimber(search.value_below(id, value, options)?.unwrap_or(value)) == value)
        })
    }

    /// The component's value, if that is less than `bound`.
    fn value_below(&mut self, id: ComponentId, bound: u32, options: &mut Options) -> Result<Option<u32>, Halt> {
        for value in 0..bound {
            if !self.has_option_worth(id, value, options)? {
                return Ok(Some(self.record(id).set_nimber(value)));
            }
        }
        Ok(None)
    }

    fn has_option_worth(&mut self, id: ComponentId, value: u32, options: &mut Options) -> Result<bool, Halt> {
        let record = self.record(id);
        let is_seen = || record.excluded() >> value & 1 == 1;
        if is_seen() {
            return Ok(true);
        }
        // What is known already may settle it, so no option is searched until all have been looked up.
        self.take_note(id, options, &options.list);
        if self.identify_deferred(id, options, Some(value))? {
            return Ok(true);
        }
        if self.any_option(options, |search, summands| Ok(is_seen() || search.sum_equals(summands, value)?))? {
            record.exclude(1 << value);
        }
        // Another thread may have settled an option since it was looked up, and it was then not searched.
        self.take_note(id, options, &options.list);
        Ok(is_seen())
    }

    /// Whether the test holds of any option that is not yet evaluated. The easiest go first.
    fn any_option(
        &mut self,
        options: &mut Options,
        test: impl Fn(&mut Self, &mut [ComponentId]) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let mut put_off = SmallVec::<[usize; 4]>::new();
        for (turn, place) in self.order(options).into_iter().enumerate() {
            let summands = options.summands_mut(place);
            // The first is the likeliest to settle the matter, so all the threads go there together.
            if turn > 0 && self.means.team.is_some() && summands.iter().any(|&id| self.record(id).is_visited()) {
                put_off.push(place);
            } else if test(self, summands)? {
                return Ok(true);
            }
        }
        for place in put_off {
            if test(self, options.summands_mut(place))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Smallest first, until the component is seen to have an option worth `wanted`. Says whether it was.
    fn identify_deferred(&mut self, id: ComponentId, options: &mut Options, wanted: Option<u32>) -> Result<bool, Halt> {
        let record = self.record(id);
        let is_seen = || wanted.is_some_and(|value| record.excluded() >> value & 1 == 1);
        if is_seen() {
            return Ok(true);
        }
        let mut waiting: Vec<_> =
            options.list.iter().zip(0..).filter_map(|(it, place)| Some((it.deferred?, place))).collect();
        waiting.sort_unstable_by_key(|&(deferred, place)| (deferred.size, place));
        for (deferred, place) in waiting {
            let start = options.summands.len() as u32;
            self.means.splitter.push_deferred(id, deferred, &mut options.summands)?;
            let summands = start..options.summands.len() as u32;
            options.list[place] = Choice { summands, deferred: None, ..options.list[place] };
            self.take_note(id, options, &options.list[place..=place]);
            if is_seen() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A component is not worth what an option is known to be.
    fn take_note(&self, id: ComponentId, options: &Options, choices: &[Choice]) {
        let known = choices.iter().filter_map(|choice| self.known(options, choice));
        self.record(id).exclude(known.fold(0, |seen, nimber| seen | 1u8.checked_shl(nimber).unwrap_or(0)));
    }

    /// Does some work on a component's options, with the component on the line of play.
    fn within<T>(
        &mut self,
        id: ComponentId,
        work: impl FnOnce(&mut Self, &mut Options) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if self.own.line.contains(&id) {
            return Err(Halt::Loop);
        }
        self.phase.get_or_insert_with(|| self.means.budget.phase("solving components", None)).advance(1);
        let mut options = match self.own.kept.remove(&id) {
            Some(options) => options,
            None => self.means.options(id, true)?,
        };
        self.own.line.insert(id);
        let record = self.record(id);
        let result = record.visiting(|| deeper(|| work(self, &mut options)));
        self.own.line.remove(&id);
        if options.list.len() >= WORTH_KEEPING && record.nimber().is_none() {
            self.own.kept.insert(id, options);
        }
        result
    }

    /// The places of the options that are not yet evaluated, easiest first.
    fn order(&self, options: &Options) -> Vec<usize> {
        let difficulty = |choice: &Choice| {
            let open = options.of(choice).iter().filter(|&&id| self.record(id).nimber().is_none());
            // With each value that is ruled out, a component is likelier to have the one that is wanted.
            open.map(|&id| (self.record(id).excluded().count_zeros(), self.means.splitter.weight(id))).max()
        };
        let mut order: Vec<_> =
            options.list.iter().zip(0..).filter_map(|(choice, place)| Some((difficulty(choice)?, place))).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, place)| place).collect()
    }

    /// The value of an option, if it is known already.
    fn known(&self, options: &Options, choice: &Choice) -> Option<u32> {
        let summands = choice.deferred.is_none().then(|| options.of(choice))?;
        summands.iter().try_fold(0, |sum, &id| Some(sum ^ self.record(id).nimber()?))
    }
}

/// The line is as long as the game, so the stack grows on the heap, where the memory limit sees it.
pub(super) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, work)
}
