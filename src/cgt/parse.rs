//! Reading forms: `{2|1||0}`, `-1/2^*`, `+-1`, `Tiny(2)`, and their sums and differences.

use std::mem::take;

use smallvec::smallvec;

use super::form::Form;
use super::number_up_star::{NumberUpStar, too_many_ups};
use super::store::{Forms, Options};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Minus,
    PlusOrMinus,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Opening {
    #[default]
    Start,
    Parenthesis,
    Brace,
    Tiny,
    Miny,
}

/// What has been read since a bracket opened.
#[derive(Default)]
struct Level {
    opening: Opening,
    /// Left options that wait for their right ones, each with the bars that followed. The runs get shorter.
    waiting: Vec<(Options, usize)>,
    list: Options,
    sum: Option<Form>,
    signs: Vec<Sign>,
    /// Whether a sign or a comma was read, so that a value has to follow.
    value_due: bool,
}

struct Parser<'a, 'b> {
    forms: &'a mut Forms<'b>,
    text: &'a str,
    rest: &'a str,
    level: Level,
    outer: Vec<Level>,
}

impl Forms<'_> {
    pub fn parse(&mut self, text: &str) -> Result<Form> {
        let mut parser =
            Parser { forms: self, text, rest: text.trim_start(), level: Level::default(), outer: Vec::new() };
        while !parser.rest.is_empty() {
            parser.forms.step()?;
            parser.token()?;
            parser.rest = parser.rest.trim_start();
        }
        match parser.level.sum {
            Some(sum) if !parser.level.value_due && parser.outer.is_empty() => Ok(sum),
            _ => Err(parser.expected()),
        }
    }
}

