//! Component types, tags, and the ids that stand for them.

use std::ffi::c_char;

use crate::Cleanup;
use crate::c::Id;

use super::arguments::{Out, check_flags, give, handle, text};
use super::schemas::{describe, ferrecs_schema};
use super::status::{call, ferrecs_status};
use super::worlds::ferrecs_world;

/// A component, a relation or a string tag, in the world that gave it. Compare ids with `ferrecs_id_equal`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct ferrecs_id {
    /// The type. Zero is none. Other than the built-in ones, these numbers differ from run to run.
    pub r#type: u64,
    /// A relation's target, as given to `ferrecs_pair`, or zero for a plain component. A tag's is private.
    pub key: u64,
}

/// The type of `FERRECS_DISABLED`.
pub const FERRECS_TYPE_DISABLED: u64 = 1;
/// The type of `FERRECS_ABSTRACT`.
pub const FERRECS_TYPE_ABSTRACT: u64 = 2;
/// The type of `FERRECS_IS_A`.
pub const FERRECS_TYPE_IS_A: u64 = 3;
/// The type of every string tag.
pub const FERRECS_TYPE_TAG: u64 = 4;

/// As a pair's target, it stands for every target: in terms, observers, `ferrecs_has` and `ferrecs_remove`.
pub const FERRECS_ANY_TARGET: u64 = 1;

/// For `ferrecs_configure_relation`: adding a relation replaces the entity's last one of that type.
pub const FERRECS_RELATION_EXCLUSIVE: u32 = 1;
/// For `ferrecs_configure_relation`: a target's death despawns the holders, instead of removing their relation.
pub const FERRECS_RELATION_DESPAWN: u32 = 2;

impl From<ferrecs_id> for Id {
    fn from(id: ferrecs_id) -> Self {
        Self { ty: id.r#type, key: id.key }
    }
}

impl From<Id> for ferrecs_id {
    fn from(id: Id) -> Self {
        Self { r#type: id.ty, key: id.key }
    }
}

/// Registers a component type, whose values are moved as bytes. A size of zero makes one without data. `schema` may be
/// null, and is copied; JSON, snapshots as bytes and the explorer need it. A repeat gives the same id, and adds the
/// schema if there was none. In a lent world this is `ferrecs_component_find`. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_component(
    world: *mut ferrecs_world,
    name: *const c_char,
    size: usize,
    align: usize,
    schema: *const ferrecs_schema,
    id: *mut ferrecs_id,
) -> ferrecs_status {
    // SAFETY: C vouches that `id` has room for one result and `name` ends in a zero, unless null.
    call(|| unsafe {
        let (id, name) = (Out::optional(id), text(name, "name")?);
        let describe = schema.as_ref().map(|schema| move |first| describe(name, size, schema, first));
        handle(world).register(name, size, align, describe).map(|made| id.set(made.into()))
    })
}

/// Finds a component type by name, and checks its size. A lent world has each host type without references, under
/// the name of its schema, its full name, or its short name if no other type has that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_component_find(
    world: *mut ferrecs_world,
    name: *const c_char,
    size: usize,
    id: *mut ferrecs_id,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `id` has room for one result and `name` ends in a zero, unless null.
        let (id, name) = unsafe { (Out::required(id, "id")?, text(name, "name")?) };
        handle(world).find(name, size).map(|found| id.set(found.into()))
    })
}

/// Gives the id of a string tag, which is added, removed and queried like a component without data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_tag(
    world: *mut ferrecs_world,
    name: *const c_char,
    id: *mut ferrecs_id,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `id` has room for one result and `name` ends in a zero, unless null.
        let (id, name) = unsafe { (Out::required(id, "id")?, text(name, "name")?) };
        handle(world).tag(name).map(|tag| id.set(tag.into()))
    })
}

/// Gives the name of an id's type, or the text of a tag, for `ferrecs_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_id_name(
    world: *mut ferrecs_world,
    id: ferrecs_id,
    name: *mut *mut c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `name` has room for one result, unless null.
        let name = unsafe { Out::required(name, "name") }?;
        give(handle(world).read(|context| context.id_name(id.into()))?.as_bytes()).map(|text| name.set(text))
    })
}

/// Makes instances read the type from their base, instead of getting a copy. Call it before any entity has the type.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_share(world: *mut ferrecs_world, id: ferrecs_id) -> ferrecs_status {
    call(|| handle(world).read(|context| context.share(id.into())))
}

/// Keeps a type's plain components and relations out of archetypes, so that adding or removing one moves no row. A loop
/// that has such a field gets shorter chunks. Call it before any entity has the type, and before a query names it.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_make_sparse(world: *mut ferrecs_world, id: ferrecs_id) -> ferrecs_status {
    call(|| handle(world).read(|context| context.make_sparse(id.into())))
}

/// Gives a type's relations some `FERRECS_RELATION_` flags. Call it before the first such relation.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_configure_relation(world: *mut ferrecs_world, id: ferrecs_id, flags: u32) -> ferrecs_status {
    call(|| {
        check_flags(flags, FERRECS_RELATION_EXCLUSIVE | FERRECS_RELATION_DESPAWN)?;
        let cleanup = if flags & FERRECS_RELATION_DESPAWN == 0 { Cleanup::Remove } else { Cleanup::Despawn };
        let exclusive = flags & FERRECS_RELATION_EXCLUSIVE != 0;
        handle(world).read(|context| context.configure_relation(id.into(), cleanup, exclusive))
    })
}
