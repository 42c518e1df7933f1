//! One value for each type in a world.

use std::ffi::c_void;

use super::arguments::{Out, copy_value, handle, null};
use super::components::ferrecs_id;
use super::status::{ask, call, ferrecs_status};
use super::worlds::ferrecs_world;

/// Adds or overwrites the world's one value of a component type. This happens at once, even in a locked world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_set_resource(
    world: *mut ferrecs_world,
    id: ferrecs_id,
    value: *const c_void,
    size: usize,
) -> ferrecs_status {
    call(|| {
        if value.is_null() && size > 0 {
            return Err(null("value"));
        }
        // SAFETY: the module's contract, and the size is checked. The value may be the resource itself.
        let write = |place: *mut u8| unsafe { copy_value(value, place.cast(), size) };
        handle(world).read(|context| context.place_resource(id.into(), size).and_then(write))
    })
}

/// Points at a resource, to read or write it. The pointer is good until the resource is removed, by a call
/// or by a restore.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_ref_resource(
    world: *mut ferrecs_world,
    id: ferrecs_id,
    size: usize,
    value: *mut *mut c_void,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `value` has room for one result, unless null.
        let value = unsafe { Out::required(value, "value") }?;
        handle(world).read(|context| context.resource(id.into(), size)).map(|at| value.set(at.cast()))
    })
}

/// Whether the world has the resource.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_has_resource(world: *mut ferrecs_world, id: ferrecs_id) -> bool {
    ask(|| handle(world).read(|context| context.has_resource(id.into())))
}

/// Removes a resource that the world has.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_remove_resource(world: *mut ferrecs_world, id: ferrecs_id) -> ferrecs_status {
    call(|| handle(world).read(|context| context.remove_resource(id.into())))
}
