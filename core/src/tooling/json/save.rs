//! Writing a scene.

use std::collections::hash_map::Entry;
use std::io::Write;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cast::Cast;
use super::scene::check_unlocked;
use super::text::{write_str, write_text};
use super::writer::Writer;
use super::{FORMAT, VERSION};
use crate::components::{ComponentType, Key};
use crate::entity::Entity;
use crate::storage::{ArchetypeId, Stored, flag};
use crate::tooling::wire::Reader;
use crate::tooling::{Fault, Host, Schemas, TypeId};
use crate::world::World;

/// Appends a scene: of `roots`, their descendants and their bases, or, given none, of the world and its resources.
pub fn save(
    world: &World,
    schemas: &Schemas,
    host: &mut dyn Host,
    roots: Option<&[Entity]>,
    out: &mut Vec<u8>,
) -> Result<(), Fault> {
    check_unlocked(world)?;
    let cast = Cast::of(world, roots)?;
    let entity = |entity, out: &mut Vec<u8>| write_id(cast.id(world, entity), out);
    let writer = Writer { schemas, out, entity };
    let mut saver = Saver { world, host, cast: &cast, writer, types: FxHashMap::default(), wire: Vec::new() };
    _ = write!(saver.writer.out, "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n");
    if roots.is_none() {
        saver.resources()?;
    }
    saver.entities()
}

fn write_id(id: Option<u32>, out: &mut Vec<u8>) {
    match id {
        Some(id) => write_str(itoa::Buffer::new().format(id), out),
        None => out.extend_from_slice(b"null"),
    }
}

/// A column that is saved.
struct Column {
    aspect: u32,
    position: usize,
    ty: ComponentType,
    schema: TypeId,
    /// The text before the value.
    lead: Vec<u8>,
}

/// What all entities with the same archetypes have in common.
#[derive(Default)]
struct Plan {
    /// The members `isA` and `tags`.
    shared: Vec<u8>,
    components: Vec<Column>,
    relations: Vec<Column>,
}

struct Saver<'a, E> {
    world: &'a World,
    host: &'a mut dyn Host,
    cast: &'a Cast,
    writer: Writer<'a, E>,
    /// The schema of each type that has been met, or none for a transient one.
    types: FxHashMap<ComponentType, Option<TypeId>>,
    wire: Vec<u8>,
}

