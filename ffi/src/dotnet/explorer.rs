//! The explorer's server. Its thread never calls the caller: it only raises a flag in the caller's memory.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ferrecs::tooling::Fault;
use ferrecs::tooling::explorer::{Explorer, Options, Outcome, Pending, Place, Task};
use ferrecs::tooling::wire::{Reader, units};
use ferrecs::{Entity, host};
use interoptopus::ffi;

use super::schemas::NativeSchemas;
use super::status::{Status, contain_tool, contain_value};
use super::types::{Address, Code, Flag, Index, Listing, Owned, RawEntity, Span, hand_out};
use super::worlds::NativeWorld;

super::numbered! {
    /// What a `NativeTask` asks for.
    TaskKind { Spawn, Despawn, Set, Edit, Remove, ResumeSystem, StopSystem, Read, Save }
}

super::numbered! {
    /// How a system's loop runs.
    Tier { Delegate, Inlined, Vector }
}

/// A running explorer.
#[ffi(opaque)]
pub struct NativeExplorer {
    explorer: Explorer,
    address: String,
}

/// Where a value is kept: in a component or, without an entity, in a resource.
#[derive(Clone, Copy, Default)]
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct ValuePlace {
    entity: u64,
    key: u64,
    token: u32,
}

impl From<Place> for ValuePlace {
    fn from(place: Place) -> Self {
        let token = host::type_token(place.ty());
        match place {
            Place::Component(entity, id) => Self { entity: entity.to_raw(), key: host::key_bits(id.key()), token },
            Place::Resource(_) => Self { token, ..Self::default() },
        }
    }
}

/// A task for the caller. Fields that do not apply are zero, and its pointers are valid until it is finished.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeTask {
    /// What `ferrecs_explorer_finish` takes, or zero if there is no task.
    pub pending: usize,
    /// The entity to despawn, the parent of a new one, or the system.
    pub subject: u64,
    /// The `ValuePlace` of each value that the task is about.
    pub places: usize,
    /// The graph or the edits of the value, or the new entity's name in UTF-16.
    pub data: usize,
    /// The length of that in bytes.
    pub length: u64,
    /// How many places there are.
    pub count: u32,
    /// A `TaskKind`.
    pub kind: u32,
}

/// What a `NativeTask` points into.
pub struct Handed {
    pending: Pending,
    places: Vec<ValuePlace>,
}

fn hand_over(pending: Pending) -> NativeTask {
    fn extent<T>(data: &[T]) -> (usize, u64) {
        (data.as_ptr() as usize, size_of_val(data) as u64)
    }
    let (kind, subject, places, (data, length)) = match *pending.task() {
        Task::Spawn { ref name, parent } => {
            (TaskKind::Spawn, parent.map_or(0, Entity::to_raw), vec![], name.as_deref().map_or((0, 0), extent))
        }
        Task::Despawn(entity) => (TaskKind::Despawn, entity.to_raw(), vec![], (0, 0)),
        Task::Set(place, ref graph) => (TaskKind::Set, 0, vec![place], extent(graph)),
        Task::Edit(place, ref edits) => (TaskKind::Edit, 0, vec![place], extent(edits)),
        Task::Remove(entity, id) => (TaskKind::Remove, 0, vec![Place::Component(entity, id)], (0, 0)),
        Task::EnableSystem(id, true) => (TaskKind::ResumeSystem, id.into(), vec![], (0, 0)),
        Task::EnableSystem(id, false) => (TaskKind::StopSystem, id.into(), vec![], (0, 0)),
        Task::Read(ref places) => (TaskKind::Read, 0, places.clone(), (0, 0)),
        Task::Save => (TaskKind::Save, 0, vec![], (0, 0)),
    };
    let handed = Handed { pending, places: places.into_iter().map(ValuePlace::from).collect() };
    let (places, count) = (handed.places.as_ptr() as usize, handed.places.len() as u32);
    NativeTask { pending: hand_out(handed), subject, places, data, length, count, kind: kind as u32 }
}

/// Each value is a flag, a count and that many bytes: its graph or, without the flag, a message in UTF-16.
fn values_in(mut answer: Reader) -> Result<Outcome, Fault> {
    let mut values = Vec::new();
    while !answer.0.is_empty() {
        let (is_graph, length) = (answer.flag()?, answer.number()?);
        let bytes = answer.take(length as usize)?;
        values.push(if is_graph {
            Ok(bytes.to_vec())
        } else {
            Err(String::from_utf16_lossy(&Vec::from_iter(units(bytes))))
        });
    }
    Ok(Outcome::Values(values))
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
        *native = hand_out(NativeExplorer { address: explorer.address(), explorer });
        Ok(())
    })
}

/// The page's URL in UTF-8.
#[ffi]
pub fn ferrecs_explorer_address(native: &NativeExplorer, address: &mut Listing<u8>) {
    address.show(native.address.as_bytes());
}

/// Stops an explorer, waits for its thread, and frees it. Its pending tasks stay valid.
#[ffi]
pub fn ferrecs_explorer_free(native: Owned<NativeExplorer>) {
    contain_value(|| drop(native));
}

/// Whether the frame that is about to begin may run. It need only be asked if the flag was up before the poll.
#[ffi]
pub fn ferrecs_explorer_admits_frame(native: &NativeExplorer) -> Flag {
    native.explorer.admits_frame().into()
}

/// Answers requests until none waits, the poll's time is up, or there is a task. `spent` is in seconds.
/// `tiers` has the `Tier` of each system at the position of its number.
#[ffi]
pub fn ferrecs_explorer_serve(
    native: &NativeExplorer,
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    tiers: &Span<u8>,
    spent: f64,
    task: &mut NativeTask,
) -> Code<Status> {
    contain_tool(|| {
        let tier_of = |system| Some(format!("{:?}", Tier::ALL[*tiers.get(system as usize)? as usize]));
        let pending =
            native.explorer.serve(world.host.core(), &schemas.current(), &tier_of, Duration::from_secs_f64(spent))?;
        pending.into_iter().for_each(|pending| *task = hand_over(pending));
        Ok(())
    })
}

/// Answers the client of a task, and frees the task. `spawned` is zero, and `failure` null, for none. `answer` has the
/// values or the scene that it asked for.
#[ffi]
pub fn ferrecs_explorer_finish(
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    handed: Owned<Handed>,
    spawned: RawEntity,
    answer: &Span<u8>,
    failure: &Span<u16>,
) {
    contain_value(|| {
        let pending = handed.0.pending;
        let outcome = match (failure.optional(), pending.task()) {
            (Some(failure), _) => Outcome::Failed(String::from_utf16_lossy(failure)),
            (_, Task::Read(_)) => values_in(Reader(answer)).unwrap_or_else(|fault| Outcome::Failed(fault.to_string())),
            (_, Task::Save) => Outcome::Scene(answer.to_vec()),
            _ => super::optional_entity(spawned).map_or(Outcome::Done, Outcome::Spawned),
        };
        pending.finish(world.host.core(), &schemas.current(), outcome);
    });
}
