//! Which changes to an entity with very many relations alter its archetype in place, instead of moving its row.

use smallvec::SmallVec;

use super::World;
use crate::components::{ComponentId, ComponentType, Item, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, flag};

/// The relations that one archetype is to lose in place.
pub(super) type Narrowing = (ArchetypeId, SmallVec<[ComponentId; 2]>);

impl World {
    /// Makes a checked change to a living entity in place, if it is one of those.
    #[inline]
    pub(super) fn change_in_place(&mut self, entity: Entity, items: &[Item]) -> Result<bool> {
        let &[Item { id, value }] = items else { return Ok(false) };
        let (storage, lost) = (&self.storage, usize::from(value.is_none()));
        let home = storage.records.place(storage.types.aspect(id.ty), entity).archetype;
        let fits = storage.archetype(home).may_reshape(lost)
            && id.key.target().is_some_and(|target| self.is_alive(target))
            && !(self.is_locked() || self.was_base(entity) || id.ty.is_universal())
            && !(storage.types.is_sparse(id) || storage.types.get(id.ty).exclusive)
            && storage.archetype(home).has(id) == value.is_none()
            && storage.hash_if_unique(home, &[id]).is_some();
        if fits {
            match value {
                Some(value) => self.storage.widen(home, id, value)?,
                None => self.storage.narrow(home, id),
            }
            self.queries.archetype_reshaped(home, id, &mut self.storage);
        }
        Ok(fits)
    }

    /// What an archetype would lose in place with the death of one target, if its entity survives that.
    pub(super) fn narrowing_of(&self, id: ArchetypeId, key: Key) -> Option<Narrowing> {
        let archetype = Some(self.storage.archetype(id)).filter(|own| own.may_reshape(1) && !self.is_locked())?;
        let lost: SmallVec<_> = archetype.with_key(key).collect();
        let survives = self.storage.records.flags(archetype.entities()[0]) & flag::DYING == 0;
        let is_ordinary = lost.iter().all(|own: &ComponentId| own.ty != ComponentType::BASE);
        (survives && is_ordinary && archetype.may_reshape(lost.len())).then_some((id, lost))
    }

    /// Whether no two archetypes would be alike after these.
    pub(super) fn stay_unique(&self, narrowings: &[Narrowing]) -> bool {
        let mut hashes = rustc_hash::FxHashSet::default();
        narrowings.iter().all(|(id, lost)| self.storage.hash_if_unique(*id, lost).is_some_and(|own| hashes.insert(own)))
    }

    pub(super) fn narrow(&mut self, (id, lost): &Narrowing) {
        for &relation in lost {
            self.storage.narrow(*id, relation);
            self.queries.archetype_reshaped(*id, relation, &mut self.storage);
        }
    }
}
