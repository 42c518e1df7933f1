//! Snapshots. The steps of a restore are those that `ferrecs::tooling::snapshot` lists.

use ferrecs::tooling::snapshot::{self, Cells, Snapshot, Source};
use ferrecs::tooling::wire::Graph;
use ferrecs::{Key, host};
use interoptopus::ffi;

use super::buffers::OwnedBytes;
use super::scenes::LoadSettings;
use super::schemas::NativeSchemas;
use super::status::{Status, contain_tool, contain_value};
use super::types::{Address, Code, Index, Listing, Owned, Span, hand_out};
use super::worlds::NativeWorld;

/// A snapshot. It is in one call at a time.
#[ffi(opaque)]
#[derive(Default)]
pub struct NativeSnapshot {
    snapshot: Snapshot,
    cells: Vec<SnapshotCells>,
    links: Vec<SnapshotLink>,
    surveyed: Vec<SnapshotCells>,
    wanted: Vec<SnapshotValues>,
    tracked: Vec<u32>,
}

/// One column that has rows, or one resource, which the caller fills.
#[ffi]
#[derive(Clone, Copy, Default)]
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
    /// Their block as of the last survey or restore.
    pub block: u32,
    /// Where the first value is in that block's array.
    pub first: u32,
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
            block: own.block.0,
            first: own.block.1,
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
    /// In a snapshot from bytes, the object of a link that is no tag. Otherwise its count is zero.
    pub linked: SnapshotCells,
}

/// Values that the bytes of a snapshot need from the caller.
#[ffi]
#[derive(Clone, Copy)]
pub struct SnapshotValues {
    /// The values as they lie in memory, or null if the caller has them.
    pub bytes: *const u8,
    /// The length of that.
    pub length: u64,
    /// Their type.
    pub token: u32,
    /// Their number.
    pub count: u32,
    /// The position of their cells, or -1.
    pub cells: i32,
    /// The position of their link, or -1.
    pub link: i32,
}

/// The caller's share of a snapshot. It is readable until the snapshot is next captured, prepared or listed.
#[ffi]
#[derive(Clone, Copy)]
pub struct SnapshotContents {
    /// The columns, and then the resources.
    pub cells: *const SnapshotCells,
    /// The keys.
    pub links: *const SnapshotLink,
    /// The graph of a snapshot from bytes, which the caller may change, or null. Its cells lie within that.
    pub graph: *mut u8,
    /// The types whose writes the caller reports after a restore.
    pub tracked: *const u32,
    /// About how many bytes the snapshot holds.
    pub memory: u64,
    /// The number of columns.
    pub column_count: u32,
    /// The number of columns and resources.
    pub cell_count: u32,
    /// The number of keys.
    pub link_count: u32,
    /// The length of the graph.
    pub graph_length: u32,
    /// The number of tracked types.
    pub tracked_count: u32,
}

/// Makes an empty snapshot.
#[ffi(export = "ferrecs_internal_snapshot_new")]
pub fn ferrecs_snapshot_new() -> Address {
    hand_out(NativeSnapshot::default())
}

/// Frees a snapshot.
#[ffi(export = "ferrecs_internal_snapshot_free")]
pub fn ferrecs_snapshot_free(native: Owned<NativeSnapshot>) {
    contain_value(|| drop(native));
}

/// Begins to take a world's state, and lists what the caller has to copy before the commit.
#[ffi]
pub fn ferrecs_snapshot_survey(
    native: &mut NativeSnapshot,
    world: &mut NativeWorld,
    cells: &mut Listing<SnapshotCells>,
) -> Code<Status> {
    contain_tool(|| {
        native.snapshot.survey(world.host.core())?;
        native.surveyed.clear();
        native.surveyed.extend(native.snapshot.surveyed().map(SnapshotCells::from));
        cells.show(&*native.surveyed);
        Ok(())
    })
}

/// Takes the state of the world that has just been surveyed.
#[ffi]
pub fn ferrecs_snapshot_commit(native: &mut NativeSnapshot, world: &mut NativeWorld) -> Code<Status> {
    contain_tool(|| native.snapshot.commit(world.host.core()))
}

/// Takes note that a behavior which was just captured has yet to start.
#[ffi]
pub fn ferrecs_snapshot_note_waiting(native: &mut NativeSnapshot, column: Index, row: Index) {
    contain_value(|| native.snapshot.note_waiting(column as usize, row));
}

/// Takes the snapshot that some bytes hold. There is one of `settings`, or none for the defaults.
#[ffi(export = "ferrecs_internal_snapshot_from_bytes")]
pub fn ferrecs_snapshot_from_bytes(
    native: &mut NativeSnapshot,
    bytes: &Span<u8>,
    settings: &Span<LoadSettings>,
) -> Code<Status> {
    contain_tool(|| {
        let read = settings.first().map(|settings| Snapshot::from_bytes_with(bytes, &settings.options()));
        read.unwrap_or_else(|| Snapshot::from_bytes(bytes)).map(|read| native.snapshot = read)
    })
}

