//! Which of this process's types a name in a snapshot means.

use std::collections::HashMap;

use super::layout;
use crate::components::ComponentType;
use crate::tooling::{Fault, Schemas, TypeId};

/// The types that this process knows, by the names that they have and had.
pub(super) struct Directory<'a> {
    schemas: &'a Schemas,
    by_name: HashMap<&'a str, Vec<(bool, ComponentType)>>,
}

impl<'a> Directory<'a> {
    pub fn new(schemas: &'a Schemas) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (ty, binding) in schemas.bindings().filter(|(ty, _)| !ty.is_universal()) {
            by_name.entry(&*binding.name).or_default().push((false, ty));
            let former = binding.schema.iter().flat_map(|&id| &schemas.get(id).formerly);
            former.for_each(|name| by_name.entry(name).or_default().push((true, ty)));
        }
        by_name.values_mut().for_each(|types| types.sort_unstable());
        Self { schemas, by_name }
    }

    /// The one type that has the name, or else had it.
    pub fn find(&self, name: &str) -> Result<ComponentType, Fault> {
        match self.by_name.get(name).map_or(&[][..], Vec::as_slice) {
            [] => Err(Fault::format(format!(
                "The snapshot has the type {name}, which this program has not used or registered. \
                 Mark it [Reflect], or call TypeSchema.Of for it first."
            ))),
            [first, second, ..] if first.0 == second.0 && first.1 != second.1 => Err(Fault::format(format!(
                "The snapshot has the type {name}, and two types have that name. Rename one."
            ))),
            [(_, ty), ..] => Ok(*ty),
        }
    }

    /// The type and the schema with which saved values can be read.
    pub fn resolve(&self, name: &str, hash: u32) -> Result<(ComponentType, TypeId), Fault> {
        let ty = self.find(name)?;
        let id = self.schemas.of(ty)?;
        if self.schemas.get(id).transient || layout::hash(self.schemas, id) != hash {
            return Err(Fault::format(format!(
                "The type {name} has changed since the snapshot was saved. \
                 Load it with the program that saved it; a save that must outlive such a change is made as JSON."
            )));
        }
        self.schemas.check_whole(id).map(|()| (ty, id))
    }
}
