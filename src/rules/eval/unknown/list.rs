//! Lists whose items are each there under a condition.

use smallvec::SmallVec;

use super::{Guarded, Val, too_open};
use crate::error::{Error, Result};
use crate::ground::Term;
use crate::rules::builtin::{self, Interval, expected};
use crate::rules::eval::Evaluator;
use crate::rules::eval::loops::Items;
use crate::rules::limits::{self, check_length, checked_list};
use crate::rules::value::Value;

/// Makes a known list for as long as it can.
#[derive(Default)]
pub(in crate::rules::eval) struct ListBuilder {
    known: Vec<Value>,
    later: Vec<Guarded>,
}

impl ListBuilder {
    pub fn push(&mut self, guard: Term, item: Val) -> Result<()> {
        check_length("this list", (self.known.len() + self.later.len() + 1) as u128)?;
        match (guard, item) {
            (Term::FALSE, _) => {}
            (Term::TRUE, Val::Known(value)) if self.later.is_empty() => self.known.push(value),
            guarded => self.later.push(guarded),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Val> {
        let Some(depth) = self.later.iter().map(|(_, item)| item.depth() + 1).max() else {
            return checked_list(self.known).map(Val::Known);
        };
        if usize::from(depth) > limits::LIST_DEPTH / 4 {
            return Err(too_open("lists that depend on the position are nested too deeply here"));
        }
        let known = self.known.into_iter().map(|value| (Term::TRUE, Val::Known(value)));
        Ok(Val::List(known.chain(self.later).collect(), depth))
    }

    pub fn of(items: impl IntoIterator<Item = Guarded>) -> Result<Val> {
        let mut list = Self::default();
        items.into_iter().try_for_each(|(guard, item)| list.push(guard, item))?;
        list.finish()
    }
}

impl Evaluator<'_> {
    /// `what` reads like "`len` needs a list".
    pub(in crate::rules::eval) fn items(&mut self, list: &Val, what: &dyn Fn() -> String) -> Result<Items> {
        match list {
            Val::Known(Value::List(list)) => Ok(Items::Known(list.clone())),
            Val::List(items, _) => Ok(Items::Guarded(items.clone())),
            _ if list.has_cases() => {
                let as_guarded = |evaluator: &mut Self, case: &Val| {
                    let items = evaluator.items(case, what)?;
                    Ok(Val::List(items.iter().collect(), case.depth().max(1)))
                };
                let list = self.distribute(list, as_guarded)?;
                self.items(&list, what)
            }
            _ => Err(expected(&what(), &list.sample())),
        }
    }

    /// The same, apart for each case of the list.
    pub(in crate::rules::eval) fn items_by_case(
        &mut self,
        list: &Val,
        what: &dyn Fn() -> String,
    ) -> Result<SmallVec<[(Term, Items); 1]>> {
        let mut cases = SmallVec::new();
        for (guard, case) in self.branches(list)? {
            cases.extend(self.under(guard, |evaluator| Ok((guard, evaluator.items(&case, what)?)))?);
        }
        Ok(cases)
    }

    /// Whichever list's case holds. Where one of two is part of the other, their common items are listed once.
    pub(super) fn either_list(&mut self, cases: Vec<Guarded>) -> Result<Val> {
        let mut lists = Vec::new();
        for (guard, list) in cases {
            self.spend(list.footprint())?;
            lists.push((guard, self.items(&list, &String::new)?.iter().collect::<Vec<_>>()));
        }
        if let [first, second] = &lists[..] {
            let (long, short) = if first.1.len() >= second.1.len() { (first, second) } else { (second, first) };
            let mut rest = short.1.iter().peekable();
            let mut merged = Vec::new();
            for (there, item) in &long.1 {
                let same = |other: &&Guarded| match (item, &other.1) {
                    (Val::Known(a), Val::Known(b)) => a == b,
                    _ => false,
                };
                let otherwise = rest.next_if(same).map_or(Term::FALSE, |&(there, _)| there);
                merged.push((self.terms.select(long.0, *there, otherwise), item.clone()));
            }
            if rest.peek().is_none() {
                return ListBuilder::of(merged);
            }
        }
        let items = lists.into_iter().flat_map(|(guard, items)| items.into_iter().map(move |item| (guard, item)));
        ListBuilder::of(items.map(|(guard, (there, item))| (self.terms.and(guard, there), item)))
    }

    pub(in crate::rules::eval) fn length(&mut self, items: &Items) -> Term {
        match items {
            Items::Guarded(items) => self.terms.linear(0, items.iter().map(|&(there, _)| (there, 1))),
            _ => self.terms.constant(items.len() as i64),
        }
    }

    pub(in crate::rules::eval) fn range(&mut self, low: &Val, high: &Val) -> Result<Val> {
        let budget = self.rules.budget();
        if low.has_cases() {
            return self.distribute(low, |evaluator, low| evaluator.range(low, high));
        }
        if high.has_cases() {
            return self.distribute(high, |evaluator, high| evaluator.range(low, high));
        }
        let open = low.known().is_none() || high.known().is_none();
        let Some((low, high, 1)) = open.then(|| self.aligned(low, high)).flatten() else {
            let list =
                self.lift(&[low.clone(), high.clone()], |_, ends| Interval::new(&ends[0], &ends[1])?.to_list(budget))?;
            self.spend(list.footprint() / 4)?;
            return Ok(list);
        };
        let least = self.terms.bounds(low).low;
        let most = self.terms.bounds(high).high;
        if most - least > limits::CASES as i64 {
            return Err(too_open("a range here could be very long"));
        }
        self.spend((most - least).max(0) as usize)?;
        ListBuilder::of((least..=most).map(|number| {
            let term = self.terms.constant(number);
            let within = [self.terms.at_most(low, term), self.terms.at_most(term, high)];
            (self.terms.and(within[0], within[1]), Val::Known(number.into()))
        }))
    }

    pub(in crate::rules::eval) fn index(&mut self, list: &Val, index: &Val) -> Result<Val> {
        if let (Val::Known(list), Val::Known(index)) = (list, index) {
            return builtin::index(list, index).map(Val::Known);
        }
        if list.has_cases() {
            return self.distribute(list, |evaluator, list| evaluator.index(list, index));
        }
        let items = self.items(list, &|| "only a list can be indexed".to_owned())?;
        let number = self.numeric(index, "an index into a list must be a number")?;
        let unit = self.terms.constant(number.denominator);
        let place = self.terms.quotient(number.term, unit);
        let fraction = self.terms.remainder(number.term, unit);
        let length = self.length(&items);
        let valid = [self.terms.zero(fraction), self.terms.non_negative(place), self.terms.less(place, length)];
        for holds in valid {
            let fails = self.terms.not(holds);
            self.fault_if(fails);
        }
        match &items {
            Items::Known(list) => self.look_up(list, place)?.map_or_else(|| self.item_at(&items, place), Ok),
            _ => self.item_at(&items, place),
        }
    }

    /// It means nothing where there is no such item.
    pub(super) fn item_at(&mut self, items: &Items, place: Term) -> Result<Val> {
        let bounds = self.terms.bounds(place);
        let mut earlier = Term::FALSE;
        let mut cases = Vec::new();
        for (there, item) in items.iter() {
            self.spend(1 + cases.len() / 4)?;
            let before = self.terms.bounds(earlier);
            if before.low > bounds.high {
                break;
            }
            if before.high >= bounds.low {
                let here = self.terms.equal(earlier, place);
                cases.push((self.terms.and(there, here), item));
            }
            earlier = self.terms.add(earlier, there);
        }
        if cases.is_empty() { Err(Error::input("there is no such item")) } else { self.mix(cases) }
    }
}
