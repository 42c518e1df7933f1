//! Which observer hears of what.
//!
//! A change only raises events. They fire later, one call at a time, when a flush hands them to whoever owns
//! the callbacks, so no callback ever runs inside a function of the core. What happens at once in a locked world,
//! such as a spawn, has its events queued like a change, so they fire in the order of the calls.

use std::collections::VecDeque;
use std::mem::MaybeUninit;

use rustc_hash::FxHashMap;

use super::World;
use super::archetypes::Signature;
use super::observers::{Observer, ObserverId};
use crate::commands::{Command, Encoder, Op, Reader, Run};
use crate::components::{Bytes, ComponentId, ComponentType, Event};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::queries::Clause;

pub(super) const ABSTRACT: ComponentId = ComponentId::ABSTRACT;

/// Who is to hear of an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    All,
    /// The observers that pass over bases. To them, components go when their entity becomes a base, and come when it
    /// stops being one.
    Concrete,
}

#[derive(Clone, Copy)]
struct Raised {
    event: Event,
    audience: Audience,
    entity: Entity,
    id: ComponentId,
    /// The observers that have yet to hear of it. Those registered later never do.
    next: ObserverId,
    newest: ObserverId,
    /// The slot of the value that an overwrite has replaced, if that is kept.
    replaced: Option<u32>,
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
    /// Those of `Event::Stale` are at the front, so that indexes are current before any other observer runs.
    raised: VecDeque<Raised>,
    /// The additions whose events are in the queue, each with the newest observer of that time.
    unannounced: FxHashMap<(Entity, ComponentId), ObserverId>,
    /// The value of the emitted event. There is one at a time, since a flush waits until it has fired.
    pub payload: Vec<MaybeUninit<u8>>,
    /// That of the event which fired last.
    pub replaced: Option<u32>,
}

impl Events {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.raised.is_empty()
    }

    /// Completes the event of an overwrite, which has just been raised.
    pub(super) fn give_replaced(&mut self, slot: u32) {
        self.raised.back_mut().into_iter().for_each(|raised| raised.replaced = Some(slot));
    }

    pub(super) fn forget_unannounced(&mut self) {
        if !self.unannounced.is_empty() {
            self.unannounced.clear();
        }
    }

    #[cfg(feature = "tooling")]
    pub(super) fn drop_raised(&mut self) {
        self.raised.clear();
        self.forget_unannounced();
    }
}

