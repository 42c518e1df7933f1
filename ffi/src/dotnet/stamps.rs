//! Change stamps.

use ferrecs::{Entity, host};
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Listing, Span, Token};
use super::worlds::NativeWorld;
use super::{component_type, optional};

/// Who asks what has changed, and since when.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeSince {
    /// The stamp.
    pub stamp: u64,
    /// The stamp of the system's current run.
    pub run: u64,
    /// The system that asks, or all ones for none.
    pub system: u32,
}

impl NativeSince {
    pub(super) fn decode(self) -> host::Since {
        host::Since { stamp: self.stamp, system: optional(self.system).map(|id| (id, self.run)) }
    }
}

/// A stamp that is later than every change so far, and earlier than every one to come.
#[ffi]
pub fn ferrecs_stamp_next_leaf(world: &mut NativeWorld) -> u64 {
    contain_value(|| world.host.next_stamp())
}

/// Starts keeping change stamps for a type that a system will ask about.
#[ffi]
pub fn ferrecs_stamp_track(world: &mut NativeWorld, ty: Token) -> Code<Status> {
    contain(|| world.host.track(component_type(ty)))
}

/// Keeps a type's change stamps from now on, and gives the handle of their words.
#[ffi]
pub fn ferrecs_stamp_log(world: &mut NativeWorld, ty: Token, words: &mut u32) -> Code<Status> {
    contain(|| world.host.log_changes(component_type(ty)).map(|handle| *words = handle))
}

/// Stamps a component of these entities.
#[ffi]
pub fn ferrecs_stamp_lend(world: &mut NativeWorld, entities: &Span<Entity>, ty: Token, key: u64, stamp: u64) {
    contain_value(|| world.host.lend(entities, host::component(ty, key), stamp));
}

/// Shows the entities to whose plain component write access has been handed out since the last call.
#[ffi]
pub fn ferrecs_stamp_take_lent(world: &mut NativeWorld, ty: Token, entities: &mut Listing<Entity>) {
    contain_value(|| entities.show(world.host.take_lent(component_type(ty))));
}

/// Whether a component has changed for any row of an archetype, or any row has arrived there.
#[ffi]
pub fn ferrecs_stamp_changed(
    world: &mut NativeWorld,
    archetype: Index,
    ty: Token,
    key: u64,
    since: &NativeSince,
    changed: &mut Flag,
) -> Code<Status> {
    contain(|| {
        *changed = world.host.changed_since(archetype, host::component(ty, key), since.decode())?.into();
        Ok(())
    })
}

/// Shows the entities that have lost a component of a type since a system's last run.
#[ffi]
pub fn ferrecs_stamp_removed(
    world: &mut NativeWorld,
    ty: Token,
    since: &NativeSince,
    entities: &mut Listing<Entity>,
) -> Code<Status> {
    contain(|| world.host.removed_since(component_type(ty), since.decode()).map(|removed| entities.show(removed)))
}
