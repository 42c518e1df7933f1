//! Spawning, changing and despawning entities, and locking a world.
//!
//! A quick change gives 0 if it declined, 1 if it is done, 2 if it is done and left notices, and 3 if it may have left
//! notices and needs `ferrecs_advance` too. More than that is 1 or 2 plus four times an observer, which the caller
//! must call as `Step::Call` says.

use ferrecs::Entity;
use ferrecs::host::{self, Booking, Encoded, Label, Step};
use interoptopus::ffi;

use crate::slice;
use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_spawn_bare_quick,
    ferrecs_spawn_quick,
    ferrecs_book_quick,
    ferrecs_confirm_quick,
    ferrecs_add_quick,
    ferrecs_remove_quick,
    ferrecs_despawn_quick,
    ferrecs_remove_announced_quick,
    ferrecs_hold_quick,
    ferrecs_resume_quick,
    ferrecs_queue_quick,
    ferrecs_mark_despawning,
    ferrecs_is_despawning_quick,
    ferrecs_lock_quick,
    ferrecs_unlock_quick,
    ferrecs_play_back,
    ferrecs_submit,
    ferrecs_despawn_now,
    ferrecs_spawn,
    ferrecs_duplicate,
    ferrecs_batch_check,
);

/// Encoded commands.
#[ffi]
#[derive(Clone, Copy)]
pub struct EncodedCommands {
    /// Headers, subjects, items and lists.
    pub words: *const u64,
    /// The items' values.
    pub values: *const u8,
    /// The number of words.
    pub word_count: u32,
    /// The number of value bytes.
    pub value_count: u32,
}

impl EncodedCommands {
    unsafe fn encoded(&self) -> Encoded<'_> {
        // SAFETY: the crate's contract.
        unsafe {
            Encoded { words: slice(self.words, self.word_count), values: slice(self.values.cast(), self.value_count) }
        }
    }
}

#[inline(always)]
fn outcome(world: &mut NativeWorld, change: impl FnOnce(&mut host::HostWorld) -> Step) -> u32 {
    let done = |world: &mut NativeWorld| if world.host.journal().is_empty() { 1 } else { 2 };
    contain_value(|| match change(&mut world.host) {
        Step::Declined => 0,
        Step::Done => done(world),
        Step::Pending => 3,
        Step::Call(observer) => observer << 2 | done(world),
    })
}

/// Spawns an entity without components. Gives zero if it declines.
#[ffi]
pub fn ferrecs_spawn_bare_quick(world: &mut NativeWorld) -> u64 {
    contain_value(|| world.host.spawn_quick(Label::default(), |_, _| {}).map_or(0, Entity::to_raw))
}

/// Spawns an entity with a label's types, and writes the place of each value. Gives zero if it declines.
#[ffi]
pub unsafe fn ferrecs_spawn_quick(world: &mut NativeWorld, low: u64, high: u64, places: *mut u64) -> u64 {
    // SAFETY: by the crate's contract, there is a place for each type.
    let place = move |n: usize, address| unsafe { places.add(n).write(address) };
    contain_value(|| world.host.spawn_quick(Label(low, high), place).map_or(0, Entity::to_raw))
}

/// Books up to `most` spawns with a label's types, writes a `Booking` and gives one. Gives zero if it declines.
#[ffi]
pub unsafe fn ferrecs_book_quick(world: &mut NativeWorld, low: u64, high: u64, most: u32, booking: *mut u64) -> u32 {
    // SAFETY: by the crate's contract, there is room for a booking.
    let write = |booked| unsafe { booking.cast::<Booking>().write(booked) };
    contain_value(|| world.host.book(Label(low, high), most).map(write).is_some().into())
}

/// Ends a booking, of which the caller has taken the rows before `end`.
#[ffi]
pub fn ferrecs_confirm_quick(world: &mut NativeWorld, archetype: u32, end: u32) {
    contain_value(|| world.host.confirm(archetype, end));
}

/// Adds a label's types, and writes the place of each value.
#[ffi]
pub unsafe fn ferrecs_add_quick(world: &mut NativeWorld, entity: u64, low: u64, high: u64, places: *mut u64) -> u32 {
    // SAFETY: by the crate's contract, there is a place for each type.
    let place = move |n: usize, address| unsafe { places.add(n).write(address) };
    outcome(world, |host| host.add_quick(host::entity(entity), Label(low, high), place))
}

/// Removes a label's types or, if an observer comes first, writes the place of the first one's value.
#[ffi]
pub fn ferrecs_remove_quick(world: &mut NativeWorld, entity: u64, low: u64, high: u64, place: &mut u64) -> u32 {
    outcome(world, |host| host.remove_quick(host::entity(entity), Label(low, high), |_, address| *place = address))
}

/// Despawns an entity.
#[ffi]
pub fn ferrecs_despawn_quick(world: &mut NativeWorld, entity: u64) -> u32 {
    outcome(world, |host| host.despawn_quick(host::entity(entity)))
}