impl World {
    /// Makes sure that the addition of `count` components can be announced.
    pub(super) fn reserve_events(&mut self, count: usize) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        if self.is_locked() {
            self.deferred.queue.reserve(count.saturating_mul(4), 0)?;
            self.events.unannounced.try_reserve(count).map_err(|_| Error::OutOfMemory)?;
        }
        self.events.raised.try_reserve(count.saturating_mul(3)).map_err(|_| Error::OutOfMemory)
    }

    /// Says that a component has been overwritten, or a value emitted, or that a component is about to go.
    #[inline]
    pub(crate) fn announce(&mut self, event: Event, entity: Entity, id: ComponentId) {
        if self.storage.types.watches(id.ty, event) {
            if event == Event::Set {
                self.mark_stale(entity, id);
            }
            if self.is_locked() {
                self.queue_event(event, entity, id);
            } else {
                self.raise(event, entity, id, Audience::All);
            }
        }
    }

    #[inline]
    pub(crate) fn announce_added(&mut self, entity: Entity, id: ComponentId) {
        if self.storage.types.get(id.ty).watched() != 0 {
            self.announce_watched_addition(entity, id, Audience::All);
        }
    }

    fn announce_watched_addition(&mut self, entity: Entity, id: ComponentId, audience: Audience) {
        self.mark_stale(entity, id);
        if self.is_locked() {
            self.events.unannounced.insert((entity, id), self.observers.newest);
            self.queue_event(Event::Add, entity, id);
        } else if !self.raise_unannounced(entity, id) {
            self.raise_addition(entity, id, audience, self.observers.newest);
        }
    }

    /// Says that a living entity has stopped being a base, in a change that gave it `added`.
    pub(super) fn announce_concrete(&mut self, entity: Entity, added: impl Fn(ComponentId) -> bool) {
        let watched = self.held(entity).filter(|&id| self.storage.types.get(id.ty).watched() != 0 && !added(id));
        for id in watched.collect::<Signature>() {
            self.announce_watched_addition(entity, id, Audience::Concrete);
        }
    }

    /// Has the indexes of a type look at an entity again, before any other observer is called.
    #[inline]
    pub(super) fn mark_stale(&mut self, entity: Entity, id: ComponentId) {
        if self.storage.types.watches(id.ty, Event::Stale) {
            let (event, audience, newest) = (Event::Stale, Audience::All, self.observers.newest);
            self.events.raised.push_front(Raised { event, audience, entity, id, next: 1, newest, replaced: None });
        }
    }

    fn queue_event(&mut self, event: Event, entity: Entity, id: ComponentId) {
        let words = Encoder::one_item(Op::Announce, event as u8, entity.to_raw(), id);
        self.push_commands(&Reader { words: &words, values: &[] }, Run::Events);
    }

    /// Raises the events of an `Announce` command, whose turn has come.
    pub(super) fn raise_queued(&mut self, command: Command) {
        let (entity, id) = (command.subject(), command.first_item().id);
        if command.mode() == Event::Add as u8 {
            self.raise_unannounced(entity, id);
        } else {
            self.raise(Event::Set, entity, id, Audience::All);
        }
    }

    /// Raises the events of an addition that are still in the queue, if there are any.
    #[inline]
    fn raise_unannounced(&mut self, entity: Entity, id: ComponentId) -> bool {
        let waiting =
            if self.events.unannounced.is_empty() { None } else { self.events.unannounced.remove(&(entity, id)) };
        waiting.map(|newest| self.raise_addition(entity, id, Audience::All, newest)).is_some()
    }

    fn raise_addition(&mut self, entity: Entity, id: ComponentId, audience: Audience, newest: ObserverId) {
        [Event::Add, Event::Set].into_iter().for_each(|event| self.push_event(event, entity, id, audience, newest));
    }

    /// Raises an event for a component, after that component's addition if observers have yet to hear of it.
    #[inline]
    pub(super) fn raise(&mut self, event: Event, entity: Entity, id: ComponentId, audience: Audience) {
        if event != Event::Emit && !self.events.unannounced.is_empty() {
            // What runaway observers have spawned comes and goes unheard, or they would never end.
            if self.deferred.flush.budget.exhausted && self.events.unannounced.contains_key(&(entity, id)) {
                return;
            }
            self.raise_unannounced(entity, id);
        }
        self.push_event(event, entity, id, audience, self.observers.newest);
    }

    #[inline]
    fn push_event(&mut self, event: Event, entity: Entity, id: ComponentId, audience: Audience, newest: ObserverId) {
        let usage = self.storage.types.get(id.ty);
        if usage.watched() & event as u8 != 0 {
            let has_hook = usage.behavior && matches!(event, Event::Add | Event::Remove);
            let next = (!has_hook).into();
            self.events.raised.push_back(Raised { event, audience, entity, id, next, newest, replaced: None });
        }
    }

    /// Keeps the value that is about to be overwritten, if an observer will hear of that.
    #[cold]
    pub(super) fn keep_replaced(&mut self, entity: Entity, id: ComponentId) -> Option<u32> {
        if self.is_locked() || !self.storage.types.watches(id.ty, Event::Set) {
            return None;
        }
        if self.events.is_empty() {
            self.storage.replaced.clear(&mut self.storage.memory);
        }
        self.storage.keep_replaced(entity, id).map_err(|error| self.fail(error)).ok().flatten()
    }

    pub(super) fn emit_now(&mut self, entity: Entity, ty: ComponentType, payload: &Bytes) {
        self.events.payload.clear();
        self.events.payload.extend_from_slice(payload);
        self.announce(Event::Emit, entity, ComponentId::plain(ty));
    }

    /// The next call that is due, if that is for one of the first `limit` events.
    #[inline]
    pub(super) fn next_firing(&mut self, limit: usize) -> Option<Firing> {
        for _ in 0..limit {
            let &raised = self.events.raised.front()?;
            let due = self.next_listener(raised);
            let last = self.observers.of(raised.id.ty).last().map_or(0, |last| last.id);
            match due.filter(|&observer| observer < last) {
                Some(observer) => self.events.raised[0].next = observer + 1,
                None => _ = self.events.raised.pop_front(),
            }
            if let Some(observer) = due {
                self.events.replaced = raised.replaced;
                return Some(Firing { observer, event: raised.event, entity: raised.entity, id: raised.id });
            }
        }
        None
    }

    #[inline]
    fn next_listener(&self, Raised { event, audience, entity, id, next, newest, .. }: Raised) -> Option<ObserverId> {
        let stands = self.is_alive(entity) && (event == Event::Emit || self.holds(entity, id));
        if !stands && event != Event::Stale {
            return None;
        }
        let may_be_base = event != Event::Stale && id != ABSTRACT && self.storage.types.get(ABSTRACT.ty).stored;
        let is_base = may_be_base && self.holds(entity, ABSTRACT);
        if next == 0 && !is_base {
            return Some(0);
        }
        let skips_bases = |query| self.queries.get(query).terms.of(Clause::Not).any(|term| term == ABSTRACT);
        let accepts = |query| self.query_contains(query, entity) && (audience == Audience::All || skips_bases(query));
        let listens = |observer: &&Observer| {
            (next..=newest).contains(&observer.id)
                && observer.listens_for(event, id.key)
                && observer.filter.map_or(!is_base, accepts)
        };
        self.observers.of(id.ty).iter().find(listens).map(|observer| observer.id)
    }
}
