//! The kernels that fold all rows into one.
//!
//! Floating-point addition depends on its order, so the order is fixed by the number of rows and the size of
//! a component alone:
//!
//! 1. The rows are cut into spans of `SPAN_BYTES`, rounded down to whole rows.
//! 2. Within a span, row `i` is added to row `i % tile_rows` of a tile of accumulators.
//! 3. The tile's upper half is added to its lower half until one row is left.
//! 4. The spans' results are added from first to last.

use std::sync::OnceLock;

use super::portions::{Portion, useful_threads};
use super::raw::{Columns, Reduction};
use super::scalar::Scalar;
use super::sweep::Sweep;
use super::tile::{Scratch, tile_rows};
use crate::pool;

const SPAN_BYTES: usize = 128 << 10;

/// # Safety
///
/// As for `raw::reduce`, and `T` must be the lane type.
pub(super) unsafe fn reduce<T: Scalar>(columns: &Columns, reduction: Reduction, result: *mut T) {
    // SAFETY: `fold` has this function's contract.
    unsafe {
        match reduction {
            Reduction::Sum => fold(columns, T::ZERO, T::plus, result),
            Reduction::Min => fold(columns, T::NO_MIN, T::lesser, result),
            Reduction::Max => fold(columns, T::NO_MAX, T::greater, result),
        }
    }
}

/// # Safety
///
/// As for `reduce`.
unsafe fn fold<T: Scalar>(columns: &Columns, identity: T, combine: impl Fn(T, T) -> T + Copy + Sync, result: *mut T) {
    let lanes = columns.lanes;
    let row_bytes = columns.row_bytes::<T>();
    let fold_span = |span: Portion, deliver: &mut dyn FnMut(&[T])| {
        columns.isa.run(
            #[inline(always)]
            move || {
                let mut scratch = Scratch::new();
                // Rows of the tile that a short span never reaches would change nothing in step 3.
                let tile = scratch.filled(identity, lanes * tile_rows(lanes).min(span.rows.next_power_of_two()));
                // SAFETY: the span is a portion of the columns, which the caller vouches for.
                unsafe { fold_into_tile(span, lanes, tile, combine) };
                deliver(fold_tile(tile, lanes, combine));
            },
        );
    };

    let mut scratch = Scratch::new();
    let total = scratch.filled(identity, lanes);
    let mut add_to_total = |row: &[T]| total.iter_mut().zip(row).for_each(|(sum, &lane)| *sum = combine(*sum, lane));
    let spans = Portion::whole(columns).split((SPAN_BYTES / row_bytes).max(1));
    match useful_threads(columns, row_bytes) {
        1 => spans.for_each(|span| fold_span(span, &mut add_to_total)),
        threads => {
            let spans: Vec<_> = spans.map(|span| (span, OnceLock::new())).collect();
            pool::run(threads, spans.len(), &|index| {
                let (span, result) = &spans[index];
                fold_span(*span, &mut |row| _ = result.set(row.to_vec()));
            });
            spans.iter().for_each(|(_, result)| add_to_total(result.get().expect("every span has run")));
        }
    }

    for (lane, value) in total.iter().enumerate() {
        // SAFETY: `total` is one component long, and the caller vouches for that much room.
        unsafe { result.add(lane).write_unaligned(value.canonical()) };
    }
}

/// # Safety
///
/// `span` must be readable.
#[inline(always)]
unsafe fn fold_into_tile<T: Scalar>(
    mut span: Portion,
    lanes: usize,
    tile: &mut [T],
    combine: impl Fn(T, T) -> T + Copy,
) {
    let mut at = 0;
    while let Some(piece) = span.next_piece::<T>(lanes) {
        let mut done = 0;
        while done < piece.len {
            let len = (piece.len - done).min(tile.len() - at);
            // SAFETY: `len` is at most what remains of the tile after `at`, and of the piece after `done`.
            unsafe {
                let sweep = Sweep { values: tile.as_mut_ptr().add(at), sources: [piece.values.add(done)] };
                sweep.run(len, |sum, [lane]| combine(sum, lane));
            }
            done += len;
            at = if at + len == tile.len() { 0 } else { at + len };
        }
    }
}

/// Halves a tile of a power of two of rows until one row is left.
#[inline(always)]
fn fold_tile<T: Scalar>(mut tile: &mut [T], lanes: usize, combine: impl Fn(T, T) -> T + Copy) -> &[T] {
    while tile.len() > lanes {
        let (lower, upper) = tile.split_at_mut(tile.len() / 2);
        let sweep = Sweep { values: lower.as_mut_ptr(), sources: [upper.as_ptr()] };
        // SAFETY: `upper` is at least as long as `lower`.
        unsafe { sweep.run(lower.len(), |sum, [lane]| combine(sum, lane)) };
        tile = lower;
    }
    tile
}
