//! Copies of encoded commands, in memory that is kept from one flush to the next.
//!
//! Invariant: every pointer in `runs` leads into `bump`, which only `clear` resets.

use bumpalo::Bump;

use crate::components::Bytes;

#[derive(Default)]
pub(crate) struct Arena {
    bump: Bump,
    runs: Vec<(*const [u64], *const Bytes, bool)>,
}

// SAFETY: the pointers lead into memory that the arena owns.
unsafe impl Send for Arena {}
// SAFETY: `&self` never allocates, and only reads.
unsafe impl Sync for Arena {}

impl Arena {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Adds a run of commands. The failure of one in a `group` drops the rest of it.
    pub fn push(&mut self, words: &[u64], values: &Bytes, group: bool) {
        self.runs.push((self.bump.alloc_slice_copy(words), self.bump.alloc_slice_copy(values), group));
    }

    pub fn get(&self, run: usize) -> Option<(&[u64], &Bytes, bool)> {
        // SAFETY: the module invariant, and `clear` cannot run while the result is borrowed.
        self.runs.get(run).map(|&(words, values, group)| unsafe { (&*words, &*values, group) })
    }

    pub fn clear(&mut self) {
        self.runs.clear();
        self.bump.reset();
    }
}
