//! Callbacks that hear of changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::handles::Kind;
use super::{Context, Handle, Id, Result, Value};
use crate::commands::{Op, mode};
use crate::components::{ComponentId, Event, Item};
use crate::entity::Entity;
use crate::storage::Aligned;
use crate::world::Firing;

/// What an observer is told.
pub struct Notification {
    /// The entity that it happened to.
    pub entity: Entity,
    /// The component, or the type of an emitted value.
    pub id: Id,
    /// The value, which stays in place until the observer returns.
    pub value: *const u8,
}

/// An observer's code. Dropping it may run code too, so the last reference is never dropped inside a visit.
pub type ObserverCallback = Arc<dyn Fn(&Notification) -> Result<()> + Send + Sync>;

#[derive(Default)]
pub(super) struct Observers {
    callbacks: FxHashMap<u32, ObserverCallback>,
    /// The emitted value. Observers never nest, so one place for it is enough.
    payload: Aligned,
}

impl Context<'_> {
    /// Gives nothing if another thread has just removed the observer.
    pub(super) fn prepare_call(&mut self, firing: Firing) -> Result<Option<(ObserverCallback, Notification)>> {
        let (Firing { observer, event, entity, id }, observers) = (firing, &mut self.kept.observers);
        let value = if event == Event::Emit {
            let align = self.kept.catalog.known(id.ty).map_or(1, |known| known.align);
            observers.payload.store(&self.world.events.payload, align)?;
            observers.payload.address()
        } else {
            self.world.storage.cell(entity, id).expect("an event fires only while its component is held").address()
        };
        Ok(observers.callbacks.get(&observer).cloned().zip(Some(Notification { entity, id: id.into(), value })))
    }

    /// Registers an observer of the components that `id` selects, on entities that `filter` matches.
    pub fn new_observer(
        &mut self,
        event: Event,
        id: Id,
        filter: Option<Handle>,
        callback: &ObserverCallback,
    ) -> Result<Handle> {
        self.check_own("get an observer")?;
        let filter = filter.map(|query| self.query(query).map(|query| query.id)).transpose()?;
        let catalog = &self.kept.catalog;
        let id = if event == Event::Emit { ComponentId::plain(catalog.plain(id)?.0) } else { catalog.ordinary(id)?.0 };
        let number = self.world.add_observer(event, id, filter, self.world.runtime.modules.current());
        self.kept.observers.callbacks.insert(number, Arc::clone(callback));
        Ok(self.handle.member(Kind::Observer, number))
    }

    fn observer(&self, observer: Handle) -> Result<u32> {
        let number = observer.number(self.handle, Kind::Observer)?;
        if self.kept.observers.callbacks.contains_key(&number) { Ok(number) } else { Err(Kind::Observer.stale()) }
    }

    /// Stops or resumes an observer.
    pub fn enable_observer(&mut self, observer: Handle, enabled: bool) -> Result<()> {
        Ok(self.world.enable_observer(self.observer(observer)?, enabled)?)
    }

    /// Removes an observer, and gives its callback to be dropped after the visit.
    pub fn remove_observer(&mut self, observer: Handle) -> Result<Option<ObserverCallback>> {
        let number = self.observer(observer)?;
        self.world.drop_observer(number)?;
        Ok(self.kept.observers.callbacks.remove(&number))
    }

    /// Hands a value to the observers of `Event::Emit` for its type.
    pub fn emit(&mut self, entity: Entity, (id, value): Value) -> Result<()> {
        let (ty, known) = self.kept.catalog.plain(id)?;
        known.check_size(value.len())?;
        self.submit(Op::Emit, mode::ALLOW_DEAD, entity, Some(Item { id: ComponentId::plain(ty), value: Some(value) }))
    }
}
