//! Worlds, their types, aspects and memory.

use std::ffi::c_void;

use ferrecs::ComponentType;
use ferrecs::host::{self, Block, ColumnAllocator, HostWorld, Layout, Notice, Placement, Relocations};
use interoptopus::ffi;

use super::loans::Loan;
use super::optional;
use super::status::{Status, contain, contain_value};
use super::types::{Address, Code, Flag, Index, Listing, Owned, RawEntity, Span, Token, hand_out};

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
    /// Where row zero is in the block's array.
    pub first: u32,
}

/// Gives a column's address. It writes its handle, which stays zero if memory has run out, and then its first position.
type Allocate =
    unsafe extern "C" fn(context: usize, token: u32, capacity: u32, placement: u32, named: *mut [u32; 2]) -> *mut u8;

/// Writes up to `room` offsets of a type's entities, and gives their number, or all ones if memory has run out.
type ListEntityFields = unsafe extern "C" fn(token: u32, offsets: *mut u32, room: u32) -> u32;

struct Callback {
    allocate: Allocate,
    list_entity_fields: ListEntityFields,
    context: usize,
}

// SAFETY: `ferrecs_world_new` asks of its caller what the trait asks of an allocator.
unsafe impl ColumnAllocator for Callback {
    fn allocate(&mut self, ty: ComponentType, capacity: u32, placement: Placement) -> Option<Block> {
        let (token, mut named) = (host::type_token(ty), [0; 2]);
        // SAFETY: the function is valid while its world is in use.
        let data = unsafe { (self.allocate)(self.context, token, capacity, placement as u32, &raw mut named) };
        let [handle, first] = named;
        (handle != 0).then_some(Block { data, handle, first })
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
pub fn ferrecs_type_register(
    number: Index,
    size: Index,
    has_references: u32,
    sparse: Flag,
    token: &mut u32,
) -> Code<Status> {
    let layout = match (has_references, size) {
        (1, _) => Layout::Managed,
        (2, _) => Layout::Behavior,
        (_, 0) => Layout::Empty,
        _ => Layout::Bytes { size, align: 1 },
    };
    let register = if sparse == 0 { host::register_type } else { host::register_sparse_type };
    contain(|| register(number, layout).map(|ty| *token = host::type_token(ty)))
}

/// Makes a world.
///
/// # Safety
/// The functions are an `Allocate` and a `ListEntityFields` that keep the promises of a `ColumnAllocator`.
#[ffi(export = "ferrecs_internal_world_new")]
pub unsafe fn ferrecs_world_new(
    capacity: Index,
    allocate: *const c_void,
    list_entity_fields: *const c_void,
    context: Address,
    world: &mut Address,
    tag: &mut u64,
) -> Code<Status> {
    // SAFETY: the caller passes a function of this type.
    let allocate = unsafe { std::mem::transmute::<*const c_void, Allocate>(allocate) };
    // SAFETY: the caller passes a function of this type too.
    let list_entity_fields = unsafe { std::mem::transmute::<*const c_void, ListEntityFields>(list_entity_fields) };
    contain(|| {
        let host = HostWorld::new(capacity as usize, Box::new(Callback { allocate, list_entity_fields, context }))?;
        *tag = host.tag();
        *world = hand_out(NativeWorld { loan: None, host });
        Ok(())
    })
}

/// Frees a world without calling its allocator.
#[ffi(export = "ferrecs_internal_world_free")]
pub fn ferrecs_world_free(world: Owned<NativeWorld>) {
    contain_value(|| drop(world));
}

/// Lets another world have this one's slot.
#[ffi]
pub fn ferrecs_release_slot(world: &mut NativeWorld) {
    contain_value(|| {
        world.loan = None;
        world.host.release_slot();
    });
}

/// Follows the movable blocks, of which each that has moved has its address at the position of its handle.
///
/// # Safety
/// Those blocks are at these addresses, with all that they held, and every other address is zero.
#[ffi]
pub unsafe fn ferrecs_relocate(world: &mut NativeWorld, addresses: &Span<u64>) {
    let addresses = addresses.iter().map(|&address| std::ptr::with_exposed_provenance_mut(address as usize));
    contain_value(|| {
        let addresses = Vec::from_iter(addresses);
        // SAFETY: the caller has promised what the addresses are.
        world.host.relocate(unsafe { Relocations::new(&addresses) });
    });
}

/// Says whether a type needs an owning aspect before it is used.
#[ffi]
pub fn ferrecs_set_strict(world: &mut NativeWorld, strict: Flag) {
    world.host.set_strict(strict != 0);
}

/// Gives types to an aspect, which is added if it is the next.
#[ffi]
pub fn ferrecs_own(world: &mut NativeWorld, aspect: Index, tokens: &Span<u32>) -> Code<Status> {
    let types = tokens.iter().map(|&token| super::component_type(token));
    contain(|| world.host.own(aspect, &types.collect::<Vec<_>>()))
}

/// Frees empty archetypes and shrinks columns.
#[ffi]
pub fn ferrecs_collect(world: &mut NativeWorld) -> Code<Status> {
    contain(|| world.host.core().collect())
}

/// The number of archetypes in an aspect.
#[ffi]
pub fn ferrecs_archetype_count(world: &mut NativeWorld, aspect: Index) -> Index {
    contain_value(|| world.host.archetypes_in(aspect) as u32)
}

/// The number of living entities.
#[ffi]
pub fn ferrecs_entity_count_leaf(world: &mut NativeWorld) -> Index {
    contain_value(|| world.host.core().len() as u32)
}

/// Whether changes are being queued.
#[ffi]
pub fn ferrecs_is_locked_leaf(world: &mut NativeWorld) -> Flag {
    world.host.core().is_locked().into()
}

/// Whether an archetype or a query mentions the link.
#[ffi]
pub fn ferrecs_mentions_leaf(world: &mut NativeWorld, key: u64) -> Flag {
    contain_value(|| world.host.mentions(super::key(key)).into())
}

/// Writes as many of an archetype's columns as fit, the entity column first, and gives their number.
#[ffi]
pub fn ferrecs_archetype_describe(
    world: &mut NativeWorld,
    archetype: Index,
    edition: &mut u32,
    capacity: &mut Index,
    columns: &mut Span<ColumnInfo>,
) -> Index {
    contain_value(|| {
        let description = world.host.describe(archetype);
        (*edition, *capacity) = (description.edition, description.capacity);
        for (column, (id, Block { handle, first, .. })) in columns.iter_mut().zip(description.columns) {
            let (key, token) = (host::key_bits(id.key()), host::type_token(id.component_type()));
            *column = ColumnInfo { key, token, handle, first };
        }
        description.width as u32 + 1
    })
}

/// Gives whether the entity's archetype has a component that the key selects. It writes the handle of the first one's
/// block, which is zero for an empty type, and the position of the entity's value in that block's array.
#[ffi]
pub fn ferrecs_find_cell(
    world: &mut NativeWorld,
    entity: RawEntity,
    ty: Token,
    key: u64,
    block: &mut u32,
    position: &mut Index,
) -> Flag {
    contain_value(|| {
        let cell = world.host.find_cell(host::entity(entity), host::component(ty, key));
        cell.map(|cell| (*block, *position) = cell).is_some().into()
    })
}

/// Hands over the pending notices.
#[ffi]
pub fn ferrecs_notices_take_leaf(world: &mut NativeWorld, notices: &mut Listing<Notice>) {
    let journal = world.host.journal();
    // One load of both the address and the length would wait for the store of the length to leave the processor.
    notices.show(&journal[..std::hint::black_box(journal.len())]);
    journal.clear();
}

/// Checks every invariant. It writes what fits of the first finding, in UTF-8, and gives that length.
#[ffi]
pub fn ferrecs_audit(world: &mut NativeWorld, text: &mut Span<u8>) -> Index {
    let outcome = contain_value(|| Some(host::audit(world.host.core())));
    let finding = outcome.map_or("the check itself panicked".to_owned(), |outcome| outcome.err().unwrap_or_default());
    let length = finding.len().min(text.len());
    text[..length].copy_from_slice(&finding.as_bytes()[..length]);
    length as u32
}
