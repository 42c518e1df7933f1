//! Names, tags, resources, enabled bits, the hierarchy and the settings of types. A text is UTF-16.

use ferrecs::host::{self, CascadeRow, CascadeRun};
use ferrecs::{Cleanup, Entity};
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Code, Flag, Index, Listing, RawEntity, Shared, Span, Token};
use super::worlds::NativeWorld;
use super::{component_type, optional_entity};

/// Shows the entities that have a relation of a type to the target.
#[ffi]
pub fn ferrecs_relation_sources(world: &mut NativeWorld, target: RawEntity, ty: Token, sources: &mut Listing<Entity>) {
    contain_value(|| sources.show(world.host.sources(host::entity(target), component_type(ty))));
}

/// Gives whether the entity has a name, and shows it.
#[ffi]
pub fn ferrecs_name_get_leaf(world: &mut NativeWorld, entity: RawEntity, name: &mut Listing<u16>) -> Flag {
    contain_value(|| world.host.name(host::entity(entity)).map(|units| name.show(units)).is_some().into())
}

/// Gives a name or, given a null one, clears it.
#[ffi]
pub fn ferrecs_name_set(world: &mut NativeWorld, entity: RawEntity, name: &Span<u16>) -> Code<Status> {
    contain(|| world.host.rename(host::entity(entity), name.optional()))
}

/// The entity at a path of names below `origin` or, given zero, from a root. Zero if there is none.
#[ffi]
pub fn ferrecs_name_find(world: &mut NativeWorld, origin: RawEntity, path: &Span<u16>) -> RawEntity {
    contain_value(|| world.host.lookup(optional_entity(origin), path).map_or(0, Entity::to_raw))
}

/// Records the text that a link's key has as a tag or, given a null one, forgets it.
#[ffi]
pub fn ferrecs_tag_text_set(world: &mut NativeWorld, key: u64, text: &Span<u16>) {
    contain_value(|| world.host.set_tag_text(super::key(key), text.optional()));
}

/// Gives whether there is a resource of the type, and writes its block.
#[ffi]
pub fn ferrecs_resource_find_leaf(world: &mut NativeWorld, ty: Token, block: &mut u32) -> Flag {
    world.host.find_resource(component_type(ty)).map(|found| *block = found).is_some().into()
}

/// Shows the types of the resources.
#[ffi]
pub fn ferrecs_resource_types(world: &mut NativeWorld, tokens: &mut Listing<u32>) {
    contain_value(|| tokens.show(world.host.resource_types()));
}

/// Adds or removes a resource.
#[ffi]
pub fn ferrecs_resource_have(world: &mut NativeWorld, ty: Token, has: Flag, changed: &mut Flag) -> Code<Status> {
    contain(|| world.host.have_resource(component_type(ty), has != 0).map(|did| *changed = did.into()))
}

/// Switches a plain component on or off.
#[ffi]
pub fn ferrecs_switch(world: &mut NativeWorld, entity: RawEntity, ty: Token, enabled: Flag) -> Code<Status> {
    contain(|| world.host.switch(host::entity(entity), component_type(ty), enabled != 0))
}

/// Makes instances read a type from their base.
#[ffi]
pub fn ferrecs_type_share(world: &mut NativeWorld, ty: Token) -> Code<Status> {
    contain(|| world.host.share(component_type(ty)))
}

/// Says whether a target's death despawns the holders of a type's relations, and whether those are exclusive.
#[ffi]
pub fn ferrecs_type_configure(world: &mut NativeWorld, ty: Token, despawns: Flag, exclusive: Flag) -> Code<Status> {
    let cleanup = if despawns == 0 { Cleanup::Remove } else { Cleanup::Despawn };
    contain(|| world.host.configure_relation(component_type(ty), cleanup, exclusive != 0))
}

/// Gives an entity a parent, or with zero none, unless it declines.
#[ffi]
pub fn ferrecs_quick_attach_leaf(world: &mut NativeWorld, child: RawEntity, parent: RawEntity) -> Flag {
    contain_value(|| world.host.attach_quick(host::entity(child), optional_entity(parent)).into())
}

/// A number that changes whenever `ferrecs_cascade_plan` might answer differently.
#[ffi]
pub fn ferrecs_cascade_version(world: &mut NativeWorld, query: u32, ty: Token) -> u64 {
    contain_value(|| world.host.cascade_version(query, component_type(ty)))
}

/// Orders a query's rows parents first, each with its nearest ancestor that has a component.
#[ffi]
pub fn ferrecs_cascade_plan(
    world: &mut NativeWorld,
    query: u32,
    ty: Token,
    key: u64,
    runs: &mut Listing<CascadeRun>,
    rows: &mut Listing<CascadeRow>,
) -> Code<Status> {
    contain(|| {
        let plan = world.host.plan_cascade(query, host::component(ty, key));
        runs.show(&*plan.runs);
        rows.show(&*plan.rows);
        Ok(())
    })
}

/// Keeps a type out of the world's archetypes.
#[ffi]
pub fn ferrecs_type_make_sparse(world: &mut NativeWorld, ty: Token) -> Code<Status> {
    contain(|| world.host.make_sparse(component_type(ty)))
}

/// Gives the arrays of a type's sparse set, if it has one.
#[ffi]
pub fn ferrecs_sparse_arrays(world: &mut NativeWorld, ty: Token, arrays: &mut Shared<host::SparseArrays>) -> Flag {
    contain_value(|| world.host.sparse_arrays(component_type(ty)).map(|all| arrays.0 = all).is_some().into())
}

/// Shows the types of an entity's components, by aspect and then by rank.
#[ffi]
pub fn ferrecs_types_of(world: &mut NativeWorld, entity: RawEntity, tokens: &mut Listing<u32>) {
    contain_value(|| tokens.show(world.host.types_of(host::entity(entity))));
}

/// Where a type stands in the order of first use.
#[ffi]
pub fn ferrecs_type_rank_leaf(world: &mut NativeWorld, ty: Token) -> u32 {
    contain_value(|| world.host.rank(component_type(ty)))
}

/// Raises the events for `count` rows whose component the caller has overwritten.
#[ffi]
pub fn ferrecs_announce_set(world: &mut NativeWorld, archetype: Index, row: Index, count: Index, ty: Token, key: u64) {
    contain_value(|| {
        world.host.announce_set(archetype, row as usize..(row + count) as usize, host::component(ty, key))
    });
}
