//! Text as people save it and mistype it.

mod decode;
mod paths;
mod suggest;

pub(crate) use decode::{composed, decode, decode_as, likely_encoding, plain};
pub(crate) use paths::as_saved;
pub(crate) use suggest::nearest;
