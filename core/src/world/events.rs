//! Which observer hears of what.
//!
//! A change only raises events. They fire later, one call at a time, when a flush hands them to whoever owns
//! the callbacks, so no callback ever runs inside a function of the core.

use std::collections::VecDeque;
use std::mem::MaybeUninit;

use rustc_hash::FxHashMap;

use super::World;
use crate::components::{Bytes, ComponentId, ComponentType, Event, Key, Layout, TypeUsage};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::QueryId;
use crate::runtime::ModuleId;

/// Observers are numbered from 1 in the order of registration. Zero stands for the hooks of behaviors.
pub(crate) type ObserverId = u32;

struct Observer {
    id: ObserverId,
    event: Event,
    key: Key,
    filter: Option<QueryId>,
    module: Option<ModuleId>,
    enabled: bool,
    gated: bool,
}

#[derive(Clone, Copy)]
struct Raised {
    event: Event,
    entity: Entity,
    id: ComponentId,
    /// The observers that have yet to hear of it. Those registered later never do.
    next: ObserverId,
    newest: ObserverId,
}

/// One call that an observer is due.
#[derive(Clone, Copy)]
pub struct Firing {
    /// The observer.
    pub observer: u32,
    /// What happened.
    pub event: Event,
    /// The entity that it happened to.
    pub entity: Entity,
    /// The component, or the type of an emitted value.
    pub id: ComponentId,
}

#[derive(Default)]
pub(crate) struct Events {
    by_type: Vec<Vec<Observer>>,
    /// For each type, its only observer of removals and its only one of additions, or zeros.
    sole: Vec<[ObserverId; 2]>,
    types: FxHashMap<ObserverId, ComponentType>,
    newest: ObserverId,
    raised: VecDeque<Raised>,
    /// How many of the raised events were there when the last round of them began.
    left_in_round: usize,
    /// The value of the emitted event. There is one at a time, since a flush waits until it has fired.
    pub payload: Vec<MaybeUninit<u8>>,
}

impl Events {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.raised.is_empty()
    }

    #[inline]
    pub(super) fn raise(&mut self, event: Event, entity: Entity, id: ComponentId, types: &TypeUsage) {
        if types.watches(id.ty, event) {
            let next =
                u32::from(!types.get(id.ty).behavior || event as u8 & (Event::Add as u8 | Event::Remove as u8) == 0);
            self.raised.push_back(Raised { event, entity, id, next, newest: self.newest });
        }
    }

    /// Makes sure that `count` events can be raised.
    pub(super) fn reserve(&mut self, count: usize) -> Result<()> {
        self.raised.try_reserve(count).map_err(|_| Error::OutOfMemory)
    }

    pub(super) fn drop_raised(&mut self) {
        self.raised.clear();
        self.left_in_round = 0;
    }

    fn observer(&mut self, id: ObserverId) -> Result<(ComponentType, &mut Observer)> {
        let ty = *self.types.get(&id).ok_or(Error::Removed)?;
        Ok((ty, self.by_type[ty.index()].iter_mut().find(|observer| observer.id == id).ok_or(Error::Removed)?))
    }
}

impl World {
    #[inline]
    pub(crate) fn announce(&mut self, event: Event, entity: Entity, id: ComponentId) {
        self.events.raise(event, entity, id, &self.storage.types);
    }

    #[inline]
    pub(crate) fn announce_added(&mut self, entity: Entity, id: ComponentId) {
        self.announce(Event::Add, entity, id);
        self.announce(Event::Set, entity, id);
    }

    pub(super) fn emit_now(&mut self, entity: Entity, ty: ComponentType, payload: &Bytes) {
        self.events.payload.clear();
        self.events.payload.extend_from_slice(payload);
        self.announce(Event::Emit, entity, ComponentId::plain(ty));
    }

    /// Registers an observer of the components that `pattern` selects.
    pub(crate) fn add_observer(
        &mut self,
        event: Event,
        pattern: ComponentId,
        filter: Option<QueryId>,
        module: Option<ModuleId>,
    ) -> ObserverId {
        let events = &mut self.events;
        events.newest = events.newest.checked_add(1).expect("a world registers fewer than 2^32 observers");
        let id = events.newest;
        if events.by_type.len() <= pattern.ty.index() {
            events.by_type.resize_with(pattern.ty.index() + 1, Vec::new);
        }
        events.by_type[pattern.ty.index()].push(Observer {
            id,
            event,
            key: pattern.key,
            filter,
            module,
            enabled: true,
            gated: false,
        });
        events.types.insert(id, pattern.ty);
        filter.into_iter().for_each(|query| self.queries.retain(query));
        self.review_observers(pattern.ty);
        id
    }

