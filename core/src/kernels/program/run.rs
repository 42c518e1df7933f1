//! Runs a plan's steps on one block of rows after another.
//!
//! Steps work on full blocks. For the last rows, and for those before an exit, they are given copies of the columns,
//! of which only the wanted rows are written back.

use std::mem::MaybeUninit;

use super::check::MOST_SOURCES;
use super::lower::Setup;
use super::operations::{Kind, Scalar};
use super::plan::{FILE_SIZE, Plan, Step};
use super::{BLOCK, Bases, Isa, chain, transfer};

/// Each page of a stack frame is touched on entry, so most plans get a smaller one.
const SMALL_FILE_SIZE: usize = 32 << 10;

/// Fewer rows than this are mostly in a near cache.
const FEWEST_ROWS_TO_PREFETCH: usize = 32 * BLOCK;

#[repr(align(64))]
struct File<const SIZE: usize>(MaybeUninit<[u8; SIZE]>);

/// Returns how many rows come before the first that exits.
///
/// # Safety
/// `sources` are a uniform and columns of `rows` values, of the sizes that the plan's body has.
pub(super) unsafe fn run(isa: Isa, plan: &Plan, sources: &[*mut u8], rows: usize) -> usize {
    #[inline(never)]
    fn with_file<const SIZE: usize>(run: impl FnOnce(*mut u8) -> usize) -> usize {
        let mut file = File::<SIZE>(MaybeUninit::uninit());
        run(file.0.as_mut_ptr().cast())
    }

    // SAFETY: the file is aligned and no smaller than the plan's, and the caller promises the rest.
    let run = |file| unsafe { run_in(file, isa, plan, sources, rows) };
    if plan.file_size <= SMALL_FILE_SIZE { with_file::<SMALL_FILE_SIZE>(run) } else { with_file::<FILE_SIZE>(run) }
}

/// # Safety
/// As for [`run`], and `file` is an aligned file for the plan.
#[inline(never)]
unsafe fn run_in(file: *mut u8, isa: Isa, plan: &Plan, sources: &[*mut u8], rows: usize) -> usize {
    let prefetches = rows >= FEWEST_ROWS_TO_PREFETCH;
    let mut block = Block { isa, plan, sources, bases: [file; MOST_SOURCES], start: 0, rows: BLOCK, prefetches };
    // SAFETY: each block lies within the caller's rows, and its steps run in the plan's order after the setup.
    unsafe {
        block.set_up();
        while block.start < rows && block.rows == BLOCK {
            for column in &plan.columns {
                block.bases[column.source % MOST_SOURCES] = block.first_row(column.source, column.stride);
            }
            if rows - block.start < BLOCK {
                block.shorten(rows - block.start, false);
            }
            for step in &plan.steps {
                block.take(step);
            }
            if block.rows < BLOCK {
                block.write_back();
            }
            block.start += block.rows;
        }
    }
    block.start
}

struct Block<'a> {
    isa: Isa,
    plan: &'a Plan,
    sources: &'a [*mut u8],
    bases: Bases,
    start: usize,
    /// At most `BLOCK`. If it is less, each written column that is moved whole has its copy as its base.
    rows: usize,
    prefetches: bool,
}

