//! Names, enabled bits, kin and change stamps. A text is UTF-16, and a length of all ones stands for none.

use ferrecs::{Cleanup, Entity, host};
use interoptopus::ffi;

use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;
use crate::{component_type, optional, slice};

crate::exports!(
    ferrecs_name_get_quick,
    ferrecs_name_set,
    ferrecs_name_find,
    ferrecs_switch,
    ferrecs_type_share,
    ferrecs_type_configure,
    ferrecs_attach_quick,
    ferrecs_cascade_version,
    ferrecs_cascade_plan,
    ferrecs_stamp_next_quick,
    ferrecs_stamp_track,
    ferrecs_stamp_quick,
    ferrecs_stamp_changed,
    ferrecs_type_rank_quick,
    ferrecs_announce_set,
);

/// An order in which rows come after their ancestors. It stays readable until the world's next call.
#[ffi]
#[derive(Clone, Copy)]
pub struct CascadeListing {
    /// For each run of steps: the rows' archetype, the ancestors' or zero, and its length.
    pub runs: *const u32,
    /// For each step: the row, and the ancestor's row.
    pub steps: *const u32,
    /// The number of runs.
    pub run_count: u32,
    /// The number of steps.
    pub step_count: u32,
}

/// Whether a component has changed since a stamp.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeChangeQuery {
    /// The component's key, which may be a wildcard.
    pub key: u64,
    /// The stamp.
    pub since: u64,
    /// The stamp of the system's current run.
    pub run: u64,
    /// The component's type.
    pub token: u32,
    /// The system that asks, or all ones for none.
    pub system: u32,
}

/// The entity's name, readable until the world's next call, or null.
#[ffi]
pub fn ferrecs_name_get_quick(world: &mut NativeWorld, entity: u64, length: &mut u32) -> *const u16 {
    let name = contain_value(|| world.host.name(host::entity(entity)));
    *length = name.map_or(0, |name| name.len() as u32);
    name.map_or(std::ptr::null(), <[u16]>::as_ptr)
}

/// Gives or clears a name.
#[ffi]
pub unsafe fn ferrecs_name_set(world: &mut NativeWorld, entity: u64, name: *const u16, length: u32) -> u32 {
    // SAFETY: the crate's contract.
    contain(|| world.host.rename(host::entity(entity), optional(length).map(|length| unsafe { slice(name, length) })))
}

/// The entity at a path of names below `origin` or, given zero, from a root. Zero if there is none.
#[ffi]
pub unsafe fn ferrecs_name_find(world: &mut NativeWorld, origin: u64, name: *const u16, length: u32) -> u64 {
    let origin = (origin != 0).then(|| host::entity(origin));
    // SAFETY: the crate's contract.
    contain_value(|| world.host.lookup(origin, unsafe { slice(name, length) }).map_or(0, Entity::to_raw))
}

/// Switches a plain component on or off.
#[ffi]
pub fn ferrecs_switch(world: &mut NativeWorld, entity: u64, token: u32, enabled: u32) -> u32 {
    contain(|| world.host.switch(host::entity(entity), component_type(token), enabled != 0))
}

/// Makes instances read a type from their base.
#[ffi]
pub fn ferrecs_type_share(world: &mut NativeWorld, token: u32) -> u32 {
    contain(|| world.host.share(component_type(token)))
}

/// Says whether a target's death despawns the holders of a type's relations, and whether those are exclusive.
#[ffi]
pub fn ferrecs_type_configure(world: &mut NativeWorld, token: u32, despawns: u32, exclusive: u32) -> u32 {
    let cleanup = if despawns == 0 { Cleanup::Remove } else { Cleanup::Despawn };
    contain(|| world.host.configure_relation(component_type(token), cleanup, exclusive != 0))
}

/// Gives an entity a parent, or with zero none. Gives zero if it declines.
#[ffi]
pub fn ferrecs_attach_quick(world: &mut NativeWorld, child: u64, parent: u64) -> u32 {
    contain_value(|| world.host.attach_quick(host::entity(child), (parent != 0).then_some(host::entity(parent))).into())
}

/// A number that changes whenever `ferrecs_cascade_plan` might answer differently.
#[ffi]
pub fn ferrecs_cascade_version(world: &mut NativeWorld, query: u32, token: u32) -> u64 {
    contain_value(|| world.host.cascade_version(query, component_type(token)))
}

/// Orders a query's rows parents first, each with its nearest ancestor that has a component.
#[ffi]
pub fn ferrecs_cascade_plan(
    world: &mut NativeWorld,
    query: u32,
    token: u32,
    key: u64,
    listing: &mut CascadeListing,
) -> u32 {
    contain(|| {
        let host::Cascade { runs, steps } = world.host.plan_cascade(query, host::component(token, key));
        let (run_count, step_count) = (runs.len() as u32, steps.len() as u32);
        *listing = CascadeListing { runs: runs.as_ptr().cast(), steps: steps.as_ptr().cast(), run_count, step_count };
        Ok(())
    })
}

/// A stamp that is later than every change so far, and earlier than every one to come.
#[ffi]
pub fn ferrecs_stamp_next_quick(world: &mut NativeWorld) -> u64 {
    contain_value(|| world.host.next_stamp())
}

/// Starts keeping change stamps for a type.
#[ffi]
pub fn ferrecs_stamp_track(world: &mut NativeWorld, token: u32) {
    contain_value(|| world.host.track(component_type(token)));
}

/// Stamps a column with a system's stamp, or given zero with the present.
#[ffi]
pub fn ferrecs_stamp_quick(world: &mut NativeWorld, archetype: u32, token: u32, key: u64, stamp: u64) {
    contain_value(|| world.host.stamp(archetype, host::component(token, key), (stamp != 0).then_some(stamp)));
}

/// One if a component has changed after `since`, for an entity of the archetype or, given zero, for any of them.
#[ffi]
pub fn ferrecs_stamp_changed(world: &mut NativeWorld, archetype: u32, entity: u64, query: &NativeChangeQuery) -> u32 {
    let NativeChangeQuery { key, since, run, token, system } = *query;
    let query =
        host::ChangeQuery { id: host::component(token, key), since, system: optional(system).map(|id| (id, run)) };
    contain_value(|| world.host.changed_since(archetype, (entity != 0).then_some(host::entity(entity)), query).into())
}

/// Where a type stands in the order of first use.
#[ffi]
pub fn ferrecs_type_rank_quick(world: &mut NativeWorld, token: u32) -> u32 {
    contain_value(|| world.host.rank(component_type(token)))
}

/// Raises the events for `count` rows whose component the caller has overwritten.
#[ffi]
pub fn ferrecs_announce_set(world: &mut NativeWorld, archetype: u32, row: u32, count: u32, token: u32, key: u64) {
    contain_value(|| {
        world.host.announce_set(archetype, row as usize..(row + count) as usize, host::component(token, key))
    });
}
