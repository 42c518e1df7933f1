//! An archetype entity-component system for games and simulations.
//!
//! A [`World`] holds entities. Each has components, which are values of any `Copy` type, and entities with the
//! same components share an archetype that stores them in columns. A component may have a [`Key`]: another
//! entity, which makes it a relation, or a number, which makes it a link.
//!
//! ```
//! use ferrecs::World;
//!
//! #[derive(Clone, Copy, PartialEq, Debug)]
//! struct Position(f32);
//! #[derive(Clone, Copy)]
//! struct Velocity(f32);
//!
//! let mut world = World::new()?;
//! let ship = world.spawn((Position(0.0), Velocity(2.0)))?;
//! let moving = world.query().has::<Position>().has::<Velocity>().compile()?;
//!
//! world.for_each::<(&mut Position, &Velocity)>(moving, |_, (position, velocity)| position.0 += velocity.0)?;
//!
//! assert_eq!(world.get::<Position>(ship)?, &Position(2.0));
//! # Ok::<(), ferrecs::Error>(())
//! ```

#![deny(unsafe_code)]
#![cfg_attr(not(feature = "host"), allow(dead_code, reason = "some of the core serves only hosts"))]

/// Applies a macro to the type and value names of each tuple from one to eight.
macro_rules! for_each_tuple {
    ($apply:ident) => { crate::for_each_tuple!($apply: A a B b C c D d E e F f G g H h); };
    ($apply:ident:) => {};
    ($apply:ident: $part:ident $value:ident $($rest:ident)*) => {
        $apply!($part $value $($rest)*);
        crate::for_each_tuple!($apply: $($rest)*);
    };
}
use for_each_tuple;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Guide;

#[cfg(feature = "host")]
mod audit;
#[cfg(feature = "tooling")]
#[doc(hidden)]
pub mod c;
mod commands;
mod components;
mod entity;
mod error;
#[cfg(feature = "host")]
#[doc(hidden)]
pub mod host;
#[allow(unsafe_code)]
pub mod kernels;
#[allow(unsafe_code)]
mod pool;
mod queries;
mod runtime;
#[allow(unsafe_code)]
pub mod spatial;
#[allow(unsafe_code)]
mod storage;
#[cfg(feature = "tooling")]
#[doc(hidden)]
pub mod tooling;
mod typed;
mod world;

pub use components::{Abstract, Cleanup, Component, ComponentId, ComponentType, Disabled, Event, Key};
pub use entity::{Entity, MAX_ENTITIES, MAX_WORLDS};
pub use error::{Error, Result};
pub use queries::Clause;
pub use runtime::{FrameTime, Phase, SystemStats};
pub use storage::Fetch;
pub use typed::{
    AddConflict, Aspect, Bundle, Changes, CommandBuffer, Module, Observer, Query, QueryBuilder, Stamp, System, Target,
};
pub use world::{Truncation, World, WorldOptions};
