//! Queries, and iterators over their chunks.

use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

use crate::c::{Access, Chunk, Handle, Id, Result};
use crate::{Clause, Entity};

use super::arguments::{self, Out, array, handle, opaque, optional_text, raw, unknown};
use super::components::ferrecs_id;
use super::entities::ferrecs_entity;
use super::status::{FERRECS_OK, ask, call, ferrecs_status};
use super::worlds::ferrecs_world;

/// A field that is read. An entity may inherit it.
pub const FERRECS_ACCESS_IN: u32 = 1;
/// A field that is written.
pub const FERRECS_ACCESS_OUT: u32 = 2;
/// A field that is read and written.
pub const FERRECS_ACCESS_INOUT: u32 = 3;
/// Like `IN`, but an entity matches without it, and the field is then null.
pub const FERRECS_ACCESS_IN_OPTIONAL: u32 = 4;
/// Like `INOUT`, but an entity matches without it, and the field is then null.
pub const FERRECS_ACCESS_INOUT_OPTIONAL: u32 = 5;
/// No field: an entity must have it.
pub const FERRECS_ACCESS_FILTER: u32 = 6;
/// No field: an entity must lack it.
pub const FERRECS_ACCESS_NOT: u32 = 7;
/// No field: an entity must have one of the components in such terms, and one of the string tags.
pub const FERRECS_ACCESS_ANY: u32 = 8;
/// No field: entities with `FERRECS_DISABLED` or `FERRECS_ABSTRACT`, which queries skip otherwise, match too.
pub const FERRECS_ACCESS_INCLUDE: u32 = 9;
/// No field: a loop visits only the rows in which one such term was added, or handed out for writing, since its last run.
pub const FERRECS_ACCESS_CHANGED: u32 = 10;
/// No field: like `FERRECS_ACCESS_CHANGED`, and an alternative to it, but only an addition counts.
pub const FERRECS_ACCESS_ADDED: u32 = 11;

/// The most fields that a query has.
pub const FERRECS_MAX_FIELDS: usize = 16;

const _: () = assert!(FERRECS_MAX_FIELDS == crate::c::MAX_FIELDS);

/// A compiled query. It sees entities and archetypes that appear later.
pub struct ferrecs_query;

/// One part of a query. `FERRECS_IN` and its kin fill it in.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_term {
    /// The component. A field with `FERRECS_ANY_TARGET` visits an entity once for each of its targets.
    pub id: ferrecs_id,
    /// If it is not null, the name of the type, which then stands in for `id.type`.
    pub name: *const c_char,
    /// With a name, the size of the type.
    pub size: u32,
    /// A `FERRECS_ACCESS_` constant.
    pub access: u32,
}

/// A loop over a query, and the chunk that it is at. A chunk is some entities whose components lie in arrays.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ferrecs_iter {
    /// The world.
    pub world: *mut ferrecs_world,
    /// The entity of each row.
    pub entities: *const ferrecs_entity,
    /// The number of rows.
    pub count: u32,
    /// Why the loop could not begin or go on. After its end, the first failure among the changes that it queued.
    pub status: ferrecs_status,
    /// In a system, the seconds that this run covers.
    pub delta: f64,
    /// Private.
    pub ticket_: u64,
    /// Private.
    pub shared_: u64,
    /// Private.
    pub fields_: [*mut c_void; FERRECS_MAX_FIELDS],
    /// Private.
    pub targets_: [ferrecs_entity; FERRECS_MAX_FIELDS],
}

impl ferrecs_iter {
    pub(super) fn new(world: Handle) -> Self {
        let (world, fields_, targets_) = (opaque(world), [null_mut(); FERRECS_MAX_FIELDS], [0; FERRECS_MAX_FIELDS]);
        Self { world, entities: null(), count: 0, status: 0, delta: 0.0, ticket_: 0, shared_: 0, fields_, targets_ }
    }

    pub(super) fn show(&mut self, chunk: &Chunk) {
        (self.entities, self.count, self.shared_) = (chunk.entities.cast(), chunk.count, 0);
        for (n, column) in chunk.columns.iter().enumerate() {
            (self.fields_[n], self.targets_[n]) =
                (std::ptr::with_exposed_provenance_mut(column.values), raw(column.target));
            self.shared_ |= u64::from(column.shared) << n;
        }
    }

    /// Takes note of a call that gave no chunk.
    fn stop(&mut self, status: ferrecs_status, ended: bool) {
        *self = Self { status, ticket_: if ended { 0 } else { self.ticket_ }, ..Self::new(handle(self.world)) };
    }
}

