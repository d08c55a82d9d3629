//! The names of values with loops.

use super::Sides;
use super::stopper::{Link, Moves, Stopper};
use crate::cgt::form::Form;
use crate::cgt::store::Forms;
use crate::cgt::{LEFT, RIGHT};
use crate::error::Result;

enum Piece {
    Text(&'static str),
    /// An option, and the vertex that has it.
    Option(Link, Option<u32>),
    Close(u32),
}

/// Braces that are open.
#[derive(Clone, Copy)]
struct Opening {
    /// The part of the text that is kept for a label.
    part: usize,
}

impl Forms<'_> {
    /// Stops soon after passing `length` bytes.
    pub(in crate::cgt) fn sides_text(&mut self, sides: &Sides, length: usize) -> Result<String> {
        let Sides([on, off]) = sides;
        if sides.0 == [LEFT, RIGHT].map(Stopper::endless) {
            return Ok("dud".into());
        }
        let onside = self.stopper_text(on, length)?;
        Ok(if on == off { onside } else { format!("{onside} & {}", self.stopper_text(off, length)?) })
    }

    fn stopper_text(&mut self, stopper: &Stopper, length: usize) -> Result<String> {
        let graph = match stopper {
            &Stopper::Short(form) => return self.text(form, length),
            Stopper::Loopy(graph) => graph,
        };
        let mut parts: Vec<String> = Vec::new();
        let mut open = vec![None::<Opening>; graph.len()];
        let mut labels = 0;
        let mut written = 0;
        let mut pending = vec![Piece::Option(Link::Vertex(0), None)];
        while let Some(piece) = pending.pop().filter(|_| written <= length) {
            let part = match piece {
                Piece::Text(text) => text.into(),
                Piece::Close(vertex) => {
                    open[vertex as usize] = None;
                    "}".into()
                }
                Piece::Option(Link::Short(form), _) => self.text(form, length - written)?,
                Piece::Option(Link::Vertex(vertex), from) if from == Some(vertex) => "pass".into(),
                Piece::Option(Link::Vertex(vertex), _) => {
                    if let Some(Opening { part }) = open[vertex as usize] {
                        if parts[part].is_empty() {
                            parts[part] = label(labels) + ":";
                            labels += 1;
                        }
                        parts[part].trim_end_matches(':').into()
                    } else if let Some(name) = self.loopy_name(&graph[vertex as usize], vertex) {
                        name
                    } else {
                        open[vertex as usize] = Some(Opening { part: parts.len() });
                        parts.push(String::new());
                        pending.extend(inside(&graph[vertex as usize], vertex).into_iter().rev());
                        "{".into()
                    }
                }
            };
            written += part.len();
            parts.push(part);
        }
        Ok(parts.concat())
    }

    /// Each named value has a pass for one player, and at most one option for the other.
    fn loopy_name(&self, moves: &Moves, vertex: u32) -> Option<String> {
        let passer = [LEFT, RIGHT].into_iter().find(|&player| moves[player] == [Link::Vertex(vertex)])?;
        let near = ["under", "over"][passer];
        match moves[1 - passer][..] {
            [] => Some(["on", "off"][passer].into()),
            [Link::Short(Form::ZERO)] => Some(near.into()),
            [Link::Short(form)] => match self.as_closed(form)? {
                value if value.is_number() => Some(format!("{value}+{near}")),
                value => (value.number.is_zero() && (value.ups, value.star) == (0, 1))
                    .then(|| ["upon", "-upon"][passer].into()),
            },
            _ => None,
        }
    }
}

fn inside(moves: &Moves, vertex: u32) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (side, end) in moves.iter().zip([Piece::Text("|"), Piece::Close(vertex)]) {
        for (place, &link) in side.iter().enumerate() {
            pieces.extend([Piece::Text(if place > 0 { "," } else { "" }), Piece::Option(link, Some(vertex))]);
        }
        pieces.push(end);
    }
    pieces
}

/// They stop short of `v`, which is down.
fn label(number: usize) -> String {
    const LETTERS: usize = 21;
    let letter = char::from(b'a' + (number % LETTERS) as u8);
    if number < LETTERS { letter.into() } else { format!("{letter}{}", number / LETTERS) }
}
