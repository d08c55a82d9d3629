//! A loaded game and its lazily computed answers: the one door for the command line, the REPL and the library.

mod answers;
mod best;
pub(crate) mod catalogue;
pub(crate) mod check;
pub(crate) mod compare;
mod context;
#[cfg(test)]
mod differential;
mod fault;
mod game;
pub(crate) mod graphs;
mod lazy;
mod open;
mod oracle;
pub(crate) mod puzzle;
mod region;
mod reprint;
pub(crate) mod scene;
pub(crate) mod stable;
mod summary;
pub(crate) mod table;
pub(crate) mod tablebase;
pub(crate) mod values;

pub(crate) use best::{Line, LineEnd, Rated, Worth};
pub(crate) use context::{Context, Remark, on_deep_stack};
pub(crate) use game::Game;
pub(crate) use lazy::Lazy;
pub(crate) use open::Setup;
pub(crate) use summary::{Scope, Tally};
