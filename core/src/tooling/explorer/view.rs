//! A world with its schemas and its host, and the look-ups that all routes share.

use hyper::StatusCode;

use super::Explorer;
use super::reply::{Answer, Refusal, Reply};
use super::route::{Handle, Read};
use super::writer::{Raw, Writer};
use crate::components::ComponentType;
use crate::entity::Entity;
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, Host, Schemas, json};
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
    let host = "A value cannot be read. It may hold an object of an unknown type, or of one with a surrogate.";
    if *fault == Fault::Host { host.into() } else { fault.to_string() }
}

impl View<'_> {
    pub fn read(&mut self, read: Read, explorer: &Explorer) -> Answer {
        match read {
            Read::Schema => Ok(self.schema()),
            Read::Stats => Ok(self.stats(explorer)),
            Read::Scene => self.scene(),
            Read::Entities(filter, page) => self.search(&filter, page),
            Read::Entity(handle, page) => Ok(self.details(self.entity(handle)?, page)),
            Read::Children(handle, page) => Ok(self.list(page.cut(self.world.children(self.entity(handle)?)))),
            Read::Systems(page) => Ok(self.systems(page)),
            Read::Resources(page) => self.resources(page),
            Read::Archetypes(page) => Ok(self.archetypes(page)),
        }
    }

    fn scene(&mut self) -> Answer {
        let text = json::save(self.world, self.schemas, self.host, None);
        text.map(Reply::json).map_err(|why| Refusal::failed(explain(&why)))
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

    /// Writes `value`, which `fetch` gives in its wire form. One that cannot be had is null, and `error` says why.
    pub fn write_value(
        &mut self,
        writer: &mut Writer,
        ty: ComponentType,
        fetch: impl FnOnce(&mut dyn Host, &mut Vec<u8>) -> Result<(), Fault>,
    ) {
        let mut wire = Vec::new();
        let written = self.schemas.of(ty).and_then(|schema| {
            fetch(self.host, &mut wire)?;
            self.host.write_objects(&mut wire)?;
            if wire.len() > MAX_VALUE {
                return Err(Fault::Unsupported("The value is larger than 1 MB, so it is not shown.".into()));
            }
            json::write_value(self.schemas, schema, Graph::parse(&wire)?)
        });
        let error = written.as_ref().err().map(explain);
        writer.member("value", written.ok().map(Raw)).optional("error", error);
    }
}
