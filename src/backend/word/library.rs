//! Routines that are ready to run.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::code::{Code, Op, Output};
use super::interpret;
use crate::backend::Kernels;

/// Straight-line code from the words of a position to some cells of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Routine(u32);

/// Collects routines. Equal ones are kept once.
#[derive(Default)]
pub(crate) struct Linker {
    routines: IndexSet<Vec<Op>, FxBuildHasher>,
    operations: usize,
}

impl Linker {
    pub fn add(&mut self, code: &Code, outputs: &[Output]) -> Routine {
        let ops = code.schedule(outputs);
        let length = ops.len();
        let (index, is_new) = self.routines.insert_full(ops);
        self.operations += if is_new { length } else { 0 };
        Routine(index as u32)
    }

    /// In all the routines so far.
    pub fn operations(&self) -> usize {
        self.operations
    }

    pub fn link(self, kernels: Kernels) -> Library {
        let routines: Vec<Vec<Op>> = self.routines.into_iter().collect();
        let most =
            |cells: fn(&Op) -> Option<u32>| routines.iter().flatten().filter_map(cells).max().map_or(0, |c| c + 1);
        #[cfg(not(target_arch = "x86_64"))]
        let _ = kernels;
        Library {
            inputs: most(|op| if let Op::Input(cell) = *op { Some(cell) } else { None }) as usize,
            outputs: routines.iter().map(|ops| stored_cells(ops)).collect(),
            scratch: routines.iter().map(|ops| interpret::scratch_cells(ops)).max().unwrap_or(0),
            #[cfg(target_arch = "x86_64")]
            native: kernels.avx2().then(|| super::x86::Native::assemble(&routines)).flatten(),
            routines,
        }
    }
}

fn stored_cells(ops: &[Op]) -> u32 {
    ops.iter().map(|op| if let Op::Store(_, cell) = *op { cell + 1 } else { 0 }).max().unwrap_or(0)
}

pub(crate) struct Library {
    routines: Vec<Vec<Op>>,
    /// `None` where the processor lacks the instructions, or the system gives no memory to run code in.
    #[cfg(target_arch = "x86_64")]
    native: Option<super::x86::Native>,
    /// The most cells that any routine reads, that each writes, and that any needs for its work.
    inputs: usize,
    outputs: Vec<u32>,
    scratch: usize,
}

impl Library {
    /// How long the `scratch` of `run` has to be.
    pub fn scratch_cells(&self) -> usize {
        self.scratch
    }

    pub fn is_native(&self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.native.is_some();
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    #[inline(always)]
    pub fn run(&self, routine: Routine, input: &[u64], output: &mut [u64], scratch: &mut [u64]) {
        let index = routine.0 as usize;
        assert!(
            input.len() >= self.inputs && output.len() >= self.outputs[index] as usize && scratch.len() >= self.scratch
        );
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = &self.native {
            // SAFETY: the slices have just been found to hold every cell that the routine's operations name.
            return unsafe { native.run(index, input, output, scratch) };
        }
        interpret::run(&self.routines[index], input, output, scratch);
    }
}
