//! Built-ins for lists and numbers. Those that fold a list into one value are in `eval::fold`.

use std::cmp::Ordering;

use super::arguments::Arguments;
use super::table::ListFunction;
use super::values::heap;
use crate::cgt::Grundy;
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::rules::compare::{distinct, find};
use crate::rules::limits::{LIST_ITEMS, NESTED_ITEMS, check_length, checked_list};
use crate::rules::value::Value;

pub(in crate::rules) fn on_lists(function: ListFunction, call: &Arguments, rules: &Rules) -> Result<Value> {
    use ListFunction as F;
    let first = &call.values[0];
    let rest = &call.values[1..];
    Ok(match function {
        F::Reverse => call.list(first)?.iter().rev().cloned().collect(),
        F::Sorted => Value::List(rules.sorted(call.list(first)?.to_vec(), |value| value)?.into()),
        F::Distinct => {
            let items = call.list(first)?;
            if items.iter().any(|item| matches!(item, Value::Graph(_))) {
                return Err(Error::input("graphs cannot be compared, so `distinct` cannot tell them apart"));
            }
            distinct(items.iter()).into_iter().collect()
        }
        F::Indices => (0..call.list(first)?.len()).collect(),
        F::Subsets => subsets(call.list(first)?, call.natural(&rest[0])?, rules)?,
        F::Slice => {
            call.list(first)?.iter().skip(call.natural(&rest[0])?).take(call.natural(&rest[1])?).cloned().collect()
        }
        F::IndexOf => find(call.list(first)?, &rest[0])?.into(),
        F::Characters => call.text(first)?.chars().map(String::from).collect(),
        F::NimSum => {
            let grundy = |call: &Arguments, item: &Value| match item {
                Value::Grundy(grundy) => Ok(Grundy::clone(grundy)),
                _ => heap(call, item).map(Grundy::Finite),
            };
            call.each(first, grundy)?.iter().fold(Grundy::from(0), |sum, item| sum.nim_sum(item)).into()
        }
        F::Abs => call.number(first)?.abs().into(),
        F::Power => call.number(first)?.power(call.number(&rest[0])?)?.into(),
        F::Any | F::All | F::Count | F::Sum | F::Min | F::Max | F::Len => unreachable!("folds are not applied here"),
    })
}

impl Rules {
    /// A stable merge sort, since the standard library's may panic on a comparison that fails halfway.
    pub(in crate::rules) fn sorted<T>(&self, mut items: Vec<T>, key: fn(&T) -> &Value) -> Result<Vec<T>> {
        if items.len() < 2 {
            return Ok(items);
        }
        if items.len() > 1000 {
            self.budget().check()?;
        }
        let mut merged = Vec::with_capacity(items.len());
        let mut later = self.sorted(items.split_off(items.len() / 2), key)?.into_iter().peekable();
        for item in self.sorted(items, key)? {
            while let Some(next) = later.peek()
                && self.total_order(key(next), key(&item))? == Ordering::Less
            {
                merged.extend(later.next());
            }
            merged.push(item);
        }
        merged.extend(later);
        Ok(merged)
    }
}

/// In lexicographic order of their places.
fn subsets(items: &[Value], size: usize, rules: &Rules) -> Result<Value> {
    let Some(spare) = items.len().checked_sub(size) else { return checked_list(Vec::new()) };
    let mut count = 1u128;
    for taken in 0..size.min(spare) as u128 {
        count = count * (items.len() as u128 - taken) / (taken + 1);
        if count > LIST_ITEMS as u128 {
            break;
        }
    }
    let count = check_length("this list of `subsets`", count)?;
    if count * size > NESTED_ITEMS {
        return Err(Error::limit(format!("these `subsets` would hold more than the limit of {NESTED_ITEMS} items")));
    }
    rules.budget().reserve((count * (size + 4) * size_of::<Value>()) as u64)?;
    let mut subsets = Vec::with_capacity(count);
    let mut places = (0..size).collect::<Vec<_>>();
    loop {
        subsets.push(places.iter().map(|&place| items[place].clone()).collect());
        let Some(moving) = (0..size).rfind(|&i| places[i] < spare + i) else { return checked_list(subsets) };
        for (next, place) in (places[moving] + 1..).zip(&mut places[moving..]) {
            *place = next;
        }
    }
}
