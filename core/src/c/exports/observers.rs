//! Callbacks that hear of changes.

use std::ffi::c_void;
use std::sync::Arc;

use crate::c::{Notification, ObserverCallback};
use crate::{Entity, Event};

use super::arguments::{Out, handle, null, opaque, unknown};
use super::callbacks::{UserData, ferrecs_destructor};
use super::components::ferrecs_id;
use super::entities::{ferrecs_entity, value_of};
use super::queries::ferrecs_query;
use super::status::{call, call_back, ferrecs_status};
use super::worlds::ferrecs_world;

/// A component has been added.
pub const FERRECS_ON_ADD: u32 = 1;
/// A component has been added or overwritten, other than through a pointer.
pub const FERRECS_ON_SET: u32 = 2;
/// A component is about to be removed, or its entity despawned.
pub const FERRECS_ON_REMOVE: u32 = 3;
/// A value has been given to `ferrecs_emit`.
pub const FERRECS_ON_EMIT: u32 = 4;

/// In the order of their numbers, from 1.
const EVENTS: [Event; 4] = [Event::Add, Event::Set, Event::Remove, Event::Emit];

/// A registered observer.
pub struct ferrecs_observer;

/// What an observer is told. Later releases may add members at the end.
#[repr(C)]
pub struct ferrecs_event {
    /// The world, which is locked.
    pub world: *mut ferrecs_world,
    /// The entity that it happened to.
    pub entity: ferrecs_entity,
    /// The component. For a relation, `id.key` is the target.
    pub id: ferrecs_id,
    /// The value, which is good until the callback returns.
    pub value: *const c_void,
    /// A `FERRECS_ON_` constant.
    pub kind: u32,
}

/// An observer's code. A status other than `FERRECS_OK` stops nothing, and is returned by the call that caused the
/// event.
pub type ferrecs_observer_fn =
    Option<unsafe extern "C" fn(event: *const ferrecs_event, user: *mut c_void) -> ferrecs_status>;

/// Calls `callback` whenever `kind`, a `FERRECS_ON_` constant, happens to a component that `id` selects, on an entity
/// that `filter` matches at that moment. Observers run in the order of their creation, and never nest: their changes
/// are applied after they return. `filter`, `destroy` and `observer` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_observer_new(
    world: *mut ferrecs_world,
    kind: u32,
    id: ferrecs_id,
    filter: *mut ferrecs_query,
    callback: ferrecs_observer_fn,
    user: *mut c_void,
    destroy: ferrecs_destructor,
    observer: *mut *mut ferrecs_observer,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `observer` has room for one result and `destroy` takes `user`, unless null.
        let (user, observer) = unsafe { (UserData::new(user, destroy), Out::optional(observer)) };
        let (world, callback) = (handle(world), callback.ok_or_else(|| null("callback"))?);
        let event = *EVENTS.get((kind as usize).wrapping_sub(1)).ok_or_else(|| unknown("event", kind))?;
        let callback: ObserverCallback = Arc::new(move |&Notification { entity, id, value }| {
            let (world, entity, id, value) = (opaque(world), entity.to_raw(), id.into(), value.cast());
            // SAFETY: C registered this function with this `user`, and the event outlives the call.
            call_back("an observer", || unsafe {
                callback(&ferrecs_event { world, entity, id, value, kind }, user.get())
            })
        });
        let filter = (!filter.is_null()).then(|| handle(filter));
        let made = world.read(|context| context.new_observer(event, id.into(), filter, &callback));
        made.map(|made| observer.set(opaque(made)))
    })
}

/// Removes an observer. Its own callback may do that.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_observer_free(observer: *mut ferrecs_observer) -> ferrecs_status {
    call(|| handle(observer).world().change(|context| context.remove_observer(handle(observer))).map(drop))
}

/// Stops or resumes an observer.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_observer_enable(observer: *mut ferrecs_observer, enabled: bool) -> ferrecs_status {
    call(|| handle(observer).world().read(|context| context.enable_observer(handle(observer), enabled)))
}

/// Hands a value of a component type to the observers of `FERRECS_ON_EMIT`. Under a lock it is queued.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_emit(
    world: *mut ferrecs_world,
    entity: ferrecs_entity,
    id: ferrecs_id,
    value: *const c_void,
    size: usize,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `value` has `size` bytes, unless null.
        let value = unsafe { value_of(id, value, size) }?;
        handle(world).change(|context| context.emit(Entity::from_raw(entity), value))
    })
}
