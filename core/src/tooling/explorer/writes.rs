//! Checks a change against the world, and hands it to the world's owner as data.

use hyper::StatusCode;

use super::entities::item;
use super::queue::Responder;
use super::reply::{Refusal, Reply};
use super::route::{Change, ComponentPath};
use super::view::{View, explain};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::tooling::json::{self, LoadOptions};
use crate::world::World;

/// A change that a client asked for, and that the world would take as it was in `serve`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Write {
    /// Spawn an entity without components.
    Spawn {
        /// Its name, in UTF-16.
        name: Option<Vec<u16>>,
        /// Its parent.
        parent: Option<Entity>,
    },
    /// Despawn the entity.
    Despawn(Entity),
    /// Add or overwrite a component, with the value that this graph starts with.
    Set(Entity, ComponentId, Vec<u8>),
    /// Remove a component that the entity has.
    Remove(Entity, ComponentId),
    /// Overwrite a resource, with the value that this graph starts with.
    SetResource(ComponentType, Vec<u8>),
    /// Resume or stop a system.
    EnableSystem(u32, bool),
}

/// A write whose client waits to hear how it went. If this is dropped unfinished, the client gets 500.
pub struct PendingWrite {
    write: Write,
    responder: Responder,
}

impl PendingWrite {
    pub(super) fn new(write: Write, responder: Responder) -> Self {
        Self { write, responder }
    }

    /// What to apply, in the way that the program's own call would.
    pub fn write(&self) -> &Write {
        &self.write
    }

    /// Answers the client. The outcome is the entity if one was spawned, or else the text of a failure.
    pub fn finish(self, world: &World, outcome: Result<Option<Entity>, String>) {
        self.responder.send(match outcome {
            Ok(None) => Ok(Reply::empty()),
            Ok(Some(entity)) if world.is_alive(entity) => {
                Ok(Reply::of(item(world, entity)).status(StatusCode::CREATED))
            }
            Ok(Some(_)) => Err(Refusal::failed("The program despawned the entity as soon as it was spawned.")),
            Err(message) => Err(Refusal::failed(message)),
        });
    }
}

impl View<'_> {
    pub(super) fn check(&mut self, change: Change) -> Result<Write, Refusal> {
        match change {
            Change::Spawn { name, parent } => {
                let units = name.as_ref().map(|name| name.encode_utf16().collect::<Vec<_>>());
                if let Some(name) =
                    name.filter(|_| units.as_ref().is_some_and(|units| self.world.names.find(units).is_some()))
                {
                    return Err(Refusal::bad(format!("The name \"{name}\" is taken in this world. Choose another.")));
                }
                let parent = parent.map(|parent| self.entity(parent)).transpose().map_err(Refusal::in_argument)?;
                Ok(Write::Spawn { name: units, parent })
            }
            Change::Despawn(handle) => self.entity(handle).map(Write::Despawn),
            Change::Set(path, value) => {
                let (entity, id) = self.path(&path)?;
                if !self.world.holds(entity, id) {
                    self.check_restructurable(entity, id.ty)?;
                }
                Ok(Write::Set(entity, id, self.wire_form(id.ty, &value)?))
            }
            Change::Remove(path) => {
                let (entity, id) = self.path(&path)?;
                if !self.world.holds(entity, id) {
                    let name = self.schemas.name_of(id.ty);
                    let message = format!("The entity has no such {name} of its own. For a relation, give its target.");
                    return Err(Refusal::missing(message));
                }
                self.check_restructurable(entity, id.ty).map(|()| Write::Remove(entity, id))
            }
            Change::SetResource(id, value) => {
                let types = self.host.resources().map_err(|fault| Refusal::failed(explain(&fault)))?;
                let ty = types.into_iter().find(|ty| u32::from(ty.0) == id);
                let ty =
                    ty.ok_or_else(|| Refusal::missing(format!("No resource has the id {id}. /resources lists them.")))?;
                Ok(Write::SetResource(ty, self.wire_form(ty, &value)?))
            }
            Change::EnableSystem(id, enabled) => match self.world.runtime.schedule.named(id) {
                Some(_) => Ok(Write::EnableSystem(id, enabled)),
                None => Err(Refusal::missing(format!("No system has the id {id}. /systems lists them."))),
            },
        }
    }

    fn path(&self, path: &ComponentPath) -> Result<(Entity, ComponentId), Refusal> {
        let (entity, ty) = (self.entity(path.entity)?, self.component_type(path.ty)?);
        let target = path.target.map(|target| self.entity(target)).transpose().map_err(Refusal::in_argument)?;
        if target.is_some() && ty.is_universal() {
            return Err(Refusal::bad(format!("{ty} cannot be a relation. Leave out the target.")));
        }
        Ok((entity, ComponentId { ty, key: target.map_or(Key::PLAIN, Key::relation) }))
    }

    fn check_restructurable(&self, entity: Entity, ty: ComponentType) -> Result<(), Refusal> {
        if self.world.storage.types.check_owned(ty).is_err() {
            let name = self.schemas.name_of(ty);
            return Err(Refusal::bad(format!("Aspects are strict, and none owns {name}. Give it an owner first.")));
        }
        if ty == ComponentType::ABSTRACT && self.world.has_instances(entity) {
            return Err(Refusal::bad("The entity is a base that has instances, so it stays abstract."));
        }
        Ok(())
    }

    fn wire_form(&self, ty: ComponentType, value: &str) -> Result<Vec<u8>, Refusal> {
        let (name, bad) = (self.schemas.name_of(ty), |fault| Refusal::bad(explain(&fault)));
        let schema = self.schemas.of(ty).map_err(bad)?;
        if self.schemas.check_whole(schema).is_err() {
            return Err(Refusal::bad(format!(
                "{name} has an opaque part, which a write would lose. Change it in code."
            )));
        }
        if value == "null" && self.schemas.get(schema).size.is_none() {
            return Err(Refusal::bad(format!("{name} cannot be null. Send a value.")));
        }
        json::read_value(self.schemas, schema, value.as_bytes(), Some(self.world), &LoadOptions::default()).map_err(bad)
    }
}
