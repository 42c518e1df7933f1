//! Whether a world is set up like the one that a state is of: its aspects, relations and shared types.

use crate::components::ComponentType;
use crate::tooling::{Fault, Schemas};
use crate::world::{SavedColumn, State, World};

pub(super) fn set_up_differently(ty: ComponentType, schemas: Option<&Schemas>, cause: &str, remedy: &str) -> Fault {
    let name = schemas.map_or_else(|| ty.to_string(), |schemas| schemas.name_of(ty));
    Fault::format(format!(
        "{name} {cause} in this world than in the one that was saved. Before restoring, {remedy} as that one had."
    ))
}

/// Refuses a state that the world's aspects and its rules for types cannot hold.
pub(super) fn check_setup(state: &State, world: &World, schemas: Option<&Schemas>) -> Result<(), Fault> {
    let types = &world.storage.types;
    let refuse = |ty, cause, remedy| Err(set_up_differently(ty, schemas, cause, remedy));
    let mut has_instances = false;
    for (_, SavedColumn { id, .. }) in state.sparse_sets() {
        types.check_owned(id.ty)?;
        if !types.is_sparse(*id) {
            return refuse(id.ty, "is stored otherwise", "make the same types sparse");
        }
        if types.get(id.ty).exclusive && state.with_several.contains(&id.ty) {
            return refuse(id.ty, "allows fewer targets", "configure the same relations");
        }
    }
    for table in state.archetypes() {
        let saved_columns = state.columns_of(table);
        for (n, id) in saved_columns.iter().map(|saved_column| saved_column.id).enumerate() {
            types.check_owned(id.ty)?;
            if !types.belongs(id.ty, table.aspect) {
                return refuse(id.ty, "is in another aspect", "add the same aspects");
            }
            if types.is_sparse(id) {
                return refuse(id.ty, "is stored otherwise", "make the same types sparse");
            }
            let is_twin = |next: &SavedColumn| next.id.ty == id.ty && next.id.key.target().is_some();
            if id.key.target().is_some() && types.get(id.ty).exclusive && saved_columns.get(n + 1).is_some_and(is_twin)
            {
                return refuse(id.ty, "allows fewer targets", "configure the same relations");
            }
            has_instances |= id.ty == ComponentType::BASE && !table.rows.is_empty();
        }
    }
    match state.shared.iter().find(|&&ty| has_instances && !types.get(ty).shared) {
        Some(&ty) => refuse(ty, "is inherited otherwise", "share the same types"),
        None => Ok(()),
    }
}
