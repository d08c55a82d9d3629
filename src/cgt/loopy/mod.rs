//! Values of games with loops.
//!
//! A *stopper* is a game in which play ends if the players take turns, and it has one simplest form. Any other game is
//! known by its *sides*: the stoppers that it equals when endless play is a win for Left, and for Right.

mod arena;
mod heat;
mod order;
mod print;
mod sidling;
mod stopper;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;

pub(crate) use self::sidling::Target;
use self::stopper::Stopper;
use super::form::{Form, LONGEST_TEXT, too_long};
use super::store::Forms;
use super::{LEFT, RIGHT};
use crate::budget::Budget;
use crate::error::{Error, Result};

/// Any game value: its onside and its offside, which are the same in a stopper. `==` is equality of games.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Sides([Stopper; 2]);

impl From<Form> for Sides {
    fn from(form: Form) -> Self {
        Stopper::Short(form).into()
    }
}

impl From<Stopper> for Sides {
    fn from(stopper: Stopper) -> Self {
        Self([stopper.clone(), stopper])
    }
}

impl Sides {
    pub fn parse(text: &str, budget: &Budget) -> Result<Self> {
        Forms::open(budget).parse(text)
    }

    /// The game in which Left and Right have these options.
    pub fn with_options(options: [Vec<Self>; 2], budget: &Budget) -> Result<Self> {
        Forms::open(budget).braces(options)
    }

    /// The value of each vertex of a graph, given Left's and Right's moves from each. It fails after so many steps.
    pub fn of_graph(graph: &[[Vec<Target<Self>>; 2]], steps: u64, budget: &Budget) -> Result<Vec<Self>> {
        Forms::within(steps, budget).sides_of_graph(graph)
    }

    /// It fails after so many steps.
    pub fn sum<'a>(summands: impl IntoIterator<Item = &'a Self>, steps: u64, budget: &Budget) -> Result<Self> {
        let mut forms = Forms::within(steps, budget);
        summands.into_iter().try_fold(Form::ZERO.into(), |sum, summand| forms.add_sides(&sum, summand))
    }

    /// `None` unless it is loop-free.
    pub fn to_form(&self) -> Option<Form> {
        match self.0 {
            [Stopper::Short(on), Stopper::Short(off)] if on == off => Some(on),
            _ => None,
        }
    }

    pub fn is_stopper(&self) -> bool {
        self.0[LEFT] == self.0[RIGHT]
    }

    /// What it is worth if this player (0 is Left) wins endless play.
    pub fn side(&self, player: usize) -> Self {
        self.0[player].clone().into()
    }

    /// A player's options in the simplest form.
    pub fn options(&self, player: usize, budget: &Budget) -> Result<Vec<Self>> {
        Ok(match self.as_stopper("options")? {
            Stopper::Short(form) => form.options(player, budget)?.into_iter().map(Self::from).collect(),
            Stopper::Loopy(graph) => {
                let forms = Forms::open(budget);
                graph[0][player].iter().map(|&link| Ok(forms.stopper_at(graph, link)?.into())).collect::<Result<_>>()?
            }
        })
    }

    fn as_stopper(&self, wanted: &str) -> Result<&Stopper> {
        if self.is_stopper() {
            return Ok(&self.0[LEFT]);
        }
        Err(Error::input(format!("this game is no stopper, so it has no one simplest form, and no {wanted}"))
            .advise("ask about `onside(v)` or `offside(v)`"))
    }

    pub fn add(&self, other: &Self, budget: &Budget) -> Result<Self> {
        Forms::open(budget).add_sides(self, other)
    }

    pub fn negate(&self, budget: &Budget) -> Result<Self> {
        Forms::open(budget).negate_sides(self)
    }

    pub fn multiple(&self, times: &BigInt, budget: &Budget) -> Result<Self> {
        let mut forms = Forms::open(budget);
        if let Some(form) = self.to_form() {
            return Ok(forms.multiple(form, times)?.into());
        }
        let one = if *times < BigInt::ZERO { forms.negate_sides(self)? } else { self.clone() };
        (0..times.bits()).rev().try_fold(Form::ZERO.into(), |sum, bit| {
            let doubled = forms.add_sides(&sum, &sum)?;
            if times.magnitude().bit(bit) { forms.add_sides(&doubled, &one) } else { Ok(doubled) }
        })
    }

    /// `{0|{0|-v}}`.
    pub fn tiny(&self, budget: &Budget) -> Result<Self> {
        Forms::open(budget).tiny(self)
    }

    /// Side by side. `None` if the two are confused.
    pub fn compare(&self, other: &Self, budget: &Budget) -> Result<Option<Ordering>> {
        let mut forms = Forms::open(budget);
        let on = forms.compare_stoppers(&self.0[LEFT], &other.0[LEFT])?;
        if self.is_stopper() && other.is_stopper() {
            return Ok(on);
        }
        let off = forms.compare_stoppers(&self.0[RIGHT], &other.0[RIGHT])?;
        Ok(on.zip(off).filter(|&(on, off)| on.is_eq() || on != off.reverse()).map(|(on, off)| on.then(off)))
    }

    /// `L`, `R`, `N` or `P`; `D` if it is drawn whoever starts. Where just one start draws, `N` or `P` says whether the
    /// other is won by moving first or second, and `+` or `-` whether by Left or Right.
    pub fn outcome_class(&self, budget: &Budget) -> Result<&'static str> {
        let mut forms = Forms::open(budget);
        let mut sign = |side: usize| forms.compare_stoppers(&self.0[side], &Stopper::Short(Form::ZERO));
        let signs = [sign(LEFT)?, sign(RIGHT)?];
        // How many of the sides a player wins by moving first: both is a win, and one is a draw.
        let wins = |good: Ordering| signs.iter().filter(|sign| sign.is_none_or(|sign| sign == good)).count();
        Ok([["P", "P-", "R"], ["P+", "D", "N-"], ["L", "N+", "N"]][wins(Ordering::Greater)][wins(Ordering::Less)])
    }

    /// The customary name, which [`Self::parse`] reads back, unless it is too long to write out.
    pub fn to_text(&self) -> Result<String> {
        let text = self.text_up_to(LONGEST_TEXT)?;
        if text.len() > LONGEST_TEXT { Err(too_long()) } else { Ok(text) }
    }

    fn text_up_to(&self, length: usize) -> Result<String> {
        // The length bounds the work, so there is nothing to cancel.
        Forms::open(&Budget::new(Some(u64::MAX))).sides_text(self, length)
    }
}

