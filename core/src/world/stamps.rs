//! When each column was last written, for the types that somebody has asked that of.

use rustc_hash::FxHashMap;

use super::World;
use crate::components::{ComponentId, ComponentType};
use crate::storage::{Archetype, ArchetypeId};

#[derive(Default)]
pub(super) struct Stamps {
    /// When each type's tracking began. What happened before is unknown, so it counts as changed then.
    tracked: FxHashMap<ComponentType, u64>,
    written: FxHashMap<(ArchetypeId, ComponentId), u64>,
}

impl Stamps {
    pub fn forget(&mut self, id: ArchetypeId, freed: &Archetype) {
        if !self.written.is_empty() {
            freed.components().for_each(|component| _ = self.written.remove(&(id, component)));
        }
    }
}

impl World {
    /// Takes note that write access to a column was handed out.
    #[inline]
    pub(crate) fn stamp(&mut self, archetype: ArchetypeId, id: ComponentId, stamp: u64) {
        if !self.stamps.tracked.is_empty()
            && self.stamps.tracked.contains_key(&id.ty)
            && self.storage.archetype(archetype).position(id).is_some()
        {
            let written = self.stamps.written.entry((archetype, id)).or_default();
            *written = stamp.max(*written);
        }
    }

    #[cfg(feature = "host")]
    pub(crate) fn track(&mut self, ty: ComponentType) -> u64 {
        *self.stamps.tracked.entry(ty).or_insert(self.storage.clock)
    }

    /// Whether a column that `id` selects, or the base's that stands in for it, was stamped after `since`.
    #[cfg(feature = "host")]
    pub(crate) fn changed_since(&mut self, archetype: ArchetypeId, id: ComponentId, since: u64) -> bool {
        let began = self.track(id.ty);
        let (storage, own) = (&self.storage, self.storage.archetype(archetype));
        let provider = if own.has(id) { None } else { storage.provider(own, id) };
        let holder =
            provider.map_or(archetype, |base| storage.records.place(storage.types.aspect(id.ty), base).archetype);
        let floor = began.max(own.arrived).max(storage.archetype(holder).arrived);
        let mut columns = storage.archetype(holder).components().filter(|&column| id.selects(column));
        columns.any(|column| {
            self.stamps.written.get(&(holder, column)).map_or(floor, |&written| written.max(floor)) > since
        })
    }
}
