//! Reserving ahead for a change that takes several steps, so that memory cannot run out between two of them.

use rustc_hash::FxHashMap;

use super::World;
use crate::components::Item;
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, NO_ARCHETYPE};

/// All the rows of one archetype, on their way to another.
pub(super) struct Migration {
    pub from: ArchetypeId,
    pub to: ArchetypeId,
    pub rows: u32,
}

/// How many rows may arrive in each archetype.
#[derive(Default)]
pub(super) struct Needs(FxHashMap<ArchetypeId, usize>);

impl Needs {
    pub fn add(&mut self, id: ArchetypeId, rows: usize) {
        let total = self.0.entry(id).or_default();
        *total = total.saturating_add(rows);
    }

    pub fn add_migrations(&mut self, migrations: &[Migration]) {
        migrations.iter().for_each(|migration| self.add(migration.to, migration.rows as usize));
    }

    pub fn arrivals(&self) -> Vec<(ArchetypeId, usize)> {
        self.0.iter().map(|(&id, &rows)| (id, rows)).filter(|&(id, _)| id != NO_ARCHETYPE).collect()
    }
}

impl World {
    /// Counts the rows that `items` would move a living entity to.
    pub(super) fn plan_change(&mut self, entity: Entity, items: &[Item], needs: &mut Needs) {
        self.moves_of(entity, items).into_iter().for_each(|(_, to)| needs.add(to, 1));
    }

    /// Makes room for all that was counted. Any entities to come must have been reserved before.
    pub(super) fn reserve(&mut self, needs: &Needs) -> Result<()> {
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
            migration.to = self.make_room(migration.to, needs.0[&migration.to])?;
        }
        Ok(())
    }
}
