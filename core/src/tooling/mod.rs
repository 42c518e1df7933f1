//! What looks at a world from outside: schemas, scenes in JSON, snapshots and the explorer.
//!
//! These work on a [`World`](crate::World) together with its [`Host`], which keeps what the core cannot see.
//! Values cross between the two in the form that [`wire`] describes. Like `ferrecs::host`, this is not stable API.

#[cfg(feature = "explorer")]
pub mod explorer;
mod fault;
pub mod files;
mod host;
pub mod json;
mod schema;
pub mod snapshot;
mod values;
pub mod wire;

pub use fault::{Fault, Malformed};
pub use host::Host;
pub use schema::{Binding, Field, Kind, Scalar, Schemas, Type, TypeId};
pub use values::write_component;
