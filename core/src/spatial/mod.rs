//! Finds the positions inside a region of the plane or of space. `D`, the number of axes, is 2 or 3.
//!
//! [`Positions`] tests a whole column, and [`Grid`] answers many small lookups from a snapshot. Both leave
//! the last word to [`Region::contains`], so they agree exactly.

mod bits;
mod cells;
mod grid;
mod queue;
mod region;
mod scan;
#[cfg(test)]
mod tests;

pub use grid::Grid;
pub use region::{Ball, Bounds, Region};
pub use scan::Positions;
