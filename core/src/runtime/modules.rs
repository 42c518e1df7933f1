//! Groups of systems and observers that are imported once and switched as one.

use std::any::TypeId;

use crate::error::{Error, Result};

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

    /// Ends the innermost import. If it failed, this gives its module, and it may be tried again.
    pub fn end(&mut self, succeeded: bool) -> Option<ModuleId> {
        let failed = self.importing.pop().filter(|_| !succeeded)?;
        self.keys[failed as usize] = None;
        Some(failed)
    }
}