/// Removes the type whose one observer the caller has called, without any other call on the world meanwhile.
#[ffi]
pub fn ferrecs_remove_announced_quick(world: &mut NativeWorld, entity: u64, token: u32) -> u32 {
    outcome(world, |host| host.remove_announced(host::entity(entity), Label((token as u16).into(), 0)))
}

/// Locks the world for the observer that a quick change asked for. `removes` is zero for an addition.
#[ffi]
pub fn ferrecs_hold_quick(world: &mut NativeWorld, entity: u64, token: u32, removes: u32) {
    contain_value(|| world.host.hold(host::entity(entity), host::component(token, 0), removes != 0));
}

/// Releases the lock of `ferrecs_hold_quick`, and finishes its change.
#[ffi]
pub fn ferrecs_resume_quick(world: &mut NativeWorld) -> u32 {
    outcome(world, host::HostWorld::resume_quick)
}

/// Queues commands and gives one, or gives zero if the world is unlocked or one of them is a mistake.
#[ffi]
pub unsafe fn ferrecs_queue_quick(world: &mut NativeWorld, commands: &EncodedCommands) -> u32 {
    // SAFETY: the crate's contract.
    contain_value(|| world.host.queue_quick(unsafe { commands.encoded() }).into())
}

/// Takes note that a despawn will follow. One if the entity lives and had none yet.
#[ffi]
pub fn ferrecs_mark_despawning(world: &mut NativeWorld, entity: u64) -> u32 {
    contain_value(|| world.host.mark_despawning(host::entity(entity)).into())
}

/// One if a despawn is queued for the entity.
#[ffi]
pub fn ferrecs_is_despawning_quick(world: &mut NativeWorld, entity: u64) -> u32 {
    contain_value(|| world.host.core().is_despawning(host::entity(entity)).into())
}

/// Takes a lock.
#[ffi]
pub fn ferrecs_lock_quick(world: &mut NativeWorld) {
    contain_value(|| world.host.core().lock());
}

/// Releases a lock and gives one, or gives zero if that takes `ferrecs_advance`.
#[ffi]
pub fn ferrecs_unlock_quick(world: &mut NativeWorld) -> u32 {
    contain_value(|| world.host.unlock_quick().into())
}

/// Plays back a command buffer, and points `spawned` at the entities of its spawns until the world's next call.
#[ffi]
pub unsafe fn ferrecs_play_back(
    world: &mut NativeWorld,
    commands: &EncodedCommands,
    amended: u32,
    spawned: &mut usize,
) -> u32 {
    contain(|| {
        // SAFETY: the crate's contract.
        let (outcome, entities) = world.host.play_back(unsafe { commands.encoded() }, amended != 0);
        *spawned = entities.as_ptr() as usize;
        outcome
    })
}

/// Runs commands, or queues them if the world is locked.
#[ffi]
pub unsafe fn ferrecs_submit(world: &mut NativeWorld, commands: &EncodedCommands) -> u32 {
    // SAFETY: the crate's contract.
    contain(|| world.host.submit(unsafe { commands.encoded() }))
}

/// Runs despawn commands although the world is locked.
#[ffi]
pub unsafe fn ferrecs_despawn_now(world: &mut NativeWorld, commands: &EncodedCommands) -> u32 {
    // SAFETY: the crate's contract.
    contain(|| world.host.despawn_now(unsafe { commands.encoded() }))
}

/// Spawns `count` entities with the items of one command, and writes the handle of the first.
///
/// If their rows are not consecutive, it points `scattered` at all handles, until the world next spawns.
#[ffi(export = "ferrecs_internal_spawn")]
pub unsafe fn ferrecs_spawn(
    world: &mut NativeWorld,
    template: &EncodedCommands,
    count: u32,
    first: &mut u64,
    scattered: &mut usize,
) -> u32 {
    contain(|| {
        // SAFETY: the crate's contract.
        let (spawned, is_consecutive) = world.host.spawn(count as usize, unsafe { template.encoded() })?;
        *first = spawned.first().map_or(0, |entity| entity.to_raw());
        *scattered = if is_consecutive { 0 } else { spawned.as_ptr() as usize };
        Ok(())
    })
}

/// Spawns a copy of an entity.
#[ffi(export = "ferrecs_internal_duplicate")]
pub fn ferrecs_duplicate(world: &mut NativeWorld, entity: u64, descendants: u32, copy: &mut u64) -> u32 {
    contain(|| world.host.duplicate(host::entity(entity), descendants != 0).map(|made| *copy = made.to_raw()))
}

/// Checks the last item of a batch command.
#[ffi]
pub unsafe fn ferrecs_batch_check(world: &mut NativeWorld, batch: &EncodedCommands) -> u32 {
    // SAFETY: the crate's contract.
    contain(|| world.host.check_batch(unsafe { batch.encoded() }))
}
