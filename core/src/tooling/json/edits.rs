//! Values that a person has typed for a running world, whole or as edits of their parts.
//!
//! A file may hold whatever a program once stored. Here an entity must be alive, and an enum's value must have a name.

use super::document::Node;
use super::options::LoadOptions;
use super::problems::{Checked, Warnings};
use super::text::units_of;
use super::{lone, lookup, source};
use crate::entity::Entity;
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, Kind, Schemas, TypeId};
use crate::world::World;

/// The way from a value to one of its parts.
pub(in crate::tooling) enum Segment {
    /// To the field or the element at this position, or into a nullable or a surrogate.
    Position(u32),
    /// To the entry of a map whose key this graph starts with.
    Key(Vec<u8>),
}

/// A new value for one part of a value.
pub(in crate::tooling) struct Edit {
    pub path: Vec<Segment>,
    /// The graph that starts with it.
    pub value: Vec<u8>,
}

struct Reader<'a> {
    schemas: &'a Schemas,
    world: &'a World,
    warnings: &'a mut Warnings,
}

/// The graph of a whole value.
pub(in crate::tooling) fn read_typed(
    schemas: &Schemas,
    ty: TypeId,
    text: &str,
    world: &World,
) -> Result<Vec<u8>, Fault> {
    parse(schemas, text, world, |reader, root| reader.graph(root, ty))
}

/// Reads `[{"path": [...], "value": ...}, ...]`, where a path lists the names of fields, positions and keys.
pub(in crate::tooling) fn read_edits(
    schemas: &Schemas,
    ty: TypeId,
    text: &str,
    world: &World,
) -> Result<Vec<Edit>, Fault> {
    parse(schemas, text, world, |reader, root| root.elements("edits")?.map(|edit| reader.edit(edit, ty)).collect())
}

fn parse<T>(
    schemas: &Schemas,
    text: &str,
    world: &World,
    read: impl FnOnce(&mut Reader, Node) -> Checked<T>,
) -> Result<T, Fault> {
    let read = |root: Node, warnings: &mut Warnings| read(&mut Reader { schemas, world, warnings }, root);
    source::parse(text.as_bytes(), &LoadOptions::default(), read).map(|(value, _)| value)
}

impl Reader<'_> {
    fn edit(&mut self, edit: Node, mut id: TypeId) -> Checked<Edit> {
        let members = edit.member("\"path\"").zip(edit.member("\"value\""));
        let (names, value) = members.ok_or_else(|| edit.mismatch("an object with a path and a value"))?;
        let mut path = Vec::new();
        for name in names.elements("a path")? {
            while let Kind::Nullable(inner, _) | Kind::Surrogate { value: inner, .. } = self.schemas.get(id).kind {
                path.push(Segment::Position(0));
                id = inner;
            }
            let (segment, part) = self.segment(name, id)?;
            path.push(segment);
            id = part;
        }
        if path.is_empty() && value.is_null() && self.schemas.get(id).size.is_none() {
            return Err(value.mismatch("a value, since a component or a resource cannot be null"));
        }
        Ok(Edit { path, value: self.graph(value, id)? })
    }

    /// The segment that `name` stands for in a value of a type, and the type of the part that it leads to.
    fn segment(&mut self, name: Node, id: TypeId) -> Checked<(Segment, TypeId)> {
        let ty = self.schemas.get(id);
        let below = |length: u32| {
            let position = name.raw().trim_matches('"').parse().ok().filter(|&position| position < length);
            position.map(Segment::Position).ok_or_else(|| name.mismatch(&format!("a position in {}", ty.name)))
        };
        match ty.kind {
            Kind::Struct(_) | Kind::Object(_) => {
                let (fields, wanted) = (ty.fields(), name.name()?);
                let position = fields.iter().position(|field| field.name == wanted).ok_or_else(|| {
                    let nearest = lookup::nearest(name, fields.iter().map(|field| &*field.name));
                    name.problem(format!("{} has no field {}. {nearest}Correct it.", ty.name, name.shown()))
                })?;
                Ok((Segment::Position(position as u32), fields[position].ty))
            }
            Kind::FixedArray(element, length) => Ok((below(length)?, element)),
            Kind::List(element) => Ok((below(i32::MAX as u32)?, element)),
            Kind::Map(key, value) => Ok((Segment::Key(self.graph(name, key)?), value)),
            _ => Err(name.problem(format!("A path cannot lead into {}. Give the whole of it.", ty.name))),
        }
    }

    fn graph(&mut self, node: Node, ty: TypeId) -> Checked<Vec<u8>> {
        self.schemas.check_whole(ty)?;
        let (node, mut values) = lone::begin(self.schemas, node, self.warnings, &LoadOptions::default())?;
        values.needs_enum_names = true;
        values.read(node, ty)?;
        for &(at, node) in &values.entities {
            values.wire[at..at + 8].copy_from_slice(&living(node, self.world)?.to_raw().to_le_bytes());
        }
        Graph::finish(&mut values.wire, &values.objects.all)?;
        Ok(values.wire)
    }
}

/// The entity that is given as `index:generation`, as `#index`, or by its name or its path of names.
fn living(node: Node, world: &World) -> Checked<Entity> {
    let (records, units) = (&world.storage.records, units_of(node.raw()).unwrap_or_default());
    let text = String::from_utf16_lossy(&units);
    let index = text.strip_prefix('#').and_then(|index| index.parse::<usize>().ok()?.checked_sub(1));
    let by_index = index.filter(|&index| index < records.capacity()).map(|index| records.entity_at(index));
    let by_handle = lone::handle_of(node, Some(world)).ok().map(Entity::from_bits);
    let found = by_handle.or(by_index).filter(|&entity| world.is_alive(entity));
    found.or_else(|| world.lookup_units(None, &units)).ok_or_else(|| {
        node.problem(format!(
            "No living entity is {}. Give a name that only one has, a path such as Parent/Child, #index or \
             index:generation.",
            node.shown()
        ))
    })
}
