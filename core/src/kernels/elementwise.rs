//! The kernels that change each lane independently of the others.

use std::ops::{Mul, Sub};

use super::portions::{Portion, useful_threads};
use super::raw::{Arithmetic, Columns};
use super::scalar::Scalar;
use super::sweep::Sweep;
use super::tile::{Scratch, tile_rows};
use crate::pool;

/// Up to this size a thread gets a single portion, which tends to stay in its cache from one call to the next.
/// Beyond it, more portions even out the threads' progress.
const MAX_PORTION_BYTES: usize = 1 << 20;

/// # Safety
///
/// As for `raw::apply`, and `T` must be the lane type.
#[inline]
pub(super) unsafe fn apply<T>(columns: &Columns, arithmetic: Arithmetic, factor: T)
where
    T: Scalar + Mul<Output = T> + Sub<Output = T>,
{
    // SAFETY: the caller vouches for the columns, and for their sources wherever one is read.
    unsafe {
        match arithmetic {
            Arithmetic::Scale => map(columns, move |value: T, []| value * factor),
            Arithmetic::Accumulate => accumulate::<T>(columns),
            Arithmetic::AddScaled => map(columns, move |value: T, [source]| value.plus(source * factor)),
            Arithmetic::Lerp => map(columns, move |value: T, [target]| value.plus((target - value) * factor)),
        }
    }
}

/// # Safety
///
/// As for `raw::apply`, and `T` must be the lane type.
#[inline]
pub(super) unsafe fn accumulate<T: Scalar>(columns: &Columns) {
    // SAFETY: the caller vouches for the columns and their sources.
    unsafe { map(columns, |value: T, [source]| value.plus(source)) }
}

/// # Safety
///
/// As for `raw::clamp`, and `T` must be the lane type.
pub(super) unsafe fn clamp<T: Scalar>(columns: &Columns, min: *const T, max: *const T) {
    let lanes = columns.lanes;
    let rows = tile_rows(lanes).min(columns.rows);
    let (mut mins, mut maxes) = (Scratch::new(), Scratch::new());
    // SAFETY: the caller vouches for one component behind each pointer.
    let limits = unsafe { [mins.repeated(min, lanes, rows + 1), maxes.repeated(max, lanes, rows + 1)] };
    for_each_portion::<T>(columns, move |portion| {
        columns.isa.run(
            // SAFETY: the portion is writable and this thread's alone. The tiles hold two components or more,
            // unless there are no rows and hence no pieces.
            #[inline(always)]
            move || unsafe { clamp_portion(portion, lanes, limits) },
        );
    });
}

/// # Safety
///
/// `portion` must be writable. The `limits` must be equally long, and repeat their component at least twice.
#[inline(always)]
unsafe fn clamp_portion<T: Scalar>(mut portion: Portion, lanes: usize, limits: [&[T]; 2]) {
    let update = |value: T, [min, max]: [T; 2]| value.limited(min, max);
    // The spare component lets a run start at any lane of the first one.
    let stride = limits[0].len() - lanes;
    while let Some(piece) = portion.next_piece::<T>(lanes) {
        let mut sweep = Sweep { values: piece.values, sources: [limits[0].as_ptr(), limits[1].as_ptr()] };
        let mut left = piece.len;
        let head = sweep.head(left).min(stride);
        if head > 0 {
            // SAFETY: `head` is within both the piece and the tiles.
            unsafe { sweep.run_short(head, update) };
            sweep = Sweep { values: piece.values.wrapping_add(head), ..sweep.skip(head % lanes) };
            left -= head;
        }
        while left > 0 {
            let len = left.min(stride);
            // SAFETY: `left` lanes of the piece remain, and over `stride` lanes of each tile.
            unsafe { sweep.run(len, update) };
            sweep.values = sweep.values.wrapping_add(len);
            left -= len;
        }
    }
}

/// Replaces every lane with `update` of it and, if `N` is one, of the source's lane.
///
/// # Safety
///
/// The columns must be writable and have lanes of type `T`. If `N` is one, their sources must be readable.
#[inline(always)]
unsafe fn map<T: Scalar, const N: usize>(columns: &Columns, update: impl Fn(T, [T; N]) -> T + Copy + Sync) {
    let (isa, lanes) = (columns.isa, columns.lanes);
    for_each_portion::<T>(columns, move |mut portion| {
        isa.run(
            #[inline(always)]
            move || {
                // A local copy keeps the factor in a register, where stores to the column cannot affect it.
                let update = { update };
                while let Some(piece) = portion.next_piece::<T>(lanes) {
                    let sweep = Sweep { values: piece.values, sources: [piece.source; N] };
                    let head = sweep.head(piece.len);
                    // SAFETY: the two runs cover the piece exactly, and no other thread has its rows.
                    unsafe {
                        sweep.run_short(head, update);
                        sweep.skip(head).run(piece.len - head, update);
                    }
                }
            },
        );
    });
}

/// Gives each row to exactly one call of `work`, on several threads if that pays.
#[inline(always)]
fn for_each_portion<T: Scalar>(columns: &Columns, work: impl Fn(Portion) + Sync) {
    let row_bytes = columns.row_bytes::<T>();
    match useful_threads(columns, row_bytes) {
        1 => work(Portion::whole(columns)),
        threads => share(columns, row_bytes, threads, &work),
    }
}

fn share(columns: &Columns, row_bytes: usize, threads: usize, work: &(dyn Fn(Portion) + Sync)) {
    let count = (columns.rows * row_bytes).div_ceil(MAX_PORTION_BYTES).next_multiple_of(threads);
    let portions: Vec<_> = Portion::whole(columns).split(columns.rows.div_ceil(count)).collect();
    pool::run(threads, portions.len(), &|index| work(portions[index]));
}
