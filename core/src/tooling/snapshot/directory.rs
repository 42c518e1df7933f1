//! Which of this process's types a name in a snapshot means, and what a load does without.

use std::collections::HashMap;

use crate::components::ComponentType;
use crate::tooling::json::{excerpt, nearest_name};
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::World;

/// The most types that a load names in its warnings.
const MAX_WARNINGS: usize = 100;

/// The types that this process can load, by the names that they have and had.
pub(super) struct Directory<'a> {
    schemas: &'a Schemas,
    /// By a name in lower case: the name itself, whether it is a former one, and the type.
    by_name: HashMap<String, Vec<(&'a str, bool, ComponentType)>>,
    strict: bool,
    pub warnings: Vec<String>,
}

impl<'a> Directory<'a> {
    pub fn new(world: &World, schemas: &'a Schemas, strict: bool) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        let named = schemas.named(|ty| world.storage.types.get(ty).stored);
        for (ty, binding) in named.into_iter().filter(|(ty, _)| !ty.is_universal()) {
            let former = binding.schema.iter().flat_map(|&id| &schemas.get(id).formerly).map(|name| (name, true));
            for (name, is_former) in former.chain([(&binding.name, false)]) {
                by_name.entry(name.to_lowercase()).or_default().push((&**name, is_former, ty));
            }
        }
        Self { schemas, by_name, strict, warnings: Vec::new() }
    }

    /// The type that has the name, or else had it, or else has or had it in another case.
    pub fn find(&self, name: &str) -> Result<Option<ComponentType>, Fault> {
        let candidates = self.by_name.get(&name.to_lowercase()).into_iter().flatten();
        let ranked = candidates.map(|&(other, is_former, ty)| ((other != name, is_former), ty));
        let Some((best, ty)) = ranked.clone().min() else { return Ok(None) };
        if { ranked }.any(|(rank, other)| rank == best && other != ty) {
            return Err(Fault::format(format!(
                "The snapshot has the type {name}, and two types have that name. Rename one."
            )));
        }
        Ok(Some(ty))
    }

    /// The type and the schema for saved values. One that is unknown is refused, or else skipped with a warning.
    pub fn resolve(&mut self, name: &str) -> Result<Option<(ComponentType, TypeId)>, Fault> {
        if let Some(ty) = self.find(name)? {
            return self.schemas.whole(ty).map(|id| Some((ty, id)));
        }
        if self.warnings.len() < MAX_WARNINGS {
            let mut known: Vec<_> = self.by_name.values().flatten().filter(|own| !own.1).map(|own| own.0).collect();
            known.sort_unstable();
            let (cause, nearest) = (format!("No known type is named \"{}\"", excerpt(name)), nearest_name(name, known));
            let remedy = format!("{nearest}Mark the type [Reflect] or, if it was renamed, give it that former name.");
            if self.strict {
                return Err(Fault::format(format!("{cause}. {remedy} To skip it, load with Strict = false.")));
            }
            // A type may be both a component and a resource.
            let warning = format!("{cause}, so it was skipped. {remedy}");
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        } else if self.warnings.len() == MAX_WARNINGS {
            self.warnings.push("More types were skipped.".into());
        }
        Ok(None)
    }
}
