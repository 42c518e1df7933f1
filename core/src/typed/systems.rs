//! Closures that run every frame, and modules of them.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::driver::Closures;
use crate::entity::WorldTag;
use crate::error::Result;
use crate::runtime::{FrameTime, Import, ModuleId, Phase, Start, SystemId, SystemStats};
use crate::world::{Driver, World};

/// A registered system.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct System {
    world: WorldTag,
    id: SystemId,
}

impl System {
    fn id_in(self, world: &World) -> Result<SystemId> {
        world.check_handle(self.world).map(|()| self.id)
    }
}

/// The systems and observers that one import registered.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Module {
    world: WorldTag,
    id: ModuleId,
}

impl World {
    /// Adds a phase that runs after `anchor`, as often as that does. Without one, only `run_phase` runs it.
    pub fn add_phase(&mut self, name: &str, anchor: Option<Phase>) -> Result<Phase> {
        self.runtime.schedule.add_phase(name, anchor)
    }

    /// Adds a system. It runs with the world locked, and the next system sees its changes.
    pub fn add_system(
        &mut self,
        name: &str,
        phase: Phase,
        action: impl FnMut(&mut World, FrameTime) -> Result<()> + Send + Sync + 'static,
    ) -> Result<System> {
        let id = self.register_system(Some(name), phase, None)?;
        self.callbacks.systems.insert(id, Some(Box::new(action)));
        Ok(System { world: self.storage.records.tag, id })
    }

    /// Makes `first` run before `second`, which is in the same phase.
    pub fn order_systems(&mut self, first: System, second: System) -> Result<()> {
        let (first, second) = (first.id_in(self)?, second.id_in(self)?);
        self.runtime.schedule.order(first, second)
    }

    /// Runs a system only when `seconds` have accumulated, at most once in a pass.
    pub fn set_system_interval(&mut self, system: System, seconds: f64) -> Result<()> {
        let id = system.id_in(self)?;
        self.runtime.schedule.set_interval(id, seconds)
    }

    /// Stops or resumes a system, at once.
    pub fn set_system_enabled(&mut self, system: System, enabled: bool) -> Result<()> {
        let id = system.id_in(self)?;
        self.runtime.schedule.system(id).map(|system| system.enabled = enabled)
    }

    /// Removes a system and drops its closure.
    pub fn remove_system(&mut self, system: System) -> Result<()> {
        self.callbacks.systems.remove(&system.id_in(self)?);
        self.drop_system(system.id)
    }

    /// What a system's runs have taken.
    pub fn system_stats(&mut self, system: System) -> Result<SystemStats> {
        let id = system.id_in(self)?;
        self.runtime.stats(id)
    }

    /// All systems, in the order in which a frame runs them.
    pub fn systems(&self) -> Vec<System> {
        self.runtime.schedule.run_order().into_iter().map(|id| System { world: self.storage.records.tag, id }).collect()
    }

    /// Sets the length of a fixed step, and how many one frame may run. They start as 1/60 and 8.
    pub fn set_fixed_step(&mut self, seconds: f64, max_steps: u32) -> Result<()> {
        self.runtime.clock.set_fixed_step(seconds, max_steps)
    }

    /// Runs one frame, which ends at a system's first error. Returns false once `quit` has been called.
    pub fn progress(&mut self, seconds: f64) -> Result<bool> {
        self.run_all(Start::Frame, seconds)
    }

    /// Runs one phase, and those anchored to it, without advancing the clock.
    pub fn run_phase(&mut self, phase: Phase, seconds: f64) -> Result<()> {
        self.run_all(Start::Phase(phase), seconds).map(drop)
    }

    /// Runs one system, whatever its interval.
    pub fn run_system(&mut self, system: System, seconds: f64) -> Result<()> {
        self.run_all(Start::System(system.id_in(self)?), seconds).map(drop)
    }

    /// Lets the frame finish, and makes it the last.
    pub fn quit(&mut self) {
        self.runtime.frame.quit = true;
    }

    fn run_all(&mut self, start: Start, seconds: f64) -> Result<bool> {
        Closures::drive(self, |driver| driver.run(start, seconds))
    }

    /// Runs `setup`, unless this world has imported the module that the type `M` stands for. The systems and
    /// observers that it registers belong to the module. If it fails, they are removed.
    pub fn import<M: 'static>(&mut self, setup: impl FnOnce(&mut World) -> Result<()>) -> Result<Module> {
        let (id, is_new) = self.runtime.modules.begin(Import::Rust(TypeId::of::<M>()))?;
        if is_new {
            let outcome = catch_unwind(AssertUnwindSafe(|| setup(self)));
            let (systems, observers) = self.end_import(matches!(outcome, Ok(Ok(()))));
            for id in systems {
                self.remove_system(System { world: self.storage.records.tag, id })?;
            }
            observers.into_iter().try_for_each(|id| self.forget_observer(id))?;
            outcome.unwrap_or_else(|panic| resume_unwind(panic))?;
        }
        Ok(Module { world: self.storage.records.tag, id })
    }

    /// Stops or resumes a module's own systems and observers, without touching their flags.
    pub fn set_module_enabled(&mut self, module: Module, enabled: bool) -> Result<()> {
        self.check_handle(module.world).map(|()| self.enable_module(module.id, enabled))
    }
}
