//! The customary names of forms.

use rustc_hash::FxHashMap;

use super::form::Form;
use super::store::{Forms, Options};
use super::{LEFT, RIGHT};
use crate::error::Result;

/// Longer runs of bars are hard to count, and would make the text of a deep form quadratic.
const BARS: &str = "|||||";

enum Name {
    Closed(String),
    /// Left's options, whose negatives are Right's.
    Switch(Options),
    /// A number plus `Tiny` or `Miny` of a game.
    Tiny {
        prefix: String,
        of: Form,
    },
    Braces([Options; 2]),
}

enum Piece {
    Text(&'static str),
    Whole(Form),
    /// A lone option, which goes without braces between longer runs of bars.
    Bare(Form),
}

impl Forms<'_> {
    /// Stops soon after passing `length` bytes.
    pub fn text(&mut self, form: Form, length: usize) -> Result<String> {
        let mut bars = FxHashMap::default();
        let mut text = String::new();
        let mut pending = vec![Piece::Whole(form)];
        while let Some(piece) = pending.pop().filter(|_| text.len() <= length) {
            let (form, brackets) = match piece {
                Piece::Text(part) => {
                    text += part;
                    continue;
                }
                Piece::Whole(form) => (form, ["{", "}"]),
                Piece::Bare(form) => (form, ["", ""]),
            };
            let first = pending.len();
            match self.name(form)? {
                Name::Closed(name) => text += &name,
                Name::Tiny { prefix, of } => {
                    text += &prefix;
                    pending.extend([Piece::Whole(of), Piece::Text(")")]);
                }
                Name::Switch(options) => {
                    let plain = matches!(options[..], [only]
                        if self.as_number(only).is_some() || matches!(self.name(only)?, Name::Braces(_)));
                    text += if plain { "+-" } else { "+-(" };
                    self.list(options, &mut pending);
                    pending.push(Piece::Text(if plain { "" } else { ")" }));
                }
                Name::Braces(options) => {
                    text += brackets[0];
                    let own = self.bars(form, &mut bars)?;
                    for (side, after) in options.into_iter().zip([&BARS[..own], brackets[1]]) {
                        match side[..] {
                            [only] if bars[&only] < own => pending.push(Piece::Bare(only)),
                            _ => self.list(side, &mut pending),
                        }
                        pending.push(Piece::Text(after));
                    }
                }
            }
            pending[first..].reverse();
        }
        Ok(text)
    }

    fn list(&self, mut options: Options, pieces: &mut Vec<Piece>) {
        self.sort(&mut options);
        for (place, option) in options.into_iter().enumerate() {
            pieces.extend([Piece::Text(if place > 0 { "," } else { "" }), Piece::Whole(option)]);
        }
    }

    /// How many bars part the form's options: more than any bare option has. None if it has a name.
    fn bars(&mut self, form: Form, known: &mut FxHashMap<Form, usize>) -> Result<usize> {
        let mut pending = vec![form];
        while let Some(form) = pending.pop() {
            if known.contains_key(&form) {
                continue;
            }
            let Name::Braces(options) = self.name(form)? else {
                known.insert(form, 0);
                continue;
            };
            let lone = || options.iter().filter(|side| side.len() == 1).map(|side| side[0]);
            if let Some(missing) = lone().find(|option| !known.contains_key(option)) {
                pending.extend([form, missing]);
            } else {
                let within = lone().map(|option| known[&option]).filter(|&bars| bars < BARS.len()).max();
                known.insert(form, within.unwrap_or(0) + 1);
            }
        }
        Ok(known[&form])
    }

    fn name(&mut self, form: Form) -> Result<Name> {
        if let Some(value) = self.as_closed(form) {
            return Ok(Name::Closed(value.to_string()));
        }
        let options = self.options(form)?;
        if self.negate(form)? == form {
            return Ok(Name::Switch(options[LEFT].clone()));
        }
        for (player, word) in [(LEFT, "Tiny("), (RIGHT, "Miny(")] {
            if let (&[base], &[threat]) = (&options[player][..], &options[1 - player][..])
                && let Some(number) = self.as_number(base)
                && self.node(threat).options[player][..] == [base]
                && let [follow_up] = self.node(threat).options[1 - player][..]
                && self.node(follow_up).stops[player].cmp(number) == [-1, 1][player].cmp(&0)
            {
                let prefix = if number.is_zero() { word.into() } else { format!("{number}+{word}") };
                let of = if player == LEFT { self.subtract(base, follow_up) } else { self.subtract(follow_up, base) };
                return Ok(Name::Tiny { prefix, of: of? });
            }
        }
        Ok(Name::Braces(options))
    }
}
