//! Cuts the rows of all segments, taken as one sequence, into portions for threads to work on.

use super::raw::{Columns, Segment};

/// A thread is worth waking only for this much of a column.
const MIN_BYTES_PER_THREAD: usize = 384 << 10;

/// How many threads to use on `columns`, whose components are `row_bytes` long.
#[inline(always)]
pub(super) fn useful_threads(columns: &Columns, row_bytes: usize) -> usize {
    columns.threads.min(columns.rows.saturating_mul(row_bytes) / MIN_BYTES_PER_THREAD).max(1)
}

/// Consecutive rows, which may start and end in the middle of a segment.
#[derive(Clone, Copy)]
pub(super) struct Portion<'a> {
    segments: &'a [Segment],
    /// The rows of the first segment that come before this portion.
    skip: usize,
    pub(super) rows: usize,
}

/// The lanes that a portion has in one segment.
pub(super) struct Piece<T> {
    pub(super) values: *mut T,
    pub(super) source: *const T,
    pub(super) len: usize,
}

impl<'a> Portion<'a> {
    #[inline(always)]
    pub(super) fn whole(columns: &Columns<'a>) -> Self {
        Self { segments: columns.segments, skip: 0, rows: columns.rows }
    }

    /// Divides this portion into portions of `rows` rows each, and a shorter last one.
    pub(super) fn split(mut self, rows: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            if self.rows == 0 {
                return None;
            }
            while self.skip >= self.segments[0].rows {
                self.skip -= self.segments[0].rows;
                self.segments = &self.segments[1..];
            }
            let portion = Self { rows: rows.min(self.rows), ..self };
            self.skip += portion.rows;
            self.rows -= portion.rows;
            Some(portion)
        })
    }

    /// Takes the portion's rows in its first segment, as components of `lanes` lanes.
    #[inline(always)]
    pub(super) fn next_piece<T>(&mut self, lanes: usize) -> Option<Piece<T>> {
        let (segment, rest) = self.segments.split_first().filter(|_| self.rows > 0)?;
        let rows = self.rows.min(segment.rows - self.skip);
        let start = self.skip * lanes;
        *self = Self { segments: rest, skip: 0, rows: self.rows - rows };
        Some(Piece {
            values: segment.values.cast::<T>().wrapping_add(start),
            source: segment.source.cast::<T>().wrapping_add(start),
            len: rows * lanes,
        })
    }
}
