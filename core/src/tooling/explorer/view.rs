//! A world with its schemas and its host, and the look-ups that all routes share.

use hyper::StatusCode;

use super::Explorer;
use super::pending::Place;
use super::reply::{Answer, Refusal};
use super::route::{Handle, Read};
use super::writer::{Raw, Writer};
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::tooling::wire::Graph;
use crate::tooling::{self, Fault, Host, Schemas, json};
use crate::world::World;

/// A value whose wire form is longer is not shown. It could not be sent back either.
const MAX_VALUE: usize = 1 << 20;

pub(super) struct View<'a> {
    pub world: &'a World,
    pub schemas: &'a Schemas,
    pub host: &'a mut dyn Host,
}

/// Whether users see the type as a component. The core's other types are tags, bases and tables.
pub(super) fn is_visible(ty: ComponentType) -> bool {
    ty > ComponentType::BASE || ty == ComponentType::DISABLED || ty == ComponentType::ABSTRACT
}

pub(super) fn explain(fault: &Fault) -> String {
    let host = "The program has changed the world during this request. Try again.";
    if *fault == Fault::Host { host.into() } else { fault.to_string() }
}

/// Writes `value`. One that cannot be had is null, and `error` says why.
pub(super) fn write_value(writer: &mut Writer, schemas: &Schemas, ty: ComponentType, graph: Result<Graph, String>) {
    let written = graph.and_then(|graph| {
        if graph.bytes.len() > MAX_VALUE {
            return Err("The value is larger than 1 MB, so it is not shown.".into());
        }
        schemas.of(ty).and_then(|schema| json::write_value(schemas, schema, graph)).map_err(|fault| explain(&fault))
    });
    let error = written.as_ref().err().cloned();
    writer.member("value", written.ok().map(Raw)).optional("error", error);
}

impl View<'_> {
    pub fn read(&mut self, read: Read, explorer: &Explorer) -> Answer {
        match read {
            Read::Schema => Ok(self.schema()),
            Read::Stats => Ok(self.stats(explorer)),
            Read::Entity(handle, page) => Ok(self.details(self.entity(handle)?, page)),
            Read::Children(handle, page, located) => self.children(handle, page, located),
            Read::Systems(page) => Ok(self.systems(page)),
            Read::Resources(page) => self.resources(page),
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

    /// The bytes of a value that has a size.
    pub fn bytes_at(&mut self, place: Place) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        match place {
            Place::Component(entity, id) => tooling::write_component(self.world, entity, id, &mut bytes)?,
            Place::Resource(ty) => self.host.write_resource(ty, &mut bytes)?,
        }
        Ok(bytes)
    }

    /// Writes `value` if it has a size. For any other, which only the world's owner can read, it leaves a gap.
    pub fn write_value_at(&mut self, writer: &mut Writer, place: Place) {
        let bytes = match self.schemas.of(place.ty()) {
            Ok(schema) if self.schemas.get(schema).size.is_none() => return writer.leave_gap(place),
            known => known.and_then(|_| self.bytes_at(place)),
        };
        write_value(writer, self.schemas, place.ty(), bytes.as_deref().map(Graph::flat).map_err(explain));
    }
}
