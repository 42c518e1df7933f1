//! The kernels over untyped columns, for language bindings. This may change in any release.
//!
//! Columns are *readable* if each segment's `values` points to `rows * lanes` initialised lanes that
//! nothing else writes during the call. They are *writable* if, besides, those lanes may be written, nothing
//! else reads them, and no two segments overlap. No pointer needs to be aligned.

use super::isa::Isa;
use super::scalar::Scalar;
use super::{elementwise, reduce};

/// The type of a component's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneType {
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `i32`.
    I32,
}

/// An element-wise operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// `value *= factor`.
    Scale,
    /// `value += source`.
    Accumulate,
    /// `value += source * factor`.
    AddScaled,
    /// `value += (source - value) * factor`.
    Lerp,
}

/// A way to fold all rows into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// The total, which wraps for integers.
    Sum,
    /// The least value that is not NaN.
    Min,
    /// The greatest value that is not NaN.
    Max,
}

/// The rows of one archetype.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct Segment {
    /// The column that is changed or reduced.
    pub values: *mut u8,
    /// The second column, for operations that have one. Others ignore it.
    pub source: *const u8,
    /// The number of components in each column.
    pub rows: usize,
}

// SAFETY: a segment only carries addresses. The unsafe functions that follow them give each row to one thread.
unsafe impl Sync for Segment {}

/// What a kernel runs over.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a> {
    pub(super) segments: &'a [Segment],
    pub(super) lane_type: LaneType,
    pub(super) lanes: usize,
    pub(super) rows: usize,
    pub(super) threads: usize,
    pub(super) isa: Isa,
}

impl<'a> Columns<'a> {
    /// Describes components of `lanes` lanes each, to be worked on by at most `threads` threads.
    ///
    /// # Panics
    ///
    /// If `lanes` is zero.
    #[inline]
    pub fn new(segments: &'a [Segment], lane_type: LaneType, lanes: usize, threads: usize) -> Self {
        assert!(lanes > 0, "a component needs at least one lane");
        let rows = segments.iter().map(|segment| segment.rows).sum();
        Self { segments, lane_type, lanes, rows, threads, isa: Isa::best() }
    }

    pub(super) fn row_bytes<T: Scalar>(&self) -> usize {
        self.lanes * size_of::<T>()
    }
}

/// Applies `arithmetic` to every lane, with `factor` converted to the lane type.
///
/// # Panics
///
/// If the lanes are integers and the operation is not [`Arithmetic::Accumulate`].
///
/// # Safety
///
/// The columns must be writable. Unless the operation is [`Arithmetic::Scale`], each `source` must either
/// equal its `values`, or point to as many initialised lanes that nothing writes during the call.
#[inline]
pub unsafe fn apply(columns: &Columns, arithmetic: Arithmetic, factor: f64) {
    // SAFETY: the callees have this function's contract, and each gets the lane type that the columns name.
    unsafe {
        match (columns.lane_type, arithmetic) {
            (LaneType::F32, _) => elementwise::apply(columns, arithmetic, factor as f32),
            (LaneType::F64, _) => elementwise::apply(columns, arithmetic, factor),
            (LaneType::I32, Arithmetic::Accumulate) => elementwise::accumulate::<i32>(columns),
            (LaneType::I32, _) => panic!("{arithmetic:?} needs floating-point lanes"),
        }
    }
}

/// Replaces each lane below `min` with `min`, and each other lane above `max` with `max`.
///
/// # Safety
///
/// The columns must be writable, and `min` and `max` must each point to one component.
pub unsafe fn clamp(columns: &Columns, min: *const u8, max: *const u8) {
    // SAFETY: the callee has this function's contract, and gets the lane type that the columns name.
    unsafe {
        match columns.lane_type {
            LaneType::F32 => elementwise::clamp::<f32>(columns, min.cast(), max.cast()),
            LaneType::F64 => elementwise::clamp::<f64>(columns, min.cast(), max.cast()),
            LaneType::I32 => elementwise::clamp::<i32>(columns, min.cast(), max.cast()),
        }
    }
}

/// Folds all rows into `result`, lane by lane. With no rows, a sum is zero and the others are meaningless.
///
/// The result depends on the sequence of rows alone, not on how it is divided into segments.
///
/// # Safety
///
/// The columns must be readable, and `result` must have room for one component.
pub unsafe fn reduce(columns: &Columns, reduction: Reduction, result: *mut u8) {
    // SAFETY: the callee has this function's contract, and gets the lane type that the columns name.
    unsafe {
        match columns.lane_type {
            LaneType::F32 => reduce::reduce::<f32>(columns, reduction, result.cast()),
            LaneType::F64 => reduce::reduce::<f64>(columns, reduction, result.cast()),
            LaneType::I32 => reduce::reduce::<i32>(columns, reduction, result.cast()),
        }
    }
}
