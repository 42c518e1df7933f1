//! Telling observers of a whole world: that it is about to be replaced, and that it is new.

use super::World;
use crate::components::Event;
use crate::entity::Entity;
use crate::error::Result;

impl World {
    /// Every entity, each parent before its children, if anybody listens for anything.
    fn audience(&self) -> Vec<Entity> {
        let living = self.storage.records.living().take_while(|_| self.storage.types.any_watched());
        let roots = living.filter(|&entity| self.parent(entity).is_none());
        roots.flat_map(|root| [root].into_iter().chain(self.descendants(root))).collect()
    }

    /// Raises the removal of every component, children first, and takes a lock for as long as those events fire.
    /// What their observers queue is thus never applied, and no removal is heard of twice.
    pub(crate) fn begin_replacement(&mut self) -> Result<()> {
        self.check_at_rest()?;
        for entity in self.audience().into_iter().rev() {
            self.held(entity).for_each(|id| self.announce(Event::Remove, entity, id));
        }
        self.lock();
        self.deferred.flush.replacing = Some(self.deferred.locks);
        Ok(())
    }

    /// Releases that lock, once a flush has fired the events. The caller replaces the entities at once.
    /// False asks for another flush: an observer has kept a lock, which ended the last one early.
    pub(crate) fn end_replacement(&mut self) -> bool {
        let is_done = self.events.is_empty();
        self.deferred.flush.replacing = (!is_done).then_some(self.deferred.locks);
        if is_done {
            self.release_lock();
        }
        is_done
    }

    /// Raises the addition of every component, parents first, for the next flush.
    pub(crate) fn announce_all(&mut self) {
        for entity in self.audience() {
            self.held(entity).for_each(|id| self.announce_added(entity, id));
        }
    }
}
