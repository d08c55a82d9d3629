//! Thermographs: how the stops of a game move as it is cooled.

use rustc_hash::FxHashMap;

use super::dyadic::Dyadic;
use super::form::Form;
use super::store::Forms;
use super::{LEFT, RIGHT};
use crate::error::Result;

/// Two walls that rise from temperature -1 and meet at the foot of the mast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Thermograph {
    /// The greater values, drawn on the left by custom.
    pub left: Wall,
    pub right: Wall,
    pub temperature: Dyadic,
    /// Where the mast stands.
    pub mean: Dyadic,
}

/// Corners as `(temperature, value)`, from the lowest up, joined by straight lines. The last is the foot of the mast.
pub(crate) type Wall = Vec<Corner>;
type Corner = (Dyadic, Dyadic);

/// The temperature at which the walls begin. From zero up, a number is just its mast.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Floor {
    MinusOne,
    Zero,
}

impl Forms<'_> {
    pub(super) fn thermograph(&mut self, form: Form, floor: Floor) -> Result<Thermograph> {
        let [left, right] = self.walls(form, floor)?.remove(&form).unwrap_or_default();
        let (temperature, mean) = left.last().cloned().unwrap_or_default();
        Ok(Thermograph { left, right, temperature, mean })
    }

    /// Those of the game and of its subpositions, down to the closed values.
    pub(super) fn walls(&mut self, form: Form, floor: Floor) -> Result<FxHashMap<Form, [Wall; 2]>> {
        let mut known = FxHashMap::<Form, [Wall; 2]>::default();
        let mut pending = vec![form];
        while let Some(&form) = pending.last() {
            self.budget.check()?;
            if known.contains_key(&form) {
                pending.pop();
            } else if let Some(value) = self.as_closed(form).filter(|_| floor == Floor::Zero) {
                known.insert(form, [LEFT, RIGHT].map(|_| vec![(Dyadic::ZERO, value.number.clone())]));
            } else if let Some(number) = self.as_number(form) {
                self.budget.reserve(number.exponent().saturating_mul(number.bits()) / 4)?;
                known.insert(form, walls_of_number(number));
            } else {
                let alike = self.simplest_alike(form);
                let options = self.options(alike)?;
                let waiting = pending.len();
                pending.extend(options.iter().flatten().filter(|option| !known.contains_key(option)));
                if pending.len() == waiting {
                    let best = |player: usize| {
                        let walls = options[player].iter().map(|option| known[option][1 - player].clone());
                        walls.reduce(|a, b| better(player, &a, &b)).unwrap_or_default()
                    };
                    let walls = taxed(&best(LEFT), &best(RIGHT));
                    known.insert(form, walls);
                }
            }
        }
        Ok(known)
    }

    /// Beside a number, every nimber has the thermograph of star, and whatever is positive has that of up.
    fn simplest_alike(&mut self, form: Form) -> Form {
        let Some(value) = self.as_closed(form) else { return form };
        let fuzzy = value.ups == 0 || (value.ups.abs(), value.star) == (1, 1);
        let alike = value.with(value.ups.signum(), fuzzy.into());
        self.closed(alike)
    }
}

/// At temperature `-1/2^k`, the walls are the number rounded up and down to a multiple of `1/2^k`.
fn walls_of_number(number: &Dyadic) -> [Wall; 2] {
    let mut walls = [Wall::new(), Wall::new()];
    for k in 0..=number.exponent() as i64 {
        let down = |number: &Dyadic| number.scaled(k).floor().scaled(-k);
        let temperature = Dyadic::new(-1, k as u64);
        extend(&mut walls[LEFT], (temperature.clone(), -&down(&-number)));
        extend(&mut walls[RIGHT], (temperature, down(number)));
    }
    walls
}

/// The better of two walls for the player, at each temperature.
fn better(player: usize, a: &Wall, b: &Wall) -> Wall {
    let mut wall = Wall::new();
    let mut below = None::<Corner>;
    for temperature in corners_of(a, b) {
        let (x, y) = (value_at(a, &temperature), value_at(b, &temperature));
        let gap = &x - &y;
        if let Some((lower, earlier)) = below
            && (&earlier * &gap).is_negative()
        {
            // One wall is upright here and the other slants, so the gap closes at rate 1.
            let crossing = &lower + &earlier.abs();
            extend(&mut wall, (crossing.clone(), value_at(a, &crossing)));
        }
        extend(&mut wall, (temperature.clone(), if player == LEFT { x.max(y) } else { x.min(y) }));
        below = Some((temperature, gap));
    }
    wall
}

/// The walls of a game, from the best that each player can move to: each pays the temperature, until they meet.
fn taxed(left: &Wall, right: &Wall) -> [Wall; 2] {
    let mut walls = [Wall::new(), Wall::new()];
    let scaffolds = |t: &Dyadic| [&value_at(left, t) - t, &value_at(right, t) + t];
    let gap = |t: &Dyadic| {
        let [high, low] = scaffolds(t);
        &high - &low
    };
    let mut temperatures = corners_of(left, right);
    let apart = temperatures.partition_point(|t| gap(t) > Dyadic::ZERO);
    if let Some(last) = apart.checked_sub(1).map(|place| &temperatures[place]) {
        // The gap closes at rate 2 where both scaffolds slant, as they do above every corner, and otherwise at rate 1.
        let slowly = temperatures.get(apart).is_some_and(|next| &gap(last) - &gap(next) == next - last);
        let meeting = last + &gap(last).scaled(if slowly { 0 } else { -1 });
        temperatures.insert(apart, meeting);
    }
    for temperature in temperatures.iter().take(apart + 1) {
        for (wall, value) in walls.iter_mut().zip(scaffolds(temperature)) {
            extend(wall, (temperature.clone(), value));
        }
    }
    walls
}

fn corners_of(a: &Wall, b: &Wall) -> Vec<Dyadic> {
    let mut temperatures: Vec<Dyadic> = a.iter().chain(b).map(|corner| corner.0.clone()).collect();
    temperatures.sort();
    temperatures.dedup();
    temperatures
}

fn value_at(wall: &Wall, temperature: &Dyadic) -> Dyadic {
    let above = wall.partition_point(|corner| corner.0 <= *temperature);
    let (lower, value) = &wall[above - 1];
    let slope = wall.get(above).map_or(0, |next| next.1.cmp(value) as i64);
    value + &(&(temperature - lower) * &slope.into())
}

/// Adds a corner, in place of the last if that would not bend the wall.
fn extend(wall: &mut Wall, corner: Corner) {
    if let [.., before, last] = &wall[..]
        && before.1.cmp(&last.1) == last.1.cmp(&corner.1)
    {
        wall.pop();
    }
    wall.push(corner);
}
