//! Reading forms: `{2|1||0}`, `-1/2^*`, `+-1`, `Tiny(2)`, `^[2]`, `over`, `a:{0|{a|0}}`, `1 & 0`, and their sums and
//! differences.

use std::mem::take;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::form::Form;
use super::loopy::{Sides, Target};
use super::number_up_star::{NumberUpStar, too_many_ups};
use super::store::Forms;
use crate::error::{Error, Result};

/// The values with loops that have names.
const NAMED: [(&str, &str); 8] = [
    ("on", "{pass|}"),
    ("off", "{|pass}"),
    ("over", "{0|pass}"),
    ("under", "{pass|0}"),
    ("dud", "{pass|pass}"),
    ("upon", "{pass|*}"),
    ("tis", "a:{{|a}|}"),
    ("tisn", "a:{|{a|}}"),
];

/// What stands for an option. A vertex is a game that leads to a label, and so waits for its value.
type Item = Target<Sides>;
type Options = Vec<Item>;

/// Stands for the game whose option it is, until that is made.
const PASS: Item = Target::Vertex(u32::MAX);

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
struct Level<'a> {
    opening: Opening,
    /// The label of these braces, their vertex, and the vertex that the label stood for outside them.
    label: Option<(&'a str, u32, Option<u32>)>,
    /// Left options that wait for their right ones, each with the bars that followed. The runs get shorter.
    waiting: Vec<(Options, usize)>,
    list: Options,
    /// What stood before `&`.
    onside: Option<Sides>,
    sum: Option<Item>,
    signs: Vec<Sign>,
    /// Whether a sign or a comma was read, so that a value has to follow.
    value_due: bool,
}

struct Parser<'a, 'b> {
    forms: &'a mut Forms<'b>,
    text: &'a str,
    rest: &'a str,
    level: Level<'a>,
    outer: Vec<Level<'a>>,
    labels: FxHashMap<&'a str, u32>,
    /// The options of each; none while its braces are open.
    vertices: Vec<Option<[Options; 2]>>,
}

