//! Splits and merges rows of three words, such as a `Vector3`, with AVX2.
//!
//! Each half of a vector takes four rows, so no shuffle crosses the halves. The compiler's own shuffles do, which
//! takes twice as long.

use std::arch::x86_64::*;

use super::BLOCK;

/// The immediate of a shuffle that takes two words of its first input, and then two of its second.
const fn words(a: i32, b: i32, c: i32, d: i32) -> i32 {
    a | b << 2 | c << 4 | d << 6
}

/// # Safety
/// The processor has AVX2, `column` has a block of rows, and `first` starts three registers.
#[target_feature(enable = "avx2")]
pub(super) unsafe fn split(column: *const f32, first: *mut f32) {
    for row in (0..BLOCK).step_by(8) {
        // SAFETY: the eight rows have 24 words, and each register has room for them.
        unsafe {
            let load = |word: usize| _mm256_loadu2_m128(column.add(3 * row + word + 12), column.add(3 * row + word));
            let (x0y0z0x1, y1z1x2y2, z2x3y3z3) = (load(0), load(4), load(8));
            let x2y2x3y3 = _mm256_shuffle_ps::<{ words(2, 3, 1, 2) }>(y1z1x2y2, z2x3y3z3);
            let y0z0y1z1 = _mm256_shuffle_ps::<{ words(1, 2, 0, 1) }>(x0y0z0x1, y1z1x2y2);
            let store = |register: usize, value| _mm256_storeu_ps(first.add(register * BLOCK + row), value);
            store(0, _mm256_shuffle_ps::<{ words(0, 3, 0, 2) }>(x0y0z0x1, x2y2x3y3));
            store(1, _mm256_shuffle_ps::<{ words(0, 2, 1, 3) }>(y0z0y1z1, x2y2x3y3));
            store(2, _mm256_shuffle_ps::<{ words(1, 3, 0, 3) }>(y0z0y1z1, z2x3y3z3));
        }
    }
}

/// # Safety
/// The processor has AVX2, `column` has a block of rows, and the inputs are written registers.
#[target_feature(enable = "avx2")]
pub(super) unsafe fn merge(column: *mut f32, [x, y, z]: [*mut f32; 3]) {
    for row in (0..BLOCK).step_by(8) {
        // SAFETY: the eight rows have 24 words, and each register has its own of them.
        unsafe {
            let (x, y, z) = (_mm256_loadu_ps(x.add(row)), _mm256_loadu_ps(y.add(row)), _mm256_loadu_ps(z.add(row)));
            let x0x2y0y2 = _mm256_shuffle_ps::<{ words(0, 2, 0, 2) }>(x, y);
            let y1y3z1z3 = _mm256_shuffle_ps::<{ words(1, 3, 1, 3) }>(y, z);
            let z0z2x1x3 = _mm256_shuffle_ps::<{ words(0, 2, 1, 3) }>(z, x);
            let x0y0z0x1 = _mm256_shuffle_ps::<{ words(0, 2, 0, 2) }>(x0x2y0y2, z0z2x1x3);
            let y1z1x2y2 = _mm256_shuffle_ps::<{ words(0, 2, 1, 3) }>(y1y3z1z3, x0x2y0y2);
            let z2x3y3z3 = _mm256_shuffle_ps::<{ words(1, 3, 1, 3) }>(z0z2x1x3, y1y3z1z3);
            let store = |word: usize, value| _mm256_storeu_ps(column.add(3 * row + word), value);
            store(0, _mm256_insertf128_ps::<1>(x0y0z0x1, _mm256_castps256_ps128(y1z1x2y2)));
            store(8, _mm256_blend_ps::<0xf0>(z2x3y3z3, x0y0z0x1));
            store(16, _mm256_permute2f128_ps::<0x31>(y1z1x2y2, z2x3y3z3));
        }
    }
}
