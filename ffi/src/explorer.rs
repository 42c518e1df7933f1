//! The explorer's server. Its thread never calls the caller: it only raises a flag in the caller's memory.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ferrecs::tooling::explorer::{Explorer, Options, PendingWrite, Write};
use ferrecs::{ComponentId, Entity, host};
use interoptopus::ffi;

use crate::host_calls::HostCalls;
use crate::schemas::NativeSchemas;
use crate::status::{contain_tool, contain_value};
use crate::worlds::NativeWorld;
use crate::{optional, slice};

crate::exports!(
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

/// How an explorer is set up. Texts are UTF-16.
#[ffi]
#[derive(Clone, Copy)]
pub struct ExplorerSettings {
    /// The address to listen on.
    pub bind: *const u16,
    /// The token, or null.
    pub token: *const u16,
    /// The world's name.
    pub name: *const u16,
    /// The length of `bind`.
    pub bind_length: u32,
    /// The length of `token`, or all ones for none.
    pub token_length: u32,
    /// The length of `name`.
    pub name_length: u32,
    /// The port.
    pub port: u16,
    /// One if requests may change the world.
    pub allow_writes: u16,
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

/// Starts an explorer. `flag` is the address of a `u32` that is set to one whenever requests wait, and that stays
/// valid until the explorer is freed.
#[ffi(export = "ferrecs_internal_explorer_start")]
pub unsafe fn ferrecs_explorer_start(options: &ExplorerSettings, flag: usize, native: &mut usize) -> u32 {
    // SAFETY: the crate's contract.
    let text = |first, length| String::from_utf16_lossy(unsafe { slice(first, length) });
    contain_tool(|| {
        let options = Options {
            bind: text(options.bind, options.bind_length),
            port: options.port,
            allow_writes: options.allow_writes != 0,
            token: optional(options.token_length).map(|length| text(options.token, length)),
            name: text(options.name, options.name_length),
        };
        // SAFETY: the caller's promise, and an explorer wakes nobody once it is dropped.
        let wake = move || unsafe { AtomicU32::from_ptr(flag as *mut u32) }.store(1, Ordering::SeqCst);
        let explorer = Explorer::start(options, wake)?;
        *native = Box::into_raw(Box::new(NativeExplorer { address: explorer.address(), explorer })) as usize;
        Ok(())
    })
}

/// The page's URL in UTF-8, readable until the explorer is freed.
#[ffi]
pub fn ferrecs_explorer_address(native: &NativeExplorer, length: &mut u32) -> *const u8 {
    *length = native.address.len() as u32;
    native.address.as_ptr()
}

/// Stops an explorer, waits for its thread, and frees it. Its pending writes stay valid.
#[ffi]
pub unsafe fn ferrecs_explorer_free(native: *mut NativeExplorer) {
    // SAFETY: the crate's contract.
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
) -> u32 {
    *write = NO_WRITE;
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

/// Answers the client of a write, and frees the write. `spawned` is zero, and `length` all ones, for none.
#[ffi]
pub unsafe fn ferrecs_explorer_finish(
    world: &mut NativeWorld,
    pending: usize,
    spawned: u64,
    failure: *const u16,
    length: u32,
) {
    contain_value(|| {
        // SAFETY: `pending` comes from `ferrecs_explorer_serve` and is finished once; the rest is the crate's contract.
        let (pending, failure) = unsafe {
            (Box::from_raw(pending as *mut PendingWrite), optional(length).map(|length| slice(failure, length)))
        };
        let spawned = (spawned != 0).then(|| host::entity(spawned));
        pending.finish(world.host.core(), failure.map(String::from_utf16_lossy).map_or(Ok(spawned), Err));
    });
}
