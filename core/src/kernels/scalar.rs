//! What the kernels do to a single lane. Each operation is free of branches once compiled.

/// A lane type.
pub(super) trait Scalar: Copy + PartialOrd + Send + Sync {
    const ZERO: Self;
    /// The value that `lesser` never prefers.
    const NO_MIN: Self;
    /// The value that `greater` never prefers.
    const NO_MAX: Self;

    fn plus(self, other: Self) -> Self;
    fn lesser(self, other: Self) -> Self;
    fn greater(self, other: Self) -> Self;

    /// Replaces any NaN with one fixed NaN, since processors differ in the one they produce.
    fn canonical(self) -> Self;

    #[inline(always)]
    fn limited(self, min: Self, max: Self) -> Self {
        let capped = if self > max { max } else { self };
        if self < min { min } else { capped }
    }
}

impl Scalar for i32 {
    const ZERO: Self = 0;
    const NO_MIN: Self = Self::MAX;
    const NO_MAX: Self = Self::MIN;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }

    fn canonical(self) -> Self {
        self
    }
}

// The standard `min` and `max` may return either of two zeros. Equal numbers differ at most in the sign of
// a zero, so combining their bits settles the tie.
macro_rules! float_scalar {
    ($float:ty, $nan_bits:literal) => {
        impl Scalar for $float {
            const ZERO: Self = 0.0;
            const NO_MIN: Self = Self::NAN;
            const NO_MAX: Self = Self::NAN;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                let least = if (other < self) | self.is_nan() { other } else { self };
                Self::from_bits(least.to_bits() | if other == self { other.to_bits() } else { 0 })
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                let greatest = if (other > self) | self.is_nan() { other } else { self };
                Self::from_bits(greatest.to_bits() & if other == self { other.to_bits() } else { !0 })
            }

            fn canonical(self) -> Self {
                Self::from_bits(if self.is_nan() { $nan_bits } else { self.to_bits() })
            }
        }
    };
}

float_scalar!(f32, 0x7FC0_0000);
float_scalar!(f64, 0x7FF8_0000_0000_0000);
