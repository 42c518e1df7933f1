//! Modules, which C knows by name.

use std::collections::HashMap;

use rustc_hash::FxHashSet;

use super::handles::Kind;
use super::types::check_name;
use super::{Context, Handle, ObserverCallback, Result, SystemCallback};
use crate::runtime::{Import, ModuleId};

#[derive(Default)]
pub(super) struct Modules {
    keys: HashMap<Box<str>, u64>,
    imported: FxHashSet<ModuleId>,
}

type Orphans = (Vec<Option<SystemCallback>>, Vec<Option<ObserverCallback>>);

impl Handle {
    /// Runs `setup`, unless the world has imported this name. If it fails, its systems and observers are removed.
    pub fn import(self, name: &str, setup: impl FnOnce() -> Result<()>) -> Result<Self> {
        let (module, is_new) = self.read(|context| context.begin_import(name))?;
        if is_new {
            let outcome = setup();
            self.read(|context| context.end_import(module, outcome.is_ok()))?;
            outcome?;
        }
        Ok(self.member(Kind::Module, module))
    }
}

impl Context<'_> {
    fn begin_import(&mut self, name: &str) -> Result<(ModuleId, bool)> {
        self.check_own("import a module").and(check_name(name))?;
        let keys = &mut self.kept.modules.keys;
        let next = keys.len() as u64;
        let (module, is_new) =
            self.world.runtime.modules.begin(Import::Host(*keys.entry(name.into()).or_insert(next)))?;
        self.kept.waiting += u32::from(is_new);
        Ok((module, is_new))
    }

    fn end_import(&mut self, module: ModuleId, succeeded: bool) -> Result<Orphans> {
        self.kept.waiting -= 1;
        self.kept.modules.imported.extend(succeeded.then_some(module));
        let ((systems, observers), world) = (self.world.end_import(succeeded), self.handle);
        let systems = systems.into_iter().map(|id| self.remove_system(world.member(Kind::System, id)));
        let systems = systems.collect::<Result<_>>()?;
        let observers = observers.into_iter().map(|id| self.remove_observer(world.member(Kind::Observer, id)));
        Ok((systems, observers.collect::<Result<_>>()?))
    }

    /// Stops or resumes a module's own systems and observers.
    pub fn enable_module(&mut self, module: Handle, enabled: bool) -> Result<()> {
        let id = module.number(self.handle, Kind::Module)?;
        self.kept.modules.imported.get(&id).ok_or_else(|| Kind::Module.stale())?;
        self.world.enable_module(id, enabled);
        Ok(())
    }
}
