//! Runs a chain: instructions that pass a value on in the processor's registers, called the accumulator.
//!
//! The accumulator holds the words of as many rows as fit, and a chain runs once for each such part of a block. An
//! operation thus costs one load for each vector, where one between registers of the file costs two and a store.

use super::vector::{self, Vector};
use super::{BLOCK, Bases, Isa, Place};
use crate::kernels::isa::Level;

/// What an instruction does with the accumulator `a`, its operand `b` and its mask `m`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Action {
    /// `a = b`
    Load,
    /// `b = a`
    Store,
    SqrtF32,
    AddF32,
    SubF32,
    /// `a = b - a`
    SubFromF32,
    MulF32,
    DivF32,
    /// `a = b / a`
    DivIntoF32,
    MinF32,
    MaxF32,
    Add,
    Sub,
    /// `a = b - a`
    SubFrom,
    And,
    Or,
    Xor,
    /// `m = a < b`, and the other comparisons alike.
    LessF32,
    GreaterF32,
    AtMostF32,
    AtLeastF32,
    EqualF32,
    Equal,
    LessI32,
    GreaterI32,
    /// `a = if m { a } else { b }`
    KeepIf,
    /// `a = if m { b } else { a }`
    ReplaceIf,
    /// `a = if m { a + b } else { a }`, and the next three alike.
    AddF32If,
    SubF32If,
    MulF32If,
    AddIf,
    /// `a = if a < b { a } else { b }`, and the next three alike.
    KeepIfLess,
    KeepIfGreater,
    ReplaceIfLess,
    ReplaceIfGreater,
    /// `a = a + b * other`, which rounds twice.
    AddProductF32,
    SubProductF32,
    /// `m = b & other`, where all three are masks.
    MaskAnd,
    /// `m = b & !other`
    MaskAndNot,
    MaskOr,
}

