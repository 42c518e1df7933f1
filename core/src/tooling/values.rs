//! One stored value in its wire form.

use super::Fault;
use crate::components::ComponentId;
use crate::entity::Entity;
use crate::error::Error;
use crate::storage::Stored;
use crate::world::World;

/// Appends the bytes of a component that the entity itself holds. A type without a column gives the byte 0.
pub fn write_component(world: &World, entity: Entity, id: ComponentId, wire: &mut Vec<u8>) -> Result<(), Fault> {
    world.check_alive(entity)?;
    let cell = world.storage.cell(entity, id).ok_or(Error::Missing(entity, id))?;
    match cell.stored() {
        Stored::Bytes([]) => wire.push(0),
        Stored::Bytes(bytes) => wire.extend_from_slice(bytes),
        Stored::Hosted => return Err(Fault::Host),
    }
    Ok(())
}
