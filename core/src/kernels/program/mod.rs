//! Vector programs: the body of a loop over rows, as straight-line code that runs on a block of rows at a time.
//!
//! A program is text, with one instruction on each line. A line's value is named by its number, from zero, and is a
//! 32-bit word or a 64-bit float. Source 0 is the uniform, which all rows share, and the others are columns.
//!
//! | Line | Meaning |
//! |---|---|
//! | `load SOURCE WIDTH OFFSET` | The field of 1, 4 or 8 bytes as it was before the body. A byte widens to a word |
//! | `word BITS`, `double BITS` | A constant, in decimal |
//! | `AddF32 A B` and the like | An operation of `operations.rs` on earlier values |
//! | `store SOURCE WIDTH OFFSET A` | Sets a column's field, after all loads |
//! | `exit A` | The run ends before the first row whose `A` is not zero, so that the caller can handle that row |

mod chain;
mod check;
mod cost;
mod fold;
mod instruction;
mod lower;
mod operations;
mod plan;
mod run;
#[cfg(test)]
mod tests;
mod transfer;
#[cfg(target_arch = "x86_64")]
mod triples;
mod unsplit;
mod vector;

use super::isa::Isa;
pub use check::Refusal;

const _: () = assert!(cfg!(target_endian = "little"), "words are read from the start of scalars, and masks as numbers");

/// The rows that each operation works on at once.
const BLOCK: usize = 256;

/// The address of the file of registers, and then for each column that of the current block's rows.
type Bases = [*mut u8; check::MOST_SOURCES];

/// Where a block of values is.
#[derive(Clone, Copy, Debug)]
struct Place {
    base: u8,
    offset: u32,
}

impl Place {
    fn file(offset: u32) -> Self {
        Self { base: 0, offset }
    }

    fn column(source: usize) -> Self {
        Self { base: source as u8, offset: 0 }
    }

    #[inline(always)]
    fn address(self, bases: &Bases) -> *mut u8 {
        bases[usize::from(self.base) % bases.len()].wrapping_add(self.offset as usize)
    }
}

/// A program that is known to stay within rows of certain sizes.
#[derive(Debug)]
pub struct Program {
    plan: plan::Plan,
    /// How many of the plan's rows one of the caller's is.
    pieces: usize,
}

impl Program {
    /// Checks `text` against the sizes of its sources' values in bytes, the uniform's first.
    pub fn new(text: &str, sizes: &[u32]) -> Result<Self, Refusal> {
        let mut body = check::parse(text, sizes)?;
        fold::apply(&mut body);
        let pieces = unsplit::apply(&mut body);
        Ok(Self { plan: plan::make(Isa::best(), &lower::lower(&body), &body.sizes)?, pieces })
    }

    /// An estimate of the fewest rows for which a run is faster than a scalar loop, if there is such a number.
    pub fn fewest_rows(&self, scalar_is_optimized: bool) -> Option<usize> {
        cost::fewest_rows(&self.plan, self.pieces, Isa::best(), scalar_is_optimized)
    }

    /// Runs the body on each row up to the first that exits, and returns how many rows that was.
    ///
    /// # Safety
    /// `sources` has an address for each size that the program was checked against. The first is that of one
    /// readable value, and each other one that of `rows` values which nothing else uses meanwhile. None overlap.
    pub unsafe fn run(&self, sources: &[*mut u8], rows: usize) -> usize {
        // SAFETY: `run_with` asks for the same.
        unsafe { self.run_with(Isa::best(), sources, rows) }
    }

    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_with(&self, isa: Isa, sources: &[*mut u8], rows: usize) -> usize {
        // SAFETY: the plan's rows are the caller's cut into `pieces` equal pieces, so they cover the same bytes.
        unsafe { run::run(isa, &self.plan, sources, rows * self.pieces) / self.pieces }
    }
}
