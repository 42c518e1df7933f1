//! Moves fields between a column's rows and the registers, which hold one field of each row.

use super::lower::MOST_WORDS;
use super::plan::Register;
use super::{BLOCK, Isa};
#[cfg(target_arch = "x86_64")]
use {super::triples, crate::kernels::isa::Level};

/// Runs a loop that is compiled for each number of words and each instruction set.
macro_rules! for_words {
    ($isa:ident, $words:ident, $function:ident $arguments:tt) => {
        for_words!($isa, $words, $function $arguments, 2 3 4 5 6 7)
    };
    ($isa:ident, $words:ident, $function:ident $arguments:tt, $($count:literal)+) => {
        match $words {
            $($count => $isa.run(#[inline(always)] move || $function::<$count> $arguments),)+
            _ => $isa.run(#[inline(always)] move || $function::<MOST_WORDS> $arguments),
        }
    };
}

/// # Safety
/// `register` is one for values of `T`'s size.
pub(super) unsafe fn fill<T: Copy>(isa: Isa, register: *mut [T; BLOCK], value: T) {
    isa.run(
        #[inline(always)]
        // SAFETY: a register has room for `BLOCK` values.
        move || unsafe { register.write([value; BLOCK]) },
    );
}

/// # Safety
/// `column` has a block of rows of 2 to `MOST_WORDS` words, and `first` starts as many registers.
#[inline(always)]
pub(super) unsafe fn split(isa: Isa, words: usize, column: *const u32, first: *mut u32) {
    #[inline(always)]
    unsafe fn rows<const WORDS: usize>(column: *const u32, first: *mut u32) {
        for row in 0..BLOCK {
            for word in 0..WORDS {
                // SAFETY: the row and the word are below the counts that the caller promises.
                unsafe { first.add(word * BLOCK + row).write(column.add(row * WORDS + word).read_unaligned()) };
            }
        }
    }

    // SAFETY: the loop is the one for the caller's number of words and instruction set.
    unsafe {
        match (isa.level(), words) {
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, 3) => triples::split(column.cast(), first.cast()),
            _ => for_words!(isa, words, rows(column, first)),
        }
    }
}

/// # Safety
/// `column` has a block of rows of 2 to `MOST_WORDS` words, and as many inputs are written registers of `file`.
#[inline(always)]
pub(super) unsafe fn merge(isa: Isa, words: usize, column: *mut u32, file: *mut u8, inputs: &[Register; MOST_WORDS]) {
    #[inline(always)]
    unsafe fn rows<const WORDS: usize>(column: *mut u32, file: *mut u8, inputs: &[Register; MOST_WORDS]) {
        let inputs = *inputs;
        for row in 0..BLOCK {
            for (word, &input) in inputs[..WORDS].iter().enumerate() {
                // SAFETY: the row and the word are below the counts that the caller promises.
                unsafe {
                    let value = file.add(input as usize).cast::<u32>().add(row).read();
                    column.add(row * WORDS + word).write_unaligned(value);
                }
            }
        }
    }

    // SAFETY: the loop is the one for the caller's number of words and instruction set.
    unsafe {
        match (isa.level(), words) {
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, 3) => triples::merge(column.cast(), [0, 1, 2].map(|at| file.add(inputs[at] as usize).cast())),
            _ => for_words!(isa, words, rows(column, file, inputs)),
        }
    }
}

/// Fills a register with the fields of some rows, and with zeros after those.
///
/// # Safety
/// There are `rows` fields of `width` bytes, `stride` bytes apart from `first` on. They are at most a block, and
/// `output` is a register of their kind.
pub(super) unsafe fn gather(width: usize, first: *const u8, stride: usize, output: *mut u8, rows: usize) {
    unsafe fn each<Stored, T: From<Stored>>(first: *const u8, stride: usize, output: *mut T, rows: usize) {
        for row in 0..rows {
            // SAFETY: the row is below the count that the caller promises for both sides.
            unsafe { output.add(row).write(first.add(row * stride).cast::<Stored>().read_unaligned().into()) };
        }
        if rows < BLOCK {
            // SAFETY: the register has room for a block.
            unsafe { output.add(rows).write_bytes(0, BLOCK - rows) };
        }
    }

    // SAFETY: the types are those of the caller's width.
    unsafe {
        match width {
            1 => each::<u8, u32>(first, stride, output.cast(), rows),
            4 => each::<u32, u32>(first, stride, output.cast(), rows),
            _ => each::<u64, u64>(first, stride, output.cast(), rows),
        }
    }
}

/// # Safety
/// As for [`gather`], and the register is written.
pub(super) unsafe fn scatter(width: usize, first: *mut u8, stride: usize, input: *const u8, rows: usize) {
    unsafe fn each<T, Stored>(
        first: *mut u8,
        stride: usize,
        input: *const T,
        rows: usize,
        narrow: impl Fn(T) -> Stored,
    ) {
        for row in 0..rows {
            // SAFETY: the row is below the count that the caller promises for both sides.
            unsafe { first.add(row * stride).cast::<Stored>().write_unaligned(narrow(input.add(row).read())) };
        }
    }

    // SAFETY: the types are those of the caller's width.
    unsafe {
        match width {
            1 => each(first, stride, input.cast(), rows, |word: u32| word as u8),
            4 => each(first, stride, input.cast(), rows, |word: u32| word),
            _ => each(first, stride, input.cast(), rows, |double: u64| double),
        }
    }
}
