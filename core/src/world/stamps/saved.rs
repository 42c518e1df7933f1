//! A copy of the change stamps, so that a system sees the same changes in a replay as it did the first time.
//!
//! The clock is never put back. Stamps from before the copy are as good afterwards as they were then.
//!
//! Stamps also count calls that only read, so files have levels in their place. The followers are the named systems
//! that have asked for changes, in the order of their last runs. A stamp's level is the number of followers that ran
//! before it, which are those that have yet to see it.

use super::{Tracking, World};
use crate::components::ComponentType;
use crate::storage::ArchetypeId;

#[derive(Clone, Default)]
struct SavedSystem {
    name: String,
    /// Whether it has had a turn, unless that is left to whether the start phases have run.
    has_run: Option<bool>,
    last_stamp: u64,
    followed_from: u64,
}

/// By default, nothing is known: after a restore, every system sees everything as changed.
#[derive(Default)]
pub(crate) struct SavedStamps {
    /// The clock at the time of the copy, or zero if the stamps count from the clock at the time of the restore.
    clock: u64,
    tracked: Vec<(ComponentType, Tracking)>,
    /// For each archetype, when a row last arrived. Both lists are empty if nothing is tracked.
    arrived: Vec<u64>,
    /// For each of their columns, when it was last written.
    written: Vec<u64>,
    /// Sorted by name.
    systems: Vec<SavedSystem>,
}

/// The stamps of a copy as levels.
pub(crate) struct Levels<'a> {
    saved: &'a SavedStamps,
    followers: Vec<&'a SavedSystem>,
}

impl<'a> Levels<'a> {
    /// The names of the followers, in their order.
    pub fn followers(&self) -> impl Iterator<Item = &'a str> {
        self.followers.iter().map(|system| &*system.name)
    }

    /// The types whose changes have levels.
    pub fn followed(&self) -> impl Iterator<Item = ComponentType> {
        self.tracked().map(|(ty, _)| ty)
    }

    /// The level of the last arrival in an archetype.
    pub fn of_arrival(&self, table: usize) -> u32 {
        self.of(self.saved.arrived.get(table).copied().unwrap_or(u64::MAX))
    }

    /// The level of the last change to a column, which is counted among those of all archetypes.
    pub fn of_change(&self, table: usize, column: usize, ty: ComponentType) -> u32 {
        let began = self.tracked().find(|tracked| tracked.0 == ty).map(|tracked| tracked.1);
        began.map_or(0, |began| self.of(began.max(self.saved.written[column])).max(self.of_arrival(table)))
    }

    fn of(&self, stamp: u64) -> u32 {
        self.followers.partition_point(|system| system.last_stamp < stamp) as u32
    }

    /// The types that systems follow, each with the stamp from which its changes are known.
    fn tracked(&self) -> impl Iterator<Item = (ComponentType, u64)> {
        let tracked = self.saved.tracked.iter().filter(|(_, own)| own.by_system && !self.followers.is_empty());
        tracked.filter_map(|(ty, own)| Some((*ty, own.began?)))
    }
}

impl SavedStamps {
    pub fn levels(&self) -> Levels<'_> {
        let mut followers: Vec<_> =
            self.systems.iter().filter(|system| system.followed_from != 0 && system.last_stamp != 0).collect();
        followers.sort_unstable_by_key(|system| system.last_stamp);
        Levels { saved: self, followers }
    }

    /// The systems that have had a turn although the start phases have not run, or the other way round, by name.
    pub fn exceptions(&self, started: bool) -> impl Iterator<Item = &str> {
        self.systems.iter().filter(move |system| system.has_run == Some(!started)).map(|system| &*system.name)
    }

    /// The stamps that [`Levels`] has described. `changes` has the type and the level of each column.
    pub fn from_levels(
        followers: &[&str],
        followed: impl Iterator<Item = ComponentType>,
        arrivals: impl Iterator<Item = u32>,
        changes: impl Iterator<Item = (ComponentType, u32)>,
    ) -> Self {
        let stamp = |level: u32| 1 + u64::from(level).min(followers.len() as u64);
        let tracking = Tracking { began: Some(1), by_system: true, declared: false };
        let mut tracked: Vec<_> = followed.map(|ty| (ty, tracking)).collect();
        tracked.sort_unstable_by_key(|tracked| tracked.0);
        let is_tracked = |ty| tracked.binary_search_by_key(&ty, |tracked| tracked.0).is_ok();
        let written = changes.map(|(ty, level)| if is_tracked(ty) { stamp(level) } else { 0 }).collect();
        let systems = (1..).zip(followers).map(|(last_stamp, &name)| SavedSystem {
            name: name.into(),
            has_run: None,
            last_stamp,
            followed_from: 1,
        });
        Self { clock: 0, tracked, arrived: arrivals.map(stamp).collect(), written, systems: systems.collect() }
    }

    /// Completes [`SavedStamps::from_levels`] with the [`SavedStamps::exceptions`].
    pub fn with_starts(mut self, started: bool, exceptions: &[&str]) -> Self {
        let named = exceptions.iter().map(|&name| SavedSystem { name: name.into(), ..SavedSystem::default() });
        self.systems.extend(named);
        self.systems.sort_by(|a, b| a.name.cmp(&b.name));
        self.systems.dedup_by(|a, b| a.name == b.name);
        for system in self.systems.iter_mut().filter(|system| exceptions.binary_search(&&*system.name).is_ok()) {
            system.has_run = Some(!started);
        }
        self
    }

    /// The types whose writes a host has to report after a restore.
    pub fn tracked(&self) -> impl Iterator<Item = ComponentType> {
        self.tracked.iter().map(|&(ty, _)| ty)
    }
}