pub(super) unsafe fn terms_of(world: Handle, terms: *const ferrecs_term, count: usize) -> Result<Vec<(Access, Id)>> {
    let convert = |term: &ferrecs_term| {
        let access = match term.access {
            FERRECS_ACCESS_IN => Access::Field { writes: false, optional: false },
            FERRECS_ACCESS_OUT | FERRECS_ACCESS_INOUT => Access::Field { writes: true, optional: false },
            FERRECS_ACCESS_IN_OPTIONAL => Access::Field { writes: false, optional: true },
            FERRECS_ACCESS_INOUT_OPTIONAL => Access::Field { writes: true, optional: true },
            FERRECS_ACCESS_FILTER => Access::Filter(Clause::Has),
            FERRECS_ACCESS_NOT => Access::Filter(Clause::Not),
            FERRECS_ACCESS_ANY => Access::Filter(Clause::Any),
            FERRECS_ACCESS_INCLUDE => Access::Include,
            FERRECS_ACCESS_CHANGED => Access::Changed(Clause::Changed),
            FERRECS_ACCESS_ADDED => Access::Changed(Clause::Added),
            other => return Err(unknown("access", other)),
        };
        // SAFETY: C vouches that `term.name` ends in a zero, unless null.
        let named =
            unsafe { optional_text(term.name, "a term's name") }?.map(|name| world.find(name, term.size as usize));
        Ok((access, Id { ty: named.transpose()?.map_or(term.id.r#type, |id| id.ty), key: term.id.key }))
    };
    // SAFETY: C vouches that `terms` has `count` items, unless null.
    unsafe { array(terms, count, "terms") }?.iter().map(convert).collect()
}

/// Compiles a query. The terms that are fields are numbered from zero, in their order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_query_new(
    world: *mut ferrecs_world,
    terms: *const ferrecs_term,
    term_count: usize,
    query: *mut *mut ferrecs_query,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `query` has room for one result and `terms` has `term_count` items, unless null.
        let (query, terms) = unsafe { (Out::required(query, "query")?, terms_of(handle(world), terms, term_count)?) };
        handle(world).change(|context| context.new_query(&terms).map(|made| query.set(opaque(made))))
    })
}

/// Frees a query. Iterators and observers that use it go on.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_query_free(query: *mut ferrecs_query) -> ferrecs_status {
    call(|| handle(query).world().change(|context| context.free_query(handle(query))))
}

/// Gives the number of entities that the query matches, changed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_query_count(query: *mut ferrecs_query, count: *mut usize) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `count` has room for one result, unless null.
        let count = unsafe { Out::required(count, "count") }?;
        handle(query).world().read(|context| context.query_count(handle(query))).map(|matched| count.set(matched))
    })
}

/// Whether the entity lives and the query matches it.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_query_contains(query: *mut ferrecs_query, entity: ferrecs_entity) -> bool {
    ask(|| handle(query).world().read(|context| context.query_contains(handle(query), Entity::from_raw(entity))))
}

/// Despawns every entity that the query matches. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_query_despawn(query: *mut ferrecs_query) -> ferrecs_status {
    ferrecs_query_truncate(query, 0)
}

/// Despawns entities of the query until `limit` are left, of which each archetype keeps its share. A locked world
/// refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_query_truncate(query: *mut ferrecs_query, limit: usize) -> ferrecs_status {
    call(|| handle(query).world().change(|context| context.truncate(handle(query), limit)))
}

/// Begins a loop, which locks the world until `ferrecs_iter_next` gives false or `ferrecs_iter_end` is called.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_query_iter(query: *mut ferrecs_query) -> ferrecs_iter {
    let (world, mut ticket_) = (handle(query).world(), 0);
    let status = call(|| world.change(|context| context.begin_loop(handle(query)).map(|ticket| ticket_ = ticket)));
    ferrecs_iter { status, ticket_, ..ferrecs_iter::new(world) }
}

/// Goes on to the next chunk, which has at least one row. If there is none, it ends the loop and gives false.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_iter_next(iter: *mut ferrecs_iter) -> bool {
    // SAFETY: `iter` is null or points to a `ferrecs_iter`, of which any bits are valid.
    let Some(mut copy) = (unsafe { iter.as_ref() }).copied().filter(|iter| iter.ticket_ != 0) else { return false };
    let (mut chunk, mut more) = (Chunk::default(), None);
    let status = call(|| {
        handle(copy.world).change(|context| context.continue_loop(copy.ticket_, &mut chunk).map(|m| more = Some(m)))
    });
    let has_chunk = more == Some(true) && status == FERRECS_OK;
    if has_chunk {
        copy.show(&chunk);
    } else {
        copy.stop(status, more == Some(false));
    }
    // SAFETY: the module's contract. No reference lived meanwhile, since an observer may have used the iterator.
    unsafe { iter.write(copy) };
    has_chunk
}

/// Ends a loop early, and gives its `status`. For one that has ended, it does nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_iter_end(iter: *mut ferrecs_iter) -> ferrecs_status {
    // SAFETY: `iter` is null or points to a `ferrecs_iter`, of which any bits are valid.
    let Some(mut copy) = (unsafe { iter.as_ref() }).copied() else { return call(|| Err(arguments::null("iter"))) };
    if copy.ticket_ != 0 {
        let mut ended = false;
        let status =
            call(|| handle(copy.world).change(|context| context.end_loop(copy.ticket_).map(|()| ended = true)));
        copy.stop(status, ended);
        // SAFETY: as in `ferrecs_iter_next`.
        unsafe { iter.write(copy) };
    }
    copy.status
}

/// A field of the chunk: an array of `count` values, or one value if it is shared. It is null if the field is absent or
/// does not exist, and good until the loop ends. Write only through `OUT` and `INOUT` fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_field(iter: *const ferrecs_iter, field: u32) -> *mut c_void {
    // SAFETY: `iter` is null or points to a `ferrecs_iter`, of which any bits are valid.
    unsafe { iter.as_ref() }.and_then(|iter| iter.fields_.get(field as usize).copied()).unwrap_or_default()
}

/// Whether a field is one value, which all of the chunk's entities inherit from their base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_field_is_shared(iter: *const ferrecs_iter, field: u32) -> bool {
    // SAFETY: `iter` is null or points to a `ferrecs_iter`, of which any bits are valid.
    unsafe { iter.as_ref() }.and_then(|iter| iter.shared_.checked_shr(field)).is_some_and(|bits| bits & 1 != 0)
}

/// The target of a field that is a relation, or else zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_field_target(iter: *const ferrecs_iter, field: u32) -> ferrecs_entity {
    // SAFETY: `iter` is null or points to a `ferrecs_iter`, of which any bits are valid.
    unsafe { iter.as_ref() }.and_then(|iter| iter.targets_.get(field as usize).copied()).unwrap_or_default()
}
