//! Copying sparse sets out whole, and back in.

use super::SparseSet;
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::Storage;

impl SparseSet {
    /// The bytes of all values, which lie in one block. Those of a managed or an empty type have none.
    pub fn bytes(&self) -> &[u8] {
        assert!(!self.values.is_split());
        match self.values.all().next().filter(|page| page.0.size > 0) {
            // SAFETY: the block has the first `len` values. Only Rust leaves padding undefined, and only the worlds
            // of hosts and C programs are copied, which hold no Rust type.
            Some((column, ..)) => unsafe {
                std::slice::from_raw_parts(column.data, self.len as usize * column.size as usize)
            },
            None => &[],
        }
    }

    /// The host's name for that block.
    pub fn block(&self) -> u32 {
        self.values.all().next().map_or(0, |page| page.0.handle)
    }
}

impl Storage {
    /// The sets that have entries, in the order of their types' ranks.
    pub fn list_sparse(&self, types: &mut Vec<ComponentType>) {
        types.clear();
        types.extend(self.sparse.sets.iter().filter(|set| set.len > 0).map(|set| set.ty));
        types.sort_unstable_by_key(|&ty| self.types.rank(ty));
    }

    /// Makes sure that `put_sparse` needs no more memory for so many entries, of entities below the index `indices`.
    pub fn reserve_sparse_image(&mut self, ty: ComponentType, entries: usize, indices: usize) -> Result<()> {
        let set = self.sparse.entry(ty);
        let limit = set.limit;
        let outcome = set.reserve(entries.saturating_sub(set.len as usize), indices, true, &mut self.memory);
        // The type may have no rank yet, so the quick path has to go on declining.
        set.limit = limit;
        outcome
    }

    /// Empties every set, without a word to the records.
    pub fn clear_sparse(&mut self) {
        self.sparse.sets.iter_mut().for_each(|set| set.clear(&mut self.memory));
    }

    /// Fills an empty set. The host fills in the values of a managed type.
    pub fn put_sparse(&mut self, ty: ComponentType, entities: &[Entity], keys: &[Key], bytes: &[u8]) {
        let set = self.sparse.entry(ty);
        assert!(set.len == 0 && !set.values.is_split() && entities.len() == keys.len());
        entities.iter().zip(keys).for_each(|(&entity, &key)| _ = set.insert(entity, key));
        set.limit = set.entries.len() as u32;
        if let Some((column, ..)) = set.values.all().next().filter(|page| page.0.size > 0) {
            assert_eq!(bytes.len(), entities.len() * column.size as usize);
            // SAFETY: the one block has a slot for each entry, and the length was checked.
            unsafe { column.data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
        self.types.mark_stored(ComponentId { ty, key: keys.iter().copied().max().unwrap_or(Key::PLAIN) });
    }
}
