//! Which rules ever come into play.

use std::collections::BTreeSet;

use super::Space;
use crate::backend::{Gauge, LANES, Registers};
use crate::error::{Error, Result};
use crate::ground::{Ground, Term};

#[derive(Default)]
pub(crate) struct Usage {
    /// The move declarations that are legal somewhere, by [`GroundMove::rule`](crate::ground::GroundMove::rule).
    pub moves: BTreeSet<usize>,
    /// The end rules that hold somewhere, by their place in [`Side::ends`](crate::ground::Side::ends).
    pub ends_holding: BTreeSet<usize>,
    /// Those that are somewhere the first to hold.
    pub ends_deciding: BTreeSet<usize>,
}

impl Space {
    pub fn usage(&self, ground: &Ground) -> Result<Usage> {
        let conditions = ground
            .sides
            .iter()
            .flat_map(|side| side.ends.iter().map(|end| end.when).chain(side.moves.iter().map(|m| m.guard)));
        let gauge =
            Gauge::new(&ground.terms, &conditions.collect::<Vec<Term>>(), &self.machine.layout, self.machine.kernels)?;
        let threads = self.each_orbit(<(Usage, Registers)>::default, |(usage, registers), _, orbits| {
            for keys in orbits.keys.chunks(LANES * gauge.words) {
                let reading = gauge.read(keys, registers);
                let mut roots = 0..;
                for (mover, side) in ground.sides.iter().enumerate() {
                    let moving = reading.moving(mover);
                    let mut playing = moving;
                    for (end, root) in (0..side.ends.len()).zip(&mut roots) {
                        usage.ends_holding.extend((reading.holds(root) & moving).any().then_some(end));
                        usage.ends_deciding.extend((reading.holds(root) & playing).any().then_some(end));
                        playing = playing & !reading.holds(root);
                    }
                    let legal =
                        side.moves.iter().zip(&mut roots).filter(|&(_, root)| (reading.holds(root) & playing).any());
                    usage.moves.extend(legal.map(|(ground, _)| ground.rule));
                }
            }
            Ok::<(), Error>(())
        })?;
        let mut all = Usage::default();
        for (usage, _) in threads {
            all.moves.extend(usage.moves);
            all.ends_holding.extend(usage.ends_holding);
            all.ends_deciding.extend(usage.ends_deciding);
        }
        Ok(all)
    }
}