impl<'a, E: Fn(Entity, &mut Vec<u8>)> Saver<'a, E> {
    fn name(&self, schema: TypeId) -> &'a str {
        &self.writer.schemas.get(schema).name
    }

    fn schema(&mut self, ty: ComponentType) -> Result<Option<TypeId>, Fault> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let schemas = self.writer.schemas;
        let schema = (!schemas.is_transient(ty)).then(|| schemas.whole(ty)).transpose()?;
        if let Some(schema) = schema {
            let name = self.name(schema);
            if schemas.bindings().any(|(other, binding)| other != ty && binding.name == name) {
                return Err(Fault::ambiguous(name));
            }
        }
        self.types.insert(ty, schema);
        Ok(schema)
    }

    fn resources(&mut self) -> Result<(), Fault> {
        let mut saved = Vec::new();
        for ty in self.host.resources()? {
            saved.extend(self.schema(ty)?.map(|schema| (self.name(schema), schema, ty)));
        }
        saved.sort_unstable();
        for (position, &(name, schema, ty)) in saved.iter().enumerate() {
            self.writer.put(if position == 0 { "  \"resources\": {\n    " } else { ",\n    " });
            write_str(name, self.writer.out);
            self.writer.put(": ");
            self.wire.clear();
            self.host.write_resource(ty, &mut self.wire)?;
            self.writer.value(schema, &mut Reader(&self.wire), 0)?;
        }
        self.writer.put(if saved.is_empty() { "" } else { "\n  },\n" });
        Ok(())
    }

    fn entities(&mut self) -> Result<(), Fault> {
        let records = &self.world.storage.records;
        let mut plans = FxHashMap::<SmallVec<[ArchetypeId; 2]>, Plan>::default();
        self.writer.put("  \"entities\": [");
        for (id, &entity) in (1..).zip(&self.cast.order) {
            let archetypes: SmallVec<_> =
                (0..records.aspects()).map(|aspect| records.place(aspect, entity).archetype).collect();
            let plan = match plans.entry(archetypes) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.plan(entity)?),
            };
            self.writer.put(if id == 1 { "\n    {\n      \"id\": " } else { ",\n    {\n      \"id\": " });
            write_id(Some(id), self.writer.out);
            self.entity(entity, plan)?;
            self.writer.put("\n    }");
        }
        self.writer.put(if self.cast.order.is_empty() { "]\n}\n" } else { "\n  ]\n}\n" });
        Ok(())
    }

    fn plan(&mut self, entity: Entity) -> Result<Plan, Fault> {
        let (storage, mut plan) = (&self.world.storage, Plan::default());
        let (mut tags, mut columns) = (Vec::new(), Vec::new());
        for id in self.world.held(entity) {
            let target = id.key.target().and_then(|target| self.cast.id(self.world, target));
            if id.ty == ComponentType::TAG {
                tags.push(self.host.tag(id.key)?);
            } else if id.ty == ComponentType::BASE {
                plan.shared.extend_from_slice(b",\n      \"isA\": ");
                write_id(target, &mut plan.shared);
            } else if id.key == Key::PLAIN || target.is_some() {
                columns.extend(self.schema(id.ty)?.map(|schema| (self.name(schema), target, schema, id)));
            }
        }
        tags.sort_unstable();
        write_names("tags", tags, write_text, &mut plan.shared);
        columns.sort_unstable();
        for (name, target, schema, id) in columns {
            let (list, mut lead) =
                (if target.is_some() { &mut plan.relations } else { &mut plan.components }, Vec::new());
            lead.extend_from_slice(match (target, list.is_empty()) {
                (None, true) => b",\n      \"components\": {\n        ",
                (None, false) => b",\n        ",
                (Some(_), true) => b",\n      \"relations\": [\n        { \"type\": ",
                (Some(_), false) => b" },\n        { \"type\": ",
            });
            write_str(name, &mut lead);
            target.into_iter().for_each(|target| _ = write!(lead, ", \"target\": \"{target}\", \"value\""));
            lead.extend_from_slice(b": ");
            let position = storage.home(entity, id.ty).position(id).expect("the entity holds the component");
            list.push(Column { aspect: storage.types.aspect(id.ty), position, ty: id.ty, schema, lead });
        }
        Ok(plan)
    }

    fn entity(&mut self, entity: Entity, plan: &Plan) -> Result<(), Fault> {
        let (world, flags) = (self.world, self.world.storage.records.flags(entity));
        if let Some(name) = (flags & flag::NAMED != 0).then(|| world.names.of(entity)).flatten() {
            self.writer.put(",\n      \"name\": ");
            write_text(name.iter().copied(), self.writer.out);
        }
        if let Some(parent) = world.parent(entity).and_then(|parent| self.cast.id(world, parent)) {
            self.writer.put(",\n      \"parent\": ");
            write_id(Some(parent), self.writer.out);
        }
        self.writer.out.extend_from_slice(&plan.shared);
        self.columns(entity, &plan.components, "\n      }")?;
        if flags & flag::SWITCHED != 0 {
            let off: Vec<_> = world.storage.switches.off(entity).collect();
            let off = plan.components.iter().filter(|column| off.contains(&column.ty));
            write_names("off", off.map(|column| self.name(column.schema)).collect(), write_str, self.writer.out);
        }
        self.columns(entity, &plan.relations, " }\n      ]")
    }

    fn columns(&mut self, entity: Entity, columns: &[Column], closing: &str) -> Result<(), Fault> {
        let storage = &self.world.storage;
        for column in columns {
            self.writer.out.extend_from_slice(&column.lead);
            let place = storage.records.place(column.aspect, entity);
            match storage.archetype(place.archetype).stored_at(column.position, place.row) {
                Stored::Bytes(bytes) => self.writer.sized(self.writer.schemas.get(column.schema), bytes)?,
                Stored::Hosted(block) => {
                    self.wire.clear();
                    self.host.write_cells(block, place.row, 1, &mut self.wire)?;
                    self.writer.value(column.schema, &mut Reader(&self.wire), 0)?;
                }
            }
        }
        self.writer.put(if columns.is_empty() { "" } else { closing });
        Ok(())
    }
}

/// Appends an entity's member that is a list of strings, unless the list is empty.
fn write_names<T>(member: &str, names: Vec<T>, write: impl Fn(T, &mut Vec<u8>), out: &mut Vec<u8>) {
    let count = names.len();
    for (position, name) in names.into_iter().enumerate() {
        _ = if position == 0 { write!(out, ",\n      \"{member}\": [") } else { write!(out, ", ") };
        write(name, out);
        out.extend((position + 1 == count).then_some(b']'));
    }
}
