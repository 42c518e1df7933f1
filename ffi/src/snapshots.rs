//! Snapshots. The steps of a restore are those that `ferrecs::tooling::snapshot` lists.

use ferrecs::tooling::snapshot::{self, Cells, Snapshot};
use ferrecs::{Key, host};
use interoptopus::ffi;

use crate::buffers::OwnedBytes;
use crate::host_calls::HostCalls;
use crate::observers::Firing;
use crate::schemas::NativeSchemas;
use crate::slice;
use crate::status::{contain_tool, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(
    ferrecs_snapshot_new,
    ferrecs_snapshot_free,
    ferrecs_snapshot_survey,
    ferrecs_snapshot_commit,
    ferrecs_snapshot_note_waiting,
    ferrecs_snapshot_from_bytes,
    ferrecs_snapshot_to_bytes,
    ferrecs_snapshot_prepare,
    ferrecs_snapshot_restore,
    ferrecs_snapshot_parts,
    ferrecs_farewell_begin,
    ferrecs_farewell_next,
    ferrecs_greet,
);

/// A snapshot. It is in one call at a time.
#[ffi(opaque)]
#[derive(Default)]
pub struct NativeSnapshot {
    snapshot: Snapshot,
    cells: Vec<SnapshotCells>,
    links: Vec<SnapshotLink>,
    surveyed: Vec<SnapshotCells>,
}

/// One managed column that has rows, or one resource.
#[ffi]
#[derive(Clone, Copy)]
pub struct SnapshotCells {
    /// The values' wire form, or null if the caller keeps copies of its own.
    pub wire: *const u8,
    /// The length of that.
    pub length: u64,
    /// The entity of each row of a column.
    pub entities: *const u64,
    /// The rows whose behaviors have yet to start.
    pub waiting: *const u32,
    /// The number of those.
    pub waiting_count: u32,
    /// The values' type.
    pub token: u32,
    /// The number of values.
    pub count: u32,
    /// The column's block as of the last survey or restore, or zero for a resource.
    pub block: u32,
    /// One if the values are the objects of a link.
    pub is_link: u32,
}

impl From<Cells<'_>> for SnapshotCells {
    fn from(own: Cells) -> Self {
        Self {
            wire: own.wire.map_or(std::ptr::null(), <[u8]>::as_ptr),
            length: own.wire.map_or(0, <[u8]>::len) as u64,
            entities: own.entities.as_ptr().cast(),
            waiting: own.waiting.as_ptr(),
            waiting_count: own.waiting.len() as u32,
            token: host::type_token(own.ty),
            count: own.count,
            block: own.block,
            is_link: own.is_link.into(),
        }
    }
}

/// One key of a tag or a link.
#[ffi]
#[derive(Clone, Copy)]
pub struct SnapshotLink {
    /// The key that it was captured with, or zero in a snapshot from bytes.
    pub key: u64,
    /// A tag's text, in UTF-16.
    pub text: *const u16,
    /// The length of that.
    pub length: u64,
}

/// The caller's share of a snapshot. It is readable until the snapshot is next captured, prepared or listed.
#[ffi]
#[derive(Clone, Copy)]
pub struct SnapshotParts {
    /// The columns, and then the resources.
    pub cells: *const SnapshotCells,
    /// The keys.
    pub links: *const SnapshotLink,
    /// About how many bytes the snapshot holds.
    pub memory: u64,
    /// The number of columns.
    pub column_count: u32,
    /// The number of columns and resources.
    pub cell_count: u32,
    /// The number of keys.
    pub link_count: u32,
}

/// Makes an empty snapshot.
#[ffi(export = "ferrecs_internal_snapshot_new")]
pub fn ferrecs_snapshot_new() -> *mut NativeSnapshot {
    Box::into_raw(Box::default())
}

/// Frees a snapshot.
#[ffi(export = "ferrecs_internal_snapshot_free")]
pub unsafe fn ferrecs_snapshot_free(native: *mut NativeSnapshot) {
    // SAFETY: the crate's contract.
    contain_value(|| drop(unsafe { Box::from_raw(native) }));
}

/// Begins to take a world's state, and points `cells` at what the caller has to copy before the commit.
#[ffi]
pub fn ferrecs_snapshot_survey(
    native: &mut NativeSnapshot,
    world: &mut NativeWorld,
    calls: &HostCalls,
    cells: &mut usize,
    count: &mut u32,
) -> u32 {
    contain_tool(|| {
        native.snapshot.survey(world.host.core(), &mut { *calls })?;
        native.surveyed.clear();
        native.surveyed.extend(native.snapshot.surveyed().map(SnapshotCells::from));
        (*cells, *count) = (native.surveyed.as_ptr() as usize, native.surveyed.len() as u32);
        Ok(())
    })
}

