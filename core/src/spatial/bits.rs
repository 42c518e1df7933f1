//! Turns the results of vector comparisons into bits.

/// The byte that `pack` takes for a test's result.
#[inline(always)]
pub(super) fn flag(set: bool) -> u8 {
    if set { u8::MAX } else { 0 }
}

/// Makes flag `i` bit `i`.
#[inline(always)]
#[cfg(target_arch = "x86_64")]
pub(super) fn pack(flags: [u8; 16]) -> u16 {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8};

    // SAFETY: every x86-64 processor has SSE2, and the load takes exactly the 16 flags.
    unsafe { _mm_movemask_epi8(_mm_loadu_si128(flags.as_ptr().cast())) as u16 }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) use pack_by_multiplying as pack;

/// Makes flag `i` bit `i`, on processors with no instruction for it.
#[inline(always)]
#[cfg(any(test, not(target_arch = "x86_64")))]
pub(super) fn pack_by_multiplying(flags: [u8; 16]) -> u16 {
    // The product moves bit `8 * i` to bit `56 + i`. No two of its terms share a bit, so nothing carries.
    let pack_eight = |flags: u64| (flags & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let flags = u128::from_le_bytes(flags);
    (pack_eight(flags as u64) | pack_eight((flags >> 64) as u64) << 8) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_of_flags_packs_to_its_bits() {
        for bits in 0..=u16::MAX {
            let flags = std::array::from_fn(|index| flag(bits >> index & 1 == 1));
            assert_eq!((pack(flags), pack_by_multiplying(flags)), (bits, bits));
        }
    }
}