/// Gives what a snapshot from bytes has skipped, in UTF-8, with a zero between two warnings.
#[ffi]
pub fn ferrecs_snapshot_warnings(native: &NativeSnapshot, text: &mut OwnedBytes) {
    *text = contain_value(|| native.snapshot.warnings().join("\0").into_bytes()).into();
}

/// Lists what the snapshot's bytes need from the caller.
#[ffi]
pub fn ferrecs_snapshot_wanted(
    native: &mut NativeSnapshot,
    schemas: &NativeSchemas,
    list: &mut Listing<SnapshotValues>,
) -> Code<Status> {
    contain_tool(|| {
        let schemas = schemas.current();
        let wanted = native.snapshot.wanted(&schemas)?.into_iter().map(|own| {
            let (token, count) = (host::type_token(own.ty), own.count as u32);
            let none = SnapshotValues { bytes: std::ptr::null(), length: 0, token, count, cells: -1, link: -1 };
            match own.source {
                Source::Cells(position) => SnapshotValues { cells: position as i32, ..none },
                Source::Link(position) => SnapshotValues { link: position as i32, ..none },
                Source::Bytes(bytes) => SnapshotValues { bytes: bytes.as_ptr(), length: bytes.len() as u64, ..none },
            }
        });
        native.wanted = wanted.collect();
        list.show(&*native.wanted);
        Ok(())
    })
}

/// Gives a snapshot's bytes. The graph starts with the wanted values.
#[ffi(export = "ferrecs_internal_snapshot_to_bytes")]
pub fn ferrecs_snapshot_to_bytes(
    native: &mut NativeSnapshot,
    schemas: &NativeSchemas,
    graph: &Span<u8>,
    bytes: &mut OwnedBytes,
) -> Code<Status> {
    contain_tool(|| {
        native.snapshot.to_bytes(&schemas.current(), Graph::parse(graph)?).map(|written| *bytes = written.into())
    })
}

/// Checks a snapshot against a world.
#[ffi]
pub fn ferrecs_snapshot_prepare(
    native: &mut NativeSnapshot,
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
) -> Code<Status> {
    contain_tool(|| native.snapshot.prepare(world.host.core(), &schemas.current()))
}

/// Replaces a world's state. `keys` has the world's key for each of the snapshot's.
#[ffi(export = "ferrecs_internal_snapshot_restore")]
pub fn ferrecs_snapshot_restore(
    native: &mut NativeSnapshot,
    world: &mut NativeWorld,
    schemas: &NativeSchemas,
    keys: &Span<Key>,
) -> Code<Status> {
    contain_tool(|| native.snapshot.restore(world.host.core(), &schemas.current(), keys))
}

/// Lists the caller's share of a snapshot.
#[ffi]
pub fn ferrecs_snapshot_contents(native: &mut NativeSnapshot, parts: &mut SnapshotContents) {
    let NativeSnapshot { snapshot, cells, links, tracked, .. } = native;
    cells.clear();
    links.clear();
    tracked.clear();
    contain_value(|| {
        tracked.extend(snapshot.tracked().map(host::type_token));
        cells.extend(snapshot.cells().chain(snapshot.resources()).map(SnapshotCells::from));
        links.extend(snapshot.links().map(|link| {
            let (key, text) = (link.key.map_or(0, host::key_bits), link.tag.unwrap_or_default());
            let linked = link.object.map(SnapshotCells::from).unwrap_or_default();
            SnapshotLink { key, text: text.as_ptr(), length: text.len() as u64, linked }
        }));
    });
    let (graph, graph_length) = snapshot.graph().map(|own| (own.as_mut_ptr(), own.len() as u32)).unwrap_or_default();
    *parts = SnapshotContents {
        graph,
        graph_length,
        tracked: tracked.as_ptr(),
        tracked_count: tracked.len() as u32,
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
pub fn ferrecs_begin_replacement(world: &mut NativeWorld) -> Code<Status> {
    contain_tool(|| snapshot::begin_replacement(world.host.core()))
}

/// Releases that lock, once a flush has fired the events. False asks for another flush.
#[ffi]
pub fn ferrecs_end_replacement(world: &mut NativeWorld) -> bool {
    contain_value(|| snapshot::end_replacement(world.host.core()))
}

/// Raises the addition of every component.
#[ffi]
pub fn ferrecs_announce_all(world: &mut NativeWorld) {
    contain_value(|| snapshot::announce_all(world.host.core()));
}
