//! Arithmetic in gates.

use std::collections::VecDeque;

use super::{Circuit, Wire};
use crate::ground::Bounds;

/// A whole number in two's complement, least significant bit first. The last bit is the sign, and repeats.
#[derive(Clone, Debug)]
pub(crate) struct Number(Vec<Wire>);

impl Number {
    pub fn unsigned(bits: impl IntoIterator<Item = Wire>) -> Self {
        Self(bits.into_iter().chain([Wire::FALSE]).collect())
    }

    pub fn constant(value: i64) -> Self {
        Self::within(Bounds { low: value, high: value }, |bit| (value >> bit & 1 == 1).into())
    }

    /// Just the bits that a number within these bounds needs.
    pub fn within(Bounds { low, high }: Bounds, mut bit: impl FnMut(usize) -> Wire) -> Self {
        let width = (i64::BITS - (high.max(0) | !low.min(-1)).leading_zeros()) as usize;
        let mut bits: Vec<Wire> = (0..width).map(&mut bit).collect();
        bits.push(if low >= 0 { Wire::FALSE } else { bit(width) });
        Self(bits)
    }

    pub fn bits(&self) -> &[Wire] {
        &self.0
    }

    pub fn bit(&self, bit: usize) -> Wire {
        self.0[bit.min(self.0.len() - 1)]
    }

    pub fn sign(&self) -> Wire {
        self.bit(usize::MAX)
    }

    /// Each bit with what it adds to a multiple of the number, modulo 2^64.
    pub fn weighted(&self, factor: i64) -> impl Iterator<Item = (Wire, i64)> + '_ {
        let weight =
            move |i: usize| factor.wrapping_shl(i as u32).wrapping_mul(if i + 1 == self.0.len() { -1 } else { 1 });
        self.0.iter().enumerate().map(move |(i, &wire)| (wire, weight(i)))
    }
}

impl Circuit {
    /// A constant plus the weights of the wires that are true, modulo 2^64. Columns are compressed by full adders.
    pub(super) fn sum(
        &mut self,
        mut constant: i64,
        weighted: impl IntoIterator<Item = (Wire, i64)>,
        bounds: Bounds,
    ) -> Number {
        let width = Number::within(bounds, |_| Wire::FALSE).0.len();
        let mut columns = vec![VecDeque::new(); width + 1];
        let place = |columns: &mut [VecDeque<Wire>], wire: Wire, weight: i64| {
            (0..width).filter(|bit| weight >> bit & 1 == 1).for_each(|bit| columns[bit].push_back(wire));
        };
        for (wire, weight) in weighted {
            if wire == Wire::TRUE {
                constant = constant.wrapping_add(weight);
            } else if wire != Wire::FALSE && weight < 0 {
                constant = constant.wrapping_add(weight);
                place(&mut columns, !wire, weight.wrapping_neg());
            } else if wire != Wire::FALSE {
                place(&mut columns, wire, weight);
            }
        }
        place(&mut columns, Wire::TRUE, constant);
        Number::within(bounds, |bit| {
            while columns[bit].len() > 1 {
                let [a, b, c] = [(); 3].map(|()| columns[bit].pop_front().unwrap_or(Wire::FALSE));
                let (sum, carry) = self.full_adder(a, b, c);
                columns[bit].push_back(sum);
                columns[bit + 1].push_back(carry);
            }
            columns[bit].pop_front().unwrap_or(Wire::FALSE)
        })
    }

    pub(super) fn product(&mut self, a: &Number, b: &Number, bounds: Bounds) -> Number {
        let mut partial = Vec::new();
        for (x, weight) in a.weighted(1) {
            partial.extend(b.weighted(weight).map(|(y, weight)| (self.and(x, y), weight)));
        }
        self.sum(0, partial, bounds)
    }

    /// The quotient rounded down and the remainder with the divisor's sign; both 0 if the divisor is.
    pub(super) fn divide(&mut self, a: &Number, b: &Number) -> (Number, Number) {
        // With both negated the quotient is the same. A negative dividend is then the complement of a natural one.
        let dividend = self.negate_if(b.sign(), a);
        let divisor = self.negate_if(b.sign(), b);
        let below_zero = dividend.sign();
        let mut quotient = vec![Wire::FALSE; dividend.0.len()];
        let mut rest = vec![Wire::FALSE; divisor.0.len()];
        for bit in (0..quotient.len()).rev() {
            rest.rotate_right(1);
            rest[0] = self.xor(dividend.bit(bit), below_zero);
            let (less, fits) = self.subtract(&rest, &divisor.0, Wire::TRUE);
            rest = rest.iter().zip(less).map(|(&kept, less)| self.mux(fits, less, kept)).collect();
            quotient[bit] = self.xor(fits, below_zero);
        }
        let (mirrored, _) = self.subtract(&divisor.0, &rest, Wire::FALSE);
        let rest = Number(mirrored.into_iter().zip(rest).map(|(m, r)| self.mux(below_zero, m, r)).collect());
        let remainder = self.negate_if(b.sign(), &rest);
        let defined = !self.is_zero(b);
        let mut guarded = |bits: Vec<Wire>| Number(bits.into_iter().map(|bit| self.and(bit, defined)).collect());
        (guarded(quotient), guarded(remainder.0))
    }

    pub(super) fn is_zero(&mut self, number: &Number) -> Wire {
        self.all(number.0.iter().map(|&bit| !bit))
    }

    /// Whether one natural number is less than another of as many bits.
    pub(super) fn less(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(Wire::FALSE, |less, (&a, &b)| {
            let differ = self.xor(a, b);
            self.mux(differ, b, less)
        })
    }

    /// The entry that these bits index. Indices beyond the table never occur, and may give anything.
    pub fn look_up(&mut self, index: &[Wire], table: &[bool]) -> Wire {
        let Some((&top, rest)) = index.split_last().filter(|_| table.contains(&true) && table.contains(&false)) else {
            return table.first().copied().unwrap_or(false).into();
        };
        let half = 1usize.checked_shl(rest.len() as u32).unwrap_or(usize::MAX);
        let (low, high) = table.split_at(half.min(table.len()));
        let otherwise = self.look_up(rest, low);
        if low.starts_with(high) {
            return otherwise;
        }
        let then = self.look_up(rest, high);
        self.mux(top, then, otherwise)
    }

    fn negate_if(&mut self, negate: Wire, number: &Number) -> Number {
        let mut lower = Wire::FALSE;
        let bits = (0..=number.0.len()).map(|bit| {
            let flip = self.and(negate, lower);
            lower = self.or(lower, number.bit(bit));
            self.xor(number.bit(bit), flip)
        });
        Number(bits.collect())
    }

    /// `a - b` if `carry` is true and one less if not, and whether that is not negative.
    fn subtract(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Vec<Wire>, Wire) {
        let bits = a.iter().zip(b).map(|(&a, &b)| {
            let bit;
            (bit, carry) = self.full_adder(a, !b, carry);
            bit
        });
        (bits.collect(), carry)
    }

    fn full_adder(&mut self, a: Wire, b: Wire, c: Wire) -> (Wire, Wire) {
        let differ = self.xor(a, b);
        let carry = if c == Wire::FALSE { self.and(a, b) } else { self.mux(differ, c, a) };
        (self.xor(differ, c), carry)
    }
}