impl Forms<'_> {
    pub(super) fn braces(&mut self, options: [Vec<Sides>; 2]) -> Result<Sides> {
        if let [Some(left), Some(right)] = options.each_ref().map(|side| side.iter().map(Sides::to_form).collect()) {
            return Ok(self.canonical([left, right])?.into());
        }
        let vertex = options.map(|side| side.into_iter().map(Target::Value).collect());
        Ok(self.sides_of_graph(&[vertex])?.swap_remove(0))
    }

    pub(super) fn sides_of_graph(&mut self, graph: &[[Vec<Target<Sides>>; 2]]) -> Result<Vec<Sides>> {
        let mut solve = |side: usize| {
            let narrowed = |target: &Target<Sides>| match target {
                &Target::Vertex(vertex) => Target::Vertex(vertex),
                Target::Value(sides) => Target::Value(sides.0[side].clone()),
            };
            let vertex = |moves: &[Vec<_>; 2]| moves.each_ref().map(|targets| targets.iter().map(narrowed).collect());
            self.side_of_graph(&graph.iter().map(vertex).collect::<Vec<_>>(), side)
        };
        Ok(solve(LEFT)?.into_iter().zip(solve(RIGHT)?).map(|(on, off)| Sides([on, off])).collect())
    }

    pub(super) fn add_sides(&mut self, g: &Sides, h: &Sides) -> Result<Sides> {
        let mut sum = |side: usize| self.add_stoppers(&g.0[side], &h.0[side], side);
        Ok(Sides([sum(LEFT)?, sum(RIGHT)?]))
    }

    pub(super) fn negate_sides(&mut self, Sides([on, off]): &Sides) -> Result<Sides> {
        Ok(Sides([self.negate_stopper(off)?, self.negate_stopper(on)?]))
    }

    pub(super) fn tiny(&mut self, of: &Sides) -> Result<Sides> {
        let loss = self.negate_sides(of)?;
        let threat = self.braces([vec![Form::ZERO.into()], vec![loss]])?;
        self.braces([vec![Form::ZERO.into()], vec![threat]])
    }

    /// `on & off`, with the onside of one and the offside of the other.
    pub(super) fn join_sides(&mut self, on: &Sides, off: &Sides) -> Result<Sides> {
        let sides = [on.0[LEFT].clone(), off.0[RIGHT].clone()];
        if self.compare_stoppers(&sides[LEFT], &sides[RIGHT])?.is_none_or(Ordering::is_lt) {
            return Err(Error::input("this is not a game value: the onside, before `&`, must be at least the offside"));
        }
        Ok(Sides(sides))
    }
}

/// What [`Sides::to_text`] gives; where that is too long, its beginning and then `...`, which only a message may show.
impl fmt::Display for Sides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.to_text().or_else(|_| self.text_up_to(200).map(|beginning| beginning + "..."));
        f.pad(text.as_deref().unwrap_or("..."))
    }
}

impl fmt::Debug for Sides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
