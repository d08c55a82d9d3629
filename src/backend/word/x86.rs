//! Routines as x86-64 machine code, with BMI1, BMI2 and POPCNT.
//!
//! A routine has no branches but its floods and its early stops, so registers are given out in one pass. When they run
//! out, the word that is next needed latest goes to memory, and is used from there.
#![allow(clippy::useless_conversion, clippy::used_underscore_binding, reason = "`dynasm!` expands to these")]

use dynasmrt::x64::Assembler;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, ExecutableBuffer, dynasm};
use rustc_hash::FxHashMap;

use super::code::{Binary, Flood, Op, Word};

/// `rax` and `rdx` are temporary, which is why the third argument is unused.
type Entry = unsafe extern "sysv64" fn(*const u64, *mut u64, usize, *mut u64, *const u64);

const RAX: u8 = 0;
const RDX: u8 = 2;
const INPUT: u8 = 7;
const OUTPUT: u8 = 6;
const SCRATCH: u8 = 1;
const POOL: u8 = 8;
const CALLER_SAVED: [u8; 3] = [9, 10, 11];
const CALLEE_SAVED: [u8; 6] = [3, 5, 12, 13, 14, 15];
/// A routine this short is quicker without saving any registers.
const SHORT: usize = 24;

pub(super) struct Native {
    /// Holds what the entries point at.
    _buffer: ExecutableBuffer,
    entries: Vec<Entry>,
    /// Constants and tables.
    pool: Vec<u64>,
}

impl Native {
    pub fn assemble(routines: &[Vec<Op>]) -> Option<Self> {
        let mut assembler = Assembler::new().ok()?;
        let mut pool = Pool::default();
        let mut offsets = Vec::new();
        for ops in routines {
            dynasm!(assembler; .arch x64; .align 16);
            offsets.push(assembler.offset());
            Emitter::new(&mut assembler, &mut pool, ops).routine();
        }
        assembler.commit().ok()?;
        let buffer = assembler.finalize().ok()?;
        // SAFETY: each offset is the start of a routine, which `Emitter` wrote for this calling convention.
        let entry = |&offset| unsafe { std::mem::transmute::<*const u8, Entry>(buffer.ptr(offset)) };
        Some(Self { entries: offsets.iter().map(entry).collect(), _buffer: buffer, pool: pool.cells })
    }

    /// # Safety
    /// The slices hold every cell that the routine's operations name, and `scratch` as many as the interpreter needs.
    /// The code touches no other memory: it spills at most one cell an operation, a flood takes two cells a word, and
    /// an index into the pool is first clamped to its table.
    #[inline(always)]
    pub unsafe fn run(&self, routine: usize, input: &[u64], output: &mut [u64], scratch: &mut [u64]) {
        // SAFETY: as the caller promises; and `self` keeps the code mapped.
        unsafe {
            self.entries[routine](input.as_ptr(), output.as_mut_ptr(), 0, scratch.as_mut_ptr(), self.pool.as_ptr());
        }
    }
}

#[derive(Default)]
struct Pool {
    cells: Vec<u64>,
    offsets: FxHashMap<Vec<u64>, i32>,
}

