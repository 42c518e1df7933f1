//! The explorer's server. Its thread never calls the caller: it only raises a flag in the caller's memory.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ferrecs::tooling::explorer::{Explorer, Options, PendingWrite, Write};
use ferrecs::{ComponentId, Entity, host};
use interoptopus::ffi;

use super::host_calls::HostCalls;
use super::schemas::NativeSchemas;
use super::status::{Status, contain_tool, contain_value};
use super::types::{Address, Code, Flag, Index, Listing, RawEntity, Span};
use super::worlds::NativeWorld;

super::exports!(
    ferrecs_explorer_start,
    ferrecs_explorer_address,
    ferrecs_explorer_free,
    ferrecs_explorer_serve,
    ferrecs_explorer_finish
);

/// What a `NativeWrite` asks for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WriteKind {
    Spawn,
    Despawn,
    Set,
    Remove,
    SetResource,
    ResumeSystem,
    StopSystem,
}

pub(crate) const WRITE_KINDS: [WriteKind; 7] = {
    use WriteKind::*;
    [Spawn, Despawn, Set, Remove, SetResource, ResumeSystem, StopSystem]
};

/// A running explorer.
#[ffi(opaque)]
pub struct NativeExplorer {
    explorer: Explorer,
    address: String,
}

/// A write for the caller to apply. Fields that do not apply are zero.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeWrite {
    /// What `ferrecs_explorer_finish` takes, or zero if there is no write.
    pub pending: usize,
    /// The entity, or the parent of a new one.
    pub entity: u64,
    /// The component's key.
    pub key: u64,
    /// The wire form of the value, or the new entity's name in UTF-16. It is valid until the write is finished.
    pub data: *const u8,
    /// The length of that in bytes.
    pub length: u64,
    /// The type's token, or the system.
    pub number: u32,
    /// A `WriteKind`.
    pub kind: u32,
}

const NO_WRITE: NativeWrite =
    NativeWrite { pending: 0, entity: 0, key: 0, data: std::ptr::null(), length: 0, number: 0, kind: 0 };

fn describe(write: &Write) -> NativeWrite {
    fn holding<T>(data: &[T], rest: NativeWrite) -> NativeWrite {
        NativeWrite { data: data.as_ptr().cast(), length: size_of_val(data) as u64, ..rest }
    }
    let of = |kind: WriteKind, entity: Option<Entity>, number| NativeWrite {
        kind: kind as u32,
        entity: entity.map_or(0, Entity::to_raw),
        number,
        ..NO_WRITE
    };
    let on = |kind, entity, id: ComponentId| NativeWrite {
        key: host::key_bits(id.key()),
        ..of(kind, Some(entity), host::type_token(id.component_type()))
    };
    match *write {
        Write::Spawn { name: Some(ref name), parent } => holding(name, of(WriteKind::Spawn, parent, 0)),
        Write::Spawn { name: None, parent } => of(WriteKind::Spawn, parent, 0),
        Write::Despawn(entity) => of(WriteKind::Despawn, Some(entity), 0),
        Write::Set(entity, id, ref wire) => holding(wire, on(WriteKind::Set, entity, id)),
        Write::Remove(entity, id) => on(WriteKind::Remove, entity, id),
        Write::SetResource(ty, ref wire) => holding(wire, of(WriteKind::SetResource, None, host::type_token(ty))),
        Write::EnableSystem(id, true) => of(WriteKind::ResumeSystem, None, id),
        Write::EnableSystem(id, false) => of(WriteKind::StopSystem, None, id),
    }
}

/// Starts an explorer. Its texts are UTF-16, and the token may be null.
///
/// # Safety
/// `flag` is the address of a `u32`, to be set to one whenever requests wait, that is valid until the explorer is freed.
#[ffi(export = "ferrecs_internal_explorer_start")]
pub unsafe fn ferrecs_explorer_start(
    bind: &Span<u16>,
    port: Index,
    allow_writes: Flag,
    token: &Span<u16>,
    name: &Span<u16>,
    flag: Address,
    native: &mut Address,
) -> Code<Status> {
    contain_tool(|| {
        let options = Options {
            bind: String::from_utf16_lossy(bind),
            port: port as u16,
            allow_writes: allow_writes != 0,
            token: token.optional().map(String::from_utf16_lossy),
            name: String::from_utf16_lossy(name),
        };
        // SAFETY: the caller's promise, and an explorer wakes nobody once it is dropped.
        let wake = move || unsafe { AtomicU32::from_ptr(flag as *mut u32) }.store(1, Ordering::SeqCst);
        let explorer = Explorer::start(options, wake)?;
        *native = Box::into_raw(Box::new(NativeExplorer { address: explorer.address(), explorer })) as usize;
        Ok(())
    })
}

/// The page's URL in UTF-8.
#[ffi]
pub fn ferrecs_explorer_address(native: &NativeExplorer, address: &mut Listing<u8>) {
    address.show(native.address.as_bytes());
}

/// Stops an explorer, waits for its thread, and frees it. Its pending writes stay valid.
///
/// # Safety
/// It comes from `ferrecs_explorer_start`, and is not used again.
#[ffi]
pub unsafe fn ferrecs_explorer_free(native: *mut NativeExplorer) {
    // SAFETY: `ferrecs_explorer_start` made this box, and the caller gives it up.
    contain_value(|| drop(unsafe { Box::from_raw(native) }));
}

/// Answers requests until none waits, the poll's time is up, or there is a write. `spent` is in seconds.
#[ffi]
pub fn ferrecs_explorer_serve(
    native: &NativeExplorer,
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    calls: &HostCalls,
    spent: f64,
    write: &mut NativeWrite,
) -> Code<Status> {
    contain_tool(|| {
        let (schemas, mut calls) = (schemas.current(), *calls);
        if let Some(pending) =
            native.explorer.serve(world.host.core(), &schemas, &mut calls, Duration::from_secs_f64(spent))?
        {
            *write = describe(pending.write());
            write.pending = Box::into_raw(Box::new(pending)) as usize;
        }
        Ok(())
    })
}

/// Answers the client of a write, and frees the write. `spawned` is zero, and `failure` null, for none.
///
/// # Safety
/// `pending` comes from `ferrecs_explorer_serve`, and is not used again.
#[ffi]
pub unsafe fn ferrecs_explorer_finish(
    world: &mut NativeWorld,
    pending: Address,
    spawned: RawEntity,
    failure: &Span<u16>,
) {
    contain_value(|| {
        // SAFETY: `ferrecs_explorer_serve` made this box, and the caller gives it up.
        let pending = unsafe { Box::from_raw(pending as *mut PendingWrite) };
        let outcome = failure.optional().map(String::from_utf16_lossy).map_or(Ok(super::optional_entity(spawned)), Err);
        pending.finish(world.host.core(), outcome);
    });
}
