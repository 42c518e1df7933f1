//! Finding what has been written since some moment.

use super::changes::id_of;
use super::queries::Query;
use crate::components::{Component, ComponentId, ComponentType, Key};
use crate::entity::{Entity, WorldTag};
use crate::error::{Error, Result};
use crate::storage::Fetch;
use crate::world::{ChangeQuery, World};

/// A moment in the life of one world.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stamp {
    world: WorldTag,
    time: u64,
}

impl World {
    /// Now. All that is written later counts as changed since this.
    pub fn change_stamp(&mut self) -> Stamp {
        Stamp { world: self.storage.records.tag, time: self.storage.next_stamp() }
    }

    /// Whether the entity's plain `T` may have changed since `stamp`.
    ///
    /// Changes are known for whole columns: one counts once it has been borrowed for writing, or has got a row.
    /// Nothing is known of the time before the first question about a type, so all of that counts too.
    pub fn has_changed<T: Component>(&mut self, entity: Entity, stamp: Stamp) -> Result<bool> {
        let question = self.question::<T>(stamp)?;
        self.check_alive(entity)?;
        if !self.holds(entity, question.id) {
            return Err(Error::Missing(entity, question.id));
        }
        Ok(self.changed_for(self.holder_of(entity, question.id), entity, question))
    }

    /// Like [`World::for_each`], but only where `T` [may have changed](World::has_changed) since `stamp`.
    pub fn for_each_changed<T: Component, F: Fetch>(
        &mut self,
        query: Query,
        stamp: Stamp,
        mut visit: impl FnMut(Entity, F::Row<'_>),
    ) -> Result<()> {
        let (query, question) = (query.id_in(self)?, self.question::<T>(stamp)?);
        self.track(question.id.ty);
        for position in 0..self.queries.active(query, &self.storage).len() {
            let archetype = self.queries.active(query, &self.storage)[position];
            if self.changed_since(archetype, question) {
                self.stamp_writes::<F>(query, position..position + 1)?;
                self.storage.visit::<F>(&[archetype], |entities, slices| {
                    entities.iter().zip(F::rows(slices)).for_each(|(&entity, row)| visit(entity, row));
                })?;
            }
        }
        Ok(())
    }

    fn question<T: Component>(&self, stamp: Stamp) -> Result<ChangeQuery> {
        self.check_handle(stamp.world)?;
        Ok(ChangeQuery { id: id_of::<T>(Key::PLAIN)?, since: stamp.time, system: None })
    }

    /// Stamps the columns that `F` writes, in these of a query's archetypes.
    pub(super) fn stamp_writes<F: Fetch>(&mut self, query: u32, positions: std::ops::Range<usize>) -> Result<()> {
        let types = F::types()?;
        for position in positions {
            let Some(&archetype) = self.queries.active(query, &self.storage).get(position) else { break };
            F::each(types, &mut |ty: ComponentType, writes| {
                if writes {
                    self.stamp(archetype, ComponentId::plain(ty), self.storage.clock);
                }
            });
        }
        Ok(())
    }
}
