//! Why a call was refused.

use std::fmt;

use crate::components::{ComponentId, ComponentType, MAX_TYPES};
use crate::entity::{Entity, MAX_ENTITIES, MAX_WORLDS};

/// Why a call was refused. The operation that fails changes nothing, unless the variant says so.
#[derive(Clone, PartialEq, Eq, Debug)]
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
    /// The handle belongs to another world, or the placeholder to another buffer.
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
    /// A sibling of the entity, or another system or phase, has the name.
    NameTaken(Box<str>),
    /// A command of a buffer failed. Those before it were applied, and those after it dropped.
    Command {
        /// The command's position in its buffer, from 0.
        index: usize,
        /// What the command does.
        kind: &'static str,
        /// Why it failed.
        cause: Box<Error>,
    },
    /// A change that a system made, or that observers made in answer, failed once it was applied.
    InSystem {
        /// The system's name.
        name: Box<str>,
        /// Why the change failed.
        cause: Box<Error>,
    },
    /// The first entity would become its own ancestor by way of the second.
    ParentCycle(Entity, Entity),
    /// The first entity would become its own base by way of the second.
    BaseCycle(Entity, Entity),
    /// The entity is not [`Abstract`](crate::Abstract), so it cannot be a base.
    NotAbstract(Entity),
    /// The entity has instances, so it stays abstract.
    BaseInUse(Entity),
    /// The base has changed, and then memory ran out before all its variants had followed.
    VariantsBehind(Entity),
    /// The type has been stored, which fixes where it is kept, how it is shared and how its relations behave.
    InUse(ComponentType),
    /// Observers went on feeding one another. The rest of their changes are dropped.
    Runaway,
    /// The order would have this cycle of systems.
    OrderCycle(Box<str>),
    /// The two systems named are in different phases, so neither can be ordered by the other.
    OtherPhase(Box<str>),
    /// A frame is being run already.
    Progressing,
    /// A time is negative or not finite, or a step or interval is not positive.
    InvalidTime,
    /// A module imports itself, perhaps by way of others.
    ImportCycle,
    /// The system or observer has been removed.
    Removed,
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
            Self::ForeignHandle => write!(f, "the handle is of another world or buffer; use one that this one gave"),
            Self::Unowned(ty) => write!(f, "no aspect owns {ty} and aspects are strict; call own first"),
            Self::WrongAspect(ty) => write!(f, "{ty} is stored in another aspect; name types of one aspect only"),
            Self::OwnedElsewhere(ty) => write!(f, "another aspect owns {ty}; give each type one owner"),
            Self::Frozen(ty) => write!(f, "storing {ty} fixed it in the main aspect; call own before the first add"),
            Self::NotExcluded(id) => write!(f, "the query does not exclude {id}; add a lacks term or a conflict mode"),
            Self::NotRequired(id) => write!(f, "the query does not require {id}; add a has term or a conflict mode"),
            Self::Overlap(id) => write!(f, "{id} is named twice in one step; name it once"),
            Self::Locked => write!(f, "the world is locked; call this after the last unlock"),
            Self::TooManyWorlds => write!(f, "a process holds at most {MAX_WORLDS} worlds; drop one first"),
            Self::TooManyEntities => write!(f, "a world holds at most {MAX_ENTITIES} entities; spawn fewer"),
            Self::TooManyTypes => write!(f, "a process has at most {MAX_TYPES} component types; use fewer"),
            Self::NameTaken(name) => write!(f, "the name {name:?} is taken; choose another"),
            Self::Command { index, kind, cause } => write!(f, "command {index} ({kind}) failed: {cause}"),
            Self::InSystem { name, cause } => write!(f, "a change from the system {name:?} failed: {cause}"),
            Self::ParentCycle(child, parent) => write!(f, "{parent} is {child} or descends from it; unparent it first"),
            Self::BaseCycle(entity, base) => write!(f, "{base} is {entity} or inherits from it; choose another base"),
            Self::NotAbstract(base) => write!(f, "{base} cannot be a base; add Abstract to it first"),
            Self::BaseInUse(base) => write!(f, "{base} has instances, so it stays abstract; despawn those first"),
            Self::VariantsBehind(base) => {
                write!(f, "{base} has changed, but memory ran out for its variants; make them again")
            }
            Self::InUse(ty) => write!(f, "{ty} is in use already; configure it before the first add or query"),
            Self::Runaway => write!(f, "observers keep feeding one another; give them a condition that ends it"),
            Self::OrderCycle(path) => write!(f, "the systems would run in a cycle, {path}; drop one of its edges"),
            Self::OtherPhase(names) => write!(f, "{names} are in different phases; order systems within one phase"),
            Self::Progressing => write!(f, "a frame is running; start the next one after it"),
            Self::InvalidTime => write!(f, "the time is out of range; pass a finite one that is not negative"),
            Self::ImportCycle => write!(f, "a module imports itself; move what both need into a third"),
            Self::Removed => write!(f, "the system or observer has been removed; add it again"),
            Self::OutOfMemory => write!(f, "no memory is left for a column; spawn fewer entities or call collect"),
        }
    }
}

impl std::error::Error for Error {}
