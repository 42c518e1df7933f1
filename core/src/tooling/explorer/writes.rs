//! Checks a change against the world, and hands it to the world's owner as data.

use super::edits;
use super::pending::{Place, Task};
use super::reply::Refusal;
use super::route::{Change, ComponentPath, NewValue};
use super::view::View;
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::tooling::json::{self, LoadOptions};
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, TypeId};

/// Bad JSON is described as for a file, but a request has no options to load with.
fn bad(fault: Fault) -> Refusal {
    Refusal::bad(fault.to_string().split(" To skip it, load").next().unwrap_or_default())
}

impl View<'_> {
    pub(super) fn check(&self, change: Change) -> Result<Task, Refusal> {
        match change {
            Change::Spawn { name, parent } => {
                let parent = parent.map(|parent| self.entity(parent)).transpose().map_err(Refusal::in_argument)?;
                let units = name.as_ref().map(|name| name.encode_utf16().collect::<Vec<_>>());
                if let Some((name, _)) =
                    name.zip(units.as_ref().and_then(|units| self.world.names.child(parent, units)))
                {
                    return Err(Refusal::bad(format!("The name \"{name}\" is taken at that level. Choose another.")));
                }
                Ok(Task::Spawn { name: units, parent })
            }
            Change::Despawn(handle) => self.entity(handle).map(Task::Despawn),
            Change::Set(path, value) => {
                let (entity, id) = self.path(&path)?;
                if matches!(value, NewValue::Edits(_)) {
                    self.check_held(entity, id)?;
                } else if !self.world.holds(entity, id) {
                    self.check_restructurable(entity, id.ty)?;
                }
                self.store(Place::Component(entity, id), &value)
            }
            Change::Remove(path) => {
                let (entity, id) = self.path(&path)?;
                self.check_held(entity, id)?;
                self.check_restructurable(entity, id.ty).map(|()| Task::Remove(entity, id))
            }
            Change::SetResource(id, value) => {
                let ty = self.world.storage.resources().map(|(ty, _)| ty).find(|ty| u32::from(ty.0) == id);
                let ty =
                    ty.ok_or_else(|| Refusal::missing(format!("No resource has the id {id}. /resources lists them.")))?;
                self.store(Place::Resource(ty), &value)
            }
            Change::EnableSystem(id, enabled) => match self.world.runtime.schedule.named(id) {
                Some(_) => Ok(Task::EnableSystem(id, enabled)),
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

    fn check_held(&self, entity: Entity, id: ComponentId) -> Result<(), Refusal> {
        if self.world.holds(entity, id) {
            return Ok(());
        }
        let name = self.schemas.name_of(id.ty);
        Err(Refusal::missing(format!("The entity has no such {name} of its own. For a relation, give its target.")))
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

    fn store(&self, place: Place, value: &NewValue) -> Result<Task, Refusal> {
        let (schemas, world, name) = (self.schemas, self.world, self.schemas.name_of(place.ty()));
        let schema = schemas.of(place.ty()).map_err(bad)?;
        let graph = match value {
            NewValue::Edits(text) => return self.edit(place, schema, text),
            _ if schemas.check_whole(schema).is_err() => {
                let remedy = "Edit its other fields, or change it in code.";
                return Err(Refusal::bad(format!("{name} has an opaque part, which a write would lose. {remedy}")));
            }
            NewValue::Typed(text) | NewValue::Verbatim(text)
                if text == "null" && schemas.get(schema).size.is_none() =>
            {
                return Err(Refusal::bad(format!("{name} cannot be null. Send a value.")));
            }
            NewValue::Typed(text) => json::read_typed(schemas, schema, text, world),
            NewValue::Verbatim(text) => {
                json::read_value(schemas, schema, text.as_bytes(), Some(world), &LoadOptions::default())
            }
        };
        graph.map(|graph| Task::Set(place, graph)).map_err(bad)
    }

    fn edit(&self, place: Place, schema: TypeId, text: &str) -> Result<Task, Refusal> {
        let edits = json::read_edits(self.schemas, schema, text, self.world).map_err(bad)?;
        if self.schemas.get(schema).size.is_none() {
            return Ok(Task::Edit(place, edits::encode(&edits)));
        }
        let mut bytes = self.bytes_at(place).to_vec();
        edits.iter().try_for_each(|edit| edits::apply(self.schemas, schema, edit, &mut bytes))?;
        Graph::finish(&mut bytes, &[]).map(|()| Task::Set(place, bytes)).map_err(bad)
    }
}
