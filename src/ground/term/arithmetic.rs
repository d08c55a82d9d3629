//! Making numbers, and comparing them.

use num_integer::Integer;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::evaluate::{entry, floor_quotient, floor_remainder};
use super::{Bounds, MAGNITUDE_LIMIT, Node, SMALL_DOMAIN, Term, Terms};
use crate::ground::SlotId;

/// How deep a comparison looks into a term, to simplify itself. Terms are shared, so this bounds the work too.
const LOOK_DEPTH: u32 = 4;

impl Terms {
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.linear(0, [(a, 1), (b, 1)])
    }

    pub fn subtract(&mut self, a: Term, b: Term) -> Term {
        self.linear(0, [(a, 1), (b, -1)])
    }

    /// A constant plus multiples of terms. Conditions count as 0 or 1, so this also counts them.
    pub fn linear(&mut self, constant: i64, multiples: impl IntoIterator<Item = (Term, i64)>) -> Term {
        let mut constant = i128::from(constant);
        let mut flat = SmallVec::<[(Term, i128); 8]>::new();
        for (term, factor) in multiples {
            let factor = i128::from(factor);
            match self.node(term) {
                Node::Const(value) => constant = constant.saturating_add(factor * i128::from(*value)),
                Node::Sum(value, parts) => {
                    constant = constant.saturating_add(factor * i128::from(*value));
                    flat.extend(parts.iter().map(|&(part, inner)| (part, factor * i128::from(inner))));
                }
                _ => flat.push((term, factor)),
            }
        }
        flat.sort_unstable();
        let mut low = constant;
        let mut high = constant;
        let mut size = constant.saturating_abs();
        let mut parts = SmallVec::<[(Term, i64); 8]>::new();
        for same in flat.chunk_by(|a, b| a.0 == b.0) {
            let factor = same.iter().fold(0i128, |sum, part| sum.saturating_add(part.1));
            let bounds = self.bounds(same[0].0);
            let ends = [bounds.low, bounds.high].map(|end| factor.saturating_mul(end.into()));
            low = low.saturating_add(ends[0].min(ends[1]));
            high = high.saturating_add(ends[0].max(ends[1]));
            size = size.saturating_add(ends[0].saturating_abs().max(ends[1].saturating_abs()));
            if factor != 0 {
                parts.push((same[0].0, factor as i64));
            }
        }
        match parts[..] {
            _ if size > MAGNITUDE_LIMIT => self.wide_constant(size),
            [(only, 1)] if constant == 0 => only,
            [(only, -1)] if constant == 1 && self.is_condition(only) => self.not(only),
            _ => self.intern(Node::Sum(constant as i64, parts[..].into()), low, high),
        }
    }

    pub fn multiply(&mut self, a: Term, b: Term) -> Term {
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(factor), _) => self.linear(0, [(b, factor)]),
            (_, Some(factor)) => self.linear(0, [(a, factor)]),
            _ => {
                let (x, y) = (self.bounds(a), self.bounds(b));
                let corners = [(x.low, y.low), (x.low, y.high), (x.high, y.low), (x.high, y.high)];
                let mut products = corners.map(|(x, y)| i128::from(x) * i128::from(y));
                products.sort_unstable();
                self.intern(Node::Product(a.min(b), a.max(b)), products[0], products[3])
            }
        }
    }

    /// Rounded down; 0 if the divisor is 0.
    pub fn quotient(&mut self, a: Term, b: Term) -> Term {
        let Bounds { low, high } = self.bounds(a);
        let (low, high) = match self.as_constant(b) {
            Some(1) => return a,
            Some(divisor) => {
                let x = floor_quotient(low, divisor);
                let y = floor_quotient(high, divisor);
                (x.min(y), x.max(y))
            }
            None if low >= 0 && self.bounds(b).low >= 0 => (0, high),
            None => (-low.abs().max(high.abs()), low.abs().max(high.abs())),
        };
        self.intern(Node::Quotient(a, b), low.into(), high.into())
    }

    /// With the divisor's sign; 0 if the divisor is 0.
    pub fn remainder(&mut self, a: Term, b: Term) -> Term {
        let dividend = self.bounds(a);
        let divisor = self.bounds(b);
        if let Some(divisor) = self.as_constant(b) {
            if divisor == 0 {
                return Term::FALSE;
            }
            let whole = floor_quotient(dividend.low, divisor);
            if whole == floor_quotient(dividend.high, divisor) {
                return self.linear(-whole * divisor, [(a, 1)]);
            }
        }
        self.intern(Node::Remainder(a, b), (divisor.low + 1).min(0).into(), (divisor.high - 1).max(0).into())
    }

    /// The entry at an index from 0; 0 outside the table.
    pub fn table(&mut self, index: Term, entries: &[i64]) -> Term {
        let Bounds { low, high } = self.bounds(index);
        if let Node::Table(inner, first) = self.node(index)
            && self.bounds(*inner).low >= 0
            && self.bounds(*inner).high < first.len() as i64
        {
            let composed: Vec<i64> = first.iter().map(|&i| entry(entries, i)).collect();
            return self.table(*inner, &composed);
        }
        let reachable: Vec<i64> = (low.max(-1)..=high.min(entries.len() as i64)).map(|i| entry(entries, i)).collect();
        let (Some(&least), Some(&most)) = (reachable.iter().min(), reachable.iter().max()) else { return Term::FALSE };
        if low >= 0 && high < entries.len() as i64 && reachable.len() >= 2 {
            let step = i128::from(reachable[1]) - i128::from(reachable[0]);
            let even = reachable.windows(2).all(|pair| i128::from(pair[1]) - i128::from(pair[0]) == step);
            let origin = i128::from(reachable[0]) - step * i128::from(low);
            if let (true, Ok(step), Ok(origin)) = (even, step.try_into(), origin.try_into()) {
                return self.linear(origin, [(index, step)]);
            }
        }
        self.intern(Node::Table(index, entries.into()), least.into(), most.into())
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(a, b);
        self.zero(difference)
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        let difference = self.subtract(b, a);
        self.non_negative(difference)
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let difference = self.linear(-1, [(b, 1), (a, -1)]);
        self.non_negative(difference)
    }

    pub fn zero(&mut self, value: Term) -> Term {
        let Bounds { low, high } = self.bounds(value);
        if low > 0 || high < 0 {
            return Term::FALSE;
        }
        if let Some(simple) = self.simple_test(value, &|value| value == 0, LOOK_DEPTH) {
            return simple;
        }
        if let Some((a, b)) = self.equal_indices(value) {
            return self.equal(a, b);
        }
        // Both signs say the same, so the choice between them must not depend on how the test was written.
        let negated = self.linear(0, [(value, -1)]);
        let leads_positive = match self.node(value) {
            Node::Sum(_, parts) => parts[0].1 > 0,
            _ => true,
        };
        self.intern(Node::Zero(if leads_positive { value } else { negated }), 0, 1)
    }

    pub fn non_negative(&mut self, value: Term) -> Term {
        let Bounds { low, high } = self.bounds(value);
        if low >= 0 || high < 0 {
            return (low >= 0).into();
        }
        if let Some(simple) = self.simple_test(value, &|value| value >= 0, LOOK_DEPTH) {
            return simple;
        }
        // Without a common factor, a test and its negation have one form each.
        if let Node::Sum(constant, parts) = self.node(value).clone() {
            let common = parts.iter().fold(0, |common, part| part.1.gcd(&common));
            if common > 1 {
                let value = self.linear(constant.div_euclid(common), parts.iter().map(|&(t, k)| (t, k / common)));
                return self.non_negative(value);
            }
        }
        self.intern(Node::NonNegative(value), 0, 1)
    }

    /// Two terms that are equal exactly where this is zero, if it compares an entry of a table that has no repeats
    /// with a constant or with another entry. A symmetry turns comparisons of sites into such terms.
    fn equal_indices(&mut self, difference: Term) -> Option<(Term, Term)> {
        let look_up = |term: Term| {
            let Node::Table(index, entries) = self.node(term) else { return None };
            let Bounds { low, high } = self.bounds(*index);
            let mut seen = FxHashSet::default();
            let is_lossless =
                low >= 0 && high < entries.len() as i64 && entries.iter().all(|&entry| seen.insert(entry));
            is_lossless.then_some((*index, entries))
        };
        let (term, wanted) = match self.node(difference) {
            Node::Table(..) => (difference, 0),
            Node::Sum(constant, parts) => match parts[..] {
                [(term, factor @ (1 | -1))] => (term, -constant * factor),
                [(a, j), (b, k)] if *constant == 0 && j == -k => {
                    let (a, these) = look_up(a)?;
                    let (b, those) = look_up(b)?;
                    return (these == those).then_some((a, b));
                }
                _ => return None,
            },
            _ => return None,
        };
        let (index, entries) = look_up(term)?;
        let place = entries.iter().position(|&entry| entry == wanted).map_or(-1, |place| place as i64);
        Some((index, self.constant(place)))
    }

    /// A test of a value as plain logic, where the value depends on one small slot or a few conditions.
    fn simple_test(&mut self, value: Term, test: &dyn Fn(i64) -> bool, depth: u32) -> Option<Term> {
        if let Some(constant) = self.as_constant(value) {
            return Some(test(constant).into());
        }
        if self.is_condition(value) {
            return Some(self.select(value, test(1).into(), test(0).into()));
        }
        if let Some((slot, values)) = self.by_code(value, depth) {
            let codes = values.iter().enumerate().map(|(code, &value)| u64::from(test(value)) << code).sum();
            return Some(self.among(slot, codes));
        }
        let depth = depth.checked_sub(1)?;
        match self.node(value).clone() {
            Node::Sum(constant, parts) => match parts[..] {
                [(only, factor)] => self.simple_test(only, &|inner| test(constant + factor * inner), depth),
                _ => None,
            },
            Node::Table(index, entries) => self.simple_test(index, &|index| test(entry(&entries, index)), depth),
            Node::If(condition, then, otherwise) => {
                let then = self.simple_test(then, test, depth)?;
                let otherwise = self.simple_test(otherwise, test, depth)?;
                Some(self.select(condition, then, otherwise))
            }
            _ => None,
        }
    }

    /// The term's value for each code, if it reads just one small slot.
    fn by_code(&self, term: Term, depth: u32) -> Option<(SlotId, Vec<i64>)> {
        let inner = |part: Term| self.by_code(part, depth.checked_sub(1)?);
        let mapped = |part: Term, change: &dyn Fn(i64) -> i64| {
            inner(part).map(|(slot, values)| (slot, values.into_iter().map(change).collect()))
        };
        let codes = |slot: SlotId| Some(i64::from(self.sizes[slot.index()])).filter(|&n| n <= SMALL_DOMAIN.into());
        match self.node(term) {
            &Node::Slot(slot) => Some((slot, (0..codes(slot)?).collect())),
            &Node::Among(slot, mask) => Some((slot, (0..codes(slot)?).map(|code| (mask >> code & 1) as i64).collect())),
            Node::Table(index, entries) => mapped(*index, &|index| entry(entries, index)),
            &Node::Quotient(a, b) => self.as_constant(b).and_then(|b| mapped(a, &|a| floor_quotient(a, b))),
            &Node::Remainder(a, b) => self.as_constant(b).and_then(|b| mapped(a, &|a| floor_remainder(a, b))),
            Node::Sum(constant, parts) => {
                let (slot, mut sums): (_, Vec<i64>) = mapped(parts[0].0, &|value| constant + value * parts[0].1)?;
                for &(part, factor) in &parts[1..] {
                    let (_, values) = inner(part).filter(|(other, _)| *other == slot)?;
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
                }
                Some((slot, sums))
            }
            _ => None,
        }
    }
}
