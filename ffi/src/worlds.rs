//! Worlds, their types, aspects and memory.

use std::ffi::c_void;

use ferrecs::ComponentType;
use ferrecs::host::{self, Block, ColumnAllocator, HostWorld, Layout};
use interoptopus::ffi;

use crate::loans::Loan;
use crate::status::{contain, contain_value};
use crate::{optional, slice};

crate::exports!(
    ferrecs_type_register,
    ferrecs_world_new,
    ferrecs_world_free,
    ferrecs_world_release_slot,
    ferrecs_world_set_strict,
    ferrecs_world_own,
    ferrecs_world_collect,
    ferrecs_world_archetypes,
    ferrecs_world_count_quick,
    ferrecs_world_is_locked_quick,
    ferrecs_world_mentions_quick,
    ferrecs_world_audit,
    ferrecs_archetype_describe,
    ferrecs_notices_take_quick,
);

/// A world whose columns belong to the caller.
#[ffi(opaque)]
pub struct NativeWorld {
    /// It comes first, so that it ends before the world gives up its slot.
    pub(crate) loan: Option<Loan>,
    pub(crate) host: HostWorld,
}

/// One column of an archetype.
#[ffi]
#[derive(Clone, Copy)]
pub struct ColumnInfo {
    /// The component's key.
    pub key: u64,
    /// The component's type.
    pub token: u32,
    /// The caller's name for the column's block. Zero for an empty type.
    pub handle: u32,
}

/// Gives a column's address and writes its handle, which stays zero if memory has run out.
type Allocate = unsafe extern "C" fn(context: usize, token: u32, capacity: u32, handle: *mut u32) -> *mut u8;

/// Writes up to `room` offsets of a type's entities, and gives their number, or all ones if memory has run out.
type ListEntityFields = unsafe extern "C" fn(token: u32, offsets: *mut u32, room: u32) -> u32;

struct Callback {
    allocate: Allocate,
    list_entity_fields: ListEntityFields,
    context: usize,
}

// SAFETY: `ferrecs_world_new` asks of its caller what the trait asks of an allocator.
unsafe impl ColumnAllocator for Callback {
    fn allocate(&mut self, ty: ComponentType, capacity: u32) -> Option<Block> {
        let mut handle = 0;
        // SAFETY: the function is valid while its world is in use.
        let data = unsafe { (self.allocate)(self.context, host::type_token(ty), capacity, &raw mut handle) };
        (handle != 0).then_some(Block { data, handle })
    }

    fn entity_fields(&mut self, ty: ComponentType) -> Option<Vec<u32>> {
        let list = |offsets: &mut [u32]| {
            // SAFETY: the function is valid while its world is in use, and is told how much room it has.
            optional(unsafe {
                (self.list_entity_fields)(host::type_token(ty), offsets.as_mut_ptr(), offsets.len() as u32)
            })
        };
        let mut offsets = vec![0; list(&mut [])? as usize];
        if !offsets.is_empty() {
            list(&mut offsets)?;
        }
        Some(offsets)
    }
}

/// Registers the type that the caller numbers `number`. `has_references` is 1 for a managed type and 2 for a behavior.
#[ffi]
pub fn ferrecs_type_register(number: u32, size: u32, has_references: u32, token: &mut u32) -> u32 {
    let layout = match (has_references, size) {
        (1, _) => Layout::Managed,
        (2, _) => Layout::Behavior,
        (_, 0) => Layout::Empty,
        _ => Layout::Bytes { size, align: 1 },
    };
    contain(|| host::register_type(number, layout).map(|ty| *token = host::type_token(ty)))
}

/// Makes a world. Its functions are an `Allocate` and a `ListEntityFields` that keep the promises of a `ColumnAllocator`.
#[ffi(export = "ferrecs_internal_world_new")]
pub unsafe fn ferrecs_world_new(
    capacity: u32,
    allocate: *const c_void,
    list_entity_fields: *const c_void,
    context: usize,
    world: &mut usize,
    tag: &mut u64,
) -> u32 {
    // SAFETY: the caller passes a function of this type.
    let allocate = unsafe { std::mem::transmute::<*const c_void, Allocate>(allocate) };
    // SAFETY: the caller passes a function of this type too.
    let list_entity_fields = unsafe { std::mem::transmute::<*const c_void, ListEntityFields>(list_entity_fields) };
    contain(|| {
        let host = HostWorld::new(capacity as usize, Box::new(Callback { allocate, list_entity_fields, context }))?;
        *tag = host.tag();
        *world = Box::into_raw(Box::new(NativeWorld { loan: None, host })) as usize;
        Ok(())
    })
}

