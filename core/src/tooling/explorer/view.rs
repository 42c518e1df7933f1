//! A world with its schemas, and the look-ups that all routes share.

use hyper::StatusCode;

use super::Explorer;
use super::pending::Place;
use super::reply::{Answer, Refusal};
use super::route::{Handle, Read};
use super::writer::{Raw, Writer};
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, Schemas, json};
use crate::world::World;

/// A value whose wire form is longer is not shown. It could not be sent back either.
const MAX_VALUE: usize = 1 << 20;

pub(super) struct View<'a> {
    pub world: &'a World,
    pub schemas: &'a Schemas,
    /// The host's name for the way that a system's loop runs, if it has several ways.
    pub tier_of: &'a dyn Fn(u32) -> Option<String>,
}

/// Whether users see the type as a component. The core's other types are tags, bases and tables.
pub(super) fn is_visible(ty: ComponentType) -> bool {
    ty > ComponentType::BASE || ty == ComponentType::DISABLED || ty == ComponentType::ABSTRACT
}

/// Writes `value`. One that cannot be had is null, and `error` says why.
pub(super) fn write_value(writer: &mut Writer, schemas: &Schemas, ty: ComponentType, graph: Result<Graph, Fault>) {
    let written = graph.and_then(|graph| {
        if graph.bytes.len() > MAX_VALUE {
            return Err(Fault::Unsupported("The value is larger than 1 MB, so it is not shown.".into()));
        }
        json::write_value(schemas, schemas.of(ty)?, graph)
    });
    let error = written.as_ref().err().map(Fault::to_string);
    writer.member("value", written.ok().map(Raw)).optional("error", error);
}

impl View<'_> {
    pub fn read(&self, read: Read, explorer: &Explorer) -> Answer {
        match read {
            Read::Schema => Ok(self.schema()),
            Read::Stats => Ok(self.stats(explorer)),
            Read::Entity(handle, page) => Ok(self.details(self.entity(handle)?, page)),
            Read::Children(handle, page, located) => self.children(handle, page, located),
            Read::Systems(page) => Ok(self.systems(page)),
            Read::Resources(page) => Ok(self.resources(page)),
            Read::Archetypes(page) => Ok(self.archetypes(page)),
        }
    }

    pub fn entity(&self, Handle { index, generation }: Handle) -> Result<Entity, Refusal> {
        let records = &self.world.storage.records;
        let record = (index as usize).checked_sub(1).filter(|&record| record < records.capacity());
        let entity = record
            .map(|record| records.entity_at(record))
            .filter(|&entity| self.world.is_alive(entity))
            .ok_or_else(|| Refusal::missing(format!("No entity has the index {index}. It may have been despawned.")))?;
        match generation.filter(|&generation| generation != entity.generation()) {
            Some(stale) => {
                let message =
                    format!("{index}:{stale} is despawned, and another entity has its index. List them again.");
                Err(Refusal::new(StatusCode::CONFLICT, message))
            }
            None => Ok(entity),
        }
    }

    pub fn component_type(&self, id: u32) -> Result<ComponentType, Refusal> {
        let is_known =
            |&ty: &ComponentType| self.schemas.binding(ty).is_some() || self.world.storage.types.get(ty).stored;
        let ty = u16::try_from(id).ok().map(ComponentType).filter(|&ty| is_visible(ty)).filter(is_known);
        ty.ok_or_else(|| Refusal::missing(format!("No component type has the id {id}. /schema lists them.")))
    }

    /// The bytes of a value that is there and has a size. One without data takes one byte.
    pub fn bytes_at(&self, place: Place) -> &[u8] {
        let cell = match place {
            Place::Component(entity, id) => self.world.storage.cell(entity, id),
            Place::Resource(ty) => self.world.storage.resource(ty),
        };
        Some(cell.expect("the value was found").bytes()).filter(|bytes| !bytes.is_empty()).unwrap_or(&[0])
    }

    /// Writes `value` if it has a size. For any other, which only the world's owner can read, it leaves a gap.
    pub fn write_value_at(&self, writer: &mut Writer, place: Place) {
        let graph = match self.schemas.of(place.ty()) {
            Ok(schema) if self.schemas.get(schema).size.is_none() => return writer.leave_gap(place),
            known => known.map(|_| Graph::flat(self.bytes_at(place))),
        };
        write_value(writer, self.schemas, place.ty(), graph);
    }
}
