//! The few instructions that a chain is made of, for each instruction set.
//!
//! They are named here, and not left to the compiler's vectoriser, which would keep a chain's values in memory.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute_copy;

macro_rules! vectors {
    (
        lanes [$($binary:ident),+] masks [$($test:ident),+]
        $($(#[$target:meta])* $name:ident($inner:ty, $mask:ty) $table:tt)+
    ) => {
        /// One register of words. Its methods are unsafe because the processor must have its instruction set.
        pub(super) trait Vector: Copy {
            /// A truth value for each word, as one bit or as a word of equal bits.
            type Mask: Copy;

            unsafe fn splat(word: u32) -> Self;
            unsafe fn sqrt_f32(self) -> Self;
            unsafe fn select(mask: Self::Mask, a: Self, b: Self) -> Self;
            /// One bit for each word, from the lowest up.
            unsafe fn bits(mask: Self::Mask) -> u64;
            $(unsafe fn $binary(self, other: Self) -> Self;)+
            $(unsafe fn $test(self, other: Self) -> Self::Mask;)+
        }

        $(
            $(#[$target])*
            #[derive(Clone, Copy)]
            #[repr(transparent)]
            pub(super) struct $name($inner);

            $(#[$target])*
            vectors!(@implement $name $mask $table);
        )+
    };
    (@implement $name:ident $mask:ty {
        sqrt_f32 = $sqrt:expr, select($m:ident, $a:ident, $b:ident) = $select:expr, bits = $bits:expr;
        $($binary:ident = $compute:expr),+;
        $($test:ident = $compare:expr),+;
    }) => {
        #[allow(unused_unsafe, reason = "The portable functions are safe.")]
        impl Vector for $name {
            type Mask = $mask;

            #[inline(always)]
            unsafe fn splat(word: u32) -> Self {
                // SAFETY: the array is as large as the vector.
                unsafe { cast([word; size_of::<Self>() / 4]) }
            }

            #[inline(always)]
            unsafe fn sqrt_f32(self) -> Self {
                // SAFETY: the caller has the instruction set, and the function takes and gives one register.
                unsafe { cast($sqrt(cast(self))) }
            }

            #[inline(always)]
            unsafe fn select($m: $mask, Self($a): Self, Self($b): Self) -> Self {
                // SAFETY: the caller has the instruction set.
                Self(unsafe { $select })
            }

            #[inline(always)]
            unsafe fn bits(mask: $mask) -> u64 {
                // SAFETY: the caller has the instruction set.
                unsafe { $bits(mask) as u64 }
            }

            $(#[inline(always)]
            unsafe fn $binary(self, other: Self) -> Self {
                // SAFETY: the caller has the instruction set, and the function takes and gives whole registers.
                unsafe { cast($compute(cast(self), cast(other))) }
            })+

            $(#[inline(always)]
            unsafe fn $test(self, other: Self) -> $mask {
                // SAFETY: the caller has the instruction set, and the function takes registers and gives a mask.
                unsafe { cast($compare(cast(self), cast(other))) }
            })+
        }
    };
}

/// # Safety
/// Any bits are a valid `B`.
#[inline(always)]
unsafe fn cast<A: Copy, B>(value: A) -> B {
    const { assert!(size_of::<A>() == size_of::<B>()) };
    // SAFETY: the sizes are equal, and the caller promises the rest.
    unsafe { transmute_copy(&value) }
}

vectors! {
    // `lesser_f32` is `if a < b { a } else { b }`, and `greater_f32` alike.
    lanes [add_f32, sub_f32, mul_f32, div_f32, lesser_f32, greater_f32, add, sub, and, or, xor]
    masks [less_f32, at_most_f32, equal_f32, equal, less_i32]

    #[cfg(target_arch = "x86_64")]
    Avx512(__m512, __mmask16) {
        sqrt_f32 = _mm512_sqrt_ps, select(mask, a, b) = _mm512_mask_blend_ps(mask, b, a), bits = u32::from;
        add_f32 = _mm512_add_ps, sub_f32 = _mm512_sub_ps, mul_f32 = _mm512_mul_ps, div_f32 = _mm512_div_ps,
        add = _mm512_add_epi32, sub = _mm512_sub_epi32, and = _mm512_and_si512, or = _mm512_or_si512,
        xor = _mm512_xor_si512, lesser_f32 = _mm512_min_ps, greater_f32 = _mm512_max_ps;
        less_f32 = _mm512_cmplt_ps_mask, at_most_f32 = _mm512_cmple_ps_mask, equal_f32 = _mm512_cmpeq_ps_mask,
        equal = _mm512_cmpeq_epi32_mask, less_i32 = _mm512_cmplt_epi32_mask;
    }

    #[cfg(target_arch = "x86_64")]
    Avx2(__m256, __m256) {
        sqrt_f32 = _mm256_sqrt_ps, select(mask, a, b) = _mm256_blendv_ps(b, a, mask), bits = _mm256_movemask_ps;
        add_f32 = _mm256_add_ps, sub_f32 = _mm256_sub_ps, mul_f32 = _mm256_mul_ps, div_f32 = _mm256_div_ps,
        add = _mm256_add_epi32, sub = _mm256_sub_epi32, and = _mm256_and_ps, or = _mm256_or_ps, xor = _mm256_xor_ps,
        lesser_f32 = _mm256_min_ps, greater_f32 = _mm256_max_ps;
        less_f32 = _mm256_cmp_ps::<_CMP_LT_OQ>, at_most_f32 = _mm256_cmp_ps::<_CMP_LE_OQ>,
        equal_f32 = _mm256_cmp_ps::<_CMP_EQ_OQ>, equal = _mm256_cmpeq_epi32, less_i32 = avx2_less_i32;
    }

    #[cfg(target_arch = "x86_64")]
    Baseline(__m128, __m128) {
        sqrt_f32 = _mm_sqrt_ps, select(mask, a, b) = _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b)),
        bits = _mm_movemask_ps;
        add_f32 = _mm_add_ps, sub_f32 = _mm_sub_ps, mul_f32 = _mm_mul_ps, div_f32 = _mm_div_ps,
        add = _mm_add_epi32, sub = _mm_sub_epi32, and = _mm_and_ps, or = _mm_or_ps, xor = _mm_xor_ps,
        lesser_f32 = _mm_min_ps, greater_f32 = _mm_max_ps;
        less_f32 = _mm_cmplt_ps, at_most_f32 = _mm_cmple_ps, equal_f32 = _mm_cmpeq_ps, equal = _mm_cmpeq_epi32,
        less_i32 = _mm_cmplt_epi32;
    }

    #[cfg(target_arch = "aarch64")]
    Baseline(float32x4_t, uint32x4_t) {
        sqrt_f32 = vsqrtq_f32, select(mask, a, b) = vbslq_f32(mask, a, b),
        bits = |mask| vaddvq_u32(vandq_u32(mask, cast([1_u32, 2, 4, 8])));
        add_f32 = vaddq_f32, sub_f32 = vsubq_f32, mul_f32 = vmulq_f32, div_f32 = vdivq_f32,
        add = vaddq_u32, sub = vsubq_u32, and = vandq_u32, or = vorrq_u32, xor = veorq_u32,
        lesser_f32 = |a, b| vbslq_f32(vcltq_f32(a, b), a, b), greater_f32 = |a, b| vbslq_f32(vcltq_f32(b, a), a, b);
        less_f32 = vcltq_f32, at_most_f32 = vcleq_f32, equal_f32 = vceqq_f32, equal = vceqq_u32, less_i32 = vcltq_s32;
    }

    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    Baseline(u32, u32) {
        sqrt_f32 = f32::sqrt, select(mask, a, b) = mask & a | !mask & b, bits = |mask: u32| mask & 1;
        add_f32 = |a: f32, b: f32| a + b, sub_f32 = |a: f32, b: f32| a - b, mul_f32 = |a: f32, b: f32| a * b,
        div_f32 = |a: f32, b: f32| a / b, add = u32::wrapping_add, sub = u32::wrapping_sub,
        and = |a: u32, b: u32| a & b, or = |a: u32, b: u32| a | b, xor = |a: u32, b: u32| a ^ b,
        lesser_f32 = |a: f32, b: f32| if a < b { a } else { b },
        greater_f32 = |a: f32, b: f32| if a > b { a } else { b };
        less_f32 = |a: f32, b: f32| -i32::from(a < b), at_most_f32 = |a: f32, b: f32| -i32::from(a <= b),
        equal_f32 = |a: f32, b: f32| -i32::from(a == b), equal = |a: u32, b: u32| -i32::from(a == b),
        less_i32 = |a: i32, b: i32| -i32::from(a < b);
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2_less_i32(a: __m256i, b: __m256i) -> __m256i {
    _mm256_cmpgt_epi32(b, a)
}

/// Hints that an address will be read soon. It need not be valid.
#[inline(always)]
pub(super) fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which cannot fault.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
