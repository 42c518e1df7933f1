//! A column allocator that runs out when it is told to.

use std::alloc;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ferrecs::ComponentType;
use ferrecs::host::{self, Block, ColumnAllocator, Layout, Notice, NoticeKind, Placement};

struct Allocation(usize, alloc::Layout);

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `allocate` made the block with this layout, and the world has let go of it.
        unsafe { alloc::dealloc(self.0 as *mut u8, self.1) }
    }
}

#[derive(Default)]
struct State {
    blocks: HashMap<u32, Allocation>,
    issued: u32,
    allowance: Option<u8>,
}

#[derive(Clone, Default)]
pub struct Heap(Arc<Mutex<State>>);

impl Heap {
    /// Refuses every block after the next `allowance`, or none.
    pub fn allow(&self, allowance: Option<u8>) {
        self.0.lock().unwrap().allowance = allowance;
    }

    /// Frees the blocks that the journal releases, so that a sanitizer sees any later use.
    pub fn follow(&self, journal: &mut Vec<Notice>) {
        for notice in journal.drain(..).filter(|notice| notice.kind == NoticeKind::Release) {
            self.0.lock().unwrap().blocks.remove(&notice.source).expect("a block is released once");
        }
    }
}

// SAFETY: a block has the type's layout times the capacity, and stays until the journal releases it.
unsafe impl ColumnAllocator for Heap {
    fn allocate(&mut self, ty: ComponentType, capacity: u32, _: Placement) -> Option<Block> {
        // The core never touches the block of a managed type, so one byte stands for it.
        let (size, align) =
            if let Layout::Bytes { size, align } = host::layout_of(ty) { (size, align) } else { (1, 1) };
        let mut state = self.0.lock().unwrap();
        assert!(host::layout_of(ty) != Layout::Empty);
        let layout = alloc::Layout::from_size_align(size as usize * capacity as usize, align as usize).unwrap();
        assert!(layout.size() > 0);
        if state.allowance == Some(0) || layout.size() > 1 << 24 {
            return None;
        }
        // SAFETY: the size is not zero.
        let data = unsafe { alloc::alloc(layout) };
        state.allowance = state.allowance.map(|left| left - 1);
        state.issued += 1;
        let handle = state.issued;
        state.blocks.insert(handle, Allocation(data as usize, layout));
        Some(Block { data, handle, first: 0 })
    }
}
