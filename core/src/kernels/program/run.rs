//! Runs a plan's steps on one block of rows after another.
//!
//! Each kind of step is a small function for each instruction set, since one large function would spill registers.

use std::mem::MaybeUninit;

use super::operations::Kind;
use super::plan::{FILE_SIZE, MOST_WORDS, Plan, Register, Step, VIEWS};
use super::{BLOCK, Isa};

#[repr(align(64))]
struct File(MaybeUninit<[u8; FILE_SIZE]>);

/// Returns how many rows come before the first that exits.
///
/// # Safety
/// `sources` are a uniform and columns of `rows` values, of the sizes that the plan's body has.
pub(super) unsafe fn run(isa: Isa, plan: &Plan, sources: &[*mut u8], rows: usize) -> usize {
    let mut file = File(MaybeUninit::uninit());
    let file = file.0.as_mut_ptr().cast::<u8>();
    if rows < BLOCK {
        // Operations read whole registers, and only a full block would fill those that are loaded.
        // SAFETY: a plan's file is at most `FILE_SIZE` bytes.
        unsafe { file.write_bytes(0, plan.file_size) };
    }
    let mut block = Block { isa, bases: [file; VIEWS], sources, start: 0, rows: 0 };
    let mut steps = &plan.setup;
    // The setup runs as a first block of no rows, so that the steps' code is here once.
    loop {
        let wanted = block.rows;
        for step in steps {
            // SAFETY: the block lies within the caller's rows, and the steps run in the plan's order.
            unsafe { block.take(step) };
        }
        block.start += block.rows;
        if block.rows < wanted || block.start == rows {
            return block.start;
        }
        (steps, block.rows) = (&plan.block, BLOCK.min(rows - block.start));
    }
}

/// Calls a function that moves rows, with their number last. That is a constant for a full block.
macro_rules! transfer {
    ($block:ident, $function:expr, $($argument:ident),+) => {{
        let rows = $block.rows;
        $block.isa.run(
            #[inline(always)]
            move || if rows == BLOCK { $function($($argument),+, BLOCK) } else { $function($($argument),+, rows) },
        )
    }};
}

/// Does a transfer whose function has a number of words as its constant parameter.
macro_rules! transfer_words {
    ($block:ident, $words:expr, $function:ident, $($argument:ident),+) => {
        match $words {
            1 => transfer!($block, $function::<1>, $($argument),+),
            2 => transfer!($block, $function::<2>, $($argument),+),
            3 => transfer!($block, $function::<3>, $($argument),+),
            4 => transfer!($block, $function::<4>, $($argument),+),
            5 => transfer!($block, $function::<5>, $($argument),+),
            6 => transfer!($block, $function::<6>, $($argument),+),
            7 => transfer!($block, $function::<7>, $($argument),+),
            _ => transfer!($block, $function::<MOST_WORDS>, $($argument),+),
        }
    };
}

struct Block<'a> {
    isa: Isa,
    /// What a register is an offset from: the file first, and then an address for each source's view.
    bases: [*mut u8; VIEWS],
    sources: &'a [*mut u8],
    start: usize,
    /// At most `BLOCK`.
    rows: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn at(&self, register: Register) -> *mut u8 {
        self.bases[usize::from(register) % VIEWS].wrapping_add(register.into())
    }

    #[inline(always)]
    fn first_row(&self, source: usize, stride: usize) -> *mut u8 {
        self.sources[source].wrapping_add(self.start * stride)
    }

    /// # Safety
    /// The sources have this block's rows, and the plan's earlier steps have run on the file.
    #[inline(always)]
    unsafe fn take(&mut self, step: &Step) {
        let (isa, file, rows) = (self.isa, self.bases[0], self.rows);
        // SAFETY: the plan keeps each register within the aligned file, and writes it before it is read. The check
        // keeps each field within its row, and columns are reached without assuming any alignment. A view is of
        // the column itself only if that has a full block.
        unsafe {
            match *step {
                Step::Compute { operation, output, inputs: [a, b, c] } => {
                    operation.apply(isa, self.at(output), [self.at(a), self.at(b), self.at(c)]);
                }
                Step::View { source, register } => {
                    let mut values = self.first_row(source, 4);
                    if rows < BLOCK {
                        let copy = file.add(usize::from(register) - source);
                        copy.copy_from_nonoverlapping(values, rows * 4);
                        // The rest of the register may never have been written.
                        copy.add(rows * 4).write_bytes(0, (BLOCK - rows) * 4);
                        values = copy;
                    }
                    self.bases[source] = values.wrapping_sub(register.into());
                }
                Step::Split { source, words, first } => {
                    let (column, first) = (self.first_row(source, words * 4).cast(), self.at(first).cast());
                    transfer_words!(self, words, split, column, first);
                }
                Step::Merge { source, words, ref inputs } => {
                    let column = self.first_row(source, words * 4).cast();
                    transfer_words!(self, words, merge, column, file, inputs);
                }
                Step::Gather { field, stride, output } => {
                    let (first, output) = (self.first_row(field.source, stride).add(field.offset), self.at(output));
                    match field.width {
                        1 => gather::<u8, u32>(first, stride, output.cast(), rows),
                        4 => gather::<u32, u32>(first, stride, output.cast(), rows),
                        _ => gather::<u64, u64>(first, stride, output.cast(), rows),
                    }
                }
                Step::Scatter { field, stride, input } => {
                    let (first, input) = (self.first_row(field.source, stride).add(field.offset), self.at(input));
                    match field.width {
                        1 => scatter(first, stride, input.cast(), rows, |word: u32| word as u8),
                        4 => scatter(first, stride, input.cast(), rows, |word: u32| word),
                        _ => scatter(first, stride, input.cast(), rows, |double: u64| double),
                    }
                }
                Step::Constant { kind: Kind::Word, bits, output } => fill(isa, self.at(output), bits as u32),
                Step::Constant { kind: Kind::Double, bits, output } => fill(isa, self.at(output), bits),
                Step::Uniform { field, output } => {
                    let value = self.sources[0].add(field.offset);
                    match field.width {
                        1 => fill(isa, self.at(output), u32::from(value.read())),
                        4 => fill(isa, self.at(output), value.cast::<u32>().read_unaligned()),
                        _ => fill(isa, self.at(output), value.cast::<u64>().read_unaligned()),
                    }
                }
                Step::Exit { input } => {
                    let words = &*self.at(input).cast();
                    self.rows = rows.min(isa.run(
                        #[inline(always)]
                        || leading_zeros(words),
                    ));
                }
            }
        }
    }
}

