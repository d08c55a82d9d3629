//! The ground rules at one position, in word-wide operations. This is what search runs.
//!
//! A position lies in bit planes, so terms of one shape at many sites are a few rotations and masks, as in a program
//! written with bitboards. The operations are straight-line code, which is assembled for x86-64 and otherwise interpreted.

mod code;
mod effects;
mod interpret;
mod library;
mod lower;
mod planes;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use self::code::{Output, Word};
pub(crate) use self::library::{Library, Linker, Routine};
pub(crate) use self::lower::WordLowering;
pub(crate) use self::planes::Planes;
pub(crate) use self::vector::{Lane, Vector, pack};