impl World {
    /// Copies the stamps of the archetypes `ids`.
    pub(in crate::world) fn copy_stamps(&self, ids: &[ArchetypeId], saved: &mut SavedStamps) {
        let (stamps, storage) = (&self.stamps, &self.storage);
        saved.clock = storage.clock;
        saved.tracked.clear();
        saved.tracked.extend(stamps.tracked.iter().map(|(&ty, &tracking)| (ty, tracking)));
        saved.arrived.clear();
        saved.written.clear();
        for &id in ids.iter().take_while(|_| !stamps.tracked.is_empty()) {
            let written = |column| stamps.written.get(&(id, column)).copied().unwrap_or(0);
            saved.arrived.push(storage.archetype(id).arrived);
            saved.written.extend(storage.archetype(id).components().map(written));
        }
        let named = || self.runtime.schedule.all().filter_map(|system| Some((system.name.as_deref()?, system)));
        saved.systems.resize_with(named().count(), SavedSystem::default);
        for (copy, (name, system)) in saved.systems.iter_mut().zip(named()) {
            name.clone_into(&mut copy.name);
            // A system with a query is only a callback, which has nothing to do at its start.
            copy.has_run = system.query.is_none().then_some(system.has_run);
            (copy.last_stamp, copy.followed_from) = (system.last_stamp, system.followed_from);
        }
        saved.systems.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    }

    /// Puts the stamps back, once the archetypes that were copied are in place at `homes` and the time is restored.
    pub(in crate::world) fn put_stamps(&mut self, saved: &SavedStamps, homes: &[ArchetypeId]) {
        let (stamps, storage) = (&mut self.stamps, &mut self.storage);
        stamps.undone = saved.clock.max(1)..storage.clock;
        let offset = if saved.clock == 0 { storage.clock } else { 0 };
        let shifted = |stamp: u64| if stamp == 0 { 0 } else { stamp + offset };
        if saved.clock == 0 {
            storage.clock += saved.systems.len() as u64 + 1;
        }
        for tracking in stamps.tracked.values_mut() {
            (tracking.began, tracking.by_system) = (tracking.declared.then_some(storage.clock), tracking.declared);
        }
        for &(ty, copy) in &saved.tracked {
            let tracking = stamps.tracked.entry(ty).or_default();
            if copy.by_system || !tracking.declared {
                (tracking.began, tracking.by_system) = (copy.began.map(shifted), copy.by_system);
            }
        }
        stamps.written.clear();
        let mut written = saved.written.iter().copied().map(shifted);
        for (&home, &arrived) in homes.iter().zip(&saved.arrived) {
            storage.archetype_mut(home).arrived = shifted(arrived);
            let columns = storage.archetype(home).components().zip(&mut written);
            stamps.written.extend(columns.filter(|&(_, stamp)| stamp > 0).map(|(id, stamp)| ((home, id), stamp)));
        }
        let has_started = self.runtime.has_started();
        for system in self.runtime.schedule.all_mut() {
            let name = system.name.as_deref().unwrap_or_default();
            let copy = saved.systems.binary_search_by(|copy| copy.name.as_str().cmp(name)).ok();
            let copy = copy.map(|n| &saved.systems[n]);
            system.has_run = copy.and_then(|copy| copy.has_run).unwrap_or(has_started);
            system.started &= system.has_run;
            (system.last_stamp, system.followed_from) =
                copy.map_or((0, 0), |copy| (shifted(copy.last_stamp), copy.followed_from));
        }
    }
}
