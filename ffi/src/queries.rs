//! Compiling queries and asking them questions.

use ferrecs::{Clause, ComponentId, host};
use interoptopus::ffi;

use crate::constants::{CLAUSES, TRUNCATIONS};
use crate::slice;
use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_query_acquire,
    ferrecs_query_acquire_reading,
    ferrecs_query_acquire_filtered,
    ferrecs_query_release,
    ferrecs_key_in_use_quick,
    ferrecs_query_lock_quick,
    ferrecs_query_version_quick,
    ferrecs_query_joined_quick,
    ferrecs_query_contains_quick,
    ferrecs_query_count,
    ferrecs_query_covers,
    ferrecs_query_blocks,
    ferrecs_query_park,
    ferrecs_query_truncate,
);

/// A term of a query, or a slot of a loop.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeTerm {
    /// The component's key, which may be a wildcard.
    pub key: u64,
    /// The component's type.
    pub token: u32,
    /// The term's part in the query.
    pub clause: u32,
}

impl NativeTerm {
    fn decode(&self) -> (Clause, ComponentId) {
        (CLAUSES[self.clause as usize], host::component(self.token, self.key))
    }
}

/// Finds or compiles a query and writes its number. `aspect` is all ones to let the terms choose, and is
/// set to the one chosen.
#[ffi]
pub unsafe fn ferrecs_query_acquire(
    world: &mut NativeWorld,
    terms: *const NativeTerm,
    count: u32,
    included: u32,
    aspect: &mut u32,
    query: &mut u32,
) -> u32 {
    // SAFETY: the crate's contract.
    let terms = unsafe { slice(terms, count) };
    contain(|| {
        let terms = terms.iter().map(NativeTerm::decode);
        *query = world.host.acquire_query(crate::optional(*aspect), terms.collect(), included as u8)?;
        *aspect = world.host.query_aspect(*query);
        Ok(())
    })
}

/// Finds or compiles a query like `query`, in which those of `slots` that only read may be inherited.
#[ffi]
pub unsafe fn ferrecs_query_acquire_reading(
    world: &mut NativeWorld,
    query: u32,
    slots: *const NativeTerm,
    count: u32,
) -> u32 {
    // SAFETY: the crate's contract.
    let read = unsafe { slice(slots, count) }.iter().map(NativeTerm::decode).filter(|slot| slot.0 == Clause::Reads);
    contain_value(|| world.host.acquire_reading(query, &read.map(|slot| slot.1).collect::<Vec<_>>()))
}

/// Filters a query for a batch or a truncation, by `terms` and, unless that is null, by the list of `chosen` entities.
#[ffi]
pub unsafe fn ferrecs_query_acquire_filtered(
    world: &mut NativeWorld,
    query: u32,
    terms: *const NativeTerm,
    count: u32,
    chosen: *const u64,
    chosen_count: u32,
) -> u32 {
    // SAFETY: the caller passes two arrays with their lengths, and keeps both fixed until this returns.
    let (terms, listed) = unsafe { (slice(terms, count), slice(chosen, chosen_count)) };
    let chosen = (!chosen.is_null()).then(|| listed.iter().copied().map(host::entity));
    contain_value(|| world.host.acquire_filtered(query, terms.iter().map(NativeTerm::decode), chosen))
}

/// One if the key is a relation to a living entity, or a link that some entity has.
#[ffi]
pub fn ferrecs_key_in_use_quick(world: &mut NativeWorld, key: u64) -> u32 {
    contain_value(|| world.host.key_is_in_use(host::component(0, key).key()).into())
}

/// Lets go of a query.
#[ffi]
pub fn ferrecs_query_release(world: &mut NativeWorld, query: u32) {
    contain_value(|| world.host.release_query(query));
}

/// Locks the world for a loop, and gives the query's version.
#[ffi]
pub fn ferrecs_query_lock_quick(world: &mut NativeWorld, query: u32) -> u64 {
    contain_value(|| {
        world.host.core().lock();
        world.host.query_version(query)
    })
}

/// A number that changes whenever the query's blocks do.
#[ffi]
pub fn ferrecs_query_version_quick(world: &mut NativeWorld, query: u32) -> u64 {
    contain_value(|| world.host.query_version(query))
}

/// How many archetypes have ever joined the query.
#[ffi]
pub fn ferrecs_query_joined_quick(world: &mut NativeWorld, query: u32) -> u32 {
    contain_value(|| world.host.query_joined(query))
}

/// One if the entity lives and the query matches it.
#[ffi]
pub fn ferrecs_query_contains_quick(world: &mut NativeWorld, query: u32, entity: u64) -> u32 {
    contain_value(|| world.host.query_contains(query, host::entity(entity)).into())
}

/// The number of entities that the query matches.
#[ffi(export = "ferrecs_internal_query_count")]
pub fn ferrecs_query_count(world: &mut NativeWorld, query: u32) -> u32 {
    contain_value(|| world.host.query_count(query) as u32)
}

/// One if a matched archetype has such a component.
#[ffi]
pub fn ferrecs_query_covers(world: &mut NativeWorld, query: u32, token: u32, key: u64) -> u32 {
    contain_value(|| world.host.query_covers(query, host::component(token, key)).into())
}

/// Lists the passes of a loop: for each, an archetype and a column position per slot. The list, of `length`
/// numbers, stays readable until the world's next call. It is null if it would be too long.
#[ffi]
pub unsafe fn ferrecs_query_blocks(
    world: &mut NativeWorld,
    query: u32,
    slots: *const NativeTerm,
    count: u32,
    by_age: u32,
    length: &mut usize,
) -> *const u32 {
    // SAFETY: the crate's contract.
    let slots = unsafe { slice(slots, count) }.iter().map(NativeTerm::decode);
    let blocks = contain_value(|| world.host.blocks(query, &slots.collect::<Vec<_>>(), by_age != 0));
    *length = blocks.map_or(0, <[u32]>::len);
    blocks.map_or(std::ptr::null(), <[u32]>::as_ptr)
}

/// Hides the query's empty archetypes from its blocks until they get a row again.
#[ffi]
pub fn ferrecs_query_park(world: &mut NativeWorld, query: u32) {
    contain_value(|| world.host.park_empty(query));
}

/// Despawns entities of the query until `limit` are left.
#[ffi(export = "ferrecs_internal_query_truncate")]
pub fn ferrecs_query_truncate(world: &mut NativeWorld, query: u32, limit: u32, truncation: u32) -> u32 {
    contain(|| world.host.truncate(query, limit as usize, TRUNCATIONS[truncation as usize]))
}
