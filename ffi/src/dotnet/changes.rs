//! Spawning, changing and despawning entities, and locking a world.
//!
//! Commands come as their words and their values, in the core's encoding. A label comes as its two halves.

use std::mem::MaybeUninit;

use ferrecs::Entity;
use ferrecs::host::{self, Encoded, HostWorld, Label, QuickOutcome, ReservedRows};
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Listing, RawEntity, Shared, Span};
use super::worlds::NativeWorld;

#[inline(always)]
fn encoded<'a>(words: &'a Span<u64>, values: &'a Span<MaybeUninit<u8>>) -> Encoded<'a> {
    Encoded { words, values }
}

#[inline(always)]
fn quick(world: &mut NativeWorld, change: impl FnOnce(&mut HostWorld) -> QuickOutcome) -> Code<QuickOutcome> {
    contain_value(|| {
        let outcome = change(&mut world.host);
        world.host.with_notices(outcome).0
    })
}

/// Spawns an entity with a label's types, and writes the place of each value. Gives zero if it declines.
///
/// # Safety
/// `places` has room for one place for each of the label's types.
#[ffi]
pub unsafe fn ferrecs_quick_spawn_leaf(world: &mut NativeWorld, low: u64, high: u64, places: *mut u64) -> RawEntity {
    // SAFETY: `n` counts the label's types, for each of which the caller has made room.
    let place = move |n: usize, address| unsafe { places.add(n).write(address) };
    contain_value(|| world.host.spawn_quick(Label(low, high), place).map_or(0, Entity::to_raw))
}

/// Reserves up to `most` rows for spawns with a label's types, unless it declines.
#[ffi]
pub fn ferrecs_reserve_rows_leaf(
    world: &mut NativeWorld,
    low: u64,
    high: u64,
    most: Index,
    rows: &mut Shared<ReservedRows>,
) -> Flag {
    contain_value(|| world.host.reserve_rows(Label(low, high), most).map(|reserved| rows.0 = reserved).is_some().into())
}

/// Ends a reservation, of which the caller has taken the rows before `end`.
#[ffi]
pub fn ferrecs_confirm_rows_leaf(world: &mut NativeWorld, archetype: Index, end: Index) {
    contain_value(|| world.host.confirm_rows(archetype, end));
}

/// Adds a label's types, and writes the place of each value.
///
/// # Safety
/// `places` has room for one place for each of the label's types.
#[ffi]
pub unsafe fn ferrecs_quick_add_leaf(
    world: &mut NativeWorld,
    entity: RawEntity,
    low: u64,
    high: u64,
    places: *mut u64,
) -> Code<QuickOutcome> {
    // SAFETY: `n` counts the label's types, for each of which the caller has made room.
    let place = move |n: usize, address| unsafe { places.add(n).write(address) };
    quick(world, |host| host.add_quick(host::entity(entity), Label(low, high), place))
}

/// Removes a label's types, unless an observer comes first.
#[ffi]
pub fn ferrecs_quick_remove_leaf(
    world: &mut NativeWorld,
    entity: RawEntity,
    low: u64,
    high: u64,
) -> Code<QuickOutcome> {
    quick(world, |host| host.remove_quick(host::entity(entity), Label(low, high), false))
}

/// Despawns an entity.
#[ffi]
pub fn ferrecs_quick_despawn_leaf(world: &mut NativeWorld, entity: RawEntity) -> Code<QuickOutcome> {
    quick(world, |host| host.despawn_quick(host::entity(entity)))
}

/// Removes the type whose one observer the caller has called, without any other call on the world meanwhile.
#[ffi]
pub fn ferrecs_quick_remove_announced_leaf(
    world: &mut NativeWorld,
    entity: RawEntity,
    token: u32,
) -> Code<QuickOutcome> {
    quick(world, |host| host.remove_quick(host::entity(entity), Label((token as u16).into(), 0), true))
}

/// Locks the world for the observer that a quick change asked for.
#[ffi]
pub fn ferrecs_lock_for_observer_leaf(world: &mut NativeWorld, entity: RawEntity, token: u32, removes: Flag) {
    contain_value(|| world.host.lock_for_observer(host::entity(entity), host::component(token, 0), removes != 0));
}

