//! The limits on what observers may do in answer to one change.
//!
//! Their first answers are bounded by the change itself. Only answers to answers can go on for ever, so those are
//! counted, against limits that grow with the world and with the first answers.

/// The limits in a small world: how deep answers may nest, and how many changes they may make.
const DEPTH: usize = 100_000;
const WORK: usize = 4_000_000;
const DEPTH_PER_ENTITY: usize = 4;
const WORK_PER_ENTITY: usize = 16;

/// The size of a small command. A larger one counts as several, so that the limit bounds memory too.
const BYTES_PER_CHANGE: usize = 48;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    /// Zero until the first answer.
    work: usize,
    depth: usize,
    /// Whether the limit has been passed in this flush. All later answers are dropped.
    pub exhausted: bool,
}

impl Budget {
    /// Counts commands of so many bytes, which an observer queued at a depth, in a world of `entities`.
    pub fn charge(&mut self, bytes: usize, depth: usize, entities: usize) {
        if self.work == 0 {
            (self.work, self.depth) = (WORK + WORK_PER_ENTITY * entities, DEPTH.max(DEPTH_PER_ENTITY * entities));
        }
        let changes = bytes.div_ceil(BYTES_PER_CHANGE);
        if depth == 0 {
            self.work += WORK_PER_ENTITY * changes;
        } else {
            self.spent += changes;
        }
    }

    /// Counts one more look at so many entities.
    pub fn charge_entities(&mut self, count: usize, entities: usize) {
        self.charge(count * BYTES_PER_CHANGE, 1, entities);
    }

    /// Whether answers at this depth have to be dropped.
    pub fn is_spent(&mut self, depth: usize) -> bool {
        self.exhausted |= self.work > 0 && (self.spent > self.work || depth > self.depth);
        self.exhausted
    }

    /// Starts again, for the next change that no observer made.
    #[inline]
    pub fn renew(&mut self) {
        (self.spent, self.work) = (0, 0);
    }
}
