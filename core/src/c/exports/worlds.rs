//! Worlds and their locks.

use crate::c::Handle;

use super::arguments::{Out, handle, opaque};
use super::status::{ask, call, ferrecs_status};

/// A set of entities and their components, from `ferrecs_world_new` or lent by a host.
pub struct ferrecs_world;

/// Makes an empty world. It gives null if the process has 255 already.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_world_new() -> *mut ferrecs_world {
    let mut world = Handle::default();
    call(|| Handle::new_world().map(|made| world = made));
    opaque(world)
}

/// Frees a world with its queries, iterators, systems and observers. No observer fires. Its own callbacks may not.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_world_free(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).free_world())
}

/// Frees every empty archetype, and shrinks the columns that are less than half full. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_world_collect(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).change(|context| Ok(context.world.collect()?)))
}

/// Gives the number of living entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_count(world: *mut ferrecs_world, count: *mut usize) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `count` has room for one result, unless null.
        let count = unsafe { Out::required(count, "count") }?;
        handle(world).read(|context| Ok(context.world.len())).map(|living| count.set(living))
    })
}

/// Queues changes to entities until the matching `ferrecs_unlock`. Spawns, names, enabled bits and resources still take
/// effect at once. Locks nest. Iterators and callbacks lock the world too.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_lock(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).change(|context| context.lock()))
}

/// Releases a `ferrecs_lock`. The world's last lock applies all queued changes in order, and gives the first failure.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_unlock(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).change(|context| context.unlock()))
}

/// Whether changes are being queued.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_is_locked(world: *mut ferrecs_world) -> bool {
    ask(|| handle(world).read(|context| Ok(context.world.is_locked())))
}
