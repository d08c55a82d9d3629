//! From any options to the canonical form.

use smallvec::SmallVec;

use super::dyadic::Dyadic;
use super::form::Form;
use super::number_up_star::NumberUpStar;
use super::store::{DRAFT, Forms, Options};
use super::{LEFT, RIGHT};
use crate::error::Result;

/// One end of an interval of numbers.
struct Limit {
    number: Dyadic,
    included: bool,
}

impl Forms<'_> {
    pub fn canonical(&mut self, mut options: [Options; 2]) -> Result<Form> {
        self.step()?;
        for side in &mut options {
            side.sort_unstable_by_key(|form| form.0);
            side.dedup();
        }
        if let Some(form) = self.by_mex(&options) {
            return Ok(form);
        }
        for player in [LEFT, RIGHT] {
            options[player] = self.undominated(player, &options[player])?;
        }
        if let Some(form) = self.known(&options).or_else(|| self.with_ups(&options)) {
            return Ok(form);
        }
        if let Some(number) = self.simplest_number(&options)? {
            return Ok(self.closed(number.into()));
        }
        self.set_draft(options.clone());
        for player in [LEFT, RIGHT] {
            self.bypass_reversible(player, &mut options[player])?;
        }
        Ok(self.by_mex(&options).or_else(|| self.with_ups(&options)).unwrap_or_else(|| self.intern(options)))
    }

    /// Keeps the order.
    pub fn undominated(&mut self, player: usize, options: &[Form]) -> Result<Options> {
        let mut best = Options::new();
        'options: for &option in options {
            let mut place = 0;
            while let Some(&rival) = best.get(place) {
                if self.as_good(player, rival, option)? {
                    continue 'options;
                } else if self.as_good(player, option, rival)? {
                    best.remove(place);
                } else {
                    place += 1;
                }
            }
            best.push(option);
            self.step()?;
        }
        Ok(best)
    }

    /// Replaces each option to which the opponent has an answer no worse for them than the draft itself.
    ///
    /// The draft is no number, so a number that reverses, or that a bypass would add, is dominated as well.
    /// That is why numbers need no options.
    fn bypass_reversible(&mut self, player: usize, options: &mut Options) -> Result<()> {
        let mut place = 0;
        while let Some(&option) = options.get(place) {
            let Some(answer) = self.reversing_answer(player, option)? else {
                place += 1;
                continue;
            };
            options.remove(place);
            let sound: Options = options[..place].into();
            self.list_options(answer)?;
            options.extend_from_slice(&self.node(answer).options[player]);
            *options = self.undominated(player, options)?;
            place = options.iter().take_while(|option| sound.contains(option)).count();
        }
        options.sort_unstable_by_key(|form| form.0);
        Ok(())
    }

    fn reversing_answer(&mut self, player: usize, option: Form) -> Result<Option<Form>> {
        // The answers to a closed value all have its stops, which may settle the matter without listing them.
        if let Some(value) = self.as_closed(option) {
            let stop = &self.node(DRAFT).stops[1 - player];
            if if player == LEFT { value.number > *stop } else { value.number < *stop } {
                return Ok(None);
            }
        }
        self.list_options(option)?;
        for place in 0..self.node(option).options[1 - player].len() {
            let answer = self.node(option).options[1 - player][place];
            if self.as_good(player, DRAFT, answer)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// The value where both players have the same options, each one number plus a nimber.
    fn by_mex(&mut self, [left, right]: &[Options; 2]) -> Option<Form> {
        let first = self.as_closed(*left.first()?).filter(|_| left == right)?;
        let star = |&option: &Form| {
            self.as_closed(option)
                .filter(|value| value.ups == 0 && value.number == first.number)
                .map(|value| value.star)
        };
        let mut stars = left.iter().map(star).collect::<Option<Vec<u128>>>()?;
        stars.sort_unstable();
        let mex = (0..).zip(stars).take_while(|(expected, star)| expected == star).count();
        let value = first.with(0, mex as u128);
        Some(self.closed(value))
    }

    fn with_ups(&mut self, options: &[Options; 2]) -> Option<Form> {
        let closed = |player: usize| {
            options[player].iter().map(|&option| self.as_closed(option)).collect::<Option<SmallVec<[_; 2]>>>()
        };
        let value = NumberUpStar::with_ups_from([&closed(LEFT)?, &closed(RIGHT)?])?;
        Some(self.closed(value))
    }

    /// The simplicity theorem: if some number is at most no left option and at least no right option, the game
    /// equals the simplest such.
    fn simplest_number(&mut self, options: &[Options; 2]) -> Result<Option<Dyadic>> {
        let stops = [LEFT, RIGHT].map(|player| self.best_stop(&options[player], player).cloned());
        if matches!(&stops, [Some(low), Some(high)] if low > high) {
            return Ok(None);
        }
        let mut limits = [None, None];
        for (player, stop) in stops.into_iter().enumerate() {
            let Some(number) = stop else { continue };
            let form = self.closed(number.clone().into());
            let mut included = true;
            for &option in &options[player] {
                included &= !self.as_good(player, option, form)?;
            }
            limits[player] = Some(Limit { number, included });
        }
        Ok(simplest_within(limits))
    }
}

impl Limit {
    /// The least multiple of `2^-exponent` that a lower limit admits.
    fn first_multiple(&self, exponent: u64) -> Dyadic {
        let scaled = self.number.scaled(exponent as i64);
        let whole = if self.included && scaled.is_integer() { scaled } else { &scaled.floor() + &Dyadic::ONE };
        whole.scaled(-(exponent as i64))
    }

    /// Whether an upper limit admits the number.
    fn admits(&self, number: &Dyadic) -> bool {
        *number < self.number || self.included && *number == self.number
    }
}

fn simplest_within([low, high]: [Option<Limit>; 2]) -> Option<Dyadic> {
    let mirrored = |limit: Option<Limit>| limit.map(|limit| Limit { number: -&limit.number, ..limit });
    let Some(positive) = low.as_ref().filter(|low| low.first_multiple(0) > Dyadic::ZERO) else {
        if high.as_ref().is_none_or(|high| high.admits(&Dyadic::ZERO)) {
            return Some(Dyadic::ZERO);
        }
        return simplest_positive(&mirrored(high)?, mirrored(low).as_ref()).map(|number| -&number);
    };
    simplest_positive(positive, high.as_ref())
}

fn simplest_positive(low: &Limit, high: Option<&Limit>) -> Option<Dyadic> {
    let Some(high) = high else { return Some(low.first_multiple(0)) };
    let fits = |exponent| high.admits(&low.first_multiple(exponent));
    let mut coarse = 0;
    let mut fine = low.number.exponent().max(high.number.exponent()) + 1;
    if !fits(fine) {
        return None;
    }
    while coarse < fine {
        let middle = coarse.midpoint(fine);
        if fits(middle) { fine = middle } else { coarse = middle + 1 }
    }
    Some(low.first_multiple(fine))
}
