//! One stored value in its wire form.

use super::{Fault, Host, Schemas};
use crate::components::ComponentId;
use crate::entity::Entity;
use crate::error::Error;
use crate::storage::Stored;
use crate::world::World;

/// Appends the wire form of a component that the entity itself holds. A type without a column gives the byte 0.
pub fn write_component(
    world: &World,
    schemas: &Schemas,
    host: &mut dyn Host,
    entity: Entity,
    id: ComponentId,
    wire: &mut Vec<u8>,
) -> Result<(), Fault> {
    world.check_alive(entity)?;
    let (place, archetype, position) = world.storage.locate(entity, id).ok_or(Error::Missing(entity, id))?;
    match archetype.stored_at(position, place.row) {
        Stored::Bytes([]) => wire.push(0),
        Stored::Bytes(bytes) if schemas.get(schemas.of(id.ty)?).size.is_some() => wire.extend_from_slice(bytes),
        Stored::Hosted(block) => host.write_cells(block, place.row, 1, wire)?,
        // It has a surrogate in it.
        Stored::Bytes(_) => host.write_cells(archetype.column_block(position), place.row, 1, wire)?,
    }
    Ok(())
}
