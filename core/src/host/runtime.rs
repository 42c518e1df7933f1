//! Observers, systems and modules on behalf of a host, which keeps the callbacks.

use super::HostWorld;
use crate::components::{Bytes, ComponentId, ComponentType, Event};
use crate::error::Result;
use crate::runtime::{Clock, Import, Phase, Start, SystemStats, Turn};
use crate::world::Firing;

/// A change to one system, which may take a number.
#[derive(Clone, Copy, Debug)]
pub enum SystemEdit {
    /// Stops it, given zero, or resumes it.
    Enable,
    /// Makes it run after the system with the number.
    After,
    /// Gives it an interval in seconds.
    Every,
    /// Lets it run beside its neighbours.
    Parallel,
    /// Declares that it reads the type with the number.
    Reads,
    /// Declares that it writes that type.
    Writes,
    /// Removes it.
    Remove,
}

impl SystemEdit {
    /// Every edit, in the order of their numbers.
    pub const ALL: [Self; 7] =
        [Self::Enable, Self::After, Self::Every, Self::Parallel, Self::Reads, Self::Writes, Self::Remove];
}

/// The phase with this number.
pub fn phase(number: u32) -> Phase {
    Phase(number)
}

impl HostWorld {
    /// Whether `advance` has anything to do. The host asks after every call that may change the world.
    #[inline]
    pub fn has_work(&self) -> bool {
        self.world.has_work()
    }

    /// Works through the queue until an observer is due. The world is locked for that call, and the host releases
    /// the lock with `advance_quick`. The bytes are an emitted value's.
    #[inline]
    pub fn advance(&mut self) -> Result<Option<(Firing, &Bytes)>> {
        Ok(self.world.advance()?.map(|firing| (firing, &*self.world.events.payload)))
    }

    /// Releases a lock if asked to, and does as much of `advance` as needs no column. It fires no emitted value,
    /// since only a flush emits.
    #[inline]
    pub fn advance_quick(&mut self, release: bool) -> Option<Firing> {
        if release {
            self.world.release_lock();
        }
        self.world.advance_quick()
    }

    /// Whether `advance_quick`, which has given no call, has left `advance` anything to do.
    #[inline]
    pub fn needs_advance(&mut self) -> bool {
        self.world.has_work() || self.world.is_replacing() || !self.journal().is_empty()
    }

    /// Registers an observer of the components that `pattern` selects. One that is `built_in` belongs to no module.
    pub fn add_observer(&mut self, event: Event, pattern: ComponentId, filter: Option<u32>, built_in: bool) -> u32 {
        self.world.add_observer(event, pattern, filter, self.world.runtime.modules.current().filter(|_| !built_in))
    }

    /// Resumes or stops an observer.
    pub fn enable_observer(&mut self, observer: u32, enabled: bool) -> Result<()> {
        self.world.enable_observer(observer, enabled)
    }

    /// Removes an observer.
    pub fn remove_observer(&mut self, observer: u32) -> Result<()> {
        self.world.drop_observer(observer)
    }

    /// Adds a phase, and gives its number.
    pub fn add_phase(&mut self, name: &str, anchor: Option<Phase>) -> Result<u32> {
        self.world.add_phase(name, anchor).map(|phase| phase.0)
    }

    /// Adds a system. One without a name is built in: it comes last in its phase, and belongs to no module.
    pub fn add_system(&mut self, name: Option<&str>, phase: Phase, query: Option<u32>) -> Result<u32> {
        let id = self.world.register_system(name, phase, query)?;
        query.into_iter().for_each(|query| self.world.queries.retain(query));
        Ok(id)
    }

    /// Changes a system.
    pub fn edit_system(&mut self, id: u32, edit: SystemEdit, number: f64) -> Result<()> {
        let schedule = &mut self.world.runtime.schedule;
        match edit {
            SystemEdit::Enable => schedule.system(id).map(|system| system.enabled = number != 0.0),
            SystemEdit::After => schedule.order(number as u32, id),
            SystemEdit::Every => schedule.set_interval(id, number),
            SystemEdit::Parallel => schedule.edit(id).map(|system| system.parallel = true),
            SystemEdit::Reads | SystemEdit::Writes => {
                let access = (ComponentType(number as u16), matches!(edit, SystemEdit::Writes));
                schedule.edit(id).map(|system| system.access.push(access))
            }
            SystemEdit::Remove => self.world.drop_system(id),
        }
    }

    /// What a system's runs have taken.
    pub fn system_stats(&mut self, id: u32) -> Result<SystemStats> {
        self.world.runtime.stats(id)
    }

    /// The named systems, in the order in which they run.
    pub fn run_order(&mut self) -> &[u32] {
        self.listing = self.world.runtime.schedule.run_order();
        &self.listing
    }

    /// The world's time, and whether the last frame has been asked for.
    pub fn time(&self) -> (Clock, bool) {
        (self.world.runtime.clock, self.world.runtime.frame.quit)
    }

    /// Begins a run. Returns false, and begins nothing, for a frame after `quit`.
    pub fn begin_run(&mut self, start: Start, seconds: f64) -> Result<bool> {
        self.world.begin_run(start, seconds)
    }

    /// Records the turns of the last list, which the host has filled in, and lists the next. An empty list, or
    /// `stop`, ends the run. The list stays in place until this is next called.
    #[inline]
    pub fn next_turns(&mut self, stop: bool) -> &mut [Turn] {
        self.world.next_turns(stop)
    }

    /// Gives the module that the host knows by `key`, and whether it is new, in which case its import has begun.
    pub fn begin_import(&mut self, key: u64) -> Result<(u32, bool)> {
        self.world.runtime.modules.begin(Import::Host(key))
    }

    /// Ends the innermost import. For a failed one, it lists what the host has to remove: the number of
    /// systems, the systems, and then the observers.
    pub fn end_import(&mut self, succeeded: bool) -> &[u32] {
        let (systems, observers) = self.world.end_import(succeeded);
        self.listing = [vec![systems.len() as u32], systems, observers].concat();
        &self.listing
    }

    /// Stops or resumes a module's own systems and observers.
    pub fn enable_module(&mut self, module: u32, enabled: bool) {
        self.world.enable_module(module, enabled);
    }
}
