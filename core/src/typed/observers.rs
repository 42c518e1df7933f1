//! Closures that hear of changes.

use super::changes::id_of;
use super::driver::Closures;
use super::queries::Query;
use crate::commands::Op;
use crate::components::{Component, Event, Item, Key};
use crate::entity::{Entity, WorldTag};
use crate::error::{Error, Result};
use crate::storage::{bytes_of, value_of};
use crate::world::{Driver, Firing, ObserverId, World};

/// A registered observer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Observer {
    world: WorldTag,
    id: ObserverId,
}

impl Observer {
    fn id_in(self, world: &World) -> Result<ObserverId> {
        world.check_handle(self.world).map(|()| self.id)
    }
}

impl World {
    /// Releases one lock. The last release applies every queued change, in order, and reports the first that
    /// failed. Without a lock, it does nothing.
    pub fn unlock(&mut self) -> Result<()> {
        self.release_lock();
        self.drain(Ok(()))
    }

    /// Applies what is queued and calls the observers. The call's own `outcome` comes before their failures.
    pub(super) fn drain<T>(&mut self, outcome: Result<T>) -> Result<T> {
        let flushed = if self.has_work() { Closures::drive(self, |driver| driver.flush()) } else { Ok(()) };
        outcome.and_then(|value| flushed.map(|()| value))
    }

    /// Calls `action` with the entity, the component's key and a copy of its value, whenever `event` happens
    /// to a `T` that `key` selects, on an entity that `filter` matches at that moment.
    ///
    /// Observers run in the order of registration, with the world locked. An error from one stops nothing,
    /// and is returned by the call that caused the event.
    pub fn observe<T: Component>(
        &mut self,
        event: Event,
        key: Key,
        filter: Option<Query>,
        mut action: impl FnMut(&mut World, Entity, Key, T) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Observer> {
        let filter = filter.map(|query| query.id_in(self)).transpose()?;
        let id = self.add_observer(event, id_of::<T>(key)?, filter, self.runtime.modules.current());
        let callback = move |world: &mut World, Firing { entity, id, event, .. }| {
            let value = if event == Event::Emit {
                value_of(id.ty, &world.events.payload)
            } else {
                *world.get_keyed(entity, id.key)?
            };
            action(world, entity, id.key, value)
        };
        self.callbacks.observers.insert(id, Some(Box::new(callback)));
        Ok(Observer { world: self.storage.records.tag, id })
    }

    /// Stops or resumes an observer.
    pub fn set_observer_enabled(&mut self, observer: Observer, enabled: bool) -> Result<()> {
        self.enable_observer(observer.id_in(self)?, enabled)
    }

    /// Removes an observer and drops its closure.
    pub fn remove_observer(&mut self, observer: Observer) -> Result<()> {
        self.forget_observer(observer.id_in(self)?)
    }

    pub(super) fn forget_observer(&mut self, id: ObserverId) -> Result<()> {
        self.callbacks.observers.remove(&id).ok_or(Error::Removed)?;
        self.drop_observer(id)
    }

    /// Hands a value to the observers of [`Event::Emit`] for its type.
    pub fn emit<T: Component>(&mut self, entity: Entity, payload: T) -> Result<()> {
        self.check_alive(entity)?;
        let item = Item { id: id_of::<T>(Key::PLAIN)?, value: Some(bytes_of(&payload)) };
        self.submit_one(Op::Emit, crate::commands::mode::ALLOW_DEAD, entity.to_raw(), &[item])
    }
}
