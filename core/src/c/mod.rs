//! Worlds as C programs see them. Like `host`, this is not stable Rust API: `ferrecs.h` is the promise.
//!
//! `exports` turns pointers into references. C can pass anything, so the rest checks every handle, id and size.
//! A call is a series of visits. Each visit has the
//! world to itself as a [`Context`], and callbacks run between visits, when nothing is borrowed.

mod catalog;
mod cursors;
mod driver;
mod entities;
#[cfg(feature = "explorer")]
mod explorer;
#[cfg(feature = "explorer")]
#[allow(unsafe_code)]
pub mod exports;
mod handles;
mod loans;
mod modules;
mod observers;
mod queries;
mod refusal;
mod resources;
mod scenes;
mod snapshots;
mod systems;
mod types;

pub use catalog::Id;
pub use cursors::{Chunk, Column};
pub use entities::{Conflict, Value};
pub use handles::Handle;
pub use loans::Lender;
pub use observers::{Notification, ObserverCallback};
pub use queries::{Access, MAX_FIELDS};
pub use refusal::{Refusal, Result};
pub use systems::SystemCallback;

use rustc_hash::FxHashMap;

use crate::commands::Encoder;
use crate::world::World;

/// What a C world keeps beside its core.
#[derive(Default)]
struct Kept {
    catalog: catalog::Catalog,
    queries: queries::Queries,
    cursors: cursors::Cursors,
    observers: observers::Observers,
    systems: FxHashMap<u32, systems::System>,
    modules: modules::Modules,
    #[cfg(feature = "explorer")]
    exploring: Option<explorer::Exploring>,
    /// Values are copied here first, since C may pass a pointer into a column that the change moves.
    encoder: Encoder,
    /// How many of the world's locks are those of `lock`, as opposed to those of loops and callbacks.
    locks: u32,
    /// How many calls are waiting for a callback to return.
    waiting: u32,
}

/// A world, for the length of one visit.
pub struct Context<'a> {
    /// The core.
    pub world: &'a mut World,
    kept: &'a mut Kept,
    handle: Handle,
    /// In a lent world, the locks that this visit has taken, less those that the lender has to release.
    loan: Option<i32>,
}

impl Context<'_> {
    #[inline]
    fn run<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        work(self).map_err(|refusal| self.kept.catalog.name_host_type(refusal))
    }
}
