//! What only the world's owner can do for a request, since it may run the program's code.

use hyper::StatusCode;

use super::entities::item;
use super::queue::Responder;
use super::reply::{Refusal, Reply};
use super::view::write_value;
use super::writer::Writer;
use crate::components::{ComponentId, ComponentType};
use crate::entity::Entity;
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, Schemas};
use crate::world::World;

/// Where a value is kept.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Place {
    /// In a component of an entity's own.
    Component(Entity, ComponentId),
    /// In a resource.
    Resource(ComponentType),
}

impl Place {
    /// The type of the value.
    pub fn ty(self) -> ComponentType {
        match self {
            Self::Component(_, ComponentId { ty, .. }) | Self::Resource(ty) => ty,
        }
    }
}

/// What a client has asked for. The world would take it as it was in `serve`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Task {
    /// Spawn an entity without components.
    Spawn {
        /// Its name, in UTF-16.
        name: Option<Vec<u16>>,
        /// Its parent.
        parent: Option<Entity>,
    },
    /// Despawn the entity.
    Despawn(Entity),
    /// Add or overwrite a value, with the one that this graph starts with.
    Set(Place, Vec<u8>),
    /// Change parts of a value that has no size, and leave the rest as it is. The bytes are a count and then the
    /// edits. An edit is a count, that many steps, and the new part's graph. A step is a position and the graph of a
    /// key, which is empty unless it leads into a map. Each graph follows its length, and each number is a `u32`.
    Edit(Place, Vec<u8>),
    /// Remove a component that the entity has.
    Remove(Entity, ComponentId),
    /// Resume or stop a system.
    EnableSystem(u32, bool),
    /// Give the graph of each of these values, which have no size.
    Read(Vec<Place>),
    /// Save the world as a scene.
    Save,
}

/// How a task went.
pub enum Outcome {
    /// The change is made.
    Done,
    /// This is the new entity.
    Spawned(Entity),
    /// For each value that was asked for, its graph or why there is none.
    Values(Vec<Result<Vec<u8>, String>>),
    /// The scene, in UTF-8.
    Scene(Vec<u8>),
    /// Why it failed.
    Failed(String),
}

/// A task whose client waits to hear how it went. If this is dropped unfinished, the client gets 500.
pub struct Pending {
    pub(super) task: Task,
    /// The reply, but for the values that the task is to read.
    pub(super) reply: Reply,
    pub(super) responder: Responder,
}

impl Pending {
    /// What to do, in the way that the program's own call would.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// Answers the client.
    pub fn finish(self, world: &World, schemas: &Schemas, outcome: Outcome) {
        let reply = match outcome {
            Outcome::Done => Ok(self.reply),
            Outcome::Spawned(entity) if world.is_alive(entity) => {
                Ok(Reply::of(item(world, entity)).status(StatusCode::CREATED))
            }
            Outcome::Spawned(_) => Err(Refusal::failed("The program despawned the entity as soon as it was spawned.")),
            Outcome::Values(values) => Ok(self.reply.filled(values, |writer: &mut Writer, place, value| {
                let graph = value.as_deref().map_err(|why| Fault::Unsupported(why.clone())).and_then(Graph::parse);
                write_value(writer, schemas, place.ty(), graph);
            })),
            Outcome::Scene(text) => Ok(Reply::json(text)),
            Outcome::Failed(message) => Err(Refusal::failed(message)),
        };
        self.responder.send(reply.map(|reply| reply.in_frame(world.runtime.clock.frame)));
    }
}
