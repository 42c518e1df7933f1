//! A copy of the change stamps, so that a system sees the same changes in a replay as it did the first time.
//!
//! The clock is never put back. Stamps from before the copy are as good afterwards as they were then.
//!
//! Stamps also count calls that only read, so files have levels in their place. The followers are the named systems
//! that have asked for changes, in the order of their last runs. A stamp's level is the number of followers that ran
//! before it, which are those that have yet to see it.

use super::{Tracking, World};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Result;
use crate::storage::{ArchetypeId, Stamped};

#[derive(Clone, Default)]
struct SavedSystem {
    name: String,
    /// Whether it has had a turn, unless that is left to whether the start phases have run.
    has_run: Option<bool>,
    last_stamp: u64,
    followed_from: u64,
    reads_removals_from: u64,
}

/// The stamps of one component.
#[derive(Clone, Copy)]
pub(crate) struct SavedChange {
    /// Only its index counts if the key is plain.
    pub entity: Entity,
    pub key: Key,
    /// The position of the key among the state's links, if it is there. That stands for the key.
    pub link: Option<u32>,
    pub stamped: Stamped,
}

/// The changes of one type, as stamps or as levels.
#[derive(Clone, Default)]
pub(crate) struct SavedLog {
    /// Since when they are known. Among stamps, the type's `Tracking` has that.
    pub began: u64,
    pub changes: Vec<SavedChange>,
    pub lists_removals: bool,
    pub removed: Vec<(Entity, u64)>,
}

/// By default, nothing is known: after a restore, every system sees everything as changed.
#[derive(Default)]
pub(crate) struct SavedStamps {
    /// The clock at the time of the copy, or zero if the stamps count from the clock at the time of the restore.
    clock: u64,
    tracked: Vec<(ComponentType, Tracking)>,
    /// For each of those. There may be more, which are spare memory.
    logs: Vec<SavedLog>,
    /// For each archetype, when a row last arrived. It is empty if nothing is tracked.
    arrived: Vec<u64>,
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

