//! Values outside a scene. An entity is `"index:generation"`, and values that share objects are wrapped with them.

use std::io::Write;

use super::document::Node;
use super::objects::Objects;
use super::options::LoadOptions;
use super::output::Output;
use super::problems::{Checked, Warnings};
use super::reader::Values;
use super::text::str_of;
use super::writer::Writer;
use super::{scalars, sharing, source};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::tooling::wire::{Graph, Reader};
use crate::tooling::{Fault, Scalar, Schemas, TypeId};
use crate::world::World;

/// The JSON of the value that a graph starts with. An opaque part is `null`.
pub fn write_value(schemas: &Schemas, ty: TypeId, graph: Graph) -> Result<Vec<u8>, Fault> {
    let (uses, limits) = (sharing::survey(schemas, graph, [ty].into_iter())?, LoadOptions::default());
    let writer = Writer::new(schemas, Output::new(limits.text_limit()), limits.max_depth, write_entity);
    let mut writer = writer.with_objects(graph, uses);
    writer.level = 2;
    writer.value(ty, &mut Reader(graph.bytes))?;
    if writer.has_table() {
        writer.out.reserve(0)?;
        writer.out.bytes.splice(..0, *b"{ \"$value\": ");
        writer.out.put(", \"$objects\": {");
        writer.table(" ")?;
        writer.out.put(" } }");
    }
    writer.out.finish()
}

/// The bytes of the [`Graph`] of one value, which starts with that. Its entities are resolved in `world`.
pub fn read_value(
    schemas: &Schemas,
    ty: TypeId,
    text: &[u8],
    world: Option<&World>,
    options: &LoadOptions,
) -> Result<Vec<u8>, Fault> {
    schemas.check_whole(ty)?;
    let read = source::parse(text, options, |root, warnings| {
        let (root, mut values) = begin(schemas, root, warnings, options)?;
        values.read(root, ty)?;
        put_handles(&mut values, world)?;
        Graph::finish(&mut values.wire, &values.objects.all)?;
        Ok(values.wire)
    });
    read.map(|(graph, _)| graph)
}

/// The value that `root` is or wraps, and a reader that knows its shared objects.
pub(super) fn begin<'a, 'd>(
    schemas: &'a Schemas,
    root: Node<'d>,
    warnings: &'a mut Warnings,
    options: &LoadOptions,
) -> Checked<(Node<'d>, Values<'a, 'd>)> {
    let (root, table) = match (root.member("\"$value\""), root.member("\"$objects\"")) {
        (Some(value), table @ Some(_)) => (value, table),
        _ => (root, None),
    };
    Ok((root, Values::new(schemas, warnings, Objects::new(table, false)?, options.value_limit())))
}

pub(super) fn write_entity(entity: Entity, out: &mut Vec<u8>) -> bool {
    match entity.generation() {
        0 => out.extend_from_slice(b"null"),
        generation => _ = write!(out, "\"{}:{generation}\"", entity.index() + 1),
    }
    true
}

/// Puts the handles of the entities that have been read into the values.
pub(super) fn put_handles(values: &mut Values, world: Option<&World>) -> Checked {
    values.entities.iter().try_for_each(|&(at, node)| {
        handle_of(node, world).map(|handle| values.wire[at..at + 8].copy_from_slice(&handle.to_le_bytes()))
    })
}

pub(super) fn handle_of(node: Node, world: Option<&World>) -> Checked<u64> {
    let numbers = str_of(node.raw()).and_then(|text| {
        let (index, generation) = text.split_once(':')?;
        let index = index.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < MAX_ENTITIES)?;
        Some((index, generation.parse::<u16>().ok().filter(|&generation| generation > 0)?))
    });
    let (index, generation) = numbers.ok_or_else(|| node.mismatch(&scalars::expected(Scalar::Entity)))?;
    let world = world.ok_or_else(|| node.problem("This value is an entity. Pass the world that it is of."))?;
    Ok(world.storage.records.tag.entity(index, generation).to_raw())
}
