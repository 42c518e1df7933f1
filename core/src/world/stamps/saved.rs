//! A copy of the change stamps, so that a system sees the same changes in a replay as it did the first time.
//!
//! The clock is never put back. Stamps from before the copy are as good afterwards as they were then.

use super::{Tracking, World};
use crate::components::ComponentType;
use crate::storage::ArchetypeId;

#[derive(Clone, Default)]
struct SavedSystem {
    name: String,
    started: bool,
    last_stamp: u64,
}

/// By default, nothing is known: after a restore, every system sees everything as changed.
#[derive(Default)]
pub(crate) struct SavedStamps {
    /// The clock at the time of the copy.
    clock: u64,
    tracked: Vec<(ComponentType, Tracking)>,
    /// For each archetype, when a row last arrived. Both lists are empty if nothing is tracked.
    arrived: Vec<u64>,
    /// For each of their columns, when it was last written.
    written: Vec<u64>,
    /// Sorted by name.
    systems: Vec<SavedSystem>,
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
            (copy.started, copy.last_stamp) = (system.started, system.last_stamp);
        }
        saved.systems.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    }

    /// Puts the stamps back, once the archetypes that were copied are in place at `homes` and the time is restored.
    pub(in crate::world) fn put_stamps(&mut self, saved: &SavedStamps, homes: &[ArchetypeId]) {
        let (stamps, storage) = (&mut self.stamps, &mut self.storage);
        stamps.undone = saved.clock.max(1)..storage.clock;
        stamps.tracked.values_mut().for_each(|tracking| *tracking = Tracking::default());
        stamps.tracked.extend(saved.tracked.iter().copied());
        stamps.written.clear();
        let mut written = saved.written.iter().copied();
        for (&home, &arrived) in homes.iter().zip(&saved.arrived) {
            storage.archetype_mut(home).arrived = arrived;
            let columns = storage.archetype(home).components().zip(&mut written);
            stamps.written.extend(columns.filter(|&(_, stamp)| stamp > 0).map(|(id, stamp)| ((home, id), stamp)));
        }
        let has_started = self.runtime.has_started();
        for system in self.runtime.schedule.all_mut() {
            let name = system.name.as_deref().unwrap_or_default();
            let copy = saved.systems.binary_search_by(|copy| copy.name.as_str().cmp(name)).map(|n| &saved.systems[n]);
            system.started &= copy.map_or(has_started, |copy| copy.started);
            system.last_stamp = copy.map_or(0, |copy| copy.last_stamp);
        }
    }
}
