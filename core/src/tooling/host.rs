//! The owner of what the core cannot see of a world.

use super::Fault;
use super::wire::Graph;
use crate::components::{ComponentType, Key};

/// Gives tools a world's managed values, the texts of its tags, and its resources.
///
/// Tools only ever read through it, while they hold the world, so it must not call into that world. Whatever a
/// tool has to give back is returned as data, for the host to take in afterwards.
pub trait Host {
    /// Appends the wire form of `count` values of a column, which the host knows as `block`.
    fn write_cells(&mut self, block: u32, row: u32, count: u32, wire: &mut Vec<u8>) -> Result<(), Fault>;

    /// The text, in UTF-16, of the string tag with this key.
    fn tag(&mut self, key: Key) -> Result<Vec<u16>, Fault>;

    /// The types of the resources that the world has.
    fn resources(&mut self) -> Result<Vec<ComponentType>, Fault>;

    /// Appends the wire form of a resource that the world has.
    fn write_resource(&mut self, ty: ComponentType, wire: &mut Vec<u8>) -> Result<(), Fault>;

    /// Makes a [`Graph`] of `wire`, which has the values that were written since the last call.
    fn write_objects(&mut self, wire: &mut Vec<u8>) -> Result<(), Fault> {
        Graph::finish(wire, &[])
    }
}
