//! The order of the systems in a phase, and which of them may run side by side.

use rustc_hash::{FxHashMap, FxHashSet};

use super::schedule::{Phase, Planned, Schedule, System, SystemId};
use crate::error::{Error, Result};

fn conflict(a: &System, b: &System) -> bool {
    a.access
        .iter()
        .any(|&(ty, writes)| b.access.iter().any(|&(other, other_writes)| ty == other && (writes || other_writes)))
}

impl Schedule {
    fn member(&self, id: SystemId) -> &System {
        self.systems[id as usize].as_ref().expect("removing a system unlists it")
    }

    /// Makes `first` run before `second`.
    pub fn order(&mut self, first: SystemId, second: SystemId) -> Result<()> {
        let phases = (self.system(first)?.phase, self.system(second)?.phase);
        let name = |id| self.member(id).name.as_deref().unwrap_or_default();
        if phases.0 != phases.1 {
            return Err(Error::OtherPhase(format!("{} and {}", name(first), name(second)).into()));
        }
        // Searching back from `first`, each system found maps to the one that it runs before.
        let (mut leads_to, mut pending) = (FxHashMap::from_iter([(first, second)]), vec![first]);
        while let Some(later) = pending.pop() {
            for &earlier in &self.member(later).after {
                leads_to.entry(earlier).or_insert_with(|| {
                    pending.push(earlier);
                    later
                });
            }
        }
        if leads_to.contains_key(&second) {
            let between = std::iter::successors(Some(second), |&id| (id != first).then(|| leads_to[&id]));
            return Err(Error::OrderCycle(between.chain([second]).map(name).collect::<Vec<_>>().join(" -> ").into()));
        }
        self.edit(second).map(|system| system.after.push(first))
    }

    /// The phase's systems: again and again, the earliest registered whose predecessors are placed.
    fn sorted(&self, phase: Phase) -> Vec<SystemId> {
        let mut waiting = self.phases[phase.0 as usize].members.clone();
        waiting.sort_by_key(|&id| self.member(id).name.is_none());
        let mut placed = FxHashSet::default();
        std::iter::from_fn(|| {
            let next =
                waiting.iter().position(|&id| self.member(id).after.iter().all(|earlier| placed.contains(earlier)))?;
            placed.insert(waiting[next]);
            Some(waiting.remove(next))
        })
        .collect()
    }

    /// Brings a phase's plan up to date with the edits since its last start.
    pub(super) fn replan(&mut self, phase: Phase) {
        if !std::mem::take(&mut self.phases[phase.0 as usize].edited) {
            return;
        }
        let mut wave = Vec::<SystemId>::new();
        let plan = self.sorted(phase).into_iter().map(|id| {
            let system = self.member(id);
            let is_free_of = |other: &SystemId| !system.after.contains(other) && !conflict(system, self.member(*other));
            let joins = system.parallel && !wave.is_empty() && wave.iter().all(is_free_of);
            if !joins {
                wave.clear();
            }
            wave.extend(system.parallel.then_some(id));
            Planned { id, interval: system.interval, parallel: system.parallel, joins }
        });
        self.phases[phase.0 as usize].plan = plan.collect();
    }

    /// The named systems in the order of a frame, and then those of phases that have no anchor.
    pub fn run_order(&self) -> Vec<SystemId> {
        let anchored: FxHashSet<_> = self.phases.iter().flat_map(|phase| &phase.followers).collect();
        let mut pending: Vec<_> =
            (0..self.phases.len() as u32).rev().map(Phase).filter(|phase| !anchored.contains(phase)).collect();
        let mut order = Vec::new();
        while let Some(phase) = pending.pop() {
            order.extend(self.sorted(phase).into_iter().filter(|&id| self.member(id).name.is_some()));
            pending.extend(self.phases[phase.0 as usize].followers.iter().rev());
        }
        order
    }
}
