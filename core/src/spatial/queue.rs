//! Collects the slots that matched, without a branch on any one of them.
//!
//! A branch on each test, or a loop over each mask's bits, would be mispredicted several times in every
//! lookup. With the queue there is one loop whose length the processor cannot guess.
//!
//! Invariant: the first `len` entries are initialised.

use std::mem::{self, MaybeUninit};
use std::slice;

const CAPACITY: usize = 256;

/// For each byte, the positions of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = usize::trailing_zeros(rest);
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};

/// Room for a queue. It is apart from the length, which can then stay in a register.
pub(super) type Entries = [MaybeUninit<u32>; CAPACITY];

pub(super) struct SlotQueue<'a> {
    entries: &'a mut Entries,
    len: usize,
}

impl<'a> SlotQueue<'a> {
    pub(super) const ROOM: Entries = [MaybeUninit::uninit(); CAPACITY];

    #[inline(always)]
    pub(super) fn new(entries: &'a mut Entries) -> Self {
        Self { entries, len: 0 }
    }

    /// Whether the queue must be drained before the next `push`.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len > CAPACITY - u16::BITS as usize
    }

    /// Appends `first + i` for each set bit `i` of `matches`.
    #[inline(always)]
    pub(super) fn push(&mut self, first: u32, matches: u16) {
        for (byte, offset) in matches.to_le_bytes().into_iter().zip([0, 8]) {
            let bits = SET_BITS[usize::from(byte)];
            for (entry, bit) in self.entries[self.len..][..8].iter_mut().zip(bits) {
                entry.write(first.wrapping_add(offset).wrapping_add(bit));
            }
            self.len += byte.count_ones() as usize;
        }
    }

    #[inline(always)]
    pub(super) fn drain(&mut self, visit: &mut impl FnMut(usize)) {
        // SAFETY: `push` writes eight entries before it adds at most eight to `len`.
        let slots = unsafe { slice::from_raw_parts(self.entries.as_ptr().cast::<u32>(), mem::take(&mut self.len)) };
        for &slot in slots {
            visit(slot as usize);
        }
    }
}
