//! The owner of what the core cannot see of a world.

use super::Fault;
use crate::components::{ComponentType, Key};

/// Gives tools the texts of a world's tags, and its resources.
///
/// Tools only ever read through it, while they hold the world, so it must not call into that world. Whatever a
/// tool has to give back is returned as data, for the host to take in afterwards.
pub trait Host {
    /// The text, in UTF-16, of the string tag with this key.
    fn tag(&mut self, key: Key) -> Result<Vec<u16>, Fault>;

    /// The types of the resources that the world has.
    fn resources(&mut self) -> Result<Vec<ComponentType>, Fault>;

    /// Appends the wire form of a resource that the world has.
    fn write_resource(&mut self, ty: ComponentType, wire: &mut Vec<u8>) -> Result<(), Fault>;

    /// The host's name, in UTF-16, for the way that a system's loop runs, if it has several ways.
    fn tier(&mut self, _system: u32) -> Option<Vec<u16>> {
        None
    }
}
