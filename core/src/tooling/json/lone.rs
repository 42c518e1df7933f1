//! Values outside a scene. An entity is `"index:generation"`, and values that share objects are wrapped with them.

use std::io::Write;
use std::ops::Range;

use super::document::Node;
use super::objects::Objects;
use super::options::{LoadOptions, MAX_BYTES};
use super::output::Output;
use super::problems::Checked;
use super::reader::Values;
use super::text::str_of;
use super::writer::Writer;
use super::{scalars, sharing, source};
use crate::entity::{Entity, MAX_ENTITIES};
use crate::tooling::wire::{Graph, Reader};
use crate::tooling::{Fault, Scalar, Schemas, TypeId};
use crate::world::World;

/// Values that have been read.
pub struct Converted {
    /// The bytes of their [`Graph`].
    pub graph: Vec<u8>,
    /// Where each value is in those.
    pub values: Vec<Range<u32>>,
    /// What was skipped.
    pub warnings: Vec<String>,
}

/// The JSON of the value that a graph starts with. An opaque part is `null`.
pub fn write_value(schemas: &Schemas, ty: TypeId, graph: Graph) -> Result<Vec<u8>, Fault> {
    write(schemas, &[ty], graph, false, &LoadOptions::default())
}

/// The bytes of the [`Graph`] of one value, which starts with that. Its entities are resolved in `world`.
pub fn read_value(
    schemas: &Schemas,
    ty: TypeId,
    text: &[u8],
    world: Option<&World>,
    options: &LoadOptions,
) -> Result<Vec<u8>, Fault> {
    read(schemas, &[ty], text, false, world, options).map(|read| read.graph)
}

/// Gives values the shapes that a load of their JSON would. `graph` starts with a value of each of the `old` types.
pub fn convert(
    (old_schemas, old): (&Schemas, &[TypeId]),
    graph: Graph,
    (schemas, types): (&Schemas, &[TypeId]),
    world: &World,
    strict: bool,
) -> Result<Converted, Fault> {
    let options = LoadOptions { strict, max_bytes: MAX_BYTES, ..LoadOptions::default() };
    read(schemas, types, &write(old_schemas, old, graph, true, &options)?, true, Some(world), &options)
}

fn write_entity(entity: Entity, out: &mut Vec<u8>) -> bool {
    match entity.generation() {
        0 => out.extend_from_slice(b"null"),
        generation => _ = write!(out, "\"{}:{generation}\"", entity.index() + 1),
    }
    true
}

fn write(
    schemas: &Schemas,
    types: &[TypeId],
    graph: Graph,
    listed: bool,
    limits: &LoadOptions,
) -> Result<Vec<u8>, Fault> {
    let uses = sharing::survey(schemas, graph, types.iter().copied())?;
    let writer = Writer::new(schemas, Output::new(limits.text_limit()), limits.max_depth, write_entity);
    let (mut writer, wire) = (writer.with_objects(graph, uses), &mut Reader(graph.bytes));
    writer.level = 2;
    writer.out.put(if listed { "[" } else { "" });
    for &ty in types {
        writer.value(ty, wire)?;
        writer.out.put(if listed { "," } else { "" });
    }
    writer.out.put(if listed { "]" } else { "" });
    if writer.has_table() {
        writer.out.reserve(0)?;
        writer.out.bytes.splice(..0, *b"{ \"$value\": ");
        writer.out.put(", \"$objects\": {");
        writer.table(" ")?;
        writer.out.put(" } }");
    }
    writer.out.finish()
}

fn read(
    schemas: &Schemas,
    types: &[TypeId],
    text: &[u8],
    listed: bool,
    world: Option<&World>,
    options: &LoadOptions,
) -> Result<Converted, Fault> {
    types.chunk_by(PartialEq::eq).try_for_each(|run| schemas.check_whole(run[0]))?;
    let ((graph, values), warnings) = source::parse(text, options, |root, warnings| {
        let (root, table) = match (root.member("\"$value\""), root.member("\"$objects\"")) {
            (Some(value), table @ Some(_)) => (value, table),
            _ => (root, None),
        };
        let mut values = Values::new(schemas, warnings, Objects::new(table, false)?, options.value_limit());
        let nodes = if listed { root.elements("the values")?.collect() } else { vec![root] };
        let ranges = nodes.into_iter().zip(types).map(|(node, &ty)| values.read(node, ty)).collect::<Checked<_>>()?;
        for (at, node) in values.entities {
            values.wire[at..at + 8].copy_from_slice(&handle_of(node, world)?.to_le_bytes());
        }
        Graph::finish(&mut values.wire, &values.objects.all)?;
        Ok((values.wire, ranges))
    })?;
    Ok(Converted { graph, values, warnings })
}

fn handle_of(node: Node, world: Option<&World>) -> Checked<u64> {
    let parts = str_of(node.raw()).and_then(|text| {
        let (index, generation) = text.split_once(':')?;
        let index = index.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < MAX_ENTITIES)?;
        Some((index, generation.parse::<u16>().ok().filter(|&generation| generation > 0)?))
    });
    let (index, generation) = parts.ok_or_else(|| node.mismatch(&scalars::expected(Scalar::Entity)))?;
    let world = world.ok_or_else(|| node.problem("This value is an entity. Pass the world that it is of."))?;
    Ok(world.storage.records.tag.entity(index, generation).to_raw())
}
