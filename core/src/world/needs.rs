//! Reserving ahead for a change that takes several steps, so that memory cannot run out between two of them.

use rustc_hash::FxHashMap;

use super::World;
use crate::components::{Item, MAIN};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, NO_ARCHETYPE, ROOT};

/// How many rows may arrive in each archetype.
#[derive(Default)]
pub(super) struct Needs(FxHashMap<ArchetypeId, usize>);

impl Needs {
    pub fn add(&mut self, id: ArchetypeId, rows: usize) {
        let total = self.0.entry(id).or_default();
        *total = total.saturating_add(rows);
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

    /// Counts the rows of `count` new entities with `items`.
    pub(super) fn plan_spawn(&mut self, count: usize, items: &[Item], needs: &mut Needs) {
        needs.add(self.destination(MAIN, ROOT, ROOT, items), count);
        for aspect in self.aspects_of(items).into_iter().filter(|&aspect| aspect != MAIN) {
            needs.add(self.destination(aspect, NO_ARCHETYPE, ROOT, items), count);
        }
    }

    /// Makes room for all that was counted. Any entities to come must have been reserved before.
    pub(super) fn reserve(&mut self, needs: &Needs) -> Result<()> {
        needs.arrivals().into_iter().try_for_each(|(id, rows)| self.make_room(id, rows).map(drop))
    }
}
