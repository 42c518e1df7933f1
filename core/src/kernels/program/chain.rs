//! Runs a chain of instructions.
//!
//! The accumulator holds the words of as many rows as fit, and a chain runs once for each such strip of a block. An
//! operation thus costs one load for each vector, where one between registers of the file costs two and a store.

use super::instruction::{Action, Instruction, Test};
use super::vector::{self, Vector};
use super::{BLOCK, Bases, Isa, Place};
use crate::kernels::isa::Level;

/// The bits of an opcode's form: the operand is shared, and the accumulator is loaded first.
const SHARED: u8 = 1;
const LOADS: u8 = 2;

const fn opcode(action: u8, form: u8) -> u8 {
    4 * action + form
}

/// Names an opcode in a pattern.
struct Opcode<const ACTION: u8, const FORM: u8>;

impl<const ACTION: u8, const FORM: u8> Opcode<ACTION, FORM> {
    const VALUE: u8 = opcode(ACTION, FORM);
}

/// An instruction, with the load before it if there is one, as one jump dispatches it.
#[derive(Clone, Copy, Debug)]
struct Code {
    opcode: u8,
    loaded: Place,
    instruction: Instruction,
}

/// Instructions that are ready to run. The last is an [`Action::End`].
#[derive(Debug)]
pub(super) struct Chain(Vec<Code>);

impl Chain {
    pub(super) fn new(instructions: &[Instruction]) -> Self {
        let mut codes: Vec<Code> = Vec::new();
        for &instruction in instructions.iter().chain(&[Instruction::new(Action::End, (Place::file(0), false))]) {
            let load =
                codes.pop_if(|last| last.opcode == opcode(Action::Load as u8, 0) && instruction.action.can_load());
            let form = u8::from(instruction.is_shared) * SHARED + u8::from(load.is_some()) * LOADS;
            let loaded = load.map_or(Place::file(0), |load| load.instruction.operand);
            codes.push(Code { opcode: opcode(instruction.action as u8, form), loaded, instruction });
        }
        Self(codes)
    }

    /// Runs on one block, or on several if no other stage shares the file's registers.
    ///
    /// # Safety
    /// Each operand and mask is a block of its kind at its base, or one word if it is shared, and is initialised before
    /// it is read. Only a block of words is stored to. Each column among them has `blocks` blocks, which are not none.
    #[inline(always)]
    pub(super) unsafe fn run(&self, isa: Isa, bases: &Bases, blocks: usize) {
        // SAFETY: an `Isa` exists only for a set that the processor has, and the caller promises the rest.
        unsafe {
            match isa.level() {
                Level::Baseline => baseline(self, bases, blocks),
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => avx2(self, bases, blocks),
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => avx512(self, bases, blocks),
            }
        }
    }
}

/// The most bytes of a block that one instruction should prefetch. More would stall it, and fewer take more dispatches.
pub(super) fn most_prefetched(isa: Isa) -> usize {
    match isa.level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => 512,
        // A block has several strips, and each asks for its share.
        _ => 3072,
    }
}

/// The first row of a block whose truth value is not `skipped`, or else `BLOCK`.
///
/// # Safety
/// A chain has written the mask, with this instruction set.
pub(super) unsafe fn first_row_not(isa: Isa, mask: *const u8, skipped: bool) -> usize {
    // SAFETY: the caller has the instruction set, and the mask is in an aligned register.
    unsafe {
        match isa.level() {
            Level::Baseline => first_not::<vector::Baseline>(mask, skipped),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => isa.run(
                #[inline(always)]
                || first_not::<vector::Avx2>(mask, skipped),
            ),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => first_not::<vector::Avx512>(mask, skipped),
        }
    }
}

/// # Safety
/// The processor has `V`, and the register holds a block's masks.
#[inline(always)]
unsafe fn first_not<V: Vector>(masks: *const u8, skipped: bool) -> usize {
    let (lanes, skipped) = (size_of::<V>() / 4, u64::from(skipped).wrapping_neg());
    for row in (0..BLOCK).step_by(64) {
        // SAFETY: each of the 64 rows has its truth value in one of the masks.
        let bits = (0..64 / lanes).fold(skipped, |bits, index| unsafe {
            bits ^ V::bits(masks.cast::<V::Mask>().add(row / lanes + index).read()) << (index * lanes)
        });
        if bits != 0 {
            return row + bits.trailing_zeros() as usize;
        }
    }
    BLOCK
}

