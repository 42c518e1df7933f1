//! Giving an archetype one more column, or one fewer, in place.
//!
//! Moving a row takes as long as the row is wide, so an entity that collects thousands of relations would pay for all
//! of them with each. It is nearly always alone in its archetype, which can then change instead.

use super::archetype::{Archetype, ArchetypeId, MANY_KEYS, NO_ARCHETYPE};
use super::column::Column;
use super::memory::{Block, NoticeKind};
use super::{Storage, flag, index};
use crate::components::{Bytes, ComponentId, Key};
use crate::error::{Error, Result};

impl Archetype {
    /// Whether it has one row and so many keys that it keeps enough without `lost` of them.
    pub fn may_reshape(&self, lost: usize) -> bool {
        self.keys as usize >= MANY_KEYS + lost && self.len == 1 && !self.is_overflow && self.overflow == NO_ARCHETYPE
    }
}

impl Storage {
    /// The hash that an archetype would have if it gained or lost each of these, unless another may have that already.
    pub fn hash_if_unique(&self, id: ArchetypeId, toggled: &[ComponentId]) -> Option<u64> {
        let hash = index::toggle(self.archetype(id).hash, toggled);
        (!self.index.has_hash(hash, &self.archetypes)).then_some(hash)
    }

    /// Gives an archetype that may be reshaped a relation to a living target, or changes nothing.
    pub fn widen(&mut self, id: ArchetypeId, relation: ComponentId, value: &Bytes) -> Result<()> {
        let (archetype, mut column) = (&mut self.archetypes[id as usize], Column::new(relation));
        assert!(archetype.may_reshape(0));
        archetype.columns.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        if column.has_values() {
            column.replace_block(self.memory.allocate(relation.ty, archetype.capacity, archetype.placement())?);
        }
        // SAFETY: the block has room for the archetype's one row, and is new.
        unsafe { column.write(0, 1, value, &mut self.memory) };
        self.index.list(id, relation, &self.archetypes);
        self.types.enrol(relation.ty);
        self.types.mark_stored(relation);
        relation.key.target().into_iter().for_each(|target| self.records.set_flag(target, flag::TARGET));
        let (archetype, types) = (&mut self.archetypes[id as usize], &self.types);
        let position = archetype.columns.partition_point(|own| types.order(own.id()) < types.order(relation));
        archetype.columns.insert(position, column);
        archetype.keys += 1;
        self.note_added(self.archetype(id).entities()[0], relation);
        self.renew(id, relation);
        Ok(())
    }

    /// Takes a relation from an archetype that has it and may be reshaped.
    pub fn narrow(&mut self, id: ArchetypeId, relation: ComponentId) {
        let archetype = &mut self.archetypes[id as usize];
        assert!(archetype.may_reshape(1) && relation.key != Key::PLAIN);
        let mut column = archetype.columns.remove(archetype.position(relation).expect("the archetype has it"));
        archetype.keys -= 1;
        // SAFETY: the block was allocated for the archetype's capacity, and its column is dropped.
        unsafe { self.memory.release(column.replace_block(Block::NONE), relation.ty, archetype.capacity, true) };
        self.index.unlist(id, relation, &self.archetypes);
        self.note_removed(self.archetype(id).entities()[0], relation);
        self.renew(id, relation);
    }

    /// To the index and to the host, it is now another archetype.
    fn renew(&mut self, id: ArchetypeId, toggled: ComponentId) {
        let edition = self.count_creation();
        let archetype = &mut self.archetypes[id as usize];
        let old = archetype.hash;
        (archetype.hash, archetype.edition, archetype.arrived) = (index::toggle(old, &[toggled]), edition, self.clock);
        if std::mem::take(&mut archetype.has_edges) {
            self.edges.clear();
        }
        self.index.rehash(id, old, &self.archetypes);
        self.set_len(id, 1);
        self.memory.note(NoticeKind::ArchetypeChanged, (id, 0), (0, 0), 0);
    }
}
