//! Giving values the shapes that their types have now, by a load of their JSON.

use std::iter::repeat_n;
use std::ops::Range;

use super::lone::{put_handles, write_entity};
use super::objects::Objects;
use super::options::LoadOptions;
use super::output::Output;
use super::problems::Warnings;
use super::reader::Values;
use super::writer::Writer;
use super::{sharing, source};
use crate::tooling::wire::{Graph, Object, Reader};
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::World;

/// So many values of one type.
pub(in crate::tooling) struct Run {
    pub old: TypeId,
    pub new: TypeId,
    pub count: usize,
}

/// A graph whose entries have yet to be appended.
#[derive(Default)]
pub(in crate::tooling) struct Converted {
    pub bytes: Vec<u8>,
    pub objects: Vec<Object>,
    /// Where the values of each run are in the bytes.
    pub runs: Vec<Range<usize>>,
    pub warnings: Vec<String>,
}

/// Why values were not converted.
pub(in crate::tooling) enum Unconverted {
    /// Their text is past the limit.
    TooLarge,
    /// They are no values of their old types.
    Invalid(&'static str),
    Other(Fault),
}

/// Converts the runs that a graph starts with. Its entities become those of `world` with the same numbers.
pub(in crate::tooling) fn convert(
    (old, graph): (&Schemas, Graph),
    runs: &[Run],
    schemas: &Schemas,
    world: &World,
    options: &LoadOptions,
) -> Result<Converted, Unconverted> {
    let text = write((old, graph), runs, schemas, options)?;
    let read = source::parse(&text, options, |root, warnings| {
        let objects = Objects::new(root.member("\"objects\""), false)?;
        let mut values = Values::new(schemas, warnings, objects, options.value_limit());
        let (lists, mut ranges) = (root.member("\"values\"").expect("it was written"), Vec::new());
        for (run, (_, list)) in runs.iter().zip(lists.members("the values")?) {
            let start = values.wire.len();
            list.elements("the values")?.try_for_each(|node| values.append(node, run.new))?;
            ranges.push(start..values.wire.len());
        }
        values.read_objects()?;
        put_handles(&mut values, Some(world))?;
        let (bytes, objects) = (values.wire, values.objects.all);
        // Nobody sees this text, so its lines mean nothing.
        let warnings = std::mem::replace(warnings, Warnings::new(false)).into_texts(|_, message| message);
        Ok(Converted { bytes, objects, runs: ranges, warnings })
    });
    read.map(|(converted, _)| converted).map_err(|fault| {
        Unconverted::Other(match fault {
            Fault::Format(bad) => Fault::format(format!(
                "A type has changed since the save, and without a migration {} does not fit it. {}",
                bad.path.trim_start_matches("$."),
                bad.message
            )),
            other => other,
        })
    })
}

fn write(
    (old, graph): (&Schemas, Graph),
    runs: &[Run],
    schemas: &Schemas,
    limits: &LoadOptions,
) -> Result<Vec<u8>, Unconverted> {
    let explain = |fault| match fault {
        Fault::World(_) => Unconverted::Other(fault),
        _ => Unconverted::Invalid("a value is impossible for its type"),
    };
    let uses =
        sharing::survey(old, graph, runs.iter().flat_map(|run| repeat_n(run.old, run.count))).map_err(explain)?;
    let writer = Writer::new(old, Output::new(limits.text_limit()), limits.max_depth, write_entity);
    let (mut writer, wire) = (writer.with_objects(graph, uses), &mut Reader(graph.bytes));
    writer.level = 3;
    let mut write_all = || {
        writer.out.append(b"{\"values\":{")?;
        for run in runs {
            writer.out.name(&schemas.get(run.new).name)?;
            writer.out.put(":[");
            (0..run.count).try_for_each(|_| writer.value(run.old, wire).and_then(|()| writer.out.append(b",")))?;
            writer.out.put("],");
        }
        writer.out.append(b"},\"objects\":{")?;
        writer.table("")?;
        writer.out.append(b"}}").and_then(|()| writer.out.reserve(0))
    };
    match write_all() {
        Ok(()) => Ok(writer.out.bytes),
        Err(_) if writer.out.bytes.len() as u64 > limits.text_limit() => Err(Unconverted::TooLarge),
        Err(fault) => Err(explain(fault)),
    }
}