/// Each accumulator takes half of the processor's vector registers.
macro_rules! entry {
    ($(#[$attribute:meta])+ $name:ident, $vector:ident, $count:expr) => {
        /// # Safety
        /// As for [`Chain::run`], and the processor has the instruction set.
        $(#[$attribute])+
        unsafe fn $name(chain: &Chain, bases: &Bases, blocks: usize) {
            // SAFETY: the caller promises all of it.
            unsafe { run_strips::<vector::$vector, { $count }>(chain, bases, blocks) };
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
// Its masks have one bit for each row, and are consecutive only because one strip is the whole block.
entry!(
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    avx512,
    Avx512,
    BLOCK / 16
);

/// The vectors that one code works on, in one strip of a block. Only `run_strips` makes it, and vouches for all.
struct Strip<'a, V, const N: usize> {
    accumulator: &'a mut [V; N],
    code: &'a Code,
    bases: &'a Bases,
    /// How far the strip is from the columns' bases, and from the file's.
    starts: [usize; 2],
}

impl<V: Vector, const N: usize> Strip<'_, V, N> {
    #[inline(always)]
    fn vectors(&self, place: Place) -> *mut V {
        let [in_column, in_file] = self.starts;
        place.address(self.bases).wrapping_add(if place.base == 0 { in_file } else { in_column }).cast()
    }

    #[inline(always)]
    fn masks(&self) -> *mut V::Mask {
        self.vectors(Place::file(self.code.instruction.mask)).cast()
    }

    /// # Safety
    /// The processor has `V`, and the file has a word at the offset.
    #[inline(always)]
    unsafe fn shared(&self, offset: u32) -> V {
        // SAFETY: the caller promises both.
        unsafe { V::splat(self.bases[0].add(offset as usize).cast::<u32>().read()) }
    }

    /// Replaces each vector of the accumulator with a function of it, the operand's and its index.
    ///
    /// # Safety
    /// The processor has `V`, and the code has that form.
    #[inline(always)]
    unsafe fn each<const FORM: u8>(&mut self, function: impl Fn(V, V, usize) -> V) {
        let operand = self.code.instruction.operand;
        let (loaded, operands) = (self.vectors(self.code.loaded), self.vectors(operand));
        // SAFETY: the form says which of these places the code has. A column need not be aligned.
        unsafe {
            let shared = if FORM & SHARED == 0 { None } else { Some(self.shared(operand.offset)) };
            for (index, a) in self.accumulator.iter_mut().enumerate() {
                let first = if FORM & LOADS == 0 { *a } else { loaded.add(index).read_unaligned() };
                let second = if let Some(shared) = shared { shared } else { operands.add(index).read_unaligned() };
                *a = function(first, second, index);
            }
        }
    }

    /// # Safety
    /// As for [`Self::each`], and the operand, `other` and the mask are masks.
    #[inline(always)]
    unsafe fn combine(&self, function: impl Fn(u64, u64) -> u64) {
        let Instruction { operand, other, .. } = self.code.instruction;
        let inputs = [self.vectors(operand), self.vectors(other)].map(<*mut V>::cast::<[u64; 4]>);
        for group in 0..size_of::<[V::Mask; N]>() / size_of::<[u64; 4]>() {
            // SAFETY: the group is within the strip's masks, which are in aligned registers.
            unsafe {
                let [first, second] = inputs.map(|input| input.add(group).read());
                let combined = std::array::from_fn(|index| function(first[index], second[index]));
                self.masks().cast::<[u64; 4]>().add(group).write(combined);
            }
        }
    }
}

/// `Strip::each`, with a body that is sure to be compiled for the caller's instruction set.
macro_rules! each {
    ($strip:ident, $form:expr, |$a:pat_param, $b:pat_param, $index:pat_param| $body:expr) => {
        $strip.each::<$form>(
            #[inline(always)]
            |$a, $b, $index| $body,
        )
    };
}

/// The body of each family of actions, for one form.
macro_rules! family {
    (compute $strip:ident, $form:expr, |$a:ident, $b:ident| $value:expr) => {
        each!($strip, $form, |$a, $b, _| $value)
    };
    (fuse $strip:ident, $form:expr, |$a:ident, $b:ident, $c:ident| $value:expr) => {{
        let others = $strip.vectors($strip.code.instruction.other);
        each!($strip, $form, |$a, $b, index| {
            let $c = others.add(index).read_unaligned();
            $value
        })
    }};
    (compare $strip:ident, $form:expr, |$a:ident, $b:ident| $mask:expr) => {{
        let masks = $strip.masks();
        each!($strip, $form, |$a, $b, index| {
            masks.add(index).write($mask);
            $a
        })
    }};
    // The value is a pair: the result where the test holds, and that elsewhere.
    (choose $strip:ident, $form:expr, |$a:ident, $b:ident| $pair:expr) => {
        family! {
            choose $strip, $form, |$a, $b| $pair; |x, limit|
            Less OtherLess x.less_f32(limit),
            Greater OtherGreater limit.less_f32(x),
            AtMost OtherAtMost x.at_most_f32(limit),
            AtLeast OtherAtLeast limit.at_most_f32(x)
        }
    };
    (
        choose $strip:ident, $form:expr, |$a:ident, $b:ident| $pair:expr; |$x:ident, $limit:ident|
        $($own:ident $other:ident $holds:expr),+
    ) => {{
        let (masks, others) = ($strip.masks(), $strip.vectors($strip.code.instruction.other));
        match $strip.code.instruction.test {
            Test::Mask => each!($strip, $form, |$a, $b, index| V::select(masks.add(index).read(), $pair.0, $pair.1)),
            $(Test::$own => {
                let $limit = $strip.shared($strip.code.instruction.mask);
                each!($strip, $form, |$a @ $x, $b, _| V::select($holds, $pair.0, $pair.1))
            }
            Test::$other => {
                let $limit = $strip.shared($strip.code.instruction.mask);
                each!($strip, $form, |$a, $b, index| {
                    let $x = others.add(index).read_unaligned();
                    V::select($holds, $pair.0, $pair.1)
                })
            })+
        }
    }};
}

/// A match on a strip's opcode, with an arm for each form of each action.
macro_rules! dispatch {
    (
        $strip:ident;
        $($action:ident => $family:ident |$($input:ident),+| $body:expr),+;
        $($choice:ident => |$x:ident, $y:ident| $pair:expr),+;
        $($other:ident => $work:expr),+;
    ) => {
        match $strip.code.opcode {
            $(
                Opcode::<{ Action::$action as u8 }, 0>::VALUE => family!($family $strip, 0, |$($input),+| $body),
                Opcode::<{ Action::$action as u8 }, 1>::VALUE => family!($family $strip, 1, |$($input),+| $body),
                Opcode::<{ Action::$action as u8 }, 2>::VALUE => family!($family $strip, 2, |$($input),+| $body),
                Opcode::<{ Action::$action as u8 }, 3>::VALUE => family!($family $strip, 3, |$($input),+| $body),
            )+
            $(
                Opcode::<{ Action::$choice as u8 }, 0>::VALUE => family!(choose $strip, 0, |$x, $y| $pair),
                Opcode::<{ Action::$choice as u8 }, 1>::VALUE => family!(choose $strip, 1, |$x, $y| $pair),
            )+
            Opcode::<{ Action::Load as u8 }, SHARED>::VALUE => each!($strip, SHARED, |_, b, _| b),
            $(Opcode::<{ Action::$other as u8 }, 0>::VALUE => $work,)+
            _ => unreachable!("no plan has that form of that action"),
        }
    };
}

/// # Safety
/// As for [`Chain::run`], and the processor has `V`.
#[inline(always)]
unsafe fn run_strips<V: Vector, const N: usize>(chain: &Chain, bases: &Bases, blocks: usize) {
    const BYTES: usize = 4 * BLOCK;
    let (mut next, mut start) = (chain.0.as_ptr(), 0);
    // SAFETY: the codes are taken in order up to their end, which starts again or returns. Each strip lies within the
    // columns' blocks, and within one block of the file. Each arm gives `Strip` the form that its opcode names.
    unsafe {
        // This starts the function on a cache line, so that its speed does not change with what is linked before it.
        // Where the dispatch straddles two lines, light programs take a third longer.
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(".p2align 6,,1", options(nomem, nostack, preserves_flags));
        let mut accumulator = [V::splat(0); N];
        loop {
            let in_file = if size_of::<[V; N]>() == BYTES { 0 } else { start % BYTES };
            let mut strip = Strip { accumulator: &mut accumulator, code: &*next, bases, starts: [start, in_file] };
            next = next.add(1);
            dispatch! {
                strip;

                AddF32 => compute |a, b| a.add_f32(b),
                SubF32 => compute |a, b| a.sub_f32(b),
                SubFromF32 => compute |a, b| b.sub_f32(a),
                MulF32 => compute |a, b| a.mul_f32(b),
                DivF32 => compute |a, b| a.div_f32(b),
                DivIntoF32 => compute |a, b| b.div_f32(a),
                MinF32 => compute |a, b| minimum(a, b),
                MaxF32 => compute |a, b| negated(minimum(negated(a), negated(b))),
                Add => compute |a, b| a.add(b),
                Sub => compute |a, b| a.sub(b),
                SubFrom => compute |a, b| b.sub(a),
                And => compute |a, b| a.and(b),
                Or => compute |a, b| a.or(b),
                Xor => compute |a, b| a.xor(b),
                LessF32 => compare |a, b| a.less_f32(b),
                GreaterF32 => compare |a, b| b.less_f32(a),
                AtMostF32 => compare |a, b| a.at_most_f32(b),
                AtLeastF32 => compare |a, b| b.at_most_f32(a),
                EqualF32 => compare |a, b| a.equal_f32(b),
                Equal => compare |a, b| a.equal(b),
                LessI32 => compare |a, b| a.less_i32(b),
                GreaterI32 => compare |a, b| b.less_i32(a),
                KeepIfLess => compute |a, b| a.lesser_f32(b),
                KeepIfGreater => compute |a, b| a.greater_f32(b),
                ReplaceIfLess => compute |a, b| b.greater_f32(a),
                ReplaceIfGreater => compute |a, b| b.lesser_f32(a),
                MulAddF32 => fuse |a, b, other| a.mul_f32(b).add_f32(other),
                AddProductF32 => fuse |a, b, other| a.add_f32(b.mul_f32(other)),
                SubProductF32 => fuse |a, b, other| a.sub_f32(b.mul_f32(other));

                KeepIf => |a, b| (a, b),
                ReplaceIf => |a, b| (b, a),
                AddF32If => |a, b| (a.add_f32(b), a),
                SubF32If => |a, b| (a.sub_f32(b), a),
                MulF32If => |a, b| (a.mul_f32(b), a),
                AddIf => |a, b| (a.add(b), a);

                Load => each!(strip, 0, |_, b, _| b),
                Store => {
                    let targets = strip.vectors(strip.code.instruction.operand);
                    (0..N).for_each(|index| targets.add(index).write_unaligned(accumulator[index]));
                },
                SqrtF32 => for a in &mut accumulator {
                    *a = a.sqrt_f32();
                },
                MaskAnd => strip.combine(|x, y| x & y),
                MaskAndNot => strip.combine(|x, y| x & !y),
                MaskOr => strip.combine(|x, y| x | y),
                Prefetch => {
                    // Each strip of a block asks for its share.
                    let Instruction { operand, mask: bytes, .. } = strip.code.instruction;
                    let (block, share) = (start - in_file, in_file * bytes as usize / BYTES);
                    let first = operand.address(bases).wrapping_add(block + share);
                    let lines = size_of::<[V; N]>() * bytes as usize / BYTES / 64;
                    (0..lines).for_each(|line| vector::prefetch(first.wrapping_add(64 * line)));
                },
                End => {
                    (next, start) = (chain.0.as_ptr(), start + size_of::<[V; N]>());
                    if start >= blocks * BYTES {
                        return;
                    }
                };
            }
        }
    }
}

/// # Safety
/// The processor has `V`.
#[inline(always)]
unsafe fn negated<V: Vector>(a: V) -> V {
    // SAFETY: the caller promises the instruction set.
    unsafe { a.xor(V::splat(1 << 31)) }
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
