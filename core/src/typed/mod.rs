//! The Rust API: component types in, typed references out.

mod aspects;
mod changes;
mod entities;
mod queries;

pub use aspects::Aspect;
pub use changes::{AddConflict, Bundle, Changes};
pub use queries::{Query, QueryBuilder};

use crate::error::Result;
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
}