    /// Those of them that read removals.
    pub fn readers(&self) -> impl Iterator<Item = &'a str> {
        self.followers.iter().filter(|system| system.reads_removals_from != 0).map(|system| &*system.name)
    }

    /// The types that systems follow, each with what some follower has yet to see.
    pub fn followed(&self) -> impl Iterator<Item = (ComponentType, SavedLog)> {
        let all = self.saved.tracked.iter().zip(&self.saved.logs);
        all.filter(|((_, own), _)| own.by_system && !self.followers.is_empty()).filter_map(|((ty, own), log)| {
            let level = |stamp| u64::from(self.of(stamp));
            let began = level(own.began?);
            let changes = log.changes.iter().map(|&change| {
                let Stamped { written, added } = change.stamped;
                SavedChange { stamped: Stamped { written: level(written), added: level(added).max(began) }, ..change }
            });
            let changes = changes.filter(|change| change.stamped.written > began).collect();
            let removed = log.removed.iter().map(|&(entity, stamp)| (entity, level(stamp)));
            let removed = removed.filter(|removal| own.lists_removals && removal.1 > 0).collect();
            Some((*ty, SavedLog { began, changes, lists_removals: own.lists_removals, removed }))
        })
    }

    /// The level of the last arrival in an archetype.
    pub fn of_arrival(&self, table: usize) -> u32 {
        self.of(self.saved.arrived.get(table).copied().unwrap_or(u64::MAX))
    }

    fn of(&self, stamp: u64) -> u32 {
        self.followers.partition_point(|system| system.last_stamp < stamp) as u32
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

    /// The stamps that [`Levels`] has described.
    pub fn from_levels(
        (followers, readers): (&[&str], &[&str]),
        followed: Vec<(ComponentType, SavedLog)>,
        arrivals: impl Iterator<Item = u32>,
    ) -> Self {
        let stamp = |level: u64| 1 + level.min(followers.len() as u64);
        let (mut tracked, mut logs) = (Vec::new(), Vec::new());
        for (ty, mut log) in followed {
            for SavedChange { stamped, .. } in &mut log.changes {
                *stamped = Stamped { written: stamp(stamped.written), added: stamp(stamped.added) };
            }
            log.removed.iter_mut().for_each(|removal| removal.1 = stamp(removal.1));
            let (began, lists_removals) = (Some(stamp(log.began)), log.lists_removals);
            tracked.push((ty, Tracking { began, by_system: true, declared: false, lists_removals }));
            logs.push(log);
        }
        let readers: std::collections::HashSet<_> = readers.iter().collect();
        let systems = (1..).zip(followers).map(|(last_stamp, name)| SavedSystem {
            name: (*name).into(),
            has_run: None,
            last_stamp,
            followed_from: 1,
            reads_removals_from: readers.contains(name).into(),
        });
        let arrived = arrivals.map(|level| stamp(level.into())).collect();
        Self { clock: 0, tracked, logs, arrived, systems: systems.collect() }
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
    /// Copies the stamps of a world with the archetypes `ids` and these ranked `links`.
    pub(in crate::world) fn copy_stamps(&self, ids: &[ArchetypeId], links: &[Key], saved: &mut SavedStamps) {
        let (stamps, storage) = (&self.stamps, &self.storage);
        saved.clock = storage.clock;
        saved.tracked.clear();
        saved.tracked.extend(stamps.tracked.iter().map(|(&ty, &tracking)| (ty, tracking)));
        saved.arrived.clear();
        saved
            .arrived
            .extend(ids.iter().take_while(|_| !stamps.tracked.is_empty()).map(|&id| storage.archetype(id).arrived));
        saved.logs.resize_with(saved.logs.len().max(saved.tracked.len()), SavedLog::default);
        for (&(ty, _), copy) in saved.tracked.iter().zip(&mut saved.logs) {
            let log = storage.changes.get(ty).expect("a tracked type has a log");
            let plain = storage.records.issued().map(|entity| (entity, Key::PLAIN, log.of(entity, Key::PLAIN)));
            let keyed = log
                .keyed()
                .filter(|&(entity, key, _)| self.is_alive(entity) && self.holds(entity, ComponentId { ty, key }));
            copy.changes.clear();
            copy.changes.extend(plain.filter(|own| own.2.written != 0).chain(keyed).map(|(entity, key, stamped)| {
                SavedChange { entity, key, link: storage.types.position_among(links, ComponentId { ty, key }), stamped }
            }));
            copy.removed.clear();
            copy.removed.extend(log.removed.iter().flatten());
        }
        let named = || self.runtime.schedule.all().filter_map(|system| Some((system.name.as_deref()?, system)));
        saved.systems.resize_with(named().count(), SavedSystem::default);
        for (copy, (name, system)) in saved.systems.iter_mut().zip(named()) {
            name.clone_into(&mut copy.name);
            // A system with a query is only a callback, which has nothing to do at its start.
            copy.has_run = system.query.is_none().then_some(system.has_run);
            (copy.last_stamp, copy.followed_from) = (system.last_stamp, system.followed_from);
            copy.reads_removals_from = system.reads_removals_from;
        }
        saved.systems.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    }

    /// Makes sure that every log which `put_stamps` fills is there, once the records are reserved.
    pub(in crate::world) fn reserve_stamps(&mut self, saved: &SavedStamps) -> Result<()> {
        saved.tracked.iter().try_for_each(|&(ty, own)| self.storage.log_changes(ty, own.lists_removals))?;
        self.storage.cover_changes()
    }

    /// Puts the stamps back, once the archetypes that were copied are in place at `homes` and the time is restored.
    /// `keys` stand for the links.
    pub(in crate::world) fn put_stamps(&mut self, saved: &SavedStamps, homes: &[ArchetypeId], keys: &[Key]) {
        let (stamps, storage) = (&mut self.stamps, &mut self.storage);
        stamps.undone = saved.clock.max(1)..storage.clock;
        let offset = if saved.clock == 0 { storage.clock } else { 0 };
        let shifted = |stamp: u64| if stamp == 0 { 0 } else { stamp + offset };
        if saved.clock == 0 {
            storage.clock += saved.systems.len() as u64 + 1;
        }
        for tracking in stamps.tracked.values_mut() {
            (tracking.began, tracking.by_system) = (tracking.declared.then_some(storage.clock), tracking.declared);
            tracking.lists_removals = false;
        }
        storage.changes.all_mut().iter_mut().for_each(|log| log.clear(storage.clock));
        for (&(ty, copy), saved) in saved.tracked.iter().zip(&saved.logs) {
            let log = storage.changes.get_mut(ty).expect("the log was reserved");
            for &SavedChange { entity, key, link, stamped: Stamped { written, added } } in &saved.changes {
                let key = link.map_or(key, |link| keys[link as usize]);
                log.put(entity, key, Stamped { written: shifted(written), added: shifted(added) });
            }
            let removed = saved.removed.iter().map(|&(entity, stamp)| (entity, shifted(stamp)));
            log.removed.iter_mut().for_each(|list| list.extend(removed.clone()));
            let tracking = stamps.tracked.entry(ty).or_default();
            tracking.lists_removals = copy.lists_removals;
            if copy.by_system || !tracking.declared {
                (tracking.began, tracking.by_system) = (copy.began.map(shifted), copy.by_system);
            }
        }
        homes
            .iter()
            .zip(&saved.arrived)
            .for_each(|(&home, &arrived)| storage.archetype_mut(home).arrived = shifted(arrived));
        let has_started = self.runtime.has_started();
        for system in self.runtime.schedule.all_mut() {
            let name = system.name.as_deref().unwrap_or_default();
            let copy = saved.systems.binary_search_by(|copy| copy.name.as_str().cmp(name)).ok();
            let copy = copy.map(|n| &saved.systems[n]);
            system.has_run = copy.and_then(|copy| copy.has_run).unwrap_or(has_started);
            system.started &= system.has_run;
            (system.last_stamp, system.followed_from) =
                copy.map_or((0, 0), |copy| (shifted(copy.last_stamp), copy.followed_from));
            system.reads_removals_from = copy.map_or(0, |copy| copy.reads_removals_from);
        }
    }
}
