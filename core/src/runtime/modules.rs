//! Groups of systems and observers that are imported once and switched as one.

use std::any::TypeId;

use super::SystemId;
use crate::error::{Error, Result};
use crate::world::{ObserverId, World};

pub(crate) type ModuleId = u32;

/// What a module is known by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Import {
    Rust(TypeId),
    #[cfg(feature = "host")]
    Host(u64),
}

#[derive(Default)]
pub(crate) struct Modules {
    /// By module. A failed import leaves a gap.
    keys: Vec<Option<Import>>,
    importing: Vec<ModuleId>,
}

impl Modules {
    /// The innermost module that is being imported.
    pub fn current(&self) -> Option<ModuleId> {
        self.importing.last().copied()
    }

    /// Gives the module, and whether it is new, in which case its import has begun.
    pub fn begin(&mut self, key: Import) -> Result<(ModuleId, bool)> {
        if let Some(known) = self.keys.iter().position(|other| *other == Some(key)).map(|known| known as ModuleId) {
            return if self.importing.contains(&known) { Err(Error::ImportCycle) } else { Ok((known, false)) };
        }
        self.importing.push(self.keys.len() as ModuleId);
        self.keys.push(Some(key));
        Ok((self.keys.len() as ModuleId - 1, true))
    }
}

impl World {
    /// Ends the innermost import. If it failed, it may be tried again, and this lists what has to be removed.
    pub(crate) fn end_import(&mut self, succeeded: bool) -> (Vec<SystemId>, Vec<ObserverId>) {
        let Some(module) = self.runtime.modules.importing.pop().filter(|_| !succeeded) else {
            return Default::default();
        };
        self.runtime.modules.keys[module as usize] = None;
        (self.runtime.schedule.members_of(module), self.observers_of(module))
    }

    /// Stops or resumes a module's own systems and observers, without touching their flags.
    pub(crate) fn enable_module(&mut self, module: ModuleId, enabled: bool) {
        for id in self.runtime.schedule.members_of(module) {
            self.runtime.schedule.system(id).into_iter().for_each(|system| system.gated = !enabled);
        }
        self.observers_of(module).into_iter().for_each(|id| self.gate_observer(id, !enabled));
    }

    /// Removes a system and lets go of its query.
    pub(crate) fn drop_system(&mut self, id: SystemId) -> Result<()> {
        self.runtime.schedule.remove(id).map(|query| query.into_iter().for_each(|query| self.release_query(query)))
    }
}