impl<'a> Parser<'a, '_> {
    fn token(&mut self) -> Result<()> {
        let after_value = self.level.sum.is_some() && !self.level.value_due;
        let signed_number =
            self.rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if self.eat(&["+-", "±"]) {
            self.sign(Some(Sign::PlusOrMinus));
        } else if self.eat(&["+"]) {
            self.sign(None);
        } else if (after_value || !signed_number) && self.eat(&["-", "−"]) {
            self.sign(Some(Sign::Minus));
        } else if self.rest.starts_with([',', '|', ')', '}']) {
            self.punctuation()?;
        } else if self.eat(&["Tiny(", "tiny("]) {
            self.open(Opening::Tiny);
        } else if self.eat(&["Miny(", "miny("]) {
            self.open(Opening::Miny);
        } else if after_value {
            return Err(self.expected());
        } else if self.eat(&["("]) {
            self.open(Opening::Parenthesis);
        } else if self.eat(&["{"]) {
            self.open(Opening::Brace);
        } else {
            let value = self.number_up_star(signed_number)?;
            let form = self.forms.closed(value);
            self.term(form)?;
        }
        Ok(())
    }

    fn sign(&mut self, sign: Option<Sign>) {
        self.level.signs.extend(sign);
        self.level.value_due = true;
    }

    fn open(&mut self, opening: Opening) {
        self.outer.push(std::mem::replace(&mut self.level, Level { opening, ..Level::default() }));
    }

    /// A minus sign belongs to the number alone: `-1^` is up more than -1.
    fn number_up_star(&mut self, signed: bool) -> Result<NumberUpStar> {
        let start = self.rest;
        let mut value = NumberUpStar::default();
        if signed {
            self.eat(&["-"]);
        }
        if !self.digits().is_empty() {
            if self.rest.trim_start().starts_with('/') {
                self.rest = self.rest.trim_start()[1..].trim_start();
                if self.digits().is_empty() {
                    return Err(self.mistake("a denominator"));
                }
            }
            value.number = start[..start.len() - self.rest.len()].split_whitespace().collect::<String>().parse()?;
        }
        for (arrows, double, direction) in [(["^", "↑"], "⇑", 1), (["v", "↓"], "⇓", -1)] {
            let mut count = 2 * i128::from(self.eat(&[double]));
            while self.eat(&arrows) {
                count += 1;
            }
            if count > 0 {
                value.ups = direction * if count == 1 { self.multiple()? } else { count };
                break;
            }
        }
        if self.eat(&["*", "∗"]) {
            value.star = self.multiple()? as u128;
        }
        if self.rest.len() == start.len() { Err(self.mistake("a value")) } else { Ok(value) }
    }

    fn multiple(&mut self) -> Result<i128> {
        match self.digits() {
            "" => Ok(1),
            digits => digits.parse().map_err(|_| too_many_ups()),
        }
    }

    fn term(&mut self, mut form: Form) -> Result<()> {
        while let Some(sign) = self.level.signs.pop() {
            form = if sign == Sign::Minus { self.forms.negate(form)? } else { self.switch(smallvec![form])? };
        }
        self.level.sum = Some(self.forms.add(self.level.sum.unwrap_or(Form::ZERO), form)?);
        self.level.value_due = false;
        Ok(())
    }

    fn switch(&mut self, left: Options) -> Result<Form> {
        let right = left.iter().map(|&option| self.forms.negate(option)).collect::<Result<_>>()?;
        self.forms.canonical([left, right])
    }

    fn punctuation(&mut self) -> Result<()> {
        let opening = self.level.opening;
        let mark = self.rest.as_bytes()[0];
        let in_switch = matches!(opening, Opening::Parenthesis | Opening::Brace)
            && self.outer.last().is_some_and(|outer| outer.signs.last() == Some(&Sign::PlusOrMinus));
        let in_braces = opening == Opening::Brace;
        let has_value = self.level.sum.is_some();
        let fits = match mark {
            b',' => has_value && (in_braces || in_switch),
            b'|' => in_braces,
            b'}' => in_braces && (!self.level.waiting.is_empty() || in_switch && has_value),
            _ => has_value && !in_braces && opening != Opening::Start,
        };
        if !fits || self.level.value_due {
            return Err(self.expected());
        }
        self.level.list.extend(self.level.sum.take());
        if mark == b'|' {
            return self.bars();
        }
        self.rest = &self.rest[1..];
        if mark == b',' {
            self.level.value_due = true;
            return Ok(());
        }
        let is_list = in_switch && self.level.waiting.is_empty();
        let inside = self.gather(usize::MAX)?;
        self.level = self.outer.pop().unwrap_or_default();
        let form = match opening {
            _ if is_list => {
                self.level.signs.pop();
                self.switch(inside)?
            }
            Opening::Tiny | Opening::Miny => {
                let threat = self.forms.canonical([inside, smallvec![Form::ZERO]])?;
                let miny = self.forms.canonical([smallvec![threat], smallvec![Form::ZERO]])?;
                if opening == Opening::Miny { miny } else { self.forms.negate(miny)? }
            }
            _ => inside[0],
        };
        self.term(form)
    }

    fn bars(&mut self) -> Result<()> {
        let after = self.rest.trim_start_matches('|');
        let bars = self.rest.len() - after.len();
        let left = self.gather(bars)?;
        if self.level.waiting.last().is_some_and(|&(_, earlier)| earlier == bars) {
            return Err(self.mistake("a longer or shorter run of bars, as in {2|1||0},"));
        }
        self.level.waiting.push((left, bars));
        self.rest = after;
        Ok(())
    }

    /// The options read last, with every run of fewer than so many bars resolved.
    fn gather(&mut self, bars: usize) -> Result<Options> {
        let mut options = take(&mut self.level.list);
        while let Some((left, _)) = self.level.waiting.pop_if(|(_, earlier)| *earlier < bars) {
            options = smallvec![self.forms.canonical([left, options])?];
        }
        Ok(options)
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling)).map(|rest| self.rest = rest).is_some()
    }

    fn digits(&mut self) -> &'a str {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        digits
    }

    fn expected(&self) -> Error {
        let level = &self.level;
        self.mistake(match level.opening {
            _ if level.value_due => "a value",
            Opening::Brace if level.waiting.is_empty() => "`|`",
            Opening::Brace => "`}`",
            _ if level.sum.is_none() => "a value",
            Opening::Start => "`+`, `-` or the end",
            _ => "`)`",
        })
    }

    fn mistake(&self, expected: &str) -> Error {
        let place = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        let found = match self.rest.chars().next() {
            Some(found) => format!("at character {place}, and found `{}`", found.escape_debug()),
            None => "at the end".into(),
        };
        Error::input(format!("this is not a game value: expected {expected} {found}"))
            .advise("values are written like 3/4, *2, ^*, +-1, Tiny(2), {2|-1/2} and {1,*|0||-1}")
    }
}
