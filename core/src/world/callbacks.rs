//! The closures of a Rust program. A world only owns them: `typed` puts them in and calls them.

use rustc_hash::FxHashMap;

use super::{Firing, ObserverId, World};
use crate::error::Result;
use crate::runtime::{FrameTime, SystemId};

/// A closure that is running is taken out, and leaves `None` in its place.
type Callback<Argument> = Option<Box<dyn FnMut(&mut World, Argument) -> Result<()> + Send + Sync>>;

#[derive(Default)]
pub(crate) struct Callbacks {
    pub observers: FxHashMap<ObserverId, Callback<Firing>>,
    pub systems: FxHashMap<SystemId, Callback<FrameTime>>,
}
