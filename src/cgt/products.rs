//! Ways to make values of others: multiples, ordinal sums, Norton products and uptimals.

use num_bigint::BigInt;
use smallvec::smallvec;

use super::dyadic::Dyadic;
use super::form::Form;
use super::number_up_star::{NumberUpStar, too_many_ups};
use super::store::{Forms, Options, Store};
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The largest `n` in `^[n]` and `^<n>`.
const LONGEST_UPTIMAL: i128 = 1 << 10;

impl Form {
    pub fn large_nimber(heap: &Dyadic) -> Result<Self> {
        let heap = i128::try_from(heap.numerator()).map_err(|_| too_many_ups())?;
        Ok(Store::lock().closed(NumberUpStar::default().with(0, heap.unsigned_abs())))
    }

    /// `self:branch`, in which a move in the base does away with the branch.
    pub fn ordinal_sum(self, branch: Self, budget: &Budget) -> Result<Self> {
        let mut forms = Forms::open(budget);
        let base = forms.literal_options(self)?;
        let heap = |forms: &Forms, form| {
            forms.as_closed(form).filter(|value| value.number.is_zero() && value.ups == 0).map(|value| value.star)
        };
        forms.fold(
            branch,
            &mut |forms, form| {
                let both = heap(forms, self).zip(heap(forms, form)).and_then(|(a, b)| a.checked_add(b));
                Ok(both.map(|heap| forms.closed(NumberUpStar::default().with(0, heap))))
            },
            &mut |forms, _, above| {
                forms
                    .canonical([LEFT, RIGHT].map(|player| base[player].iter().chain(&above[player]).copied().collect()))
            },
        )
    }

    /// So many copies of a positive unit.
    pub fn norton(self, unit: Self, budget: &Budget) -> Result<Self> {
        let mut forms = Forms::open(budget);
        if unit == Self::ZERO || !forms.at_most(Self::ZERO, unit)? {
            return Err(Error::input("the unit of a Norton product must be greater than 0"));
        }
        let mut incentives = forms.incentives(unit, LEFT)?;
        incentives.extend(forms.incentives(unit, RIGHT)?);
        let incentives = forms.undominated(LEFT, &incentives)?;
        let bonuses = incentives.iter().map(|&incentive| forms.add(unit, incentive)).collect::<Result<Options>>()?;
        forms.overheat(self, unit, &bonuses)
    }
}

impl Forms<'_> {
    pub(super) fn multiple(&mut self, form: Form, times: &BigInt) -> Result<Form> {
        if let Some(value) = self.as_closed(form) {
            let ups =
                i128::try_from(times * value.ups).ok().filter(|&ups| ups != i128::MIN).ok_or_else(too_many_ups)?;
            let number = value.number.checked_mul(&times.clone().into())?;
            let star = if times.bit(0) { value.star } else { 0 };
            return Ok(self.closed(NumberUpStar { number, ups, star }));
        }
        let form = if *times < BigInt::ZERO { self.negate(form)? } else { form };
        let mut sum = Form::ZERO;
        for bit in (0..times.bits()).rev() {
            sum = self.add(sum, sum)?;
            if times.magnitude().bit(bit) {
                sum = self.add(sum, form)?;
            }
        }
        Ok(sum)
    }

    /// An integer becomes so many units. In any other form each move is made once with each bonus.
    pub(super) fn overheat(&mut self, form: Form, unit: Form, bonuses: &[Form]) -> Result<Form> {
        self.fold(
            form,
            &mut |forms, form| {
                let integer = forms.as_number(form).and_then(Dyadic::to_bigint);
                integer.map(|times| forms.multiple(unit, &times)).transpose()
            },
            &mut |forms, _, options| forms.with_bonuses(&options, bonuses),
        )
    }

    /// The game in which whoever moves to one of these options also gains one of the bonuses.
    pub(super) fn with_bonuses(&mut self, options: &[Vec<Form>; 2], bonuses: &[Form]) -> Result<Form> {
        let mut paid = <[Options; 2]>::default();
        for &bonus in bonuses {
            for (player, gain) in [(LEFT, bonus), (RIGHT, self.negate(bonus)?)] {
                for &option in &options[player] {
                    paid[player].push(self.add(option, gain)?);
                }
            }
        }
        self.canonical(paid)
    }

    /// `^[n]`, the sum of the first `n` powers of up.
    pub(super) fn ups_to(&mut self, n: i128) -> Result<Form> {
        if n > LONGEST_UPTIMAL {
            return Err(Error::limit(format!("this power of up is too high: the limit is {LONGEST_UPTIMAL}")));
        }
        let star = self.closed(NumberUpStar::default().with(0, 1));
        (0..n).try_fold(Form::ZERO, |before, _| self.canonical([smallvec![before], smallvec![star]]))
    }

    /// `^<n>`, for `n` from 1. It is `{0|v[n-1]*}`, which is far quicker to make than the difference.
    pub(super) fn up_power(&mut self, n: i128) -> Result<Form> {
        let star = self.closed(NumberUpStar::default().with(0, 1));
        let before = self.ups_to(n - 1)?;
        let threat = self.subtract(star, before)?;
        self.canonical([smallvec![Form::ZERO], smallvec![threat]])
    }
}
