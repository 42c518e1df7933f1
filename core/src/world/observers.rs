//! The observers that a world has, and what each listens for.

use rustc_hash::FxHashMap;

use super::World;
use crate::components::{ComponentId, ComponentType, Event, Key, Layout};
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::runtime::ModuleId;

/// Observers are numbered from 1 in the order of registration. Zero stands for the hooks of behaviors.
pub(crate) type ObserverId = u32;

pub(super) struct Observer {
    pub id: ObserverId,
    event: Event,
    key: Key,
    pub filter: Option<QueryId>,
    module: Option<ModuleId>,
    enabled: bool,
    gated: bool,
}

impl Observer {
    #[inline]
    pub fn listens_for(&self, event: Event, key: Key) -> bool {
        self.event == event && self.enabled && !self.gated && self.key.selects(key)
    }
}

#[derive(Default)]
pub(super) struct Observers {
    by_type: Vec<Vec<Observer>>,
    /// For each type, its only observer of removals and its only one of additions, or zeros.
    sole: Vec<[ObserverId; 2]>,
    types: FxHashMap<ObserverId, ComponentType>,
    pub newest: ObserverId,
}

impl Observers {
    /// In the order of registration.
    #[inline]
    pub fn of(&self, ty: ComponentType) -> &[Observer] {
        self.by_type.get(ty.index()).map_or(&[], Vec::as_slice)
    }

    fn observer(&mut self, id: ObserverId) -> Result<(ComponentType, &mut Observer)> {
        let ty = *self.types.get(&id).ok_or(Error::Removed)?;
        Ok((ty, self.by_type[ty.index()].iter_mut().find(|observer| observer.id == id).ok_or(Error::Removed)?))
    }
}

impl World {
    /// Registers an observer of the components that `pattern` selects.
    pub(crate) fn add_observer(
        &mut self,
        event: Event,
        pattern: ComponentId,
        filter: Option<QueryId>,
        module: Option<ModuleId>,
    ) -> ObserverId {
        let observers = &mut self.observers;
        observers.newest = observers.newest.checked_add(1).expect("a world registers fewer than 2^32 observers");
        let id = observers.newest;
        if observers.by_type.len() <= pattern.ty.index() {
            observers.by_type.resize_with(pattern.ty.index() + 1, Vec::new);
        }
        observers.by_type[pattern.ty.index()].push(Observer {
            id,
            event,
            key: pattern.key,
            filter,
            module,
            enabled: true,
            gated: false,
        });
        observers.types.insert(id, pattern.ty);
        filter.into_iter().for_each(|query| self.queries.retain(query));
        self.review_observers(pattern.ty);
        id
    }

    pub(crate) fn enable_observer(&mut self, id: ObserverId, enabled: bool) -> Result<()> {
        let (ty, observer) = self.observers.observer(id)?;
        observer.enabled = enabled;
        self.review_observers(ty);
        Ok(())
    }

    pub(crate) fn drop_observer(&mut self, id: ObserverId) -> Result<()> {
        let (ty, observer) = self.observers.observer(id)?;
        observer.filter.into_iter().for_each(|query| self.release_query(query));
        self.observers.by_type[ty.index()].retain(|observer| observer.id != id);
        self.observers.types.remove(&id);
        self.review_observers(ty);
        Ok(())
    }

    pub(crate) fn observers_of(&self, module: ModuleId) -> Vec<ObserverId> {
        self.observers
            .by_type
            .iter()
            .flatten()
            .filter(|observer| observer.module == Some(module))
            .map(|observer| observer.id)
            .collect()
    }

    pub(crate) fn gate_observer(&mut self, id: ObserverId, gated: bool) {
        if let Ok((ty, observer)) = self.observers.observer(id) {
            observer.gated = gated;
            self.review_observers(ty);
        }
    }

    fn review_observers(&mut self, ty: ComponentType) {
        let only = |events: u8| {
            let all = self.observers.by_type[ty.index()].iter();
            let mut observers = all.filter(|other| other.event.watches() & events != 0);
            let only = observers.next().filter(|_| observers.next().is_none() && ty.layout() != Layout::Behavior);
            let is_plain = |only: &&Observer| only.filter.is_none() && only.key.selects(Key::PLAIN);
            only.filter(is_plain).filter(|only| only.event != Event::Stale).map_or(0, |only| only.id)
        };
        let sole = [only(Event::Remove as u8), only(Event::Add as u8 | Event::Set as u8)];
        self.observers.sole.resize(self.observers.by_type.len(), [0; 2]);
        self.observers.sole[ty.index()] = sole;
        let listening =
            self.observers.by_type[ty.index()].iter().filter(|observer| observer.enabled && !observer.gated);
        self.storage.set_observed(ty, listening.fold(0, |events, observer| events | observer.event.watches()));
    }

    /// The observer that can be called at once for a move along a watched edge, without raising events: the
    /// label has one plain type, and just one observer, which has no filter, could hear of the move.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub(crate) fn sole_observer(&self, label: crate::storage::Label, adds: bool) -> Option<ObserverId> {
        let sole = self.observers.sole.get(label.0 as usize)?[usize::from(adds)];
        (sole != 0 && label.1 == 0 && self.events.is_empty()).then_some(sole)
    }
}
