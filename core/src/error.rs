//! Why a call was refused.

use std::fmt;

use crate::components::{ComponentId, ComponentType, MAX_TYPES};
use crate::entity::{Entity, MAX_ENTITIES, MAX_WORLDS};

/// Why a call was refused. The operation that fails changes nothing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The entity is despawned or belongs to another world.
    Dead(Entity),
    /// The entity already has the component.
    Duplicate(Entity, ComponentId),
    /// The entity lacks the component.
    Missing(Entity, ComponentId),
    /// A wildcard stood where one component must be named.
    Wildcard(ComponentId),
    /// The relation's target belongs to another world.
    ForeignTarget(ComponentId),
    /// The query or aspect belongs to another world.
    ForeignHandle,
    /// The world has strict aspects and none owns the type.
    Unowned(ComponentType),
    /// The type is stored in another aspect than the rest of the query or batch.
    WrongAspect(ComponentType),
    /// Another aspect owns the type.
    OwnedElsewhere(ComponentType),
    /// The type cannot move to an aspect, because the main one has stored it or all aspects share it.
    Frozen(ComponentType),
    /// A strict batch adds a component that its query does not exclude.
    NotExcluded(ComponentId),
    /// A strict batch removes a component that its query does not require.
    NotRequired(ComponentId),
    /// One step names a component twice.
    Overlap(ComponentId),
    /// The call needs an unlocked world.
    Locked,
    /// The process holds its limit of worlds.
    TooManyWorlds,
    /// The world holds its limit of entities.
    TooManyEntities,
    /// The process has registered its limit of component types.
    TooManyTypes,
    /// The column allocator failed.
    OutOfMemory,
}

/// The result of a call that a world may refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dead(entity) => write!(f, "{entity} is despawned or of another world; test it with is_alive first"),
            Self::Duplicate(entity, id) => write!(f, "{entity} already has {id}; write it through get_mut instead"),
            Self::Missing(entity, id) => write!(f, "{entity} has no {id}; add it first"),
            Self::Wildcard(id) => write!(f, "{id} is a wildcard; name one key"),
            Self::ForeignTarget(id) => write!(f, "{id} targets another world; relate entities of one world"),
            Self::ForeignHandle => write!(f, "the query or aspect is of another world; use one of this world"),
            Self::Unowned(ty) => write!(f, "no aspect owns {ty} and aspects are strict; call own first"),
            Self::WrongAspect(ty) => write!(f, "{ty} is stored in another aspect; name types of one aspect only"),
            Self::OwnedElsewhere(ty) => write!(f, "another aspect owns {ty}; give each type one owner"),
            Self::Frozen(ty) => write!(f, "storing {ty} fixed it in the main aspect; call own before the first add"),
            Self::NotExcluded(id) => write!(f, "the query does not exclude {id}; add a not term or a conflict mode"),
            Self::NotRequired(id) => write!(f, "the query does not require {id}; add a has term or a conflict mode"),
            Self::Overlap(id) => write!(f, "{id} is named twice in one step; name it once"),
            Self::Locked => write!(f, "the world is locked; call this after the last unlock"),
            Self::TooManyWorlds => write!(f, "a process holds at most {MAX_WORLDS} worlds; drop one first"),
            Self::TooManyEntities => write!(f, "a world holds at most {MAX_ENTITIES} entities; spawn fewer"),
            Self::TooManyTypes => write!(f, "a process has at most {MAX_TYPES} component types; use fewer"),
            Self::OutOfMemory => write!(f, "no memory is left for a column; spawn fewer entities or call collect"),
        }
    }
}

impl std::error::Error for Error {}
