//! Arithmetic over whole columns. These calls never call back, and do not touch a world.

use ferrecs::kernels::program::Program;
use ferrecs::kernels::raw::{self, Arithmetic, Columns, LaneType, Reduction, Segment};
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Address, Code, Flag, Index, Owned, Span, hand_out};

super::numbered! {
    /// The kernels, by their public names.
    Kernel { Scale, Accumulate, AddScaled, Lerp, Clamp, Sum, Min, Max }
}

pub(super) const LANE_TYPES: [LaneType; 3] = [LaneType::F32, LaneType::F64, LaneType::I32];

/// One run of a kernel.
#[ffi]
#[derive(Clone, Copy)]
pub struct KernelArguments {
    /// The factor of an element-wise operation.
    pub factor: f64,
    /// One component: a clamp's lower limit, or room for a reduction's result.
    pub first: *mut u8,
    /// One component: a clamp's upper limit.
    pub second: *const u8,
    /// A `Kernel`.
    pub kernel: u32,
    /// The `LaneType` of a component's fields.
    pub lane_type: u32,
    /// The number of fields in a component.
    pub lanes: u32,
    /// The most threads to use.
    pub threads: u32,
}

/// Runs a kernel.
///
/// # Safety
/// Each segment has its rows of such components, no two share any, and the kernel's pointers have one each.
#[ffi]
pub unsafe fn ferrecs_kernel_run(segments: &Span<Segment>, arguments: &KernelArguments) -> Code<Status> {
    let KernelArguments { factor, first, second, kernel, lane_type, lanes, threads } = *arguments;
    contain(|| {
        let columns = &Columns::new(segments, LANE_TYPES[lane_type as usize], lanes as usize, threads as usize);
        // SAFETY: each of these asks for the segments and the components that the caller promises.
        unsafe {
            match Kernel::ALL[kernel as usize] {
                Kernel::Scale => raw::apply(columns, Arithmetic::Scale, factor),
                Kernel::Accumulate => raw::apply(columns, Arithmetic::Accumulate, factor),
                Kernel::AddScaled => raw::apply(columns, Arithmetic::AddScaled, factor),
                Kernel::Lerp => raw::apply(columns, Arithmetic::Lerp, factor),
                Kernel::Clamp => raw::clamp(columns, first, second),
                Kernel::Sum => raw::reduce(columns, Reduction::Sum, first),
                Kernel::Min => raw::reduce(columns, Reduction::Min, first),
                Kernel::Max => raw::reduce(columns, Reduction::Max, first),
            }
        }
        Ok(())
    })
}

/// Checks a vector program against the sizes of its uniform and columns. The address is zero if the program is
/// refused, or would be slower than a scalar loop for any number of rows.
#[ffi]
pub fn ferrecs_program_new(
    text: &Span<u8>,
    sizes: &Span<u32>,
    scalar_is_optimized: Flag,
    program: &mut Address,
    fewest_rows: &mut Index,
) -> Code<Status> {
    (*program, *fewest_rows) = (0, 0);
    contain(|| {
        if let Ok(checked) = Program::new(&String::from_utf8_lossy(text), sizes)
            && let Some(rows) = checked.fewest_rows(scalar_is_optimized != 0)
        {
            (*program, *fewest_rows) = (hand_out(checked), rows as Index);
        }
        Ok(())
    })
}

/// Runs a program on each row up to the first that exits, and counts those.
///
/// # Safety
/// The program is alive. The sources are its uniform and its columns, which have that many rows and do not overlap.
#[ffi]
pub unsafe fn ferrecs_program_run(
    program: Address,
    sources: &Span<usize>,
    rows: Index,
    done: &mut Index,
) -> Code<Status> {
    contain(|| {
        // SAFETY: an address has the layout of a pointer, and the caller promises what `run` asks for.
        *done = unsafe {
            let sources = std::slice::from_raw_parts(sources.as_ptr().cast(), sources.len());
            (*(program as *const Program)).run(sources, rows as usize) as Index
        };
        Ok(())
    })
}

/// Frees a program.
#[ffi]
pub fn ferrecs_program_free(program: Owned<Program>) {
    contain_value(|| drop(program));
}