/// Frees a world without calling its allocator.
#[ffi(export = "ferrecs_internal_world_free")]
pub unsafe fn ferrecs_world_free(world: *mut NativeWorld) {
    // SAFETY: the crate's contract.
    contain_value(|| drop(unsafe { Box::from_raw(world) }));
}

/// Lets another world have this one's slot.
#[ffi]
pub fn ferrecs_world_release_slot(world: &mut NativeWorld) {
    contain_value(|| {
        world.loan = None;
        world.host.release_slot();
    });
}

/// Says whether a type needs an owning aspect before it is used.
#[ffi]
pub fn ferrecs_world_set_strict(world: &mut NativeWorld, strict: u32) {
    world.host.set_strict(strict != 0);
}

/// Gives types to an aspect, which is added if it is the next.
#[ffi]
pub unsafe fn ferrecs_world_own(world: &mut NativeWorld, aspect: u32, tokens: *const u32, count: u32) -> u32 {
    // SAFETY: the crate's contract.
    let types = unsafe { slice(tokens, count) }.iter().map(|&token| crate::component_type(token));
    contain(|| world.host.own(aspect, &types.collect::<Vec<_>>()))
}

/// Frees empty archetypes and shrinks columns.
#[ffi(export = "ferrecs_internal_world_collect")]
pub fn ferrecs_world_collect(world: &mut NativeWorld) -> u32 {
    contain(|| world.host.core().collect())
}

/// The number of archetypes in an aspect.
#[ffi]
pub fn ferrecs_world_archetypes(world: &mut NativeWorld, aspect: u32) -> u32 {
    contain_value(|| world.host.archetypes_in(aspect) as u32)
}

/// The number of living entities.
#[ffi]
pub fn ferrecs_world_count_quick(world: &mut NativeWorld) -> u32 {
    contain_value(|| world.host.core().len() as u32)
}

/// One if changes are being queued.
#[ffi]
pub fn ferrecs_world_is_locked_quick(world: &mut NativeWorld) -> u32 {
    world.host.core().is_locked().into()
}

/// One if an archetype or a query mentions the link.
#[ffi]
pub fn ferrecs_world_mentions_quick(world: &mut NativeWorld, key: u64) -> u32 {
    contain_value(|| world.host.mentions(host::component(0, key).key()).into())
}

/// Writes as many of an archetype's columns as fit, the entity column first, and gives their number.
#[ffi]
pub unsafe fn ferrecs_archetype_describe(
    world: &mut NativeWorld,
    archetype: u32,
    serial: &mut u32,
    columns: *mut ColumnInfo,
    capacity: u32,
) -> u32 {
    contain_value(|| {
        let description = world.host.describe(archetype);
        *serial = description.serial;
        description.columns.fold(0, |count, (id, handle)| {
            if count < capacity {
                let info =
                    ColumnInfo { key: host::key_bits(id.key()), token: host::type_token(id.component_type()), handle };
                // SAFETY: the crate's contract, and the position was checked.
                unsafe { columns.add(count as usize).write(info) }
            }
            count + 1
        })
    })
}

/// Hands over the pending notices, six 32-bit fields each. They stay readable until the world's next call.
#[ffi]
pub fn ferrecs_notices_take_quick(world: &mut NativeWorld, count: &mut usize) -> *const u32 {
    let journal = world.host.journal();
    *count = journal.len();
    journal.clear();
    journal.as_ptr().cast()
}

/// Checks every invariant. It writes what fits of the first finding, in UTF-8, and gives that length.
#[ffi]
pub unsafe fn ferrecs_world_audit(world: &mut NativeWorld, text: *mut u8, capacity: u32) -> u32 {
    let outcome = contain_value(|| Some(host::audit(world.host.core())));
    let finding = outcome.map_or("the check itself panicked".to_owned(), |outcome| outcome.err().unwrap_or_default());
    let length = finding.len().min(capacity as usize);
    // SAFETY: the crate's contract, and the length is within the capacity.
    unsafe { text.copy_from_nonoverlapping(finding.as_ptr(), length) };
    length as u32
}
