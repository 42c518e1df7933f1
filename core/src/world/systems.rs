//! Where the schedule meets the rest of a world: its lock, its queries and its observers.

use super::{ObserverId, World};
use crate::error::Result;
use crate::queries::QueryId;
use crate::runtime::{ModuleId, Phase, Start, SystemId, Turn};

impl World {
    /// Begins a run. Returns false, and begins nothing, for a frame after `quit`.
    pub(crate) fn begin_run(&mut self, start: Start, seconds: f64) -> Result<bool> {
        self.forget_removals();
        self.runtime.begin_run(start, seconds, self.is_locked())
    }

    /// See `Runtime::next_turns`.
    #[inline]
    pub(crate) fn next_turns(&mut self, stop: bool) -> &mut [Turn] {
        self.runtime.next_turns(stop, &self.queries, &mut self.storage)
    }

    /// Ends the innermost import. If it failed, it may be tried again, and this lists what has to be removed.
    pub(crate) fn end_import(&mut self, succeeded: bool) -> (Vec<SystemId>, Vec<ObserverId>) {
        let Some(failed) = self.runtime.modules.end(succeeded) else { return Default::default() };
        (self.runtime.schedule.members_of(failed), self.observers_of(failed))
    }

    /// Stops or resumes a module's own systems and observers, without touching their flags.
    pub(crate) fn enable_module(&mut self, module: ModuleId, enabled: bool) {
        for id in self.runtime.schedule.members_of(module) {
            self.runtime.schedule.system(id).into_iter().for_each(|system| system.gated = !enabled);
        }
        self.observers_of(module).into_iter().for_each(|id| self.gate_observer(id, !enabled));
    }

    /// Adds a system, which takes over a hold on its query. One without a name is built in, and belongs to no module.
    pub(crate) fn register_system(
        &mut self,
        name: Option<&str>,
        phase: Phase,
        query: Option<QueryId>,
    ) -> Result<SystemId> {
        self.runtime.schedule.add_system(name, phase, query, name.and(self.runtime.modules.current()))
    }

    /// Removes a system and lets go of its query.
    pub(crate) fn drop_system(&mut self, id: SystemId) -> Result<()> {
        self.runtime.schedule.remove(id).map(|query| query.into_iter().for_each(|query| self.release_query(query)))
    }
}
