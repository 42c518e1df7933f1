//! The Rust API: component types in, typed references out.

mod aspects;
mod buffer;
mod changes;
mod driver;
mod entities;
mod kin;
mod observers;
mod queries;
mod resources;
mod stamps;
mod systems;
mod tags;
mod transfers;

pub use aspects::Aspect;
pub use buffer::{CommandBuffer, Target};
pub use changes::{AddConflict, Bundle, Changes};
pub use observers::Observer;
pub use queries::{Query, QueryBuilder};
pub use stamps::Stamp;
pub use systems::{Module, System};

use crate::entity::WorldTag;
use crate::error::{Error, Result};
use crate::world::{World, WorldOptions};

impl World {
    /// An empty world. A process holds at most [`MAX_WORLDS`](crate::MAX_WORLDS) at once.
    pub fn new() -> Result<Self> {
        Self::with_options(&WorldOptions::default())
    }

    /// An empty world, set up as `options` say.
    pub fn with_options(options: &WorldOptions) -> Result<Self> {
        Self::create(options, None)
    }

    fn check_handle(&self, world: WorldTag) -> Result<()> {
        if world == self.storage.records.tag { Ok(()) } else { Err(Error::ForeignHandle) }
    }
}
