//! Telling observers of a whole world: that it is about to be replaced, and that it is new.

use super::World;
use super::archetypes::Signature;
use super::events::Firing;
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
    pub(crate) fn begin_farewell(&mut self) -> Result<()> {
        self.check_at_rest()?;
        for entity in self.audience().into_iter().rev() {
            self.held(entity)
                .collect::<Signature>()
                .into_iter()
                .for_each(|id| self.announce(Event::Remove, entity, id));
        }
        self.deferred.flush.ends_all = true;
        self.lock();
        Ok(())
    }

    /// The next call that is due. After the last, it releases the lock.
    pub(crate) fn next_farewell(&mut self) -> Option<Firing> {
        let due = std::iter::from_fn(|| self.next_firing()).find(|firing| firing.event == Event::Remove);
        if due.is_none() {
            self.deferred.flush.ends_all = false;
            self.release_lock();
        }
        due
    }

    /// Raises the addition of every component, parents first, for the next flush.
    pub(crate) fn greet(&mut self) {
        for entity in self.audience() {
            self.held(entity).collect::<Signature>().into_iter().for_each(|id| self.announce_added(entity, id));
        }
    }
}
