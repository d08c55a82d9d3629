//! Cooling and heating, and what is left of a game when infinitesimals are ignored.

use super::dyadic::Dyadic;
use super::form::Form;
use super::store::{Forms, Options};
use super::thermograph::Floor;
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::{Error, Result};

impl Form {
    /// With a tax on each move, for as long as moving is worth it.
    pub fn cool(self, tax: &Dyadic, budget: &Budget) -> Result<Self> {
        if tax.is_negative() {
            return Err(Error::input(format!("a game can be cooled only by 0 or more, not by {tax}"))
                .advise("`heat(v, t)` makes a game hotter"));
        }
        if tax.is_zero() {
            return Ok(self);
        }
        let mut forms = Forms::open(budget);
        let walls = forms.walls(self, Floor::Zero)?;
        let bonus = forms.closed((-tax).into());
        forms.fold(
            self,
            &mut |forms, form| {
                let mast = walls[&form][LEFT].last().filter(|(temperature, _)| temperature < tax);
                Ok(mast.map(|(_, mean)| forms.closed(mean.clone().into())))
            },
            &mut |forms, _, options| forms.with_bonuses(&options, &[bonus]),
        )
    }

    /// Cooled by its own temperature.
    pub fn freeze(self, budget: &Budget) -> Result<Self> {
        self.cool(&self.temperature(budget)?.max(Dyadic::ZERO), budget)
    }

    pub fn heat(self, bonus: Self, budget: &Budget) -> Result<Self> {
        let mut leaf = |forms: &mut Forms, form| Ok(forms.as_number(form).map(|_| form));
        Forms::open(budget).fold(self, &mut leaf, &mut |forms, _, options| forms.with_bonuses(&options, &[bonus]))
    }

    pub fn overheat(self, unit: Self, bonus: Self, budget: &Budget) -> Result<Self> {
        Forms::open(budget).overheat(self, unit, &[bonus])
    }

    /// The simplest game that is infinitesimally close, after Grossman and Siegel.
    pub fn reduced(self, budget: &Budget) -> Result<Self> {
        let mut forms = Forms::open(budget);
        let finest = forms.fold(
            self,
            &mut |forms, form| Ok(forms.as_closed(form).map(|value| value.number.exponent())),
            &mut |_, _, exponents| Ok(exponents.into_iter().flatten().max().unwrap_or(0)),
        )?;
        // Every stop of a difference of subpositions is a multiple of twice this, so it outweighs only infinitesimals.
        let slack = forms.closed(Dyadic::new(1, finest + 1).into());
        forms.fold(
            self,
            &mut |forms, form| {
                let [left, right] = forms.node(form).stops.clone();
                Ok((left == right).then(|| forms.closed(left.into())))
            },
            &mut |forms, form, [left, right]| {
                let left = forms.reduced_options(form, LEFT, left, slack)?;
                let right = forms.reduced_options(form, RIGHT, right, slack)?;
                forms.canonical([left, right])
            },
        )
    }
}

impl Forms<'_> {
    /// Whether `a` is at least as good as `b` for the player, but for an infinitesimal.
    fn nearly_as_good(&mut self, player: usize, a: Form, b: Form, slack: Form) -> Result<bool> {
        let (lower, higher) = if player == LEFT { (b, a) } else { (a, b) };
        let raised = self.add(higher, slack)?;
        self.at_most(lower, raised)
    }

    /// A player's options in a hot game, less those that are nearly dominated or nearly reversible.
    fn reduced_options(&mut self, game: Form, player: usize, mut pending: Vec<Form>, slack: Form) -> Result<Options> {
        let mut kept = Options::new();
        'options: while let Some(option) = pending.pop() {
            for &rival in &kept {
                if self.nearly_as_good(player, rival, option, slack)? {
                    continue 'options;
                }
            }
            for answer in self.options(option)?[1 - player].clone() {
                if self.nearly_as_good(player, game, answer, slack)? {
                    pending.extend_from_slice(&self.options(answer)?[player]);
                    continue 'options;
                }
            }
            for rival in std::mem::take(&mut kept) {
                if !self.nearly_as_good(player, option, rival, slack)? {
                    kept.push(rival);
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }
}
