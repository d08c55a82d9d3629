//! Atomic weights: how many ups an all-small game is worth, beside a remote star.

use super::dyadic::Dyadic;
use super::form::Form;
use super::number_up_star::NumberUpStar;
use super::store::Forms;
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::Result;

impl Form {
    /// `None` unless the game is all small.
    pub fn atomic_weight(self, budget: &Budget) -> Result<Option<Self>> {
        let mut forms = Forms::open(budget);
        if !forms.is_all_small(self)? {
            return Ok(None);
        }
        let mut leaf = |forms: &mut Forms, form| {
            let ups = forms.as_closed(form).map(|value| Dyadic::from(value.ups));
            Ok(ups.map(|ups| forms.closed(ups.into())))
        };
        forms.fold(self, &mut leaf, &mut |forms, form, weights| forms.weigh(form, &weights)).map(Some)
    }
}

impl Forms<'_> {
    /// The atomic weight calculus, given the weights of the options.
    fn weigh(&mut self, form: Form, weights: &[Vec<Form>; 2]) -> Result<Form> {
        let toll = self.closed(Dyadic::integer(-2).into());
        let plain = self.with_bonuses(weights, &[toll])?;
        if !self.as_number(plain).is_some_and(Dyadic::is_integer) {
            return Ok(plain);
        }
        let largest = self.node(form).largest_star;
        let remote = if largest == u64::MAX { u128::MAX } else { u128::from(largest) + 2 };
        let remote = self.closed(NumberUpStar::default().with(0, remote));
        for (ahead, sign) in [(LEFT, Dyadic::ONE), (RIGHT, -&Dyadic::ONE)] {
            if !self.as_good(ahead, form, remote)? {
                continue;
            }
            // The player who is ahead gets the furthest integer that none of the other's options rules out.
            let mut furthest = Vec::new();
            for &weight in &weights[1 - ahead] {
                let weight = if ahead == LEFT { weight } else { self.negate(weight)? };
                let floor = self.node(weight).stops[LEFT].floor();
                let rounded = self.closed(floor.clone().into());
                let gain = if self.at_most(weight, rounded)? { 1 } else { 2 };
                furthest.push(&floor + &gain.into());
            }
            let furthest = furthest.into_iter().min().unwrap_or_default();
            return Ok(self.closed((&furthest * &sign).into()));
        }
        Ok(Form::ZERO)
    }
}
