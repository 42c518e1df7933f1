//! Arithmetic over whole columns. These calls never call back, and do not touch a world.

use std::mem::offset_of;

use ferrecs::kernels::raw::{self, Arithmetic, Columns, LaneType, Reduction, Segment};
use interoptopus::ffi;

use crate::slice;
use crate::status::contain;

crate::exports!(ferrecs_kernel_apply, ferrecs_kernel_apply_quick, ferrecs_kernel_clamp, ferrecs_kernel_reduce);

// The C# enums `LaneType` and `Kernel` list their members in these orders.
const LANE_TYPES: [LaneType; 3] = [LaneType::F32, LaneType::F64, LaneType::I32];
const ARITHMETIC: [Arithmetic; 4] =
    [Arithmetic::Scale, Arithmetic::Accumulate, Arithmetic::AddScaled, Arithmetic::Lerp];
const REDUCTIONS: [Reduction; 3] = [Reduction::Sum, Reduction::Min, Reduction::Max];

/// The rows of one archetype.
#[ffi]
#[derive(Clone, Copy)]
pub struct KernelSegment {
    /// The column that is changed or reduced. No two segments share one.
    pub values: *mut u8,
    /// The second column, if the operation has one. It may be the first.
    pub source: *const u8,
    /// The number of components in each column.
    pub rows: usize,
}

// The caller's segments are handed to the core as they are.
const _: () = assert!(
    size_of::<KernelSegment>() == size_of::<Segment>()
        && offset_of!(KernelSegment, values) == offset_of!(Segment, values)
        && offset_of!(KernelSegment, source) == offset_of!(Segment, source)
        && offset_of!(KernelSegment, rows) == offset_of!(Segment, rows)
);

/// What a kernel runs over.
#[ffi]
#[derive(Clone, Copy)]
pub struct KernelColumns {
    /// The segments, in order.
    pub segments: *const KernelSegment,
    /// The number of segments.
    pub count: u32,
    /// The type of a component's fields.
    pub lane_type: u32,
    /// The number of fields in a component.
    pub lanes: u32,
    /// The most threads to use.
    pub threads: u32,
}

impl KernelColumns {
    #[inline(always)]
    unsafe fn convert(&self) -> Columns<'_> {
        // SAFETY: the crate's contract, and the two segment types have one layout.
        let segments = unsafe { slice(self.segments.cast::<Segment>(), self.count) };
        Columns::new(segments, LANE_TYPES[self.lane_type as usize], self.lanes as usize, self.threads as usize)
    }
}

/// Applies an element-wise operation.
#[ffi]
pub unsafe fn ferrecs_kernel_apply(columns: &KernelColumns, arithmetic: u32, factor: f64) -> u32 {
    contain(|| {
        // SAFETY: the crate's contract covers every column for its rows.
        unsafe { raw::apply(&columns.convert(), ARITHMETIC[arithmetic as usize], factor) };
        Ok(())
    })
}

/// Applies an element-wise operation to a few rows. `threads` must be one, or this could block.
#[ffi]
pub unsafe fn ferrecs_kernel_apply_quick(columns: &KernelColumns, arithmetic: u32, factor: f64) -> u32 {
    // SAFETY: the two functions have one contract.
    unsafe { ferrecs_kernel_apply(columns, arithmetic, factor) }
}

/// Limits each lane to its range. `min` and `max` are one component each.
#[ffi]
pub unsafe fn ferrecs_kernel_clamp(columns: &KernelColumns, min: *const u8, max: *const u8) -> u32 {
    contain(|| {
        // SAFETY: the crate's contract covers every column for its rows, and the limits.
        unsafe { raw::clamp(&columns.convert(), min, max) };
        Ok(())
    })
}

/// Folds all rows into the one component at `result`.
#[ffi]
pub unsafe fn ferrecs_kernel_reduce(columns: &KernelColumns, reduction: u32, result: *mut u8) -> u32 {
    contain(|| {
        // SAFETY: the crate's contract covers every column for its rows, and the result.
        unsafe { raw::reduce(&columns.convert(), REDUCTIONS[reduction as usize], result) };
        Ok(())
    })
}