/// Takes the state of the world that has just been surveyed.
#[ffi]
pub fn ferrecs_snapshot_commit(native: &mut NativeSnapshot, world: &mut NativeWorld) -> u32 {
    contain_tool(|| native.snapshot.commit(world.host.core()))
}

/// Takes note that a behavior which was just captured has yet to start.
#[ffi]
pub fn ferrecs_snapshot_note_waiting(native: &mut NativeSnapshot, column: u32, row: u32) {
    contain_value(|| native.snapshot.note_waiting(column as usize, row));
}

/// Takes the snapshot that some bytes hold.
#[ffi(export = "ferrecs_internal_snapshot_from_bytes")]
pub unsafe fn ferrecs_snapshot_from_bytes(native: &mut NativeSnapshot, bytes: *const u8, length: u32) -> u32 {
    // SAFETY: the crate's contract.
    let bytes = unsafe { slice(bytes, length) };
    contain_tool(|| Snapshot::from_bytes(bytes).map(|read| native.snapshot = read))
}

/// Gives a snapshot's bytes. `wire` has the wire forms of the caller's copies, and `lengths` the length of each.
#[ffi(export = "ferrecs_internal_snapshot_to_bytes")]
pub unsafe fn ferrecs_snapshot_to_bytes(
    native: &mut NativeSnapshot,
    schemas: &NativeSchemas,
    wire: *const u8,
    lengths: *const u32,
    count: u32,
    bytes: &mut OwnedBytes,
) -> u32 {
    // SAFETY: by the crate's contract there are `count` lengths, and `wire` has as many bytes as they add up to.
    let (lengths, mut wire) = unsafe { (slice(lengths, count), slice(wire, slice(lengths, count).iter().sum())) };
    contain_tool(|| {
        let copies: Vec<_> = lengths.iter().filter_map(|&length| wire.split_off(..length as usize)).collect();
        native.snapshot.to_bytes(&schemas.current(), &copies).map(|written| *bytes = written.into())
    })
}

/// Checks a snapshot against a world.
#[ffi]
pub fn ferrecs_snapshot_prepare(native: &mut NativeSnapshot, world: &mut NativeWorld, schemas: &NativeSchemas) -> u32 {
    contain_tool(|| native.snapshot.prepare(world.host.core(), &schemas.current()))
}

/// Replaces a world's state. `keys` has the world's key for each of the snapshot's.
#[ffi(export = "ferrecs_internal_snapshot_restore")]
pub unsafe fn ferrecs_snapshot_restore(
    native: &mut NativeSnapshot,
    world: &mut NativeWorld,
    keys: *const u64,
    count: u32,
) -> u32 {
    // SAFETY: the crate's contract, and a key is its bits.
    let keys = unsafe { slice(keys.cast::<Key>(), count) };
    contain_tool(|| native.snapshot.restore(world.host.core(), keys))
}

/// Lists the caller's share of a snapshot.
#[ffi]
pub fn ferrecs_snapshot_parts(native: &mut NativeSnapshot, parts: &mut SnapshotParts) {
    let NativeSnapshot { snapshot, cells, links, .. } = native;
    cells.clear();
    links.clear();
    contain_value(|| {
        cells.extend(snapshot.cells().chain(snapshot.resources()).map(SnapshotCells::from));
        links.extend(snapshot.links().map(|link| {
            let text = link.tag.unwrap_or_default();
            SnapshotLink { key: link.key.map_or(0, host::key_bits), text: text.as_ptr(), length: text.len() as u64 }
        }));
    });
    *parts = SnapshotParts {
        cells: cells.as_ptr(),
        links: links.as_ptr(),
        memory: snapshot.memory() as u64,
        column_count: snapshot.cells().len() as u32,
        cell_count: cells.len() as u32,
        link_count: links.len() as u32,
    };
}

/// Raises the removal of every component, and locks the world.
#[ffi]
pub fn ferrecs_farewell_begin(world: &mut NativeWorld) -> u32 {
    contain_tool(|| snapshot::begin_farewell(world.host.core()))
}

/// Writes the next call that a farewell owes an observer. After the last, the world is unlocked.
#[ffi]
pub fn ferrecs_farewell_next(world: &mut NativeWorld, due: &mut Firing) {
    due.entity = 0;
    if let Some(firing) = contain_value(|| snapshot::next_farewell(world.host.core())) {
        *due = Firing::new(firing, std::ptr::null());
    }
}

/// Raises the addition of every component.
#[ffi]
pub fn ferrecs_greet(world: &mut NativeWorld) -> u32 {
    contain_tool(|| {
        snapshot::greet(world.host.core());
        Ok(())
    })
}
