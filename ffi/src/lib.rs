//! The native library behind the Ferrecs package for .NET. Each function converts, forwards and stops panics.
//!
//! `capi` is the public C API. All other exports are internal: a package only ever calls the library that was built with it.
//!
//! # Safety
//! All unsafe functions share one contract. A world pointer comes from `ferrecs_world_new`, has not been
//! freed, and is in no other call at the time. Every other pointer is valid for the count that goes with
//! it, or for one value if it has none. A function whose name ends in `_quick` neither blocks nor calls back.

#![allow(clippy::missing_safety_doc, reason = "the crate's documentation has the one contract that all share")]

mod buffers;
pub mod capi;
mod changes;
mod constants;
mod explorer;
mod files;
mod host_calls;
mod jobs;
mod kernels;
mod loans;
mod observers;
mod queries;
mod scenes;
mod schemas;
mod snapshots;
mod spatial;
mod state;
mod status;
mod systems;
mod transfers;
mod worlds;

use interoptopus::inventory::RustInventory;

pub use constants::{VERSION, enumerations};

/// Everything that the C# imports are generated from.
pub fn inventory() -> RustInventory {
    let parts = [
        status::register,
        worlds::register,
        changes::register,
        queries::register,
        jobs::register,
        loans::register,
        observers::register,
        state::register,
        systems::register,
        kernels::register,
        spatial::register,
        snapshots::register,
        transfers::register,
        schemas::register,
        host_calls::register,
        buffers::register,
        files::register,
        scenes::register,
        explorer::register,
    ];
    let mut exported = parts.iter().fold(RustInventory::new(), |exported, register| register(exported));
    exported.register(interoptopus::guard!(inventory)).validate()
}

/// Defines a module's `register`, which adds the listed functions to an inventory.
macro_rules! exports {
    ($($function:ident),+ $(,)?) => {
        pub(crate) fn register(mut inventory: interoptopus::inventory::RustInventory) -> interoptopus::inventory::RustInventory {
            _ = inventory$(.register(interoptopus::function!($function)))+;
            inventory
        }
    };
}
use exports;

/// A slice from a pointer that may be null when the count is zero.
unsafe fn slice<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: the crate's contract.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// A number for which all ones stands for none.
fn optional(number: u32) -> Option<u32> {
    Some(number).filter(|&number| number != u32::MAX)
}

fn component_type(token: u32) -> ferrecs::ComponentType {
    ferrecs::host::component(token, 0).component_type()
}
