//! Checking saved tables against the rules.
//!
//! Each label has to be the best of the position's end and of the labels of its options. Grades rise by one with each
//! move wherever play can loop, so only the true labels are like that everywhere.

use std::path::Path;
use std::sync::Mutex;

use super::column::{Column, add};
use super::format::damaged;
use super::label::{Census, Labeller, Mishap};
use crate::backend::{Machine, Stop};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::{Position, Turn};
use crate::lock::locked;
use crate::space::Element;

/// What has been found in the tables of one game.
#[derive(Default)]
pub(crate) struct Audit {
    pub tables: usize,
    /// Those that hold, of the files of steps.
    pub files: u64,
    /// The results in those files, with orbits unfolded.
    pub results: u64,
    /// Whether every table has all its results.
    pub is_finished: bool,
    /// Each names a file.
    pub faults: Vec<Error>,
}

impl Audit {
    /// Keeps a fault, and passes on any other error.
    pub(super) fn note<T>(&mut self, checked: Result<T>) -> Result<Option<T>> {
        match checked {
            Err(fault) if fault.kind() == ErrorKind::Input => {
                // A damaged file is met again by every step that leads to it.
                if self.faults.iter().all(|known| known.to_string() != fault.to_string()) {
                    self.faults.push(fault);
                }
                Ok(None)
            }
            checked => checked.map(Some),
        }
    }

    /// The same for files that each hold so many results.
    pub(super) fn files(&mut self, checked: Result<Vec<u64>>) -> Result<()> {
        for results in self.note(checked)?.unwrap_or_default() {
            self.files += 1;
            self.results += results;
        }
        Ok(())
    }
}

/// Gives the number of results.
pub(super) fn check_labels(labeller: &Labeller, column: &Column, blame: &dyn Fn(Mishap) -> Error) -> Result<u64> {
    let census = Mutex::new(Census::new());
    let wrong = |how: &str| damaged(column.blocks.path(), how);
    let compare = |page: usize, labels: &[u32], counts: Census| {
        let saved = column.page(page)?;
        add(&mut locked(&census), counts);
        match (0..labels.len()).find(|&offset| saved.get(offset) != labels[offset]) {
            Some(offset) => Err(wrong(&format!("result {offset} of block {page} is not the best of its options"))),
            None => Ok(()),
        }
    };
    labeller.recompute(&compare).map_err(blame)?;
    if *locked(&census) != column.census {
        return Err(wrong("its counts are wrong"));
    }
    Ok(column.census.values().sum())
}

/// At the image of a position under each symmetry, play has to be the image of its own.
pub(super) fn check_symmetry(
    machine: &Machine,
    position: &Position,
    elements: &[Element],
    manifest: &Path,
) -> Result<()> {
    let images: Vec<Position> =
        elements.iter().map(|element| element.apply(position)).chain([position.clone()]).collect();
    let mut turns = match machine.turns(&images) {
        Ok(turns) => turns,
        Err(Stop::Error(error)) => return Err(error),
        Err(Stop::Fault(_)) => return Err(damaged(manifest, "the rules fail at one of its positions")),
    };
    let own = turns.pop().unwrap_or_default();
    let is_image = |(element, mut turn): (&Element, Turn)| {
        let mut image = own.clone();
        image.options.iter_mut().for_each(|option| option.position = element.apply(&option.position));
        image.options.sort();
        turn.options.sort();
        image == turn
    };
    if elements.iter().zip(turns).all(is_image) {
        Ok(())
    } else {
        Err(damaged(manifest, "its symmetry is not one of the rules"))
    }
}