    pub(crate) fn enable_observer(&mut self, id: ObserverId, enabled: bool) -> Result<()> {
        let (ty, observer) = self.events.observer(id)?;
        observer.enabled = enabled;
        self.review_observers(ty);
        Ok(())
    }

    pub(crate) fn drop_observer(&mut self, id: ObserverId) -> Result<()> {
        let (ty, observer) = self.events.observer(id)?;
        observer.filter.into_iter().for_each(|query| self.release_query(query));
        self.events.by_type[ty.index()].retain(|observer| observer.id != id);
        self.events.types.remove(&id);
        self.review_observers(ty);
        Ok(())
    }

    pub(crate) fn observers_of(&self, module: ModuleId) -> Vec<ObserverId> {
        self.events
            .by_type
            .iter()
            .flatten()
            .filter(|observer| observer.module == Some(module))
            .map(|observer| observer.id)
            .collect()
    }

    pub(crate) fn gate_observer(&mut self, id: ObserverId, gated: bool) {
        if let Ok((ty, observer)) = self.events.observer(id) {
            observer.gated = gated;
            self.review_observers(ty);
        }
    }

    fn review_observers(&mut self, ty: ComponentType) {
        let only = |events: u8| {
            let mut observers = self.events.by_type[ty.index()].iter().filter(|other| other.event as u8 & events != 0);
            let only = observers.next().filter(|_| observers.next().is_none() && ty.layout() != Layout::Behavior);
            only.filter(|only| only.filter.is_none() && only.key.selects(Key::PLAIN)).map_or(0, |only| only.id)
        };
        let sole = [only(Event::Remove as u8), only(Event::Add as u8 | Event::Set as u8)];
        self.events.sole.resize(self.events.by_type.len(), [0; 2]);
        self.events.sole[ty.index()] = sole;
        let listening = self.events.by_type[ty.index()].iter().filter(|observer| observer.enabled && !observer.gated);
        self.storage.set_observed(ty, listening.fold(0, |events, observer| events | observer.event as u8));
    }

    /// The observer that can be called at once for a crossing of a watched edge, without raising events: the
    /// label has one plain type, and just one observer, which has no filter, could hear of the crossing.
    #[cfg(feature = "host")]
    #[inline(always)]
    pub(crate) fn sole_observer(&self, label: crate::storage::Label, adds: bool) -> Option<ObserverId> {
        let sole = self.events.sole.get(label.0 as usize)?[usize::from(adds)];
        (sole != 0 && label.1 == 0 && self.events.is_empty()).then_some(sole)
    }

    /// The next call that is due. `rounds` counts each time that the events raised meanwhile are begun on.
    #[inline]
    pub(super) fn next_firing(&mut self, rounds: &mut u32) -> Option<Firing> {
        while let Some(&raised) = self.events.raised.front() {
            if self.events.left_in_round == 0 {
                self.events.left_in_round = self.events.raised.len();
                *rounds += 1;
            }
            let Raised { event, entity, id, next, newest } = raised;
            let listens = |observer: &&Observer| {
                (next..=newest).contains(&observer.id)
                    && observer.event == event
                    && observer.enabled
                    && !observer.gated
                    && observer.key.selects(id.key)
                    && observer.filter.is_none_or(|query| self.query_contains(query, entity))
            };
            let observers = self.events.by_type.get(id.ty.index()).map_or(&[][..], Vec::as_slice);
            let due = if next == 0 { Some(0) } else { observers.iter().find(listens).map(|observer| observer.id) };
            let stands = self.is_alive(entity) && (event == Event::Emit || self.holds(entity, id));
            let due = due.filter(|_| stands);
            match due.filter(|&observer| observers.last().is_some_and(|last| observer < last.id)) {
                Some(observer) => self.events.raised[0].next = observer + 1,
                None => {
                    self.events.raised.pop_front();
                    self.events.left_in_round -= 1;
                }
            }
            if let Some(observer) = due {
                return Some(Firing { observer, event, entity, id });
            }
        }
        None
    }
}
