//! The traits that tell a kernel what a component is made of.

use super::raw::LaneType;

/// A number that kernels work on: `f32`, `f64` or `i32`.
pub trait Lane: sealed::Sealed + Copy + PartialOrd {}

/// A lane that can be multiplied by a factor: `f32` or `f64`.
pub trait FloatLane: Lane + Into<f64> {}

/// A component that is nothing but a row of numbers of one type.
///
/// ```
/// use ferrecs::kernels::{self, Lanes};
///
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Velocity {
///     x: f32,
///     y: f32,
/// }
///
/// // SAFETY: two `f32` fields leave no padding, and any values of them make a `Velocity`.
/// unsafe impl Lanes for Velocity {
///     type Lane = f32;
/// }
///
/// let mut velocities = [Velocity { x: 2.0, y: 4.0 }];
/// kernels::scale(&mut velocities, 0.5);
/// assert_eq!(velocities[0].y, 2.0);
/// ```
///
/// A type with no lanes is refused at compile time, as is a pair of types with different numbers of them.
///
/// ```compile_fail
/// ferrecs::kernels::accumulate(&mut [[0.0_f32; 2]], &[[0.0_f32; 3]]);
/// ```
///
/// # Safety
///
/// The type must be laid out as an array of `Self::Lane`, with no padding, and every such array must be a
/// valid value of it.
pub unsafe trait Lanes: Copy {
    /// The type of each field.
    type Lane: Lane;
}

// SAFETY: an array puts its elements' lanes one after another, and adds no padding or invariant.
unsafe impl<T: Lanes, const N: usize> Lanes for [T; N] {
    type Lane = T::Lane;
}

macro_rules! lane {
    ($number:ty, $variant:ident) => {
        impl sealed::Sealed for $number {
            const TYPE: LaneType = LaneType::$variant;
        }

        impl Lane for $number {}

        // SAFETY: a number is laid out as an array of one.
        unsafe impl Lanes for $number {
            type Lane = Self;
        }
    };
}

lane!(f32, F32);
lane!(f64, F64);
lane!(i32, I32);

impl FloatLane for f32 {}
impl FloatLane for f64 {}

pub(super) mod sealed {
    pub trait Sealed {
        #[doc(hidden)]
        const TYPE: super::LaneType;
    }
}
