//! Finding what has been written since some moment.

use super::changes::id_of;
use super::queries::Query;
use crate::components::{Component, Key};
use crate::entity::{Entity, WorldTag};
use crate::error::{Error, Result};
use crate::queries::{Clause, Condition};
use crate::storage::Fetch;
use crate::world::{Since, World};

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

    /// Whether the entity's plain `T` has been added, or borrowed for writing, since `stamp`.
    ///
    /// Nothing is known of the time before the first question about a type, so all of that counts too.
    pub fn has_changed<T: Component>(&mut self, entity: Entity, stamp: Stamp) -> Result<bool> {
        let condition = self.condition::<T>(Clause::Changed, stamp)?;
        self.check_alive(entity)?;
        if !self.holds(entity, condition.id) {
            return Err(Error::Missing(entity, condition.id));
        }
        Ok(condition.holds_for(entity, &self.storage))
    }

    /// Like [`World::for_each`], but only where `T` [has changed](World::has_changed) since `stamp`.
    pub fn for_each_changed<T: Component, F: Fetch>(
        &mut self,
        query: Query,
        stamp: Stamp,
        visit: impl FnMut(Entity, F::Row<'_>),
    ) -> Result<()> {
        let condition = self.condition::<T>(Clause::Changed, stamp)?;
        self.for_each_passing::<F>(query, condition, visit)
    }

    /// Like [`World::for_each_changed`], but only where `T` has been added.
    pub fn for_each_added<T: Component, F: Fetch>(
        &mut self,
        query: Query,
        stamp: Stamp,
        visit: impl FnMut(Entity, F::Row<'_>),
    ) -> Result<()> {
        let condition = self.condition::<T>(Clause::Added, stamp)?;
        self.for_each_passing::<F>(query, condition, visit)
    }

    fn for_each_passing<F: Fetch>(
        &mut self,
        query: Query,
        condition: Condition,
        mut visit: impl FnMut(Entity, F::Row<'_>),
    ) -> Result<()> {
        self.pick_for::<F>(query.id_in(self)?, &[condition])?;
        self.storage.visit::<F>(&self.picked.runs, self.spans_aspects(query), |entities, slices| {
            entities.iter().zip(F::rows(slices)).for_each(|(&entity, row)| visit(entity, row));
        })
    }

    fn condition<T: Component>(&mut self, clause: Clause, stamp: Stamp) -> Result<Condition> {
        self.check_handle(stamp.world)?;
        self.changed_since(clause, id_of::<T>(Key::PLAIN)?, Since { stamp: stamp.time, system: None })
    }
}
