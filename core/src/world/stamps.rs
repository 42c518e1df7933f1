//! When each column was last written, for the types that somebody has asked that of.

#[cfg(feature = "tooling")]
mod saved;

use std::ops::Range;

use rustc_hash::FxHashMap;
#[cfg(feature = "tooling")]
pub(crate) use saved::{Levels, SavedStamps};

use super::World;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::runtime::SystemId;
use crate::storage::{Archetype, ArchetypeId};

#[derive(Clone, Copy, Default)]
struct Tracking {
    /// What happened before this stamp is unknown, so it counts as changed then. A restore can leave it open until
    /// the next question.
    began: Option<u64>,
    /// Whether a system has asked, which makes the type's stamps part of the world's state.
    by_system: bool,
    /// Whether a system has said that it will ask, which no restore undoes.
    declared: bool,
}

impl Tracking {
    /// What a system sees must not depend on who has asked before it.
    fn follow(&mut self) {
        if !std::mem::replace(&mut self.by_system, true) {
            self.began = None;
        }
    }
}

#[derive(Default)]
pub(super) struct Stamps {
    tracked: FxHashMap<ComponentType, Tracking>,
    written: FxHashMap<(ArchetypeId, ComponentId), u64>,
    /// The stamps that were given out in the time which the last restore undid. Since then, all has changed.
    undone: Range<u64>,
}

/// Whether a component has changed since a stamp.
#[derive(Clone, Copy)]
pub struct ChangeQuery {
    /// The component, which may be a wildcard.
    pub id: ComponentId,
    /// The stamp.
    pub since: u64,
    /// The system that asks, and the stamp of its current run.
    pub system: Option<(SystemId, u64)>,
}

impl Stamps {
    pub fn forget(&mut self, id: ArchetypeId, freed: &Archetype) {
        if !self.written.is_empty() {
            freed.components().for_each(|component| _ = self.written.remove(&(id, component)));
        }
    }
}

impl World {
    /// Takes note that write access to a column was handed out.
    #[inline]
    pub(crate) fn stamp(&mut self, archetype: ArchetypeId, id: ComponentId, stamp: u64) {
        if self.tracks_changes()
            && self.stamps.tracked.contains_key(&id.ty)
            && self.storage.archetype(archetype).position(id).is_some()
        {
            let written = self.stamps.written.entry((archetype, id)).or_default();
            *written = stamp.max(*written);
        }
    }

    #[inline]
    pub(crate) fn tracks_changes(&self) -> bool {
        !self.stamps.tracked.is_empty()
    }

    /// Keeps a type's stamps from now on.
    pub(crate) fn track(&mut self, ty: ComponentType) {
        self.stamps.tracked.entry(ty).or_default().began.get_or_insert(self.storage.clock);
    }

    /// The same for a system that will ask for the type's changes.
    #[cfg(feature = "host")]
    pub(crate) fn follow(&mut self, ty: ComponentType) {
        let tracking = self.stamps.tracked.entry(ty).or_default();
        tracking.follow();
        tracking.declared = true;
        self.track(ty);
    }

    /// The stamp before which nothing is known of the type in question.
    fn known_from(&mut self, ChangeQuery { id, since, system }: ChangeQuery) -> u64 {
        let tracking = self.stamps.tracked.entry(id.ty).or_default();
        let mut is_new_follower = false;
        if let Some((system, run)) = system.and_then(|(id, run)| Some((self.runtime.schedule.system(id).ok()?, run))) {
            tracking.follow();
            system.followed_from = if system.followed_from == 0 { run } else { system.followed_from };
            is_new_follower = system.followed_from == run && since == system.last_stamp;
        }
        // The run that asks first is told of everything, so its next one need not be.
        let now =
            system.map_or(self.storage.clock, |(_, run)| run.max(since.saturating_add(1)).min(self.storage.clock));
        let began = *tracking.began.get_or_insert(now);
        if is_new_follower || self.stamps.undone.contains(&since) { self.storage.clock } else { began }
    }

    /// Whether the component has changed for any row of an archetype, in whichever aspect it is stored.
    pub(crate) fn changed_since(&mut self, archetype: ArchetypeId, query: ChangeQuery) -> bool {
        let began = self.known_from(query);
        let own = self.storage.archetype(archetype);
        if self.storage.types.belongs(query.id.ty, own.aspect) {
            return self.has_changed_in(archetype, own, began, query);
        }
        own.entities().iter().any(|&entity| self.has_changed_in(self.holder_of(entity, query.id), own, began, query))
    }

    /// The same for one living entity of the archetype.
    pub(crate) fn changed_for(&mut self, archetype: ArchetypeId, entity: Entity, query: ChangeQuery) -> bool {
        let began = self.known_from(query);
        self.has_changed_in(self.holder_of(entity, query.id), self.storage.archetype(archetype), began, query)
    }

    pub(crate) fn holder_of(&self, entity: Entity, id: ComponentId) -> ArchetypeId {
        self.storage.records.place(self.storage.types.aspect(id.ty), entity).archetype
    }

    /// Whether a column of `home`, or the base's that stands in for it, has changed for the rows of `visited`.
    fn has_changed_in(&self, home: ArchetypeId, visited: &Archetype, began: u64, query: ChangeQuery) -> bool {
        let (storage, id) = (&self.storage, query.id);
        let provider = if storage.archetype(home).has(id) { None } else { storage.provider(visited, id) };
        let holder = provider.map_or(home, |base| self.holder_of(base, id));
        let arrivals = [visited, storage.archetype(home), storage.archetype(holder)].map(|archetype| archetype.arrived);
        let floor = arrivals.into_iter().fold(began, u64::max);
        let mut columns = storage.archetype(holder).components().filter(|&column| id.selects(column));
        columns.any(|column| floor.max(self.stamps.written.get(&(holder, column)).copied().unwrap_or(0)) > query.since)
    }
}
