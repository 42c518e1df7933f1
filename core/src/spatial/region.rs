//! The shapes that positions are tested against, and the exact rules for their edges.

use std::array;

/// A set of positions. One with a NaN coordinate is in none.
pub trait Region<const D: usize>: Copy {
    /// Whether `position` is in the region. Free of branches, so that loops over it become vector code.
    fn contains(&self, position: [f32; D]) -> bool;

    /// The least and greatest corners of a box that holds every position that `contains` accepts.
    fn extent(&self) -> ([f64; D], [f64; D]);
}

/// The positions whose squared distance from a centre is finite and at most `radius * radius`, all in `f32`.
#[derive(Clone, Copy, Debug)]
pub struct Ball<const D: usize> {
    center: [f32; D],
    radius: f32,
    /// The greatest squared distance that matches. It is never infinite, and NaN if nothing matches.
    limit: f32,
}

impl<const D: usize> Ball<D> {
    /// Makes a ball, which is empty if `radius` is negative or NaN.
    #[inline]
    pub fn new(center: [f32; D], radius: f32) -> Self {
        let limit = if radius >= 0.0 { (radius * radius).min(f32::MAX) } else { f32::NAN };
        Self { center, radius, limit }
    }

    /// Adds the squares in the order of the axes.
    #[inline(always)]
    pub(super) fn squared_distance(&self, position: [f32; D]) -> f32 {
        let square = |axis: usize| (position[axis] - self.center[axis]) * (position[axis] - self.center[axis]);
        let mut sum = square(0);
        for axis in 1..D {
            sum += square(axis);
        }
        sum
    }
}

impl<const D: usize> Region<D> for Ball<D> {
    #[inline(always)]
    fn contains(&self, position: [f32; D]) -> bool {
        self.squared_distance(position) <= self.limit
    }

    #[inline]
    fn extent(&self) -> ([f64; D], [f64; D]) {
        /// An offset this large has an infinite square.
        const OVERFLOW: f64 = 2e19;
        /// Covers the offsets whose squares round to zero or lose their precision.
        const UNDERFLOW: f64 = 1e-22;
        /// Covers the rounding of the offset, of its square and of the radius's square.
        const ROUNDING: f64 = 1.0 + 1e-6;

        let reach = f64::from(self.radius).clamp(0.0, OVERFLOW) * ROUNDING + UNDERFLOW;
        (self.center.map(|at| f64::from(at) - reach), self.center.map(|at| f64::from(at) + reach))
    }
}

/// The positions with `min <= position <= max` on every axis. Inverted or NaN bounds hold nothing.
#[derive(Clone, Copy, Debug)]
pub struct Bounds<const D: usize> {
    /// The least corner.
    pub min: [f32; D],
    /// The greatest corner.
    pub max: [f32; D],
}

impl<const D: usize> Region<D> for Bounds<D> {
    #[inline(always)]
    fn contains(&self, position: [f32; D]) -> bool {
        let mut inside = true;
        for (axis, at) in position.into_iter().enumerate() {
            inside &= (self.min[axis] <= at) & (at <= self.max[axis]);
        }
        inside
    }

    #[inline]
    fn extent(&self) -> ([f64; D], [f64; D]) {
        (self.min.map(f64::from), self.max.map(f64::from))
    }
}

/// The positions that are in both regions.
impl<const D: usize, A: Region<D>, B: Region<D>> Region<D> for (A, B) {
    #[inline(always)]
    fn contains(&self, position: [f32; D]) -> bool {
        self.0.contains(position) & self.1.contains(position)
    }

    #[inline]
    fn extent(&self) -> ([f64; D], [f64; D]) {
        let (a, b) = (self.0.extent(), self.1.extent());
        (array::from_fn(|axis| a.0[axis].max(b.0[axis])), array::from_fn(|axis| a.1[axis].min(b.1[axis])))
    }
}