#[inline(always)]
fn leading_zeros(words: &[u32; BLOCK]) -> usize {
    let mut any = 0;
    for &word in words {
        any |= word;
    }
    if any == 0 {
        return BLOCK;
    }
    let mut first = BLOCK as u32;
    for (row, &word) in words.iter().enumerate() {
        first = first.min(if word != 0 { row as u32 } else { BLOCK as u32 });
    }
    first as usize
}

/// # Safety
/// `register` is one for values of `T`'s size.
#[inline(always)]
unsafe fn fill<T: Copy>(isa: Isa, register: *mut u8, value: T) {
    isa.run(
        #[inline(always)]
        // SAFETY: a register has room for `BLOCK` values.
        move || unsafe { register.cast::<[T; BLOCK]>().write([value; BLOCK]) },
    );
}

/// # Safety
/// `column` has `rows` rows of `WORDS` words, `rows` is at most `BLOCK`, and `first` starts `WORDS` registers.
#[inline(always)]
unsafe fn split<const WORDS: usize>(column: *const u32, first: *mut u32, rows: usize) {
    for row in 0..rows.min(BLOCK) {
        for word in 0..WORDS {
            // SAFETY: the row and the word are below the counts that the caller promises.
            unsafe { first.add(word * BLOCK + row).write(column.add(row * WORDS + word).read_unaligned()) };
        }
    }
}

/// # Safety
/// `column` has `rows` rows of `WORDS` words, and the first `WORDS` inputs are registers of `file` with as many.
#[inline(always)]
unsafe fn merge<const WORDS: usize>(column: *mut u32, file: *mut u8, inputs: &[Register; MOST_WORDS], rows: usize) {
    let inputs = *inputs;
    for row in 0..rows {
        for (word, &input) in inputs[..WORDS].iter().enumerate() {
            // SAFETY: the row and the word are below the counts that the caller promises.
            unsafe {
                let value = file.add(input.into()).cast::<u32>().add(row).read();
                column.add(row * WORDS + word).write_unaligned(value);
            }
        }
    }
}

/// # Safety
/// There are `rows` fields, `stride` bytes apart from `first` on, and `output` has room for as many values.
#[inline(always)]
unsafe fn gather<Stored, T: From<Stored>>(first: *const u8, stride: usize, output: *mut T, rows: usize) {
    for row in 0..rows {
        // SAFETY: the row is below the count that the caller promises for both sides.
        unsafe { output.add(row).write(first.add(row * stride).cast::<Stored>().read_unaligned().into()) };
    }
}

/// # Safety
/// There are `rows` fields, `stride` bytes apart from `first` on, and `input` has as many values.
#[inline(always)]
unsafe fn scatter<T, Stored>(
    first: *mut u8,
    stride: usize,
    input: *const T,
    rows: usize,
    narrow: impl Fn(T) -> Stored,
) {
    for row in 0..rows {
        // SAFETY: the row is below the count that the caller promises for both sides.
        unsafe { first.add(row * stride).cast::<Stored>().write_unaligned(narrow(input.add(row).read())) };
    }
}