impl Forms<'_> {
    pub fn parse(&mut self, text: &str) -> Result<Sides> {
        let (level, outer, labels, vertices) = Default::default();
        let mut parser = Parser { forms: self, text, rest: text.trim_start(), level, outer, labels, vertices };
        while !parser.rest.is_empty() {
            parser.forms.step()?;
            parser.token()?;
            parser.rest = parser.rest.trim_start();
        }
        if parser.level.value_due || !parser.outer.is_empty() {
            return Err(parser.expected());
        }
        let whole = parser.finish_item()?.ok_or_else(|| parser.expected())?;
        parser.value(whole)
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
        } else if after_value && self.level.onside.is_none() && self.eat(&["&"]) {
            self.level.onside = self.level.sum.take().map(|onside| self.value(onside)).transpose()?;
            self.level.value_due = true;
        } else if after_value {
            return Err(self.expected());
        } else if self.eat(&["("]) {
            self.open(Opening::Parenthesis);
        } else if self.eat(&["{"]) {
            self.open(Opening::Brace);
        } else if !self.word()? {
            let form = self.number_up_star(signed_number)?;
            self.term(Target::Value(form.into()))?;
        }
        Ok(())
    }

    /// Reads a label, a use of one, `pass` or a name, if one comes next.
    fn word(&mut self) -> Result<bool> {
        let after = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let word = &self.rest[..self.rest.len() - after.len()];
        if !word.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Ok(false);
        }
        if let Some(labelled) = after.trim_start().strip_prefix(':') {
            self.rest = labelled.trim_start();
            if !self.eat(&["{"]) {
                return Err(self.mistake("`{` after the label"));
            }
            self.open(Opening::Brace);
            let vertex = self.vertices.len() as u32;
            self.vertices.push(None);
            self.level.label = Some((word, vertex, self.labels.insert(word, vertex)));
            return Ok(true);
        }
        let item = if let Some(&vertex) = self.labels.get(word) {
            Target::Vertex(vertex)
        } else if word == "pass" && self.level.opening == Opening::Brace {
            PASS
        } else if let Some((_, meaning)) = NAMED.iter().find(|(name, _)| *name == word) {
            Target::Value(self.forms.parse(meaning)?)
        } else if word.trim_start_matches('v').chars().all(|c| c.is_ascii_digit()) {
            return Ok(false);
        } else {
            return Err(self.mistake("a value").advise(format!(
                "`{word:.40}` is no label of braces around it, as in a:{{0|{{a|0}}}}; the names are on, off, over, under, dud, \
                 upon, tis and tisn, and within braces, pass"
            )));
        };
        self.rest = after;
        // As in `upon*`.
        let star = matches!(item, Target::Value(_)).then(|| self.star()).transpose()?.filter(|&star| star > 0);
        let item = match star.map(|star| self.forms.closed(NumberUpStar::default().with(0, star))) {
            Some(star) => self.sum(item, Target::Value(star.into()))?,
            None => item,
        };
        self.term(item)?;
        Ok(true)
    }

    fn sign(&mut self, sign: Option<Sign>) {
        self.level.signs.extend(sign);
        self.level.value_due = true;
    }

    fn open(&mut self, opening: Opening) {
        self.outer.push(std::mem::replace(&mut self.level, Level { opening, ..Level::default() }));
    }

    /// A minus sign belongs to the number alone: `-1^` is up more than -1.
    fn number_up_star(&mut self, signed: bool) -> Result<Form> {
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
        let mut further = Form::ZERO;
        for (arrows, double, direction) in [(["^", "↑"], "⇑", 1), (["v", "↓"], "⇓", -1)] {
            let mut count = 2 * i128::from(self.eat(&[double]));
            while self.eat(&arrows) {
                count += 1;
            }
            if count == 1 && self.rest.starts_with(['[', '<']) {
                let uptimal = self.uptimal()?;
                further = if direction > 0 { uptimal } else { self.forms.negate(uptimal)? };
                break;
            } else if count > 0 {
                value.ups = direction * if count == 1 { self.multiple()? } else { count };
                break;
            }
        }
        value.star = self.star()?;
        if self.rest.len() == start.len() {
            return Err(self.mistake("a value"));
        }
        let closed = self.forms.closed(value);
        self.forms.add(closed, further)
    }

    fn star(&mut self) -> Result<u128> {
        Ok(if self.eat(&["*", "∗"]) { self.multiple()? as u128 } else { 0 })
    }

    /// `[n]` or `<n>`, after an arrow.
    fn uptimal(&mut self) -> Result<Form> {
        let is_sum = self.eat(&["["]) || !self.eat(&["<"]);
        let (least, closing) = if is_sum { ('0', "]") } else { ('1', ">") };
        if !self.rest.starts_with(|c| (least..='9').contains(&c)) {
            return Err(self.mistake(&format!("a whole number from {least}")));
        }
        let n = self.multiple()?;
        if !self.eat(&[closing]) {
            return Err(self.mistake(&format!("`{closing}`")));
        }
        if is_sum { self.forms.ups_to(n) } else { self.forms.up_power(n) }
    }

    fn multiple(&mut self) -> Result<i128> {
        match self.digits() {
            "" => Ok(1),
            digits => digits.parse().map_err(|_| too_many_ups()),
        }
    }

    fn term(&mut self, mut item: Item) -> Result<()> {
        while let Some(sign) = self.level.signs.pop() {
            item = if sign == Sign::Minus { self.negative(item)? } else { self.switch(vec![item])? };
        }
        self.level.sum = Some(match self.level.sum.take() {
            Some(sum) => self.sum(sum, item)?,
            None => item,
        });
        self.level.value_due = false;
        Ok(())
    }

    fn sum(&mut self, a: Item, b: Item) -> Result<Item> {
        let (a, b) = (self.value(a)?, self.value(b)?);
        self.forms.add_sides(&a, &b).map(Target::Value)
    }

    fn negative(&mut self, item: Item) -> Result<Item> {
        let value = self.value(item)?;
        self.forms.negate_sides(&value).map(Target::Value)
    }

    fn switch(&mut self, left: Options) -> Result<Item> {
        let right = left.iter().map(|option| self.negative(option.clone())).collect::<Result<_>>()?;
        self.braces([left, right], None)
    }

    /// The game with these options, at the vertex that was kept for its label if it has one.
    fn braces(&mut self, mut options: [Options; 2], labelled: Option<u32>) -> Result<Item> {
        let value = |item: &Item| if let Target::Value(value) = item { Some(value.clone()) } else { None };
        if let ([Some(left), Some(right)], None) =
            (options.each_ref().map(|side| side.iter().map(value).collect()), labelled)
        {
            return self.forms.braces([left, right]).map(Target::Value);
        }
        let vertex = labelled.unwrap_or_else(|| {
            self.vertices.push(None);
            self.vertices.len() as u32 - 1
        });
        options.iter_mut().flatten().filter(|item| **item == PASS).for_each(|pass| *pass = Target::Vertex(vertex));
        self.vertices[vertex as usize] = Some(options);
        Ok(Target::Vertex(vertex))
    }

    /// Fails if the item leads to braces that are still open.
    fn value(&mut self, item: Item) -> Result<Sides> {
        let mut reached = match item {
            Target::Value(value) => return Ok(value),
            Target::Vertex(vertex) => IndexSet::from([vertex]),
        };
        let mut graph = Vec::new();
        while let Some(&vertex) = reached.get_index(graph.len()) {
            let Some(Some(mut options)) = self.vertices.get(vertex as usize).cloned() else {
                return Err(Error::input("this is not a game value: a game is defined by arithmetic on itself")
                    .advise("`pass` and a label may be options, but not parts of a sum, a negative or `&`"));
            };
            for item in options.iter_mut().flatten() {
                if let Target::Vertex(to) = item {
                    *to = reached.insert_full(*to).0 as u32;
                }
            }
            graph.push(options);
        }
        Ok(self.forms.sides_of_graph(&graph)?.swap_remove(0))
    }

    /// Takes the sum that was read last, with its onside if one stood before it.
    fn finish_item(&mut self) -> Result<Option<Item>> {
        let item = self.level.sum.take();
        let (Some(onside), Some(offside)) = (self.level.onside.take(), item.clone()) else { return Ok(item) };
        let offside = self.value(offside)?;
        Ok(Some(Target::Value(self.forms.join_sides(&onside, &offside)?)))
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
        let item = self.finish_item()?;
        self.level.list.extend(item);
        if mark == b'|' {
            return self.bars();
        }
        self.rest = &self.rest[1..];
        if mark == b',' {
            self.level.value_due = true;
            return Ok(());
        }
        let is_list = in_switch && self.level.waiting.is_empty();
        let mut inside = self.gather(usize::MAX)?;
        let closed = std::mem::replace(&mut self.level, self.outer.pop().unwrap_or_default());
        match closed.label {
            Some((label, _, Some(outer))) => drop(self.labels.insert(label, outer)),
            Some((label, _, None)) => drop(self.labels.remove(label)),
            None => {}
        }
        let item = match opening {
            _ if is_list => {
                self.level.signs.pop();
                self.switch(inside)?
            }
            Opening::Tiny | Opening::Miny => {
                let of = self.value(inside.swap_remove(0))?;
                let tiny = Target::Value(self.forms.tiny(&of)?);
                if opening == Opening::Tiny { tiny } else { self.negative(tiny)? }
            }
            _ => inside.swap_remove(0),
        };
        self.term(item)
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
            let is_whole = bars == usize::MAX && self.level.waiting.is_empty();
            let labelled = self.level.label.filter(|_| is_whole).map(|(_, vertex, _)| vertex);
            options = vec![self.braces([left, options], labelled)?];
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
