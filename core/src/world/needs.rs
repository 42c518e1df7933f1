//! Reserving ahead for a change that takes several steps, so that memory cannot run out between two of them.

use rustc_hash::FxHashMap;

use super::World;
use crate::components::{ComponentType, Item};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, NO_ARCHETYPE};

/// All the rows of one archetype, on their way to another.
pub(super) struct Migration {
    pub from: ArchetypeId,
    pub to: ArchetypeId,
    pub rows: u32,
}

/// How many rows may arrive in each archetype, and how many components of each sparse type.
#[derive(Default)]
pub(super) struct Needs {
    rows: FxHashMap<ArchetypeId, usize>,
    sparse: Vec<(ComponentType, usize)>,
}

impl Needs {
    pub fn add(&mut self, id: ArchetypeId, rows: usize) {
        let total = self.rows.entry(id).or_default();
        *total = total.saturating_add(rows);
    }

    /// Counts the sparse components that `items` add, for each of `count` entities.
    pub fn add_sparse(&mut self, items: &[Item], count: usize, types: &crate::components::TypeUsage) {
        for item in items.iter().filter(|item| item.value.is_some() && types.is_sparse(item.id)) {
            match self.sparse.iter_mut().find(|known| known.0 == item.id.ty) {
                Some((_, total)) => *total = total.saturating_add(count),
                None => self.sparse.push((item.id.ty, count)),
            }
        }
    }

    pub fn add_migrations(&mut self, migrations: &[Migration]) {
        migrations.iter().for_each(|migration| self.add(migration.to, migration.rows as usize));
    }

    pub fn arrivals(&self) -> Vec<(ArchetypeId, usize)> {
        self.rows.iter().map(|(&id, &rows)| (id, rows)).filter(|&(id, _)| id != NO_ARCHETYPE).collect()
    }
}

impl World {
    /// Counts the rows that `items` would move a living entity to.
    pub(super) fn plan_change(&mut self, entity: Entity, items: &[Item], needs: &mut Needs) {
        self.plan_changes(entity, items, 1, needs);
    }

    /// The same for `count` entities that have this one's archetypes.
    pub(super) fn plan_changes(&mut self, entity: Entity, items: &[Item], count: usize, needs: &mut Needs) {
        self.moves_of(entity, items).into_iter().for_each(|(_, to)| needs.add(to, count));
        needs.add_sparse(items, count, &self.storage.types);
    }

    /// Makes room for all that was counted. Any entities to come must have been reserved before.
    pub(super) fn reserve(&mut self, needs: &Needs) -> Result<()> {
        needs.sparse.iter().try_for_each(|&(ty, count)| self.make_sparse_room(ty, count))?;
        needs.arrivals().into_iter().try_for_each(|(id, rows)| self.make_room(id, rows).map(drop))
    }

    /// Reserves room for all of `migrations` together, and points each at the segment that has it.
    pub(super) fn reserve_migrations(&mut self, migrations: &mut [Migration]) -> Result<()> {
        if let [only] = migrations {
            only.to = self.make_room(only.to, only.rows as usize)?;
            return Ok(());
        }
        let mut needs = Needs::default();
        needs.add_migrations(migrations);
        for migration in migrations {
            migration.to = self.make_room(migration.to, needs.rows[&migration.to])?;
        }
        Ok(())
    }
}
