//! Runs a plan's stages on one block of rows after another.
//!
//! Stages work on full blocks. Where fewer rows are wanted, the others are saved and put back. Where the columns have
//! no others, the stages are given copies.

use std::mem::MaybeUninit;

use super::check::MOST_SOURCES;
use super::lower::Setup;
use super::operations::{Kind, Scalar};
use super::plan::{Column, FILE_SIZE, Plan, Stage};
use super::{BLOCK, Bases, Isa, chain, transfer};

/// Each page of a stack frame is touched on entry, so most plans get a smaller one.
const SMALL_FILE_SIZE: usize = 32 << 10;

/// Fewer rows than this are mostly in a near cache.
const FEWEST_ROWS_TO_PREFETCH: usize = 32 * BLOCK;

/// From this many rows on, aligned accesses save more than a second block that is not full costs.
const FEWEST_ROWS_TO_ALIGN: usize = 16 * BLOCK;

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
    let bases = [file; MOST_SOURCES];
    let mut block = Block { isa, plan, sources, bases, start: 0, rows: BLOCK, short: None, prefetches };
    // Saving rows costs less than running on copies, so the block that is not full goes first. With exits, each run
    // would then have two such blocks.
    let mut odd_rows = match rows {
        _ if plan.has_exit => 0,
        FEWEST_ROWS_TO_ALIGN.. => rows_to_align(plan, sources).unwrap_or(rows % BLOCK),
        _ => rows % BLOCK,
    };
    // SAFETY: each block lies within the caller's rows, and its stages run in the plan's order after the setup.
    unsafe {
        block.set_up();
        while block.start < rows {
            for column in &plan.columns {
                block.bases[column.source % MOST_SOURCES] = block.first_row(column.source, column.stride);
            }
            match (rows - block.start, std::mem::take(&mut odd_rows)) {
                (left @ ..BLOCK, _) => block.copy(left),
                (_, odd @ 1..) => block.save_after(odd),
                // One chain reaches only columns of words, and goes through all their full blocks by itself.
                (left, _) if matches!(plan.stages[..], [Stage::Chain(..)]) => {
                    block.take(&plan.stages[0], left / BLOCK);
                    block.start += left - left % BLOCK;
                    continue;
                }
                _ => block.rows = BLOCK,
            }
            let wanted = block.rows;
            for stage in &plan.stages {
                block.take(stage, 1);
            }
            block.finish();
            if block.rows < wanted {
                break;
            }
        }
    }
    block.start
}

/// The rows after which the first column that is written whole starts a cache line. A vector that straddles two takes
/// twice as long to store.
fn rows_to_align(plan: &Plan, sources: &[*mut u8]) -> Option<usize> {
    let column = plan.columns.iter().find(|column| column.is_written && column.copy.is_some())?;
    (0..16).find(|rows| (sources[column.source].addr() + rows * column.stride).is_multiple_of(64))
}

/// How the columns that are moved whole are kept from a block's unwanted rows.
#[derive(Clone, Copy)]
enum Short {
    /// Their bases are their copies.
    Copied,
    /// The copies of those that are written hold the unwanted rows as they were.
    Saved,
}

struct Block<'a> {
    isa: Isa,
    plan: &'a Plan,
    sources: &'a [*mut u8],
    bases: Bases,
    start: usize,
    /// How many rows are wanted. If they are fewer than `BLOCK`, `short` is set.
    rows: usize,
    short: Option<Short>,
    prefetches: bool,
}

impl<'a> Block<'a> {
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

    /// Each column that is moved whole, with its rows in this block and its copy.
    #[inline(always)]
    fn copies(&self) -> impl Iterator<Item = (&'a Column, *mut u8, *mut u8)> + use<'a> {
        let (file, sources, start) = (self.bases[0], self.sources, self.start);
        self.plan.columns.iter().filter_map(move |column| {
            let rows = sources[column.source].wrapping_add(start * column.stride);
            Some((column, rows, file.wrapping_add(column.copy? as usize)))
        })
    }

    /// # Safety
    /// The sources have `rows` rows from the block's start on, which are fewer than a block.
    unsafe fn copy(&mut self, rows: usize) {
        for (column, first, copy) in self.copies() {
            let bytes = rows * column.stride;
            // SAFETY: the column has these rows, and its copy has room for a block. Stages read all of that.
            unsafe {
                copy.copy_from_nonoverlapping(first, bytes);
                copy.add(bytes).write_bytes(0, BLOCK * column.stride - bytes);
            }
            self.bases[column.source] = copy;
        }
        (self.rows, self.short) = (rows, Some(Short::Copied));
    }

    /// # Safety
    /// The sources have a full block, of which no stage has written any, and `rows` are fewer.
    unsafe fn save_after(&mut self, rows: usize) {
        for (column, first, copy) in self.copies().filter(|copy| copy.0.is_written) {
            // SAFETY: the column has a full block, and its copy has room for one.
            unsafe { copy.copy_from_nonoverlapping(first.add(rows * column.stride), (BLOCK - rows) * column.stride) };
        }
        (self.rows, self.short) = (rows, Some(Short::Saved));
    }

    /// Leaves only the wanted rows changed, and moves on past them.
    ///
    /// # Safety
    /// The block's stages have run.
    #[inline(always)]
    unsafe fn finish(&mut self) {
        if let Some(short) = self.short.take() {
            for (column, first, copy) in self.copies().filter(|copy| copy.0.is_written) {
                let (offset, rows) = match short {
                    Short::Copied => (0, self.rows),
                    Short::Saved => (self.rows, BLOCK - self.rows),
                };
                // SAFETY: the copy was made of at least these rows of the column.
                unsafe { first.add(offset * column.stride).copy_from_nonoverlapping(copy, rows * column.stride) };
            }
        }
        self.start += self.rows;
    }

    /// # Safety
    /// The sources have this block's rows, and the setup and the plan's earlier stages have run on the file.
    /// `blocks` is one, unless the stage is the plan's only one and the sources have so many full blocks.
    #[inline(always)]
    unsafe fn take(&mut self, stage: &Stage, blocks: usize) {
        let (isa, bases, rows) = (self.isa, &self.bases, self.rows);
        let file = bases[0];
        // SAFETY: the plan keeps each register within the aligned file, and writes it before it is read. The check
        // keeps each field within its row. The base of a column that is moved whole has a full block, and the other
        // columns are reached only in the block's own rows.
        unsafe {
            match *stage {
                Stage::Chain(_, ref chains) => chains[usize::from(self.prefetches)].run(isa, bases, blocks),
                Stage::Compute { operation, output, inputs } => {
                    operation.apply(isa, file.add(output as usize), inputs.map(|input| input.address(bases)));
                }
                Stage::Split { source, words, first } => {
                    transfer::split(isa, words, bases[source].cast(), file.add(first as usize).cast());
                }
                Stage::Merge { source, words, ref inputs } => {
                    transfer::merge(isa, words, bases[source].cast(), file, inputs);
                }
                Stage::Gather { field, stride, output } => {
                    let first = bases[field.source].wrapping_add(field.offset);
                    transfer::gather(field.width, first, stride, file.add(output as usize), rows);
                }
                Stage::Scatter { field, stride, input } => {
                    let first = bases[field.source].wrapping_add(field.offset);
                    transfer::scatter(field.width, first, stride, file.add(input as usize), rows);
                }
                Stage::Exit { mask, is_negated } => {
                    match chain::first_row_not(isa, file.add(mask as usize), is_negated) {
                        first if first >= rows => {}
                        first if rows == BLOCK => self.save_after(first),
                        first => self.rows = first,
                    }
                }
            }
        }
    }
}
