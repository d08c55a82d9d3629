//! Reading a position of one game as a position of another.

use std::sync::Arc;

use crate::game::Game;
use crate::ground::{Code, Position, Referee};
use crate::rules::Value;

/// Slots are matched by field and indices, values by what they are, and players by their order.
pub(super) struct Translation {
    /// For each slot of the first game, its place in the second, and what each of its codes becomes there.
    slots: Vec<(usize, Arc<[Option<Code>]>)>,
    /// Whether every slot keeps its place, its codes and the size of its domain.
    pub is_identity: bool,
}

impl Translation {
    /// `None` unless the games have the same kind of players and the same slots.
    pub fn between(from: &Game, to: &Game) -> Option<Self> {
        let ours = from.rules();
        let theirs = to.rules();
        if from.play() != to.play() || ours.domain_sizes().len() != theirs.domain_sizes().len() {
            return None;
        }
        let renamed =
            |value: &Value| match from.program().players.iter().position(|&name| *value == Value::Symbol(name)) {
                Some(player) => Value::Symbol(to.program().players[player]),
                None => value.clone(),
            };
        let mut slots: Vec<(usize, Arc<[Option<Code>]>)> = Vec::new();
        for (i, field) in ours.fields().iter().enumerate() {
            // A field may have been renamed, if no other bears its name.
            let unclaimed =
                theirs.fields().get(i).filter(|twin| ours.fields().iter().all(|field| field.name != twin.name));
            let twin = theirs.fields().iter().find(|twin| twin.name == field.name).or(unclaimed)?;
            for slot in field.slots.clone() {
                let indices: Vec<Value> = field.indices(slot).iter().map(renamed).collect();
                let place = twin.find(&indices)?;
                let codes = match slots.last() {
                    Some((last, codes))
                        if ours.domain(slot) == ours.domain(slot - 1)
                            && theirs.domain(place) == theirs.domain(*last) =>
                    {
                        Arc::clone(codes)
                    }
                    _ => ours.domain(slot).iter().map(|value| theirs.code(place, &renamed(value))).collect(),
                };
                slots.push((place, codes));
            }
        }
        let is_kept = |(slot, (place, codes)): (usize, &(usize, Arc<[_]>))| {
            slot == *place && codes.iter().zip(0..).all(|(&new, old)| new == Some(old))
        };
        let is_identity = ours.domain_sizes() == theirs.domain_sizes() && slots.iter().enumerate().all(is_kept);
        Some(Self { slots, is_identity })
    }

    /// `None` if a slot holds a value that the second game lacks.
    pub fn apply(&self, position: &Position) -> Option<Position> {
        let mut slots = vec![0; self.slots.len()];
        for (&code, (place, codes)) in position.slots.iter().zip(&self.slots) {
            slots[*place] = codes[code as usize]?;
        }
        Some(Position { slots, mover: position.mover })
    }
}