impl Pool {
    fn offset(&mut self, cells: Vec<u64>) -> i32 {
        *self.offsets.entry(cells).or_insert_with_key(|cells| {
            self.cells.extend(cells);
            8 * (self.cells.len() - cells.len()) as i32
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Register(u8),
    /// A base register and an offset in bytes.
    Memory(u8, i32),
}

/// One instruction whose last register-or-memory operand is a `Place`.
macro_rules! emit {
    ($emitter:expr; $name:ident $($register:expr),* => $place:expr $(, $immediate:expr)?) => {
        match $place {
            Place::Register(source) => dynasm!($emitter.assembler; .arch x64; $name $(Rq($register),)* Rq(source) $(, $immediate)?),
            Place::Memory(base, offset) => {
                dynasm!($emitter.assembler; .arch x64; $name $(Rq($register),)* QWORD [Rq(base) + offset] $(, $immediate)?)
            }
        }
    };
}

struct Emitter<'a> {
    assembler: &'a mut Assembler,
    pool: &'a mut Pool,
    ops: &'a [Op],
    places: Vec<Place>,
    /// For each word, the operations that have yet to read it, the next one last.
    readers: Vec<Vec<u32>>,
    /// Each register with the word that it holds.
    registers: Vec<(u8, Option<Word>)>,
    /// The bytes of scratch that are in use, and the spilled words' cells among them that are free again.
    scratch: i32,
    spare: Vec<i32>,
    exit: DynamicLabel,
}

impl<'a> Emitter<'a> {
    fn new(assembler: &'a mut Assembler, pool: &'a mut Pool, ops: &'a [Op]) -> Self {
        let mut readers = vec![Vec::new(); ops.len()];
        for (place, op) in ops.iter().enumerate().rev() {
            op.operands().iter().for_each(|operand| readers[operand.index()].push(place as u32));
        }
        let saved: &[u8] = if ops.len() <= SHORT { &[] } else { &CALLEE_SAVED };
        let registers = CALLER_SAVED.iter().chain(saved).map(|&register| (register, None)).collect();
        let exit = assembler.new_dynamic_label();
        Self { assembler, pool, ops, places: Vec::new(), readers, registers, scratch: 0, spare: Vec::new(), exit }
    }

    fn routine(mut self) {
        let saved = &CALLEE_SAVED[..self.registers.len() - CALLER_SAVED.len()];
        for &register in saved {
            dynasm!(self.assembler; .arch x64; push Rq(register));
        }
        for op in self.ops {
            let place = self.operation(op);
            self.places.push(place);
        }
        dynasm!(self.assembler; .arch x64; =>self.exit);
        for &register in saved.iter().rev() {
            dynasm!(self.assembler; .arch x64; pop Rq(register));
        }
        dynasm!(self.assembler; .arch x64; ret);
    }

    /// Where the result then is.
    fn operation(&mut self, op: &Op) -> Place {
        // An operand stays where it is until this operation's code has run: only then is its register written, or its
        // cell used again.
        let operands: Vec<Place> = op.operands().iter().map(|operand| self.places[operand.index()]).collect();
        let freed = self.release(op);
        let place = match *op {
            Op::Const(value) => Place::Memory(POOL, self.pool.offset(vec![value])),
            Op::Input(cell) if self.readers[self.places.len()].len() < 3 => Place::Memory(INPUT, 8 * cell as i32),
            Op::Flood(ref flood) => self.flood(flood, &operands),
            Op::Store(_, cell) => {
                let source = self.in_register(operands[0], RAX);
                dynasm!(self.assembler; .arch x64; mov [Rq(OUTPUT) + (8 * cell as i32)], Rq(source));
                operands[0]
            }
            Op::StopIfZero(_) => {
                self.test(operands[0]);
                dynasm!(self.assembler; .arch x64; jz =>self.exit);
                operands[0]
            }
            _ => {
                let target = self.allocate(&operands);
                self.compute(op, &operands, target);
                Place::Register(target)
            }
        };
        self.spare.extend(freed);
        place
    }

    /// Frees the registers of operands that are read for the last time, and gives their spill cells.
    fn release(&mut self, op: &Op) -> Vec<i32> {
        let mut freed = Vec::new();
        for operand in op.operands() {
            self.readers[operand.index()].pop();
            if self.readers[operand.index()].is_empty() {
                self.registers.iter_mut().filter(|held| held.1 == Some(operand)).for_each(|held| held.1 = None);
                if let Place::Memory(SCRATCH, offset) = self.places[operand.index()] {
                    freed.push(offset);
                }
            }
        }
        freed
    }

    /// A register for the result. It may be an operand's.
    fn allocate(&mut self, operands: &[Place]) -> u8 {
        let urgency = |&(register, held): &(u8, Option<Word>)| match held {
            Some(word) => self.readers[word.index()].last().map_or(0, |&reader| u64::from(reader)),
            None => u64::MAX - operands.iter().position(|&at| at == Place::Register(register)).unwrap_or(3) as u64,
        };
        let chosen = (0..self.registers.len()).max_by_key(|&i| urgency(&self.registers[i])).unwrap_or(0);
        let (register, evicted) = self.registers[chosen];
        if let Some(word) = evicted {
            self.places[word.index()] = if let Op::Input(cell) = self.ops[word.index()] {
                Place::Memory(INPUT, 8 * cell as i32)
            } else {
                let offset = self.spare.pop().unwrap_or_else(|| self.reserve(1));
                dynasm!(self.assembler; .arch x64; mov [Rq(SCRATCH) + offset], Rq(register));
                Place::Memory(SCRATCH, offset)
            };
        }
        self.registers[chosen].1 = Some(Word(self.places.len() as u32));
        register
    }

    fn reserve(&mut self, cells: usize) -> i32 {
        self.scratch += 8 * cells as i32;
        self.scratch - 8 * cells as i32
    }

    fn copy(&mut self, target: u8, source: Place) {
        if source != Place::Register(target) {
            emit!(self; mov target => source);
        }
    }

    fn in_register(&mut self, source: Place, temporary: u8) -> u8 {
        let Place::Register(register) = source else {
            self.copy(temporary, source);
            return temporary;
        };
        register
    }

    fn test(&mut self, source: Place) {
        let register = self.in_register(source, RAX);
        dynasm!(self.assembler; .arch x64; test Rq(register), Rq(register));
    }

    fn compute(&mut self, op: &Op, operands: &[Place], target: u8) {
        match *op {
            Op::Input(cell) => self.copy(target, Place::Memory(INPUT, 8 * cell as i32)),
            Op::Not(_) => {
                self.copy(target, operands[0]);
                dynasm!(self.assembler; .arch x64; not Rq(target));
            }
            Op::Binary(binary, ..) => self.binary(binary, operands[0], operands[1], target),
            Op::Rotate(_, by) => emit!(self; rorx target => operands[0], by as i8),
            Op::CountOnes(_) => emit!(self; popcnt target => operands[0]),
            Op::Select(..) => {
                self.test(operands[0]);
                if operands[1] == Place::Register(target) {
                    emit!(self; cmovz target => operands[2]);
                } else {
                    self.copy(target, operands[2]);
                    emit!(self; cmovnz target => operands[1]);
                }
            }
            Op::Entry(_, ref entries) => {
                let table = self.pool.offset(entries.iter().map(|&entry| entry as u64).chain([0]).collect());
                dynasm!(self.assembler; .arch x64; mov eax, entries.len() as i32);
                emit!(self; cmp RAX => operands[0]);
                emit!(self; cmova RAX => operands[0]);
                dynasm!(self.assembler; .arch x64; mov Rq(target), [Rq(POOL) + rax * 8 + table]);
            }
            Op::Flooded(_, word) => {
                let Place::Memory(_, offset) = operands[0] else { unreachable!("a flood lies in scratch") };
                self.copy(target, Place::Memory(SCRATCH, offset + 8 * word as i32));
            }
            Op::Const(_) | Op::Flood(_) | Op::Store(..) | Op::StopIfZero(_) => unreachable!("these need no register"),
        }
    }

    fn binary(&mut self, binary: Binary, a: Place, mut b: Place, target: u8) {
        match binary {
            Binary::Without => {
                let removed = self.in_register(b, RAX);
                return emit!(self; andn target, removed => a);
            }
            Binary::ShiftRight => {
                let value = self.in_register(a, RAX);
                let by = self.in_register(b, RDX);
                return dynasm!(self.assembler; .arch x64; shrx Rq(target), Rq(value), Rq(by));
            }
            Binary::Divide => {
                self.copy(RAX, a);
                dynasm!(self.assembler; .arch x64; cqo);
                emit!(self; idiv => b);
                return self.copy(target, Place::Register(RAX));
            }
            _ if b != Place::Register(target) => self.copy(target, a),
            _ if binary.commutes() => b = a,
            _ => {
                self.copy(RAX, b);
                self.copy(target, a);
                b = Place::Register(RAX);
            }
        }
        match binary {
            Binary::And => emit!(self; and target => b),
            Binary::Or => emit!(self; or target => b),
            Binary::Xor => emit!(self; xor target => b),
            Binary::Add => emit!(self; add target => b),
            Binary::Subtract => emit!(self; sub target => b),
            _ => emit!(self; imul target => b),
        }
    }

    /// What is reached lies in scratch, and after it what had been reached before the last round.
    fn flood(&mut self, flood: &Flood, operands: &[Place]) -> Place {
        let words = flood.seeds.len();
        let reached = self.reserve(words);
        let before = self.reserve(words);
        let cells = || (0..8 * words as i32).step_by(8);
        for (cell, &seed) in cells().zip(operands) {
            let seed = self.in_register(seed, RAX);
            dynasm!(self.assembler; .arch x64; mov [Rq(SCRATCH) + (reached + cell)], Rq(seed));
        }
        let round = self.assembler.new_dynamic_label();
        dynasm!(self.assembler; .arch x64; =>round);
        for cell in cells() {
            let (now, then) = (reached + cell, before + cell);
            dynasm!(self.assembler; .arch x64; mov rax, [rcx + now]; mov [rcx + then], rax);
        }
        // `rax` holds the word that is being added to.
        let mut ways = flood.ways.iter().zip(&operands[words..]).peekable();
        while let Some(&(&first, _)) = ways.peek() {
            let to = reached + 8 * first.to as i32;
            dynasm!(self.assembler; .arch x64; mov rax, [rcx + to]);
            while let Some((way, &open)) = ways.next_if(|(way, _)| way.to == first.to) {
                let from = Place::Memory(SCRATCH, reached + 8 * way.from as i32);
                emit!(self; rorx RDX => if way.from == way.to { Place::Register(RAX) } else { from }, way.rotation as i8);
                emit!(self; and RDX => open);
                dynasm!(self.assembler; .arch x64; or rax, rdx);
            }
            dynasm!(self.assembler; .arch x64; mov [rcx + to], rax);
        }
        for cell in cells() {
            let (now, then) = (reached + cell, before + cell);
            dynasm!(self.assembler; .arch x64; mov rax, [rcx + now]; cmp rax, [rcx + then]; jne =>round);
        }
        Place::Memory(SCRATCH, reached)
    }
}
