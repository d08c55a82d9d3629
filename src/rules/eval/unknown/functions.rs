//! Built-in functions of arguments that depend on the position.

use indexmap::Equivalent;

use super::{Guarded, ListBuilder, Number, Val};
use crate::error::Result;
use crate::ground::{Network, Term};
use crate::rules::builtin::{Arguments, Builtin, Direct};
use crate::rules::compare::Equal;
use crate::rules::eval::Evaluator;
use crate::rules::value::Value;
use crate::source::Span;

impl Evaluator<'_> {
    pub(in crate::rules::eval) fn open_function(
        &mut self,
        builtin: Builtin,
        arguments: &[Val],
        span: &Span,
    ) -> Result<Val> {
        let direct = match (builtin.direct, arguments) {
            (Some(Direct::Reachable), [sites, edges]) => Some(self.reachable(sites, edges, span)?),
            (Some(Direct::Abs), [number @ Val::Number(Number { term, .. })]) => {
                let keeps = self.terms.non_negative(*term);
                let negated = self.negate(number)?;
                Some(self.select(keeps, number.clone(), negated)?)
            }
            (Some(_), [list, rest @ ..]) if list.is_list() => {
                let items: Vec<Guarded> = self.items(list, &String::new)?.iter().collect();
                self.spend(items.len())?;
                self.on_items(builtin, items, rest, span)?
            }
            _ => None,
        };
        match direct {
            Some(value) => Ok(value),
            None => self.lift(arguments, |evaluator, values| evaluator.apply(builtin, values, span)),
        }
    }

    /// `None` where there is no direct way.
    fn on_items(&mut self, builtin: Builtin, items: Vec<Guarded>, rest: &[Val], span: &Span) -> Result<Option<Val>> {
        let known: Option<Vec<(Term, Value)>> =
            items.iter().map(|(there, item)| Some((*there, item.known()?.clone()))).collect();
        let guarded = |(there, value)| (there, Val::Known(value));
        Ok(Some(match (builtin.direct, rest, known) {
            (Some(Direct::Reverse), ..) => ListBuilder::of(items.into_iter().rev())?,
            (Some(Direct::Indices), ..) => {
                let last = self.terms.linear(-1, items.iter().map(|&(there, _)| (there, 1)));
                self.range(&Val::Known(0.into()), &self.integer(last))?
            }
            (Some(Direct::Slice), [from, count], _) if from.is_integer() && count.is_integer() => {
                let [from, count] = [self.numeric(from, "")?.term, self.numeric(count, "")?.term];
                self.slice(items, from, count)?
            }
            (Some(Direct::Sorted), _, Some(known)) if self.sorts_alike(&known) => {
                ListBuilder::of(self.rules.sorted(known, |item| &item.1)?.into_iter().map(guarded))?
            }
            (Some(Direct::Sorted), ..) if items.iter().all(|item| item.0 == Term::TRUE && item.1.is_number()) => {
                self.sort_numbers(items)?
            }
            (Some(Direct::Distinct), ..) if items.iter().all(|item| is_plain(&item.1)) => self.distinct(&items)?,
            (Some(Direct::IndexOf), [wanted], _) => self.index_of(items, wanted)?,
            (Some(Direct::Subsets), [Val::Known(size)], _) => {
                let places = (0..items.len()).collect();
                let subsets = self.apply(builtin, &[places, size.clone()], span)?;
                self.subsets(&items, &subsets)?
            }
            (Some(Direct::NimSum), ..) if items.iter().all(|item| item.1.is_integer()) => self.nim_sum(&items)?,
            _ => return Ok(None),
        }))
    }

    /// Whether no two of the values can fail to compare.
    fn sorts_alike(&self, items: &[(Term, Value)]) -> bool {
        items.iter().all(|(_, value)| {
            !matches!(value, Value::List(_) | Value::Form(_) | Value::Loopy(_))
                && self.rules.total_order(&items[0].1, value).is_ok()
        })
    }

    fn sort_numbers(&mut self, mut items: Vec<Guarded>) -> Result<Val> {
        for end in 1..items.len() {
            for place in (0..end).rev() {
                let (a, b) = (items[place].1.clone(), items[place + 1].1.clone());
                let swap = self.before(&b, &a, false)?;
                items[place].1 = self.select(swap, b.clone(), a.clone())?;
                items[place + 1].1 = self.select(swap, a, b)?;
            }
        }
        ListBuilder::of(items)
    }

    fn slice(&mut self, items: Vec<Guarded>, from: Term, count: Term) -> Result<Val> {
        for amount in [from, count] {
            let negative = self.terms.less(amount, Term::FALSE);
            self.fault_if(negative);
        }
        let end = self.terms.add(from, count);
        let mut earlier = Term::FALSE;
        ListBuilder::of(items.into_iter().map(|(there, item)| {
            let kept = [there, self.terms.at_most(from, earlier), self.terms.less(earlier, end)];
            earlier = self.terms.add(earlier, there);
            (self.terms.all(kept), item)
        }))
    }

    fn distinct(&mut self, items: &[Guarded]) -> Result<Val> {
        let mut list = ListBuilder::default();
        for (place, (there, item)) in items.iter().enumerate() {
            let mut fresh = vec![*there];
            for (earlier, other) in &items[..place] {
                let same = self.identical(item, other)?;
                let repeats = self.terms.and(*earlier, same);
                fresh.push(self.terms.not(repeats));
            }
            list.push(self.terms.all(fresh), item.clone())?;
        }
        list.finish()
    }

    /// Equality, with values of different kinds merely unequal.
    pub(in crate::rules::eval) fn identical(&mut self, a: &Val, b: &Val) -> Result<Term> {
        self.spend(1)?;
        if let (Val::Known(a), Val::Known(b)) = (a, b) {
            return Ok(Equal(a).equivalent(b).into());
        }
        let (same, fault) = self.isolated(|evaluator| evaluator.attempt(|evaluator| evaluator.equal(a, b)))?;
        let comparable = self.terms.not(fault);
        Ok(self.terms.and(comparable, same.unwrap_or(Term::FALSE)))
    }

    fn index_of(&mut self, items: Vec<Guarded>, wanted: &Val) -> Result<Val> {
        let mut earlier = Term::FALSE;
        let mut missing = Term::TRUE;
        let mut cases = Vec::new();
        for (there, item) in items {
            let tried = self.terms.and(missing, there);
            let same = self.under(tried, |evaluator| evaluator.equal(wanted, &item))?.unwrap_or(Term::FALSE);
            cases.push((self.terms.and(tried, same), self.integer(earlier)));
            let found = self.terms.and(there, same);
            let missed = self.terms.not(found);
            (earlier, missing) = (self.terms.add(earlier, there), self.terms.and(missing, missed));
        }
        cases.push((missing, Val::Known(Value::NONE)));
        self.mix(cases)
    }

    /// `places` lists the subsets of the items' places.
    fn subsets(&mut self, items: &[Guarded], places: &Value) -> Result<Val> {
        let parts = |list: &Value| if let Value::List(list) = list { list.to_vec() } else { Vec::new() };
        let mut subsets = ListBuilder::default();
        for subset in parts(places) {
            let members: Vec<_> = parts(&subset).iter().filter_map(Value::to_i64).map(|i| &items[i as usize]).collect();
            self.spend(members.len())?;
            let there = self.terms.all(members.iter().map(|member| member.0));
            subsets.push(there, ListBuilder::of(members.iter().map(|member| (Term::TRUE, member.1.clone())))?)?;
        }
        subsets.finish()
    }

    fn nim_sum(&mut self, items: &[Guarded]) -> Result<Val> {
        let mut heaps = Vec::new();
        for (there, item) in items {
            let heap = self.numeric(item, "")?.term;
            let heap = self.terms.select(*there, heap, Term::FALSE);
            let negative = self.terms.less(heap, Term::FALSE);
            self.fault_if(negative);
            heaps.push(heap);
        }
        let largest = heaps.iter().map(|&heap| self.terms.bounds(heap).high).max().unwrap_or(0);
        let two = self.terms.constant(2);
        let mut bits = Vec::new();
        for value in (0..62).map(|bit| 1 << bit).take_while(|&value| value <= largest) {
            let unit = self.terms.constant(value);
            let shifted: Vec<_> = heaps.iter().map(|&heap| (self.terms.quotient(heap, unit), 1)).collect();
            let column = self.terms.linear(0, shifted);
            bits.push((self.terms.remainder(column, two), value));
        }
        let sum = self.terms.linear(0, bits);
        Ok(self.integer(sum))
    }

    fn reachable(&mut self, sites: &Val, edges: &Val, span: &Span) -> Result<Val> {
        let board = self.rules.the_board()?;
        let call = Arguments { function: "reachable", rules: self.rules, values: &[], span };
        let mut network = Network { seeds: vec![Term::FALSE; board.sites.len()], arcs: Vec::new() };
        for (there, vertex) in self.members(sites, |site| board.vertex(call.site(site)?))? {
            network.seeds[vertex as usize] = self.terms.or(network.seeds[vertex as usize], there);
        }
        let edge_id = |item: &Value| match item {
            Value::Edge(edge) => board.edge_id(edge),
            _ => Err(call.needs("an edge", item)),
        };
        for (there, edge) in self.members(edges, edge_id)? {
            network.arcs.extend(board.graph.edge(edge).arcs().map(|(from, to)| (from, to, there)));
        }
        self.spend(board.sites.len())?;
        ListBuilder::of(self.terms.reach(network).into_iter().zip(board.sites.iter().cloned().map(Val::Known)))
    }

    /// What `read` makes of each value that the list may hold, with the condition for its doing so.
    fn members<T>(&mut self, list: &Val, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<(Term, T)>> {
        let mut members = Vec::new();
        for (there, item) in self.items(list, &|| "`reachable` needs lists".to_owned())?.iter() {
            for (case, value) in self.split(&item)? {
                let guard = self.terms.and(there, case);
                members.extend(self.under(guard, |_| Ok((guard, read(&value)?)))?);
            }
        }
        Ok(members)
    }
}

/// Whether it is sure not to be a graph.
fn is_plain(value: &Val) -> bool {
    match value {
        Val::Known(value) => !matches!(value, Value::Graph(_)),
        Val::Cases(cases) => cases.iter().all(|(_, case)| is_plain(case)),
        Val::Coded(_, domain) => domain.compares_with_itself(),
        _ => true,
    }
}