/// Releases that lock, and finishes its change.
#[ffi]
pub fn ferrecs_unlock_after_observer_leaf(world: &mut NativeWorld) -> Code<QuickOutcome> {
    quick(world, HostWorld::unlock_after_observer)
}

/// Queues one small command. It declines if the world is unlocked, the command is a mistake, or memory is needed.
#[ffi]
pub fn ferrecs_quick_queue_leaf(world: &mut NativeWorld, words: &Span<u64>, values: &Span<MaybeUninit<u8>>) -> Flag {
    contain_value(|| world.host.queue_quick(encoded(words, values)).into())
}

/// Takes note that a despawn will follow. Gives whether the entity lives and had none yet.
#[ffi]
pub fn ferrecs_mark_despawning(world: &mut NativeWorld, entity: RawEntity) -> Flag {
    contain_value(|| world.host.mark_despawning(host::entity(entity)).into())
}

/// Whether a despawn is queued for the entity.
#[ffi]
pub fn ferrecs_is_despawning_leaf(world: &mut NativeWorld, entity: RawEntity) -> Flag {
    contain_value(|| world.host.core().is_despawning(host::entity(entity)).into())
}

/// Takes a lock.
#[ffi]
pub fn ferrecs_take_lock_leaf(world: &mut NativeWorld) {
    contain_value(|| world.host.core().lock());
}

/// Releases a lock, unless that takes `ferrecs_advance`.
#[ffi]
pub fn ferrecs_quick_unlock_leaf(world: &mut NativeWorld) -> Flag {
    contain_value(|| world.host.unlock_quick().into())
}

/// Plays back a command buffer, and lists the entities of its spawns.
#[ffi]
pub fn ferrecs_play_back(
    world: &mut NativeWorld,
    words: &Span<u64>,
    values: &Span<MaybeUninit<u8>>,
    amended: Flag,
    spawned: &mut Listing<Entity>,
) -> Code<Status> {
    contain(|| {
        let (outcome, entities) = world.host.play_back(encoded(words, values), amended != 0);
        spawned.show(entities);
        outcome
    })
}

/// Runs commands, or queues them if the world is locked.
#[ffi]
pub fn ferrecs_submit(world: &mut NativeWorld, words: &Span<u64>, values: &Span<MaybeUninit<u8>>) -> Code<Status> {
    contain(|| world.host.submit(encoded(words, values)))
}

/// Runs despawn commands although the world is locked.
#[ffi]
pub fn ferrecs_despawn_now(world: &mut NativeWorld, words: &Span<u64>, values: &Span<MaybeUninit<u8>>) -> Code<Status> {
    contain(|| world.host.despawn_now(encoded(words, values)))
}

/// Spawns `count` entities with the items of one command, and lists them.
#[ffi(export = "ferrecs_internal_spawn")]
pub fn ferrecs_spawn(
    world: &mut NativeWorld,
    words: &Span<u64>,
    values: &Span<MaybeUninit<u8>>,
    count: Index,
    in_consecutive_rows: &mut Flag,
    spawned: &mut Listing<Entity>,
) -> Code<Status> {
    contain(|| {
        let (entities, are_consecutive) = world.host.spawn(count as usize, encoded(words, values))?;
        *in_consecutive_rows = are_consecutive.into();
        spawned.show(entities);
        Ok(())
    })
}

/// Makes room for `count` more entities with the items of one command.
#[ffi(export = "ferrecs_internal_reserve")]
pub fn ferrecs_reserve(
    world: &mut NativeWorld,
    words: &Span<u64>,
    values: &Span<MaybeUninit<u8>>,
    count: Index,
) -> Code<Status> {
    contain(|| world.host.reserve(count as usize, encoded(words, values)))
}

/// Spawns a copy of an entity.
#[ffi(export = "ferrecs_internal_duplicate")]
pub fn ferrecs_duplicate(
    world: &mut NativeWorld,
    entity: RawEntity,
    descendants: Flag,
    copy: &mut RawEntity,
) -> Code<Status> {
    contain(|| world.host.duplicate(host::entity(entity), descendants != 0).map(|made| *copy = made.to_raw()))
}

/// Checks the last item of a batch command.
#[ffi]
pub fn ferrecs_batch_check(world: &mut NativeWorld, words: &Span<u64>, values: &Span<MaybeUninit<u8>>) -> Code<Status> {
    contain(|| world.host.check_batch(encoded(words, values)))
}
