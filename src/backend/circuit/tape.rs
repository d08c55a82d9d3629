//! A circuit put in order, with its gates assigned to registers.

use smallvec::{SmallVec, smallvec};

use super::{Circuit, Gate, Spread, Wire};

/// Every gate is run as a multiplexer. With several kinds, the choice among them would be mispredicted all through a
/// long tape, and cost several times as much as the work.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) target: u32,
    pub(super) condition: u32,
    /// The registers to take where the condition holds, and where it does not.
    pub(super) branches: [u32; 2],
    /// For each branch, all ones if it is negated.
    pub(super) negations: [u64; 2],
}

/// A spread in a tape.
#[derive(Debug)]
pub(super) struct Placed {
    /// How many instructions run before it.
    pub(super) after: usize,
    pub(super) spread: Spread,
    /// The register of each vertex.
    pub(super) vertices: Vec<u32>,
}

/// Here a wire names a register, not a gate. Register 0 is false, and the key's bits come next.
#[derive(Debug)]
pub(crate) struct Tape {
    pub(super) instructions: Vec<Instruction>,
    pub(super) spreads: Vec<Placed>,
    pub(super) registers: usize,
    pub(super) outputs: Vec<Wire>,
}

impl Circuit {
    /// Keeps only the gates that the outputs need, and reuses a register once its gate has been read for the last time.
    pub fn tape(&self, outputs: &[Wire]) -> Tape {
        let fixed = 1 + 64 * self.words;
        let last_read = self.last_reads(outputs);
        let mut homes: Vec<u32> = (0..self.gates.len() as u32).collect();
        let mut free = Vec::new();
        let mut registers = fixed as u32;
        let mut take = |free: &mut Vec<u32>| {
            free.pop().unwrap_or_else(|| {
                registers += 1;
                registers - 1
            })
        };
        let placed =
            |homes: &[u32], wire: Wire| Wire::from_gate(homes[wire.gate()] as usize).negated_if(wire.negated());
        let mut instructions = Vec::new();
        let mut spreads = Vec::new();
        for (index, &gate) in self.gates.iter().enumerate().skip(fixed).filter(|&(index, _)| last_read[index] > 0) {
            let wires = match gate {
                Gate::And(a, b) if a.negated() => [!a, Wire::FALSE, b],
                Gate::And(a, b) => [a, b, Wire::FALSE],
                Gate::Xor(a, b) => [a, !b, b],
                Gate::Mux(condition, a, b) => [condition, a, b],
                Gate::Reached(_, 0) => [Wire::FALSE; 3],
                Gate::Reached(..) | Gate::False | Gate::Input(_) => continue,
            };
            if let Gate::Reached(id, _) = gate {
                let Spread { seeds, arcs } = &self.spreads[id];
                homes[index..][..seeds.len()].fill_with(|| take(&mut free));
                let arcs = arcs.iter().map(|&(from, to, open)| (from, to, placed(&homes, open))).collect();
                let spread = Spread { seeds: seeds.iter().map(|&seed| placed(&homes, seed)).collect(), arcs };
                let vertices = homes[index..][..seeds.len()].to_vec();
                spreads.push(Placed { after: instructions.len(), spread, vertices });
            } else {
                homes[index] = take(&mut free);
                let [condition, branches @ ..] = wires.map(|wire| homes[wire.gate()]);
                let negations = [wires[1], wires[2]].map(|wire| if wire.negated() { u64::MAX } else { 0 });
                instructions.push(Instruction { target: homes[index], condition, branches, negations });
            }
            let read = self.inputs_of(index).into_iter();
            free.extend(read.filter(|&input| input >= fixed && last_read[input] == index).map(|input| homes[input]));
        }
        let outputs = outputs.iter().map(|&wire| placed(&homes, wire)).collect();
        Tape { instructions, spreads, registers: registers as usize, outputs }
    }

    /// For each gate, the last gate that reads it; 0 if it is not needed.
    fn last_reads(&self, outputs: &[Wire]) -> Vec<usize> {
        let mut last_read = vec![0; self.gates.len()];
        for output in outputs {
            last_read[output.gate()] = usize::MAX;
        }
        for index in (0..self.gates.len()).rev() {
            match self.gates[index] {
                _ if last_read[index] == 0 => {}
                // A spread runs where its first vertex stands.
                Gate::Reached(_, vertex @ 1..) => last_read[index - vertex as usize] = usize::MAX,
                _ => self.inputs_of(index).into_iter().for_each(|input| last_read[input] = last_read[input].max(index)),
            }
        }
        last_read
    }

    fn inputs_of(&self, index: usize) -> SmallVec<[usize; 3]> {
        let mut inputs: SmallVec<_> = match self.gates[index] {
            Gate::False | Gate::Input(_) => SmallVec::new(),
            Gate::And(a, b) | Gate::Xor(a, b) => smallvec![a.gate(), b.gate()],
            Gate::Mux(c, a, b) => smallvec![c.gate(), a.gate(), b.gate()],
            Gate::Reached(id, _) => {
                let Spread { seeds, arcs } = &self.spreads[id];
                seeds.iter().chain(arcs.iter().map(|arc| &arc.2)).map(|wire| wire.gate()).collect()
            }
        };
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }
}

impl Tape {
    pub fn len(&self) -> usize {
        self.instructions.len()
    }
}
