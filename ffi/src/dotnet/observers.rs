//! Observers, and the flush that says when they are due.

use ferrecs::{Event, host};
use interoptopus::ffi;

use super::constants::EVENTS;
use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Token};
use super::worlds::NativeWorld;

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
    fn new(firing: host::Firing, payload: *const u8) -> Self {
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

/// Releases a lock if asked to, and does a bounded part of `ferrecs_advance` that needs no column and leaves no notice.
/// Gives whether it got to an observer or to the end. If not, `ferrecs_advance` has to go on.
#[ffi]
pub fn ferrecs_quick_advance_leaf(world: &mut NativeWorld, release: Flag, due: &mut Firing) -> Flag {
    contain_value(|| match world.host.advance_quick(release != 0) {
        Some(firing) => {
            *due = Firing::new(firing, std::ptr::null());
            1
        }
        None => u32::from(!world.host.needs_advance()),
    })
}

/// Whether `ferrecs_advance` has anything to do.
#[ffi]
pub fn ferrecs_has_work_leaf(world: &mut NativeWorld) -> Flag {
    world.host.has_work().into()
}

/// Works through the queue until an observer is due. The world is then locked for that call. The status at the
/// end is the first failure of the whole flush.
#[ffi]
pub fn ferrecs_advance(world: &mut NativeWorld, due: &mut Firing) -> Code<Status> {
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
    happening: Code<Event>,
    ty: Token,
    key: u64,
    filter: u32,
    built_in: Flag,
) -> u32 {
    let filter = super::optional(filter);
    contain_value(|| {
        world.host.add_observer(
            EVENTS[happening.trailing_zeros() as usize],
            host::component(ty, key),
            filter,
            built_in != 0,
        )
    })
}

/// Stops or resumes an observer.
#[ffi(export = "ferrecs_internal_observer_enable")]
pub fn ferrecs_observer_enable(world: &mut NativeWorld, observer: u32, enabled: Flag) -> Code<Status> {
    contain(|| world.host.enable_observer(observer, enabled != 0))
}

/// Removes an observer.
#[ffi]
pub fn ferrecs_observer_remove(world: &mut NativeWorld, observer: u32) -> Code<Status> {
    contain(|| world.host.remove_observer(observer))
}

/// Has overwrites of a type keep the values that they replace, for their observers.
#[ffi]
pub fn ferrecs_keep_replaced(world: &mut NativeWorld, ty: Token) {
    contain_value(|| world.host.keep_replaced(super::component_type(ty)));
}

/// The block and the row of that value, for the observer that is due. The block is zero if there is none.
#[ffi]
pub fn ferrecs_replaced_leaf(world: &mut NativeWorld, ty: Token, block: &mut u32, row: &mut Index) {
    (*block, *row) = world.host.replaced(super::component_type(ty)).unwrap_or_default();
}
