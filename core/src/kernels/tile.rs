//! Scratch rows that let a vector loop treat each field of a component differently.
//!
//! A tile is a whole number of components, so a column cut into tile-sized pieces lines up with it field by
//! field, whatever the number of lanes.

use std::mem::MaybeUninit;
use std::slice;

use super::scalar::Scalar;

/// Enough lanes that an accumulator's store has landed before the loop comes round to it again.
const MIN_LANES: usize = 128;

/// Holds a tile and one more component, for components of up to `MIN_LANES` lanes.
const STACK_LANES: usize = 3 * MIN_LANES;

/// The number of components in a tile: a power of two. It fixes the order of sums, so it must not change.
pub(super) fn tile_rows(lanes: usize) -> usize {
    MIN_LANES.div_ceil(lanes).next_power_of_two()
}

/// Room for a tile. It starts on a cache line, and allocates only for very large components.
#[repr(C, align(64))]
pub(super) struct Scratch<T> {
    stack: [MaybeUninit<T>; STACK_LANES],
    heap: Vec<T>,
}

impl<T: Scalar> Scratch<T> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { stack: [MaybeUninit::uninit(); STACK_LANES], heap: Vec::new() }
    }

    /// Lends `len` lanes that all hold `value`.
    #[inline(always)]
    pub(super) fn filled(&mut self, value: T, len: usize) -> &mut [T] {
        let Some(lanes) = self.stack.get_mut(..len) else {
            self.heap = vec![value; len];
            return &mut self.heap;
        };
        lanes.fill(MaybeUninit::new(value));
        // SAFETY: these `len` lanes have just been initialised.
        unsafe { slice::from_raw_parts_mut(lanes.as_mut_ptr().cast(), len) }
    }

    /// Lends `rows` copies of a component, where `rows` is at least one.
    ///
    /// # Safety
    ///
    /// `component` must be valid to read for `lanes` lanes.
    pub(super) unsafe fn repeated(&mut self, component: *const T, lanes: usize, rows: usize) -> &[T] {
        let tile = self.filled(T::ZERO, lanes * rows);
        for (lane, value) in tile[..lanes].iter_mut().enumerate() {
            // SAFETY: the caller vouches for each lane below `lanes`.
            *value = unsafe { component.add(lane).read_unaligned() };
        }
        let mut done = lanes;
        while done < tile.len() {
            let more = done.min(tile.len() - done);
            tile.copy_within(..more, done);
            done += more;
        }
        tile
    }
}
