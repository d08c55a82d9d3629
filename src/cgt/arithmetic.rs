//! Sums and negatives of canonical forms.

use super::form::Form;
use super::store::{Forms, Options};
use super::{LEFT, RIGHT};
use crate::error::{Error, Result};

/// The most ups that are added one at a time to a form that is not closed.
const MOST_LISTED_UPS: i128 = 1 << 20;

impl Forms<'_> {
    pub fn add(&mut self, g: Form, h: Form) -> Result<Form> {
        if let Some(sum) = self.evident_sum([g, h])? {
            return Ok(sum);
        }
        let mut pending = vec![[g, h]];
        let mut sum = Form::ZERO;
        while let Some(&pair @ [g, h]) = pending.last() {
            self.step()?;
            if let Some(known) = self.evident_sum(pair)? {
                sum = known;
                pending.pop();
                continue;
            }
            let waiting = pending.len();
            let mut options = <[Options; 2]>::default();
            for (moved, other) in [(g, h), (h, g)] {
                if self.as_closed(moved).is_some_and(|value| value.ups.abs() > MOST_LISTED_UPS) {
                    return Err(Error::limit(format!("this sum has too many ups: the limit is {MOST_LISTED_UPS}")));
                }
                for (player, side) in self.options(moved)?.into_iter().enumerate() {
                    for option in side {
                        match self.evident_sum([option, other])? {
                            Some(sum) => options[player].push(sum),
                            None => pending.push([option, other]),
                        }
                    }
                }
            }
            if pending.len() == waiting {
                // Adding a number to every option of a canonical form leaves it canonical.
                let translated = self.as_number(g).or(self.as_number(h)).is_some();
                let sum = if translated { self.intern(options) } else { self.canonical(options)? };
                self.sums.insert(unordered(pair), sum);
            } else {
                // The smallest nimbers are listed first, and are best summed first.
                pending[waiting..].reverse();
            }
        }
        Ok(sum)
    }

    fn evident_sum(&mut self, pair: [Form; 2]) -> Result<Option<Form>> {
        let pair @ [g, h] = unordered(pair);
        if g == Form::ZERO {
            return Ok(Some(h));
        }
        if let Some(&sum) = self.sums.get(&pair) {
            return Ok(Some(sum));
        }
        let (Some(a), Some(b)) = (self.as_closed(g), self.as_closed(h)) else {
            return Ok((self.negatives.get(&g) == Some(&h)).then_some(Form::ZERO));
        };
        let sum = a.plus(b)?;
        Ok(Some(self.closed(sum)))
    }

    pub fn negate(&mut self, form: Form) -> Result<Form> {
        let mut pending = vec![form];
        while let Some(&form) = pending.last() {
            self.step()?;
            if self.negatives.contains_key(&form) {
                pending.pop();
                continue;
            }
            let negative = if let Some(value) = self.as_closed(form) {
                let value = value.negated();
                self.closed(value)
            } else {
                let waiting = pending.len();
                let options = &self.node(form).options;
                pending.extend(options.iter().flatten().filter(|option| !self.negatives.contains_key(option)));
                if pending.len() > waiting {
                    continue;
                }
                let mirrored = |player: usize| options[player].iter().map(|option| self.negatives[option]).collect();
                let options = [RIGHT, LEFT].map(mirrored);
                self.intern(options)
            };
            self.negatives.extend([(form, negative), (negative, form)]);
        }
        Ok(self.negatives[&form])
    }

    pub fn subtract(&mut self, g: Form, h: Form) -> Result<Form> {
        let negative = self.negate(h)?;
        self.add(g, negative)
    }
}

fn unordered([g, h]: [Form; 2]) -> [Form; 2] {
    if g.0 <= h.0 { [g, h] } else { [h, g] }
}
