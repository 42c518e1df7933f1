//! Compiling queries and asking them questions.

use ferrecs::{Clause, ComponentId, Entity, Truncation, host};
use interoptopus::ffi;
use smallvec::SmallVec;

use super::constants::{CLAUSES, TRUNCATIONS};
use super::stamps::NativeSince;
use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Listing, RawEntity, Span, Token};
use super::worlds::NativeWorld;

/// A term of a query, or a field of a loop.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativeTerm {
    /// The component's key, which may be a wildcard.
    pub key: u64,
    /// The component's type.
    pub token: u32,
    /// The term's part in the query.
    pub clause: u32,
}

impl NativeTerm {
    fn decode(&self) -> (Clause, ComponentId) {
        (CLAUSES[self.clause as usize], host::component(self.token, self.key))
    }
}

/// What a loop wants of a query, but for its fields and its filter.
#[ffi]
#[derive(Clone, Copy)]
pub struct NativePick {
    /// For the filter's changes, and for the stamp of the writes.
    pub since: NativeSince,
    /// The query.
    pub query: u32,
    /// A bit for each field that is stamped as written.
    pub writes: u32,
    /// A bit for each field that may be absent.
    pub optional: u32,
    /// Whether the oldest archetype comes first.
    pub by_age: u32,
    /// Whether each run is to have one row.
    pub singly: u32,
}

/// A field whose clause is `Reads` may be inherited.
fn decode_fields(fields: &[NativeTerm], writes: u32, optional: u32) -> SmallVec<[host::Field; 8]> {
    let decode = |(n, (clause, id))| host::Field {
        id,
        writes: writes >> n & 1 != 0,
        inherits: clause == Clause::Reads,
        optional: optional >> n & 1 != 0,
    };
    fields.iter().map(NativeTerm::decode).enumerate().map(decode).collect()
}

impl NativePick {
    fn with<R>(self, fields: &[NativeTerm], filter: &[NativeTerm], action: impl FnOnce(&host::Pick) -> R) -> R {
        let (fields, since) = (&decode_fields(fields, self.writes, self.optional), self.since.decode());
        let filter = &filter.iter().map(NativeTerm::decode).collect::<SmallVec<[_; 8]>>();
        action(&host::Pick {
            query: self.query,
            fields,
            filter,
            since,
            by_age: self.by_age != 0,
            singly: self.singly != 0,
        })
    }
}

/// Finds or compiles a query in an aspect or, given all ones, in the one that stores its types.
#[ffi]
pub fn ferrecs_query_acquire(
    world: &mut NativeWorld,
    terms: &Span<NativeTerm>,
    included: u32,
    wanted_aspect: Index,
    aspect: &mut Index,
    query: &mut u32,
) -> Code<Status> {
    contain(|| {
        let terms = terms.iter().map(NativeTerm::decode);
        *query = world.host.acquire_query(super::optional(wanted_aspect), terms.collect(), included as u8)?;
        *aspect = world.host.query_aspect(*query);
        Ok(())
    })
}

/// Finds or compiles a query like `query`, in which `fields` may be inherited, or absent if they have a bit.
#[ffi]
pub fn ferrecs_query_acquire_relaxed(
    world: &mut NativeWorld,
    query: u32,
    fields: &Span<NativeTerm>,
    optional: u32,
) -> u32 {
    contain_value(|| world.host.acquire_relaxed(query, &decode_fields(fields, 0, optional)))
}

/// Filters a query for a batch or a truncation, by `terms` and, if `only_chosen`, by a list of entities.
#[ffi]
pub fn ferrecs_query_acquire_filtered(
    world: &mut NativeWorld,
    query: u32,
    terms: &Span<NativeTerm>,
    only_chosen: Flag,
    chosen: &Span<Entity>,
) -> u32 {
    let chosen = (only_chosen != 0).then(|| chosen.iter().copied());
    contain_value(|| world.host.acquire_filtered(query, terms.iter().map(NativeTerm::decode), chosen))
}

/// Whether the key is a relation to a living entity, or a link that some entity has.
#[ffi]
pub fn ferrecs_key_in_use_leaf(world: &mut NativeWorld, key: u64) -> Flag {
    contain_value(|| world.host.key_is_in_use(super::key(key)).into())
}

