//! Running a routine one operation at a time, on any processor.

use super::code::Op;

/// The cells that `run` needs: one for each operation, and then those of the floods.
pub(super) fn scratch_cells(ops: &[Op]) -> usize {
    ops.iter().map(|op| if let Op::Flood(flood) = op { 1 + 2 * flood.seeds.len() } else { 1 }).sum()
}

pub(super) fn run(ops: &[Op], input: &[u64], output: &mut [u64], scratch: &mut [u64]) {
    let (values, floods) = scratch.split_at_mut(ops.len());
    let mut flooded = 0;
    for (place, op) in ops.iter().enumerate() {
        values[place] = match *op {
            Op::Const(value) => value,
            Op::Input(cell) => input[cell as usize],
            Op::Not(a) => !values[a.index()],
            Op::Binary(binary, a, b) => binary.apply(values[a.index()], values[b.index()]),
            Op::Rotate(a, by) => values[a.index()].rotate_right(by),
            Op::CountOnes(a) => values[a.index()].count_ones().into(),
            Op::Select(test, then, otherwise) => {
                values[if values[test.index()] == 0 { otherwise } else { then }.index()]
            }
            Op::Entry(index, ref entries) => usize::try_from(values[index.index()])
                .ok()
                .and_then(|i| entries.get(i))
                .map_or(0, |&entry| entry as u64),
            Op::Flood(ref flood) => {
                let reached = &mut floods[flooded..flooded + flood.seeds.len()];
                reached.iter_mut().zip(&flood.seeds).for_each(|(word, seed)| *word = values[seed.index()]);
                let mut fresh = u64::MAX;
                while std::mem::take(&mut fresh) != 0 {
                    for way in &flood.ways {
                        let heads = reached[way.from as usize].rotate_right(way.rotation) & values[way.open.index()];
                        fresh |= heads & !reached[way.to as usize];
                        reached[way.to as usize] |= heads;
                    }
                }
                flooded += reached.len();
                (flooded - reached.len()) as u64
            }
            Op::Flooded(flood, word) => floods[values[flood.index()] as usize + word as usize],
            Op::Store(a, cell) => {
                output[cell as usize] = values[a.index()];
                continue;
            }
            Op::StopIfZero(a) if values[a.index()] == 0 => return,
            Op::StopIfZero(_) => continue,
        };
    }
}
