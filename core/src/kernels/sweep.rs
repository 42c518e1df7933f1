//! The one vector loop, which every kernel runs.
//!
//! It moves in steps of a constant number of lanes, each of which compiles to a few vector instructions.
//! A step reads all its inputs before it writes, so a source may be the destination itself.

use std::hint;

const CACHE_LINE: usize = 64;

/// Below this many lanes, reaching a cache line costs more than the stores that straddle two.
const ALIGN_FROM: usize = 128;

/// Lanes to change, and `N` runs of lanes that are read alongside them.
#[derive(Clone, Copy)]
pub(super) struct Sweep<T, const N: usize> {
    pub(super) values: *mut T,
    pub(super) sources: [*const T; N],
}

impl<T: Copy, const N: usize> Sweep<T, N> {
    /// How many of `len` lanes to run first, so that the stores of the rest stay within cache lines.
    #[inline(always)]
    pub(super) fn head(self, len: usize) -> usize {
        if len < ALIGN_FROM { 0 } else { self.values.addr().wrapping_neg() % CACHE_LINE / size_of::<T>() }
    }

    #[inline(always)]
    pub(super) fn skip(mut self, lanes: usize) -> Self {
        self.values = self.values.wrapping_add(lanes);
        for source in &mut self.sources {
            *source = source.wrapping_add(lanes);
        }
        self
    }

    /// Replaces each of the first `len` values with `update` of it and the sources' lanes beside it.
    ///
    /// # Safety
    ///
    /// `values` must be valid to read and write for `len` lanes, and each source valid to read for as many.
    #[inline(always)]
    pub(super) unsafe fn run(mut self, len: usize, update: impl Fn(T, [T; N]) -> T + Copy) {
        for _ in 0..len / 32 {
            // SAFETY: all rounds together take `len` lanes, rounded down to a multiple of 32.
            self = unsafe { self.step::<16>(update).step::<16>(update) };
            // Stops the compiler from vectorising across rounds, which it would do with gathers.
            hint::black_box(());
        }
        // SAFETY: `len % 32` lanes are left.
        unsafe { self.run_short(len % 32, update) }
    }

    /// Does what `run` does for fewer than 32 lanes.
    ///
    /// # Safety
    ///
    /// As for `run`.
    #[inline(always)]
    pub(super) unsafe fn run_short(mut self, len: usize, update: impl Fn(T, [T; N]) -> T + Copy) {
        debug_assert!(len < 32);
        if len == 0 {
            return;
        }
        // SAFETY: each step stands for one set bit of `len`, so together they take at most `len` lanes.
        unsafe {
            if len & 16 != 0 {
                self = self.step::<16>(update);
            }
            if len & 8 != 0 {
                self = self.step::<8>(update);
            }
            if len & 4 != 0 {
                self = self.step::<4>(update);
            }
            if len & 2 != 0 {
                self = self.step::<2>(update);
            }
            if len & 1 != 0 {
                self.step::<1>(update);
            }
        }
    }

    /// Updates `WIDTH` lanes and moves past them.
    ///
    /// # Safety
    ///
    /// As for `run`, with a `len` of `WIDTH`.
    #[inline(always)]
    unsafe fn step<const WIDTH: usize>(self, update: impl Fn(T, [T; N]) -> T) -> Self {
        let block = self.values.cast::<[T; WIDTH]>();
        // SAFETY: the caller vouches for `WIDTH` lanes behind every pointer, and no access needs alignment.
        unsafe {
            let mut values = block.read_unaligned();
            for (lane, value) in values.iter_mut().enumerate() {
                let mut inputs = [*value; N];
                for (input, source) in inputs.iter_mut().zip(&self.sources) {
                    *input = source.add(lane).read_unaligned();
                }
                *value = update(*value, inputs);
            }
            block.write_unaligned(values);
        }
        self.skip(WIDTH)
    }
}