impl Action {
    /// The action that gives the same result when the accumulator and the operand change places.
    pub(super) fn swapped(self) -> Option<Self> {
        use Action::*;
        const PAIRS: [[Action; 2]; 9] = [
            [SubF32, SubFromF32],
            [DivF32, DivIntoF32],
            [Sub, SubFrom],
            [LessF32, GreaterF32],
            [AtMostF32, AtLeastF32],
            [LessI32, GreaterI32],
            [KeepIf, ReplaceIf],
            [KeepIfLess, ReplaceIfGreater],
            [KeepIfGreater, ReplaceIfLess],
        ];
        match PAIRS.iter().find(|pair| pair.contains(&self)) {
            Some(pair) => Some(pair[usize::from(pair[0] == self)]),
            None => (!matches!(self, AddF32If | SubF32If | MulF32If | AddIf)).then_some(self),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Instruction {
    pub(super) action: Action,
    /// Whether the operand is one word for all rows.
    pub(super) is_shared: bool,
    pub(super) operand: Place,
    /// An offset into the file.
    pub(super) mask: u32,
    pub(super) other: Place,
    /// The cache lines of a later block that it asks for.
    pub(super) ahead: Place,
    pub(super) lines: u8,
}

/// # Safety
/// Each operand and mask is a block of its kind at its base, or one word if it is shared, and is initialised before
/// it is read. Only a block of words is stored to.
#[inline(always)]
pub(super) unsafe fn run(isa: Isa, chain: &[Instruction], bases: &Bases, prefetches: bool) {
    // SAFETY: an `Isa` exists only for a set that the processor has, and the caller promises the rest.
    unsafe {
        match isa.level() {
            Level::Baseline => baseline(chain, bases, prefetches),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => avx2(chain, bases, prefetches),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => avx512(chain, bases, prefetches),
        }
    }
}

/// The first row of a block whose truth value is not `skipped`, or else `BLOCK`.
///
/// # Safety
/// A chain has written the mask, with this instruction set.
pub(super) unsafe fn first_row_not(isa: Isa, mask: *const u8, skipped: bool) -> usize {
    let bits_per_row = match isa.level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => 1,
        _ => 32,
    };
    // SAFETY: the mask is in an aligned register, and has that many bits for each row.
    let words = unsafe { std::slice::from_raw_parts(mask.cast::<u64>(), BLOCK * bits_per_row / 64) };
    let skipped = u64::from(skipped).wrapping_neg();
    if words.iter().fold(0, |any, word| any | (word ^ skipped)) == 0 {
        return BLOCK;
    }
    let index = words.iter().take_while(|&&word| word == skipped).count();
    (index * 64 + (words[index] ^ skipped).trailing_zeros() as usize) / bits_per_row
}

/// Each accumulator takes half of the processor's vector registers.
macro_rules! entry {
    ($(#[$attribute:meta])+ $name:ident, $vector:ident, $count:expr) => {
        /// # Safety
        /// As for [`run`], and the processor has the instruction set.
        $(#[$attribute])+
        unsafe fn $name(chain: &[Instruction], bases: &Bases, prefetches: bool) {
            for start in (0..4 * BLOCK).step_by(size_of::<[vector::$vector; $count]>()) {
                // SAFETY: the part lies within the block, and the caller promises the rest.
                unsafe { run_part::<vector::$vector, { $count }>(chain, bases, start, prefetches && start == 0) };
            }
        }
    };
}

entry!(
    #[inline(never)]
    baseline,
    Baseline,
    if cfg!(target_arch = "aarch64") { 16 } else { 8 }
);
entry!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    avx2,
    Avx2,
    8
);
// Its masks have one bit for each row, and are consecutive only because one part is the whole block.
entry!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    avx512,
    Avx512,
    BLOCK / 16
);

/// # Safety
/// As for [`run`]. The processor has `V`, and a block has `N` of them from the byte `start` on.
#[inline(always)]
unsafe fn run_part<V: Vector, const N: usize>(chain: &[Instruction], bases: &Bases, start: usize, prefetches: bool) {
    // SAFETY: each access is to one of the `N` vectors or masks from `start` on, or to a shared word. Columns are
    // reached without assuming any alignment, and the file's registers are aligned.
    unsafe {
        let mut accumulator = [V::splat(0); N];
        let file = bases[0].add(start);
        for instruction in chain {
            if prefetches {
                let ahead = instruction.ahead.address(bases);
                for group in 0..usize::from(instruction.lines) / 4 {
                    (0..4).for_each(|line| vector::prefetch(ahead.wrapping_add(64 * (4 * group + line))));
                }
            }
            let operand = instruction.operand.address(bases);
            let vectors = operand.wrapping_add(start).cast::<V>();
            let masks = file.wrapping_add(instruction.mask as usize).cast::<V::Mask>();
            let other = || instruction.other.address(bases).wrapping_add(start);

            macro_rules! each {
                (|$a:ident, $b:ident, $m:pat_param| $body:expr) => {
                    each!(masks, |$a, $b, $m| $body)
                };
                ($third:ident, |$a:ident, $b:ident, $m:pat_param| $body:expr) => {
                    if instruction.is_shared {
                        let $b = V::splat(operand.cast::<u32>().read());
                        for (index, $a) in accumulator.iter_mut().enumerate() {
                            let $m = $third.add(index);
                            $body;
                        }
                    } else {
                        for (index, $a) in accumulator.iter_mut().enumerate() {
                            let ($b, $m) = (vectors.add(index).read_unaligned(), $third.add(index));
                            $body;
                        }
                    }
                };
            }
            macro_rules! combine {
                (|$x:ident, $y:ident| $value:expr) => {{
                    let inputs = [vectors.cast(), other().cast::<[u64; 4]>()];
                    for group in 0..size_of::<[V::Mask; N]>() / size_of::<[u64; 4]>() {
                        let [first, second] = inputs.map(|input| input.add(group).read());
                        masks.cast::<[u64; 4]>().add(group).write(std::array::from_fn(|index| {
                            let ($x, $y) = (first[index], second[index]);
                            $value
                        }));
                    }
                }};
            }

            match instruction.action {
                Action::Load => each!(|a, b, _| *a = b),
                Action::Store => (0..N).for_each(|index| vectors.add(index).write_unaligned(accumulator[index])),
                Action::SqrtF32 => {
                    for a in &mut accumulator {
                        *a = a.sqrt_f32();
                    }
                }
                Action::AddF32 => each!(|a, b, _| *a = a.add_f32(b)),
                Action::SubF32 => each!(|a, b, _| *a = a.sub_f32(b)),
                Action::SubFromF32 => each!(|a, b, _| *a = b.sub_f32(*a)),
                Action::MulF32 => each!(|a, b, _| *a = a.mul_f32(b)),
                Action::DivF32 => each!(|a, b, _| *a = a.div_f32(b)),
                Action::DivIntoF32 => each!(|a, b, _| *a = b.div_f32(*a)),
                Action::MinF32 => each!(|a, b, _| *a = minimum(*a, b)),
                Action::MaxF32 => {
                    let sign = V::splat(1 << 31);
                    each!(|a, b, _| *a = minimum(a.xor(sign), b.xor(sign)).xor(sign));
                }
                Action::Add => each!(|a, b, _| *a = a.add(b)),
                Action::Sub => each!(|a, b, _| *a = a.sub(b)),
                Action::SubFrom => each!(|a, b, _| *a = b.sub(*a)),
                Action::And => each!(|a, b, _| *a = a.and(b)),
                Action::Or => each!(|a, b, _| *a = a.or(b)),
                Action::Xor => each!(|a, b, _| *a = a.xor(b)),
                Action::LessF32 => each!(|a, b, m| m.write(a.less_f32(b))),
                Action::GreaterF32 => each!(|a, b, m| m.write(b.less_f32(*a))),
                Action::AtMostF32 => each!(|a, b, m| m.write(a.at_most_f32(b))),
                Action::AtLeastF32 => each!(|a, b, m| m.write(b.at_most_f32(*a))),
                Action::EqualF32 => each!(|a, b, m| m.write(a.equal_f32(b))),
                Action::Equal => each!(|a, b, m| m.write(a.equal(b))),
                Action::LessI32 => each!(|a, b, m| m.write(a.less_i32(b))),
                Action::GreaterI32 => each!(|a, b, m| m.write(b.less_i32(*a))),
                Action::KeepIf => each!(|a, b, m| *a = V::select(m.read(), *a, b)),
                Action::ReplaceIf => each!(|a, b, m| *a = V::select(m.read(), b, *a)),
                Action::AddF32If => each!(|a, b, m| *a = V::select(m.read(), a.add_f32(b), *a)),
                Action::SubF32If => each!(|a, b, m| *a = V::select(m.read(), a.sub_f32(b), *a)),
                Action::MulF32If => each!(|a, b, m| *a = V::select(m.read(), a.mul_f32(b), *a)),
                Action::AddIf => each!(|a, b, m| *a = V::select(m.read(), a.add(b), *a)),
                Action::KeepIfLess => each!(|a, b, _| *a = a.lesser_f32(b)),
                Action::KeepIfGreater => each!(|a, b, _| *a = a.greater_f32(b)),
                Action::ReplaceIfLess => each!(|a, b, _| *a = b.greater_f32(*a)),
                Action::ReplaceIfGreater => each!(|a, b, _| *a = b.lesser_f32(*a)),
                Action::AddProductF32 => {
                    let factors = other().cast::<V>();
                    each!(factors, |a, b, factor| *a = a.add_f32(b.mul_f32(factor.read_unaligned())));
                }
                Action::SubProductF32 => {
                    let factors = other().cast::<V>();
                    each!(factors, |a, b, factor| *a = a.sub_f32(b.mul_f32(factor.read_unaligned())));
                }
                Action::MaskAnd => combine!(|x, y| x & y),
                Action::MaskAndNot => combine!(|x, y| x & !y),
                Action::MaskOr => combine!(|x, y| x | y),
            }
        }
    }
}

/// IEEE 754's `minimum`. The two choices differ only for zeros, whose signs then merge, and for a NaN, which stays one.
///
/// # Safety
/// The processor has `V`.
#[inline(always)]
unsafe fn minimum<V: Vector>(a: V, b: V) -> V {
    // SAFETY: the caller promises the instruction set.
    unsafe { a.lesser_f32(b).or(b.lesser_f32(a)) }
}
