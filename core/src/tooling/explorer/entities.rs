//! An entity as an item of a list, and with all that it has.

use super::pending::Place;
use super::reply::{Answer, Reply};
use super::route::{Handle, Page};
use super::view::{View, is_visible};
use super::writer::{Json, Writer, array, object};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::tooling::Schemas;
use crate::world::World;

fn write_item(writer: &mut Writer, world: &World, entity: Entity) {
    let mut types: Vec<_> = world.held(entity).map(|id| id.ty).filter(|&ty| is_visible(ty)).collect();
    types.dedup();
    writer
        .member("name", world.names.of(entity))
        .member("index", entity.index() + 1)
        .member("generation", entity.generation())
        .member("hasChildren", world.children(entity).next().is_some())
        .member("types", array(types.into_iter().map(|ty| ty.0)));
}

/// A living entity.
pub(super) fn item(world: &World, entity: Entity) -> impl Json {
    object(move |writer| write_item(writer, world, entity))
}

/// Writes the members that say which component this is.
pub(super) fn write_identity(writer: &mut Writer, world: &World, schemas: &Schemas, id: ComponentId) {
    let target = id.key.target().filter(|&target| world.is_alive(target));
    writer
        .member("id", id.ty.0)
        .member("name", schemas.name_of(id.ty))
        .optional("target", target.map(|target| item(world, target)))
        .optional("link", id.key.is_link().then_some(true));
}

impl View<'_> {
    pub fn list(&self, (entities, total): (Vec<Entity>, usize)) -> Reply {
        Reply::of(array(entities.into_iter().map(|entity| item(self.world, entity)))).out_of(total)
    }

    pub fn children(&self, parent: Handle, page: Page, located: Option<Handle>) -> Answer {
        let (parent, located) = (self.entity(parent)?, located.and_then(|handle| self.entity(handle).ok()));
        let position = located.and_then(|located| self.world.children(parent).position(|child| child == located));
        Ok(self.list(page.cut(self.world.children(parent))).locating(position))
    }

    pub fn details(&self, entity: Entity, page: Page) -> Reply {
        let world = self.world;
        let (children, total) = page.cut(world.children(entity));
        let details = object(|writer| {
            write_item(writer, world, entity);
            writer
                .optional("parent", world.parent(entity).map(|parent| item(world, parent)))
                .optional("isA", world.base(entity).map(|base| item(world, base)))
                .member("children", array(children.into_iter().map(|child| item(world, child))));
            self.write_tags(writer, world.held(entity));
            let own = world.held(entity).filter(|id| is_visible(id.ty)).map(|id| (entity, id));
            writer.list("components", own.chain(inherited(world, entity)), |writer, (holder, id)| {
                write_identity(writer, world, self.schemas, id);
                let is_off = id.key == Key::PLAIN && world.storage.switches.off(entity).any(|ty| ty == id.ty);
                writer
                    .optional("inherited", (holder != entity).then_some(true))
                    .optional("off", is_off.then_some(true));
                self.write_value_at(writer, Place::Component(holder, id));
            });
        });
        Reply::of(details).out_of(total)
    }

    /// Writes `tags`: the texts of the string tags among `components`, sorted.
    pub fn write_tags(&self, writer: &mut Writer, components: impl Iterator<Item = ComponentId>) {
        let keys = components.filter(|id| id.ty == ComponentType::TAG).map(|id| id.key);
        let mut tags: Vec<_> = keys.map(|key| &**self.world.tags.text(key)).collect();
        tags.sort_unstable();
        writer.member("tags", array(tags));
    }
}

/// The shared components that the entity reads from a base, each with that base.
fn inherited(world: &World, entity: Entity) -> impl Iterator<Item = (Entity, ComponentId)> {
    let storage = &world.storage;
    let home = storage.home(entity, ComponentType::BASE);
    let offered = storage.bases(home).flat_map(|base| world.held(base).map(move |id| (base, id)));
    offered.filter(move |&(base, id)| !world.holds(entity, id) && storage.provider(home, id) == Some(base))
}
