//! Pictures of positions, graphs and game values, for the terminal and in SVG. No rule file says how it is drawn.

mod board;
mod canvas;
mod diagram;
mod geometry;
mod graph;
mod layout;
mod palette;
mod panel;
mod plan;
mod text;
mod thermograph;

pub(super) use board::Stage;
pub(super) use canvas::escaped;
pub(super) use diagram::OutcomeLook;
pub(crate) use graph::{Marks, graphs_svg};
pub(super) use thermograph::thermograph_svg;

use crate::error::Result;
use crate::game::Game;
use crate::ground::Position;
use crate::study::scene::Scene;

/// A position's state, without its mover, as painted and indented lines.
pub(crate) fn text(game: &Game, position: &Position) -> String {
    text::draw(&Scene::of(game.rules()), position)
}

pub(super) fn position_svg(game: &Game, position: &Position) -> Result<String> {
    Ok(Stage::new(&Scene::of(game.rules()))?.svg(game.title(), position))
}
