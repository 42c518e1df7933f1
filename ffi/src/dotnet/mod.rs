//! The exports that C# imports. They are internal: a package only ever calls the library that was built with it.
//!
//! A world comes from `ferrecs_world_new`, and is in one call at a time. `types` says how signatures read in C#.
//!
//! An export whose name ends in `_leaf` is called without a GC transition, so a collection has to wait for it. It
//! neither blocks nor calls back, and its work does not grow with the number of entities or of queued commands.

mod buffers;
mod changes;
mod constants;
mod explorer;
mod files;
mod jobs;
mod kernels;
mod loans;
mod observers;
mod queries;
mod scenes;
mod schemas;
mod snapshots;
mod spatial;
mod stamps;
mod state;
pub(crate) mod status;
mod systems;
mod transfers;
mod types;
mod worlds;

use ferrecs::{ComponentType, Entity, Key, host};
use interoptopus::inventory::RustInventory;
use interoptopus::{extra_type, function};

pub use constants::{VERSION, constants, enumerations};

include!(concat!(env!("OUT_DIR"), "/exports.rs"));

/// Everything that the C# imports are generated from.
pub fn inventory() -> RustInventory {
    let mut exported = RustInventory::new();
    register(&mut exported);
    // These cross only in spans and listings, which do not name their elements to interoptopus.
    _ = exported
        .register(extra_type!(queries::NativeTerm))
        .register(extra_type!(scenes::WantedValue))
        .register(extra_type!(snapshots::SnapshotValues))
        .register(extra_type!(worlds::ColumnInfo));
    exported.register(interoptopus::guard!(inventory)).validate()
}

/// Defines an enum that crosses as a number, with `ALL` its members in the order of their numbers.
macro_rules! numbered {
    ($(#[$doc:meta])+ $name:ident { $($(#[$own:meta])* $member:ident),+ $(,)? }) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub enum $name {
            $($(#[$own])* $member),+
        }

        impl $name {
            pub(super) const ALL: &[Self] = &[$(Self::$member),+];
        }
    };
}
use numbered;

/// A slice from a pointer that may be null when the count is zero.
///
/// # Safety
/// `first` points at `count` values, which stay as they are for `'a`.
unsafe fn slice<'a, T>(first: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller promises that much, and a null pointer is not followed.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

/// A number for which all ones stands for none.
fn optional(number: u32) -> Option<u32> {
    Some(number).filter(|&number| number != u32::MAX)
}

/// An entity for which zero stands for none.
fn optional_entity(bits: types::RawEntity) -> Option<Entity> {
    (bits != 0).then(|| host::entity(bits))
}

fn key(bits: u64) -> Key {
    host::component(0, bits).key()
}

fn component_type(token: types::Token) -> ComponentType {
    host::component(token, 0).component_type()
}
