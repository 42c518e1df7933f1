//! Arithmetic over whole columns of components.
//!
//! A kernel sees a component as a row of [`Lanes`] and treats them field by field. It uses the widest
//! vector instructions that the processor has, and shares a large slice among the processor's cores unless
//! it is called from a job.
//!
//! Results are the same, bit for bit, on every instruction set and for every number of cores. The one
//! exception is the sign and payload of a NaN that element-wise arithmetic produces.
//!
//! ```
//! use ferrecs::kernels;
//!
//! let mut positions = [[0.0_f32, 0.0], [1.0, 1.0]];
//! let velocities = [[2.0_f32, 0.0], [0.0, 4.0]];
//! kernels::add_scaled(&mut positions, &velocities, 0.5);
//! assert_eq!(positions, [[1.0, 0.0], [1.0, 3.0]]);
//! assert_eq!(kernels::sum(&positions), [2.0, 3.0]);
//! ```

mod elementwise;
pub(crate) mod isa;
mod lanes;
mod portions;
#[cfg(feature = "host")]
#[doc(hidden)]
pub mod program;
#[cfg(feature = "host")]
#[doc(hidden)]
pub mod raw;
#[cfg(not(feature = "host"))]
mod raw;
mod reduce;
mod scalar;
mod slices;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;

pub use lanes::{FloatLane, Lane, Lanes};
pub use slices::{accumulate, add_scaled, clamp, lerp, max, min, scale, sum};
