//! Maps a grid's cells to buckets, so that neighbours along the first axis get consecutive buckets.
//!
//! If the occupied cells fit in a box that is small for the number of items, each cell of the box has its own
//! bucket. Otherwise the first axis is cut into strips, and each strip is hashed to a block of buckets that it
//! may share with others.

use std::array;
use std::ops::Range;

/// The cells in a strip.
const STRIP: u32 = 16;

/// The most buckets per item that a box may have before it is hashed instead.
const BUCKETS_PER_ITEM: usize = 8;

/// Lets a few scattered items have a box too.
const SPARE_BUCKETS: usize = 256;

/// The most runs that one search may follow, so that `strip_of` differs for all of them.
pub(super) const MAX_RUNS: usize = 1 << 21;

/// A cell's number on each axis. A plane uses one layer of the third.
pub(super) type Cell = [u32; 3];

/// The cells from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellBox {
    pub(super) min: Cell,
    pub(super) max: Cell,
}

impl CellBox {
    pub(super) const EMPTY: Self = Self { min: [u32::MAX; 3], max: [0; 3] };

    #[inline]
    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let min: Cell = array::from_fn(|axis| self.min[axis].max(other.min[axis]));
        let max: Cell = array::from_fn(|axis| self.max[axis].min(other.max[axis]));
        (0..3).all(|axis| min[axis] <= max[axis]).then_some(Self { min, max })
    }

    #[inline]
    fn side(self, axis: usize) -> usize {
        (self.max[axis].saturating_sub(self.min[axis]) as usize).saturating_add(1)
    }
}

/// The cell that holds `point`.
///
/// A greater coordinate never gets a smaller number, which is all that lookups rely on. The outermost cells
/// reach to infinity.
#[inline(always)]
pub(super) fn cell_at<const D: usize>(point: [f64; D], cells_per_unit: f64) -> Cell {
    const ORIGIN: f64 = (1_u32 << 31) as f64;
    array::from_fn(|axis| point.get(axis).map_or(0, |at| (at * cells_per_unit + ORIGIN) as u32))
}

/// Tells the strip of `cell` from all others that are fewer than `MAX_RUNS` strips away on each axis.
#[inline(always)]
pub(super) fn strip_of(cell: Cell) -> u64 {
    let [x, y, z] = [cell[0] / STRIP, cell[1], cell[2]];
    let low_bits = |number: u32| u64::from(number) % MAX_RUNS as u64;
    (low_bits(z) * MAX_RUNS as u64 + low_bits(y)) * MAX_RUNS as u64 + low_bits(x)
}

/// Consecutive buckets that hold neighbouring cells.
pub(super) struct Run {
    pub(super) buckets: Range<usize>,
    /// The strip that is meant, if the buckets may hold others too.
    pub(super) strip: Option<u64>,
}

/// The assignment of cells to buckets for one snapshot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Buckets {
    pub(super) occupied: CellBox,
    pub(super) count: usize,
    pub(super) hashed: bool,
}

impl Buckets {
    pub(super) fn new(occupied: CellBox, items: usize) -> Self {
        let cells = occupied.side(0).saturating_mul(occupied.side(1)).saturating_mul(occupied.side(2));
        let budget = items.saturating_mul(BUCKETS_PER_ITEM).saturating_add(SPARE_BUCKETS);
        let hashed = cells > budget;
        let count = if hashed { budget / STRIP as usize * STRIP as usize } else { cells };
        Self { occupied, count, hashed }
    }

    /// The bucket of a cell in the occupied box.
    #[inline(always)]
    pub(super) fn of(&self, cell: Cell) -> usize {
        if self.hashed {
            return self.block_of(cell) * STRIP as usize + (cell[0] % STRIP) as usize;
        }
        let offset = |axis: usize| (cell[axis] - self.occupied.min[axis]) as usize;
        (offset(2) * self.occupied.side(1) + offset(1)) * self.occupied.side(0) + offset(0)
    }

    /// How many runs `for_each_run` makes of `cells`.
    #[inline(always)]
    pub(super) fn run_count(&self, cells: CellBox) -> usize {
        let per_line = if self.hashed { cells.max[0] / STRIP - cells.min[0] / STRIP + 1 } else { 1 };
        cells.side(1).saturating_mul(cells.side(2)).saturating_mul(per_line as usize)
    }

    /// Covers each of `cells`, which must be in the occupied box, with exactly one run.
    #[inline(always)]
    pub(super) fn for_each_run(&self, cells: CellBox, mut visit: impl FnMut(Run)) {
        if self.hashed {
            return self.for_each_hashed_run(cells, visit);
        }
        let (width, line_step) = (cells.side(0), self.occupied.side(0));
        let mut layer = self.of(cells.min);
        for _ in 0..cells.side(2) {
            for start in (0..cells.side(1)).map(|line| layer + line * line_step) {
                visit(Run { buckets: start..start + width, strip: None });
            }
            layer += line_step * self.occupied.side(1);
        }
    }

    #[inline(always)]
    fn for_each_hashed_run(&self, cells: CellBox, mut visit: impl FnMut(Run)) {
        for z in u64::from(cells.min[2])..u64::from(cells.max[2]) + 1 {
            for y in u64::from(cells.min[1])..u64::from(cells.max[1]) + 1 {
                let mut cell = [cells.min[0], y as u32, z as u32];
                loop {
                    let last = cells.max[0].min(cell[0] | (STRIP - 1));
                    let start = self.of(cell);
                    let end = start + (last - cell[0]) as usize + 1;
                    visit(Run { buckets: start..end, strip: Some(strip_of(cell)) });
                    if last == cells.max[0] {
                        break;
                    }
                    cell[0] = last + 1;
                }
            }
        }
    }

    #[inline(always)]
    fn block_of(&self, cell: Cell) -> usize {
        const ODD: [u64; 3] = [0x9E37_79B9_7F4A_7C15, 0xC2B2_AE3D_27D4_EB4F, 0xD6E8_FEB8_6659_FD93];
        let [x, y, z] = [cell[0] / STRIP, cell[1], cell[2]].map(u64::from);
        let mixed = (x << 32 | y).wrapping_mul(ODD[0]) ^ z.wrapping_mul(ODD[1]);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(ODD[2]);
        let blocks = self.count / STRIP as usize;
        ((u128::from(hash) * blocks as u128) >> 64) as usize
    }
}
