//! The files of a folder of tables, as `docs/table-format.md` defines them.

mod blocks;
mod codec;
mod disk;
mod manifest;

use std::path::Path;

pub(super) use self::blocks::{Blocks, Name};
pub(super) use self::codec::{Labels, decode_keys, encode_keys, encode_labels};
pub(super) use self::disk::{Disk, Scratch, names_in, unreadable};
pub(super) use self::manifest::{Manifest, StoredElement, hex, is_permutation};
use crate::error::Error;

pub(super) const VERSION: u32 = 1;
/// No block holds more positions than two to this power.
pub(super) const PAGE_BITS: u32 = 18;

/// The error for a file that is not as it was written.
pub(super) fn damaged(path: &Path, how: &str) -> Error {
    Error::input(format!("`{}` is damaged: {how}", path.display()))
        .advise("delete that file and run the command again, which solves its part anew")
}

pub(super) fn check_version(path: &Path, version: u32) -> Result<(), Error> {
    if version <= VERSION {
        return Ok(());
    }
    let path = path.display();
    Err(Error::input(format!("`{path}` has tables of format {version}, and this torere reads only up to {VERSION}"))
        .advise("use a later torere, or another folder"))
}
