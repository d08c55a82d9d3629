//! Stops and thermographs of values with loops.

use rustc_hash::FxHashMap;

use super::Sides;
use super::arena::{Vertex, endings};
use super::stopper::{Link, Moves, Stopper};
use crate::budget::Budget;
use crate::cgt::dyadic::Dyadic;
use crate::cgt::form::Form;
use crate::cgt::store::{Forms, Options};
use crate::cgt::thermograph::{Floor, Thermograph};
use crate::cgt::{LEFT, RIGHT};
use crate::error::{Error, Result};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Off,
    Number(Dyadic),
    On,
}

impl Sides {
    /// The number, or `on` or `off`, that is reached if this player moves first.
    pub fn stop(&self, player: usize, budget: &Budget) -> Result<Self> {
        let [on, off] = self.0.each_ref().map(|side| Forms::open(budget).stops(side)[player].clone());
        if on != off {
            self.as_stopper("one stop")?;
        }
        Ok(match on {
            Stop::Off => Stopper::endless(RIGHT).into(),
            Stop::Number(number) => Form::number(&number).into(),
            Stop::On => Stopper::endless(LEFT).into(),
        })
    }

    pub fn is_infinitesimal(&self, budget: &Budget) -> bool {
        self.0.iter().flat_map(|side| Forms::open(budget).stops(side)).all(|stop| stop == Stop::Number(Dyadic::ZERO))
    }

    /// Whether, throughout each side, a player can move only if both can.
    pub fn is_all_small(&self, budget: &Budget) -> Result<bool> {
        let mut forms = Forms::open(budget);
        let mut shorts = Vec::new();
        for side in &self.0 {
            match side {
                &Stopper::Short(form) => shorts.push(form),
                Stopper::Loopy(graph) if graph.iter().flatten().any(Vec::is_empty) => return Ok(false),
                Stopper::Loopy(graph) => shorts.extend(short_options(graph)),
            }
        }
        shorts.into_iter().try_fold(true, |all, form| Ok(all && forms.is_all_small(form)?))
    }

    /// With loops, it begins at temperature 0, and exists only if both sides have the same.
    pub fn thermograph(&self, budget: &Budget) -> Result<Thermograph> {
        if let Some(form) = self.to_form() {
            return form.thermograph(budget);
        }
        let mut forms = Forms::open(budget);
        let onside = forms.stopper_thermograph(&self.0[LEFT])?;
        if !self.is_stopper() && onside != forms.stopper_thermograph(&self.0[RIGHT])? {
            return Err(no_thermograph("its sides have different ones").advise("ask about `onside(v)` or `offside(v)`"));
        }
        Ok(onside)
    }
}

fn no_thermograph(reason: &str) -> Error {
    Error::input(format!("this game has no thermograph, mean or temperature: {reason}"))
}

fn short_options(graph: &[Moves]) -> impl Iterator<Item = Form> {
    graph.iter().flatten().flatten().filter_map(|&link| if let Link::Short(form) = link { Some(form) } else { None })
}

fn loopy_options(links: &[Link]) -> impl Iterator<Item = Vertex> {
    links.iter().filter_map(|&link| if let Link::Vertex(vertex) = link { Some(vertex) } else { None })
}

impl Forms<'_> {
    fn stops(&self, stopper: &Stopper) -> [Stop; 2] {
        match stopper {
            &Stopper::Short(form) => self.node(form).stops.clone().map(Stop::Number),
            Stopper::Loopy(graph) => self.stops_within(graph).swap_remove(0),
        }
    }

    /// The players take turns on the way to a stop, so in a stopper they get there.
    fn stops_within(&self, graph: &[Moves]) -> Vec<[Stop; 2]> {
        let replies =
            |turn: usize| loopy_options(&graph[turn / 2][turn % 2]).map(|to| 2 * to + 1 - turn as Vertex % 2).collect();
        let mut stops = vec![[Stop::Off, Stop::On]; graph.len()];
        for turn in endings((0..2 * graph.len()).map(replies).collect()) {
            let (vertex, player) = (turn as usize / 2, turn as usize % 2);
            let after = graph[vertex][player].iter().map(|&link| match link {
                Link::Short(form) => Stop::Number(self.node(form).stops[1 - player].clone()),
                Link::Vertex(to) => stops[to as usize][1 - player].clone(),
            });
            if let Some(best) = if player == LEFT { after.max() } else { after.min() } {
                stops[vertex][player] = best;
            }
        }
        stops
    }

    fn stopper_thermograph(&mut self, stopper: &Stopper) -> Result<Thermograph> {
        let graph = match stopper {
            &Stopper::Short(form) => return self.thermograph(form, Floor::Zero),
            Stopper::Loopy(graph) => graph,
        };
        // `on` counts as a number too large to matter, if there is one. Each move can at most halve its effect.
        let mut largest = Dyadic::ONE;
        let mut depth = graph.len() as i64;
        for form in short_options(graph) {
            let leaf = &mut |forms: &mut Self, form| Ok(forms.as_closed(form).map(|value| value.number.abs()));
            largest = largest
                .max(self.fold(form, leaf, &mut |_, _, all| Ok(all.into_iter().flatten().max().unwrap_or_default()))?);
            depth = depth.max(graph.len() as i64 + self.node(form).height.min(1 << 12) as i64);
        }
        let mut with_on = |shift: i64| {
            let stand_in = self.stand_in(graph, &largest.scaled(2 * depth + shift))?;
            self.thermograph(stand_in, Floor::Zero)
        };
        let thermograph = with_on(4)?;
        if thermograph == with_on(5)? {
            Ok(thermograph)
        } else {
            Err(no_thermograph("no tax makes it settle at a number"))
        }
    }

    /// A loop-free game with the same walls from temperature 0 up. A subposition with equal stops is that number, and
    /// in any other a pass only costs its tax.
    fn stand_in(&mut self, graph: &[Moves], on: &Dyadic) -> Result<Form> {
        let stops = self.stops_within(graph);
        let followers = |(vertex, moves): (Vertex, &Moves)| {
            let is_hot = stops[vertex as usize][LEFT] != stops[vertex as usize][RIGHT];
            moves.iter().flat_map(|side| loopy_options(side)).filter(|&to| is_hot && to != vertex).collect()
        };
        let mut made = FxHashMap::<Vertex, Form>::default();
        for vertex in endings((0..).zip(graph).map(followers).collect()) {
            let form = match &stops[vertex as usize] {
                [Stop::On, Stop::On] => self.closed(on.clone().into()),
                [Stop::Off, Stop::Off] => self.closed((-on).into()),
                [Stop::Number(left), Stop::Number(right)] if left == right => self.closed(left.clone().into()),
                _ => {
                    let option = |&link: &Link| match link {
                        Link::Short(form) => Some(form),
                        Link::Vertex(to) => made.get(&to).copied(),
                    };
                    self.canonical(
                        graph[vertex as usize]
                            .each_ref()
                            .map(|side| side.iter().filter_map(option).collect::<Options>()),
                    )?
                }
            };
            made.insert(vertex, form);
        }
        made.remove(&0)
            .ok_or_else(|| Error::limit("the thermograph of a game with a loop of hot positions is not worked out"))
    }
}
