//! Tests every position of a column against a region, with vector instructions.
//!
//! Invariant: for each row below `rows`, `first + row * stride` points to `D` initialised floats, which
//! may be unaligned. The bytes between them may be padding, so they are never read.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::slice;

use super::bits::{flag, pack};
use super::region::Region;
use crate::kernels::isa::Isa;

/// The rows that are tested at a time: whole words of a mask, and few enough to stay in the nearest cache.
const BLOCK: usize = 512;

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Unaligned<const D: usize>([f32; D]);

/// The positions in a column of components.
#[derive(Clone, Copy, Debug)]
pub struct Positions<'a, const D: usize> {
    first: *const u8,
    stride: usize,
    rows: usize,
    pub(super) isa: Isa,
    column: PhantomData<&'a [u8]>,
}

impl<'a, const D: usize> Positions<'a, D> {
    /// Views a column that holds nothing but positions.
    pub fn new(positions: &'a [[f32; D]]) -> Self {
        // SAFETY: the slice holds that many positions, one after another, and stays borrowed.
        unsafe { Self::from_raw(positions.as_ptr().cast(), size_of::<[f32; D]>(), 0, positions.len()) }
    }

    /// Views `rows` components of `stride` bytes, each with its position `offset` bytes in.
    ///
    /// # Panics
    ///
    /// If the position does not fit inside the component.
    ///
    /// # Safety
    ///
    /// `base` must point to `rows` such components, whose positions are initialised and are not written
    /// during `'a`.
    pub unsafe fn from_raw(base: *const u8, stride: usize, offset: usize, rows: usize) -> Self {
        const { assert!(D == 2 || D == 3) };
        let fits = stride.checked_sub(offset).is_some_and(|room| room >= size_of::<[f32; D]>());
        assert!(fits, "{D} floats at offset {offset} do not fit in a component of {stride} bytes");
        Self { first: base.wrapping_add(offset), stride, rows, isa: Isa::best(), column: PhantomData }
    }

    /// Each row's position.
    pub fn iter(self) -> impl Iterator<Item = [f32; D]> + use<'a, D> {
        // SAFETY: the module invariant covers each row.
        (0..self.rows).map(move |row| unsafe { self.first.add(row * self.stride).cast::<[f32; D]>().read_unaligned() })
    }

    /// Counts the rows whose position is in `region`.
    pub fn count(self, region: impl Region<D>) -> usize {
        self.sum_over_blocks(
            #[inline(always)]
            move |_, block| {
                // A counter as wide as a coordinate keeps the vectors full.
                let mut count = 0_u32;
                for position in block {
                    count += u32::from(region.contains(position.0));
                }
                count
            },
        )
    }

    /// Sets bit `row % 64` of `mask[row / 64]` for each row whose position is in `region`, and clears the
    /// other bits of those words. Returns how many it set.
    ///
    /// # Panics
    ///
    /// If `mask` has fewer bits than there are rows.
    pub fn mask(self, region: impl Region<D>, mask: &mut [u64]) -> usize {
        let mask = &mut mask[..self.rows.div_ceil(64)];
        self.sum_over_blocks(
            #[inline(always)]
            move |start, block| {
                let mut flags = [0; BLOCK];
                for (result, position) in flags.iter_mut().zip(block) {
                    *result = flag(region.contains(position.0));
                }
                let mut count = 0;
                for (word, flags) in mask[start / 64..].iter_mut().zip(flags.as_chunks::<64>().0) {
                    *word = flags.as_chunks().0.iter().rev().fold(0, |bits, &some| bits << 16 | u64::from(pack(some)));
                    count += word.count_ones();
                }
                count
            },
        )
    }

    /// Adds up `test` of each block's first row and positions. All blocks but the last have `BLOCK` rows.
    ///
    /// Positions with gaps between them are first copied together, which is several times faster than the
    /// processor's gather instructions.
    #[inline(always)]
    fn sum_over_blocks(self, mut test: impl FnMut(usize, &[Unaligned<D>]) -> u32) -> usize {
        self.isa.run(
            #[inline(always)]
            move || {
                let mut gathered = [MaybeUninit::uninit(); BLOCK];
                let mut total = 0;
                for start in (0..self.rows).step_by(BLOCK) {
                    let len = BLOCK.min(self.rows - start);
                    let mut first = self.first.wrapping_add(start * self.stride).cast::<Unaligned<D>>();
                    if self.stride != size_of::<Unaligned<D>>() {
                        // SAFETY: the module invariant covers the `len` rows from `start`.
                        unsafe { gather(first, self.stride, &mut gathered[..len]) };
                        first = gathered.as_ptr().cast();
                    }
                    // SAFETY: `len` positions lie side by side at `first`, in the column or just copied.
                    total += test(start, unsafe { slice::from_raw_parts(first, len) }) as usize;
                }
                total
            },
        )
    }
}

/// Fills `gathered` with positions that are `stride` bytes apart. Out of line, so that it is compiled for
/// the baseline instruction set, which has no gather instruction to tempt the compiler.
///
/// # Safety
///
/// As many positions as `gathered` holds must be readable at `first`.
#[inline(never)]
unsafe fn gather<const D: usize>(
    first: *const Unaligned<D>,
    stride: usize,
    gathered: &mut [MaybeUninit<Unaligned<D>>],
) {
    for (row, position) in gathered.iter_mut().enumerate() {
        // SAFETY: the caller vouches for this row, and the type needs no alignment.
        position.write(unsafe { first.byte_add(row * stride).read() });
    }
}