/// Lets go of a query.
#[ffi]
pub fn ferrecs_query_release(world: &mut NativeWorld, query: u32) {
    contain_value(|| world.host.release_query(query));
}

/// A number that changes whenever the query's blocks do.
#[ffi]
pub fn ferrecs_query_version_leaf(world: &mut NativeWorld, query: u32) -> u64 {
    contain_value(|| world.host.query_version(query))
}

/// How many archetypes have ever joined the query.
#[ffi]
pub fn ferrecs_query_joined_leaf(world: &mut NativeWorld, query: u32) -> u32 {
    contain_value(|| world.host.query_joined(query))
}

/// Whether the entity lives and the query matches it.
#[ffi]
pub fn ferrecs_query_contains_leaf(world: &mut NativeWorld, query: u32, entity: RawEntity) -> Flag {
    contain_value(|| world.host.query_contains(query, host::entity(entity)).into())
}

/// The number of entities that the query matches.
#[ffi(export = "ferrecs_internal_query_count")]
pub fn ferrecs_query_count(world: &mut NativeWorld, query: u32) -> Index {
    contain_value(|| world.host.query_count(query) as u32)
}

/// Whether a matched archetype has such a component.
#[ffi]
pub fn ferrecs_query_covers(world: &mut NativeWorld, query: u32, ty: Token, key: u64) -> Flag {
    contain_value(|| world.host.query_covers(query, host::component(ty, key)).into())
}

/// Lists the blocks of a loop as an edit of those of a known version, whose entries have two more numbers than there
/// are fields. `host::Blocks` describes the two lists. It declines if the blocks are too many.
#[ffi]
#[allow(clippy::too_many_arguments)]
pub fn ferrecs_query_blocks(
    world: &mut NativeWorld,
    query: u32,
    fields: &Span<NativeTerm>,
    optional: u32,
    by_age: Flag,
    known_version: u64,
    known: &Span<Index>,
    kept: &mut Listing<host::KeptRun>,
    fresh: &mut Listing<Index>,
) -> Flag {
    contain_value(|| {
        let fields = decode_fields(fields, 0, optional);
        let known = host::KnownBlocks { version: known_version, entries: known, stride: fields.len() + 2 };
        let Some(blocks) = world.host.blocks(query, &fields, by_age != 0, known) else { return 0 };
        kept.show(&*blocks.kept);
        fresh.show(&*blocks.fresh);
        1
    })
}

/// Whether the query may match only some rows of an archetype, so that a loop has to pick them.
#[ffi]
pub fn ferrecs_query_picks_leaf(world: &mut NativeWorld, query: u32) -> Flag {
    contain_value(|| world.host.query_picks(query).into())
}

/// Picks the rows of a loop, and stamps what it writes. `host::PickedRows` describes the two lists.
#[ffi]
pub fn ferrecs_query_pick(
    world: &mut NativeWorld,
    pick: &NativePick,
    fields: &Span<NativeTerm>,
    filter: &Span<NativeTerm>,
    blocks: &mut Listing<u32>,
    runs: &mut Listing<Index>,
) -> Code<Status> {
    contain(|| {
        pick.with(fields, filter, |pick| {
            let rows = world.host.pick(pick)?;
            blocks.show(&*rows.blocks);
            runs.show(&*rows.runs);
            Ok(())
        })
    })
}

/// Shows for each such row its entity, and then each field's key.
#[ffi]
pub fn ferrecs_query_pick_keys(
    world: &mut NativeWorld,
    pick: &NativePick,
    fields: &Span<NativeTerm>,
    filter: &Span<NativeTerm>,
    keys: &mut Listing<u64>,
) -> Code<Status> {
    contain(|| pick.with(fields, filter, |pick| world.host.pick_keys(pick).map(|all| keys.show(all))))
}

/// Hides the query's empty archetypes from its blocks until they get a row again.
#[ffi]
pub fn ferrecs_query_park(world: &mut NativeWorld, query: u32) {
    contain_value(|| world.host.park_empty(query));
}

/// Despawns entities of the query until `limit` are left.
#[ffi(export = "ferrecs_internal_query_truncate")]
pub fn ferrecs_query_truncate(
    world: &mut NativeWorld,
    query: u32,
    limit: Index,
    truncation: Code<Truncation>,
) -> Code<Status> {
    contain(|| world.host.truncate(query, limit as usize, TRUNCATIONS[truncation as usize]))
}
