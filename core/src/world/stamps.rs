//! What has changed since a stamp: from when on the changes of each type are known, and to whom.

#[cfg(feature = "tooling")]
mod saved;

use std::ops::Range;

use rustc_hash::FxHashMap;
#[cfg(feature = "tooling")]
pub(crate) use saved::{Levels, SavedChange, SavedLog, SavedStamps};

use super::World;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::error::Result;
use crate::queries::{Clause, Condition};
use crate::runtime::SystemId;

#[derive(Clone, Copy, Default)]
struct Tracking {
    /// What happened before this stamp is unknown, so it counts as changed then. A restore can leave it open until
    /// the next question.
    began: Option<u64>,
    /// Whether a system has asked, which makes the type's stamps part of the world's state.
    by_system: bool,
    /// Whether a system has said that it will ask, which no restore undoes.
    declared: bool,
    /// Whether a system has asked for its removals.
    lists_removals: bool,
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
    /// The stamps that were given out in the time which the last restore undid. Since then, all has changed.
    undone: Range<u64>,
}

/// Who asks what has changed, and since when.
#[derive(Clone, Copy)]
pub struct Since {
    /// The stamp.
    pub stamp: u64,
    /// The system that asks, and the stamp of its current run.
    pub system: Option<(SystemId, u64)>,
}

impl World {
    /// Takes note that write access to a living entity's component was handed out.
    #[inline]
    pub(crate) fn lend(&mut self, entity: Entity, id: ComponentId, stamp: u64) {
        self.storage.changes.get_mut(id.ty).into_iter().for_each(|log| log.lend(entity, id.key, stamp));
    }

    /// Keeps a type's stamps from now on.
    pub(crate) fn track(&mut self, ty: ComponentType) -> Result<()> {
        self.storage.log_changes(ty, false)?;
        self.stamps.tracked.entry(ty).or_default().began.get_or_insert(self.storage.clock);
        Ok(())
    }

    /// Says that a system will ask for the changes of a type that is tracked.
    #[cfg(feature = "host")]
    pub(crate) fn follow(&mut self, ty: ComponentType) {
        let tracking = self.stamps.tracked.entry(ty).or_default();
        tracking.follow();
        tracking.declared = true;
        tracking.began.get_or_insert(self.storage.clock);
    }

    /// The condition that a component was written or, with `Clause::Added`, added after a stamp.
    pub(crate) fn changed_since(&mut self, clause: Clause, id: ComponentId, since: Since) -> Result<Condition> {
        let Since { stamp, system } = since;
        self.storage.log_changes(id.ty, false)?;
        let tracking = self.stamps.tracked.entry(id.ty).or_default();
        let mut is_new_follower = false;
        if let Some((system, run)) = system.and_then(|(id, run)| Some((self.runtime.schedule.system(id).ok()?, run))) {
            tracking.follow();
            system.followed_from = if system.followed_from == 0 { run } else { system.followed_from };
            is_new_follower = system.followed_from == run && stamp == system.last_stamp;
        }
        // The run that asks first is told of everything, so its next one need not be.
        let clock = self.storage.clock;
        let now = system.map_or(clock, |(_, run)| run.max(stamp.saturating_add(1)).min(clock));
        let began = *tracking.began.get_or_insert(now);
        let known_from = if is_new_follower || self.stamps.undone.contains(&stamp) { clock } else { began };
        Ok(Condition { clause, id, from: if known_from > stamp { 0 } else { stamp.saturating_add(1) } })
    }

    /// Lists, by index, the entities that have lost a component of a type since a system's last run. Its first such
    /// question begins the list.
    #[cfg(feature = "host")]
    pub(crate) fn list_removed(&mut self, ty: ComponentType, since: Since, entities: &mut Vec<Entity>) -> Result<()> {
        entities.clear();
        self.storage.log_changes(ty, true)?;
        let from = self.changed_since(Clause::Changed, ComponentId::plain(ty), since)?.from;
        let was_listed = std::mem::replace(&mut self.stamps.tracked.entry(ty).or_default().lists_removals, true);
        let system = since.system.and_then(|(id, run)| Some((self.runtime.schedule.system(id).ok()?, run)));
        let is_new = system.is_some_and(|(system, run)| {
            system.reads_removals_from = if system.reads_removals_from == 0 { run } else { system.reads_removals_from };
            system.reads_removals_from == run && since.stamp == system.last_stamp
        });
        let Some(removed) = self.storage.changes.get_mut(ty).and_then(|log| log.removed.as_mut()) else {
            return Ok(());
        };
        if !was_listed {
            // A restore has undone the question that began it.
            removed.clear();
        }
        if from > 0 && !is_new {
            entities.extend(removed[removed.partition_point(|own| own.1 < from)..].iter().map(|own| own.0));
            entities.sort_unstable_by_key(|entity| (entity.index(), entity.generation()));
            entities.dedup();
        }
        Ok(())
    }

    /// Drops the removals that every system which reads them has had its turn to see.
    pub(super) fn forget_removals(&mut self) {
        for removed in self.storage.changes.all_mut().iter_mut().filter_map(|log| log.removed.as_mut()) {
            let readers = self.runtime.schedule.all().filter(|system| system.reads_removals_from != 0);
            let seen = readers.map(|system| system.last_stamp).min().unwrap_or(u64::MAX);
            removed.drain(..removed.partition_point(|own| own.1 <= seen));
        }
    }
}
