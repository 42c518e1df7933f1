//! Picks the instruction set at run time.
//!
//! A loop is written once, in plain Rust shaped for the compiler's vectoriser, and compiled for each set.
//! Rust neither fuses nor reorders floating-point operations, so the copies agree.
//!
//! Invariant: an `Isa` exists only for a set that this processor supports.

use std::sync::OnceLock;

/// An instruction set that is safe to use here.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa(Level);

/// The instruction sets of the target.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    /// What the target guarantees: SSE2 on x86-64 and NEON on AArch64.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Isa {
    /// The widest supported set.
    #[inline]
    pub(crate) fn best() -> Self {
        static BEST: OnceLock<Isa> = OnceLock::new();
        *BEST.get_or_init(|| Self::available().last().unwrap_or(Self(Level::Baseline)))
    }

    /// The supported sets, narrowest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Baseline, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
        ];
        levels.into_iter().filter_map(|(level, supported)| supported.then_some(Self(level)))
    }

    /// Which set it is, for code that names its instructions.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// Runs `body`, compiled for this set.
    ///
    /// Only inlined code gains the instructions, so `body` and the loops under it need `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<R>(self, body: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Baseline => baseline(body),
            // SAFETY: `available` detected each feature that `avx2` enables before it made this value.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::avx2(body) },
            // SAFETY: `available` detected each feature that `avx512` enables before it made this value.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::avx512(body) },
        }
    }
}

/// Kept out of line, so that callers on wider sets do not pay for its stack frame.
#[inline(never)]
fn baseline<R>(body: impl FnOnce() -> R) -> R {
    body()
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    pub(super) fn has_avx2() -> bool {
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
    }

    pub(super) fn has_avx512() -> bool {
        has_avx2()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn avx2<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,popcnt")]
    pub(super) fn avx512<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
}