impl Block<'_> {
    #[inline(always)]
    fn first_row(&self, source: usize, stride: usize) -> *mut u8 {
        self.sources[source].wrapping_add(self.start * stride)
    }

    /// # Safety
    /// The first source is the plan's uniform, and the first base its file.
    #[inline(always)]
    unsafe fn set_up(&self) {
        let (plan, file) = (self.plan, self.bases[0]);
        // SAFETY: the file starts with room for the scalars, which the copy initialises. The check keeps each field
        // within the uniform, and the plan each register within the rest of the file.
        unsafe {
            file.cast::<Scalar>().copy_from_nonoverlapping(plan.scalars.as_ptr(), plan.scalars.len());
            let scalars = std::slice::from_raw_parts_mut(file.cast::<Scalar>(), plan.scalars.len());
            for &(number, setup) in &plan.setup {
                scalars[number] = match setup {
                    Setup::Uniform(field) => match (field.width, self.sources[0].add(field.offset)) {
                        (1, value) => value.read().into(),
                        (4, value) => value.cast::<u32>().read_unaligned().into(),
                        (_, value) => value.cast::<u64>().read_unaligned(),
                    },
                    Setup::Computed(operation, inputs) => operation.evaluate(inputs.map(|input| scalars[input])),
                };
            }
            for &(kind, number, register) in &plan.fills {
                let (value, register) = (scalars[number], file.add(register as usize));
                match kind {
                    Kind::Word => transfer::fill(self.isa, register.cast(), value as u32),
                    Kind::Double => transfer::fill(self.isa, register.cast(), value),
                }
            }
        }
    }

    /// Ends the block after fewer rows. If the columns have a full block, only the written need copies.
    ///
    /// # Safety
    /// The sources have `rows` rows from the block's start on, and all of a block if `is_full`.
    unsafe fn shorten(&mut self, rows: usize, is_full: bool) {
        for column in self.plan.columns.iter().filter(|column| column.is_written || !is_full) {
            if let Some(copy) = column.copy {
                let (copy, bytes) = (self.bases[0].wrapping_add(copy as usize), rows * column.stride);
                // SAFETY: the column has these rows, and its copy has room for a block. Steps read all of that.
                unsafe {
                    copy.copy_from_nonoverlapping(self.first_row(column.source, column.stride), bytes);
                    copy.add(bytes).write_bytes(0, BLOCK * column.stride - bytes);
                }
                self.bases[column.source] = copy;
            }
        }
        self.rows = rows;
    }

    /// # Safety
    /// The block has been shortened.
    unsafe fn write_back(&self) {
        for column in self.plan.columns.iter().filter(|column| column.is_written && column.copy.is_some()) {
            let rows = self.first_row(column.source, column.stride);
            // SAFETY: the column's base is its copy, which was made of at least these rows.
            unsafe { rows.copy_from_nonoverlapping(self.bases[column.source], self.rows * column.stride) };
        }
    }

    /// # Safety
    /// The sources have this block's rows, and the setup and the plan's earlier steps have run on the file.
    #[inline(always)]
    unsafe fn take(&mut self, step: &Step) {
        let (isa, bases, rows) = (self.isa, &self.bases, self.rows);
        let file = bases[0];
        // SAFETY: the plan keeps each register within the aligned file, and writes it before it is read. The check
        // keeps each field within its row. The base of a column that is moved whole has a full block, and the other
        // columns are reached only in the block's own rows.
        unsafe {
            match *step {
                Step::Chain(ref instructions) => chain::run(isa, instructions, bases, self.prefetches),
                Step::Compute { operation, output, inputs } => {
                    operation.apply(isa, file.add(output as usize), inputs.map(|input| input.address(bases)));
                }
                Step::Split { source, words, first } => {
                    transfer::split(isa, words, bases[source].cast(), file.add(first as usize).cast());
                }
                Step::Merge { source, words, ref inputs } => {
                    transfer::merge(isa, words, bases[source].cast(), file, inputs);
                }
                Step::Gather { field, stride, output } => {
                    let first = bases[field.source].wrapping_add(field.offset);
                    transfer::gather(field.width, first, stride, file.add(output as usize), rows);
                }
                Step::Scatter { field, stride, input } => {
                    let first = bases[field.source].wrapping_add(field.offset);
                    transfer::scatter(field.width, first, stride, file.add(input as usize), rows);
                }
                Step::Exit { mask, is_negated } => match chain::first_row_not(isa, file.add(mask as usize), is_negated)
                {
                    first if first >= rows => {}
                    first if rows == BLOCK => self.shorten(first, true),
                    first => self.rows = first,
                },
            }
        }
    }
}
