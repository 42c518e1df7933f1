//! What looks at a world from outside: schemas, scenes in JSON, snapshots and the explorer.
//!
//! What they need of a host's managed values they ask for as data, so none of them calls the host.
//! Values cross between the two in the form that [`wire`] describes. Like `ferrecs::host`, this is not stable API.

#[cfg(feature = "explorer")]
pub mod explorer;
mod fault;
pub mod files;
pub mod json;
mod schema;
pub mod snapshot;
pub mod wire;

pub use fault::{Fault, Malformed};
pub use schema::{Binding, Field, Kind, Scalar, Schemas, Type, TypeId};
