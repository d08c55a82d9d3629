//! What a canonical form is made of, and which kind of value it is.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::dyadic::Dyadic;
use super::form::Form;
use super::number_up_star::NumberUpStar;
use super::store::{Forms, Options, Store};
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// The latest birthday of a number whose subpositions are walked through one at a time.
const OLDEST_WALKED_NUMBER: i64 = 1 << 14;
/// The same for the ups of a closed value.
const MOST_WALKED_UPS: i128 = 1 << 14;

/// Gives the result for a form that needs no look at its options.
pub(super) type Leaf<'a, 'b, T> = &'a mut dyn FnMut(&mut Forms<'b>, Form) -> Result<Option<T>>;
/// Gives the result for a form from those for each player's options.
pub(super) type Branch<'a, 'b, T> = &'a mut dyn FnMut(&mut Forms<'b>, Form, [Vec<T>; 2]) -> Result<T>;

impl Form {
    /// A player's options (0 is Left), simplest first.
    pub fn options(self, player: usize, budget: &Budget) -> Result<Vec<Self>> {
        let mut forms = Forms::open(budget);
        let mut options = forms.literal_options(self)?[player].to_vec();
        forms.sort(&mut options);
        Ok(options)
    }

    /// What a player can gain by moving: the maximal gains, simplest first.
    pub fn incentives(self, player: usize, budget: &Budget) -> Result<Vec<Self>> {
        let mut forms = Forms::open(budget);
        let all = forms.incentives(self, player)?;
        let mut maximal = forms.undominated(LEFT, &all)?.to_vec();
        forms.sort(&mut maximal);
        Ok(maximal)
    }

    pub fn birthday(self, budget: &Budget) -> Result<Dyadic> {
        Forms::open(budget).fold(
            self,
            &mut |forms, form| Ok(forms.as_closed(form).map(NumberUpStar::birthday)),
            &mut |_, _, days| Ok(&days.into_iter().flatten().max().unwrap_or_default() + &Dyadic::ONE),
        )
    }

    pub fn is_nimber(self) -> bool {
        Store::lock().as_closed(self).is_some_and(|value| value.number.is_zero() && value.ups == 0)
    }

    /// Whether it is `{x|y}` for numbers `x > y`.
    pub fn is_switch(self) -> bool {
        let store = Store::lock();
        let node = store.node(self);
        let is_one_number = |side: &Options| matches!(side[..], [only] if store.as_number(only).is_some());
        node.closed.is_none() && node.options.iter().all(is_one_number)
    }
}

impl NumberUpStar {
    fn birthday(&self) -> Dyadic {
        let number = &(-&(-&self.number.abs()).floor()) + &self.number.exponent().into();
        let Some(further_ups) = self.ups.unsigned_abs().checked_sub(1) else { return &number + &self.star.into() };
        // Each further up is a day, and exchanges the star. The last is `{0|*n}`, or else up star.
        let last_star = self.star ^ (further_ups & 1);
        let last_up = &Dyadic::from((last_star ^ 1).max(1)) + &Dyadic::ONE;
        &(&number + &last_up) + &further_ups.into()
    }
}

impl Store {
    /// Simplest first, in an order that depends on the values alone.
    pub(super) fn sort(&self, forms: &mut [Form]) {
        forms.sort_by_key(|&form| {
            let node = self.node(form);
            (node.closed.is_none(), node.height, &node.closed, &node.stops, node.fingerprint, form.0)
        });
    }
}

impl<'b> Forms<'b> {
    /// The canonical options, of a number too.
    pub(super) fn literal_options(&mut self, form: Form) -> Result<[Options; 2]> {
        let Some(number) = self.as_number(form).cloned() else { return self.options(form) };
        let step = Dyadic::new(1, number.exponent());
        let neighbours = [(&number - &step, Dyadic::ZERO < number), (&number + &step, number.is_negative())];
        Ok(neighbours.map(|(neighbour, is_nearer_zero)| {
            if is_nearer_zero || !number.is_integer() { smallvec![self.closed(neighbour.into())] } else { smallvec![] }
        }))
    }

    /// Works something out for each subposition, from the leaves up and once for each.
    pub(super) fn fold<T: Clone>(&mut self, root: Form, leaf: Leaf<'_, 'b, T>, branch: Branch<'_, 'b, T>) -> Result<T> {
        let mut known = FxHashMap::<Form, T>::default();
        let mut pending = vec![root];
        while let Some(&form) = pending.last() {
            self.step()?;
            if known.contains_key(&form) {
                pending.pop();
            } else if let Some(result) = leaf(self, form)? {
                known.insert(form, result);
            } else {
                self.check_walkable(form)?;
                let options = self.literal_options(form)?;
                let waiting = pending.len();
                pending.extend(options.iter().flatten().rev().filter(|option| !known.contains_key(option)));
                if pending.len() == waiting {
                    let results = options.map(|side| side.iter().map(|option| known[option].clone()).collect());
                    let result = branch(self, form, results)?;
                    known.insert(form, result);
                }
            }
        }
        Ok(known[&root].clone())
    }

    fn check_walkable(&self, form: Form) -> Result<()> {
        let Some(value) = self.as_closed(form) else { return Ok(()) };
        if value.ups.abs() > MOST_WALKED_UPS || value.is_number() && value.birthday() > OLDEST_WALKED_NUMBER.into() {
            return Err(Error::limit(format!(
                "this needs every subposition of {value:.40}, and the limit for that is a birthday of {OLDEST_WALKED_NUMBER}",
                value = value.to_string()
            )));
        }
        Ok(())
    }

    /// All of them, dominated or not.
    pub(super) fn incentives(&mut self, form: Form, player: usize) -> Result<Options> {
        let options = self.literal_options(form)?;
        let gain =
            |&option: &Form| if player == RIGHT { self.subtract(form, option) } else { self.subtract(option, form) };
        options[player].iter().map(gain).collect()
    }

    /// In a canonical form, only numbers leave a player without a move.
    pub(super) fn is_all_small(&mut self, form: Form) -> Result<bool> {
        self.fold(
            form,
            &mut |forms, form| Ok(forms.as_closed(form).map(|value| value.number.is_zero())),
            &mut |_, _, options| Ok(options.iter().flatten().all(|&is_small| is_small)),
        )
    }
}
