//! A loaded game and its lazily computed answers: the one door for the command line, the REPL and the library.

mod answers;
mod best;
mod context;
#[cfg(test)]
mod differential;
mod fault;
pub(crate) mod graphs;
mod lazy;
mod loaded;
mod open;
mod oracle;
pub(crate) mod puzzle;
mod region;
mod reprint;
pub(crate) mod values;

pub(crate) use best::{Line, LineEnd, Rated, Worth};
pub(crate) use context::{Context, Remark, on_deep_stack};
pub(crate) use lazy::Lazy;
pub(crate) use loaded::Game;
pub(crate) use open::Setup;
pub(crate) use region::Region;
