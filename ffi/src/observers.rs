//! Observers, and the flush that says when they are due.

use ferrecs::host;
use interoptopus::ffi;

use crate::constants::EVENTS;
use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_has_work_quick,
    ferrecs_advance,
    ferrecs_advance_quick,
    ferrecs_observer_add,
    ferrecs_observer_edit
);

/// One call that an observer is due.
#[ffi]
#[derive(Clone, Copy)]
pub struct Firing {
    /// The entity, or zero if no call is due.
    pub entity: u64,
    /// The component's key.
    pub key: u64,
    /// An emitted value, readable until the world's next call.
    pub payload: *const u8,
    /// The observer, or zero for the hook of a behavior.
    pub observer: u32,
    /// The component's type.
    pub token: u32,
    /// What happened.
    pub happening: u32,
}

impl Firing {
    pub(crate) fn new(firing: host::Firing, payload: *const u8) -> Self {
        let (key, token) = (host::key_bits(firing.id.key()), host::type_token(firing.id.component_type()));
        Self {
            entity: firing.entity.to_raw(),
            key,
            payload,
            observer: firing.observer,
            token,
            happening: firing.event as u32,
        }
    }
}

/// Releases a lock if `release` is one, and does as much of `ferrecs_advance` as needs no column and leaves no
/// notice. Gives one if it got to an observer or to the end, and zero if `ferrecs_advance` has to go on.
#[ffi]
pub fn ferrecs_advance_quick(world: &mut NativeWorld, release: u32, due: &mut Firing) -> u32 {
    due.entity = 0;
    contain_value(|| match world.host.advance_quick(release != 0) {
        Some(firing) => {
            *due = Firing::new(firing, std::ptr::null());
            1
        }
        None => u32::from(!world.host.has_work() && world.host.journal().is_empty()),
    })
}

/// One if `ferrecs_advance` has anything to do.
#[ffi]
pub fn ferrecs_has_work_quick(world: &mut NativeWorld) -> u32 {
    world.host.has_work().into()
}

/// Works through the queue until an observer is due. The world is then locked for that call. The status at the
/// end is the first failure of the whole flush.
#[ffi]
pub fn ferrecs_advance(world: &mut NativeWorld, due: &mut Firing) -> u32 {
    due.entity = 0;
    contain(|| {
        if let Some((firing, payload)) = world.host.advance()? {
            *due = Firing::new(firing, payload.as_ptr().cast());
        }
        Ok(())
    })
}

/// Registers an observer and gives its number. `filter` is a query, or all ones for none.
#[ffi]
pub fn ferrecs_observer_add(
    world: &mut NativeWorld,
    happening: u32,
    token: u32,
    key: u64,
    filter: u32,
    built_in: u32,
) -> u32 {
    let filter = crate::optional(filter);
    contain_value(|| {
        world.host.add_observer(
            EVENTS[happening.trailing_zeros() as usize],
            host::component(token, key),
            filter,
            built_in != 0,
        )
    })
}

/// Stops an observer with zero, resumes it with one, or removes it with all ones.
#[ffi]
pub fn ferrecs_observer_edit(world: &mut NativeWorld, observer: u32, enabled: u32) -> u32 {
    contain(|| world.host.edit_observer(observer, crate::optional(enabled).map(|enabled| enabled != 0)))
}
