//! Writing a scene, in two steps: first all that the core has, and then the host's values into the gaps that left.

use std::collections::hash_map::Entry;
use std::io::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cast::Cast;
use super::output::{Output, past_limit};
use super::scene::check_unlocked;
use super::text::{write_str, write_text};
use super::writer::{WriteEntity, Writer};
use super::{FORMAT, LoadOptions, VERSION, clock, sharing};
use crate::components::{ComponentId, ComponentType, Key};
use crate::entity::Entity;
use crate::error::Error;
use crate::runtime::Times;
use crate::storage::{ArchetypeId, Cell, flag};
use crate::tooling::wire::{Graph, Reader};
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::World;

/// How many objects and arrays are open around a resource, a component, and the value of a relation or a link.
const RESOURCE_LEVEL: u32 = 2;
const COMPONENT_LEVEL: u32 = 4;
const KEYED_LEVEL: u32 = 5;

/// A scene that a default load reads: of `roots`, their descendants and their bases, or, given none, of the world.
///
/// It is for a world whose types all have a size. Others need the two steps of [`Saving`].
pub fn save(world: &World, schemas: &Schemas, roots: Option<&[Entity]>) -> Result<Vec<u8>, Fault> {
    Saving::begin(world, schemas, roots, &LoadOptions::default())?.finish(schemas, Graph::flat(&[]))
}

/// A value that only the host has.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Its type, and the key of its relation or link.
    pub id: ComponentId,
    /// Its block and row.
    pub cell: (u32, u32),
    schema: TypeId,
    /// Where it belongs in the text, and at which level.
    place: (usize, u32),
}

/// A scene that lacks the host's values. It no longer needs the world, so the host may run any code to get them.
pub struct Saving {
    text: Output,
    wanted: Vec<Wanted>,
    cast: Cast,
    limits: LoadOptions,
    tags: usize,
}

impl Saving {
    /// Starts a scene that a load with the options `limits` reads.
    pub fn begin(
        world: &World,
        schemas: &Schemas,
        roots: Option<&[Entity]>,
        limits: &LoadOptions,
    ) -> Result<Self, Fault> {
        check_unlocked(world)?;
        let cast = Cast::of(world, roots)?;
        if cast.order.len() > limits.max_entities as usize {
            return Err(past_limit(&format!("{} entities", cast.order.len()), "MaxEntities"));
        }
        let (writer, (types, tags, wanted)) = (writer_of(schemas, &cast, limits), Default::default());
        let (text, wanted, tags) = Saver { world, cast: &cast, writer, types, tags, wanted }.run(roots, limits)?;
        Ok(Self { text, wanted, cast, limits: *limits, tags })
    }

    /// The values that [`Saving::finish`] needs.
    pub fn wanted(&self) -> &[Wanted] {
        &self.wanted
    }

    /// Gives the text, once. `graph` starts with the wanted values, in their order.
    pub fn finish(&mut self, schemas: &Schemas, graph: Graph) -> Result<Vec<u8>, Fault> {
        let mut out = std::mem::replace(&mut self.text, Output::new(0));
        if !self.wanted.is_empty() {
            let uses = sharing::survey(schemas, graph, self.wanted.iter().map(|wanted| wanted.schema))?;
            let mut writer = writer_of(schemas, &self.cast, &self.limits).with_objects(graph, uses);
            let (wire, mut copied) = (&mut Reader(graph.bytes), 0);
            for &Wanted { schema, place: (at, level), .. } in &self.wanted {
                writer.out.append(&out.bytes[copied..at])?;
                (copied, writer.level) = (at, level);
                writer.value(schema, wire)?;
            }
            writer.out.append(&out.bytes[copied..])?;
            if writer.has_table() {
                writer.level = RESOURCE_LEVEL;
                writer.out.put(",\n  \"objects\": {");
                writer.table("\n    ")?;
                writer.out.put("\n  }");
            }
            out = writer.out;
        }
        out.put("\n}\n");
        if self.tags > self.limits.tag_limit(out.bytes.len()) {
            return Err(past_limit(&format!("{} different tags", self.tags), "MaxTags"));
        }
        out.finish()
    }
}

fn writer_of<'a>(schemas: &'a Schemas, cast: &'a Cast, limits: &LoadOptions) -> Writer<'a, impl WriteEntity + use<'a>> {
    Writer::new(schemas, Output::new(limits.text_limit()), limits.max_depth, |entity: Entity, out: &mut Vec<u8>| {
        let id = cast.id(entity);
        write_id(id, out);
        id.is_some() || entity.to_raw() == 0
    })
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
    /// Its place in the archetype, unless it is sparse.
    position: Option<usize>,
    id: ComponentId,
    schema: TypeId,
    /// The text before the value.
    lead: Vec<u8>,
}

/// What all entities with the same archetypes and sparse components have in common.
#[derive(Default)]
struct Plan {
    /// The members `isA` and `tags`.
    shared: Vec<u8>,
    components: Vec<Column>,
    relations: Vec<Column>,
    links: Vec<Column>,
}

struct Saver<'a, E> {
    world: &'a World,
    cast: &'a Cast,
    writer: Writer<'a, E>,
    /// The schema of each type that has been met, or none for a transient one.
    types: FxHashMap<ComponentType, Option<TypeId>>,
    tags: FxHashSet<Key>,
    wanted: Vec<Wanted>,
}

impl<'a, E: WriteEntity> Saver<'a, E> {
    /// Gives the text, what it lacks, and how many different tags it has.
    fn run(mut self, roots: Option<&[Entity]>, limits: &LoadOptions) -> Result<(Output, Vec<Wanted>, usize), Fault> {
        _ = write!(self.writer.out.bytes, "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n");
        if roots.is_none() {
            self.clock()?;
            self.resources()?;
        }
        let archetypes = self.entities()?;
        // By default the limit grows with the text, faster than any entity can use it up.
        if limits.max_archetypes.is_some_and(|limit| archetypes > limit as usize) {
            return Err(past_limit(&format!("{archetypes} different sets of components"), "MaxArchetypes"));
        }
        Ok((self.writer.out, self.wanted, self.tags.len()))
    }

    fn name(&self, schema: TypeId) -> &'a str {
        &self.writer.schemas.get(schema).name
    }

    fn schema(&mut self, ty: ComponentType) -> Result<Option<TypeId>, Fault> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let schemas = self.writer.schemas;
        let schema = (!schemas.is_transient(ty)).then(|| schemas.whole(ty)).transpose()?;
        if schema.is_some() {
            schemas.check_name(ty, |other| self.types.contains_key(&other))?;
        }
        self.types.insert(ty, schema);
        Ok(schema)
    }

    /// Writes a value that has a size, and leaves a gap for any other.
    #[inline]
    fn value(&mut self, id: ComponentId, cell: Cell, schema: TypeId) -> Result<(), Fault> {
        let ty = self.writer.schemas.get(schema);
        if ty.size.is_some() {
            return self.writer.sized(ty, cell.bytes(), false);
        }
        self.wanted.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        let place = (self.writer.out.bytes.len(), self.writer.level);
        self.wanted.push(Wanted { id, cell: cell.place(), schema, place });
        Ok(())
    }

    fn clock(&mut self) -> Result<(), Fault> {
        let mut times = Times::default();
        self.world.runtime.copy_times(&mut times);
        self.writer.out.put("  \"clock\": ");
        clock::write(&times, &mut self.writer.out).map(|()| self.writer.out.put(",\n"))
    }

    fn resources(&mut self) -> Result<(), Fault> {
        let mut saved = Vec::new();
        for (ty, cell) in self.world.storage.resources() {
            saved.extend(self.schema(ty)?.map(|schema| (self.name(schema), schema, ty, cell)));
        }
        saved.sort_unstable_by_key(|resource| resource.0);
        self.writer.level = RESOURCE_LEVEL;
        for (position, &(name, schema, ty, cell)) in saved.iter().enumerate() {
            self.writer.out.put(if position == 0 { "  \"resources\": {\n    " } else { ",\n    " });
            self.writer.out.name(name)?;
            self.writer.out.put(": ");
            self.value(ComponentId::plain(ty), cell, schema)?;
        }
        self.writer.out.put(if saved.is_empty() { "" } else { "\n  },\n" });
        Ok(())
    }

    /// Gives how many different sets of components they have.
    fn entities(&mut self) -> Result<usize, Fault> {
        let records = &self.world.storage.records;
        let mut plans = FxHashMap::<(SmallVec<[ArchetypeId; 2]>, Vec<ComponentId>), Plan>::default();
        self.writer.out.put("  \"entities\": [");
        for (id, &entity) in (1..).zip(&self.cast.order) {
            let archetypes: SmallVec<_> =
                (0..records.aspects()).map(|aspect| records.place(aspect, entity).archetype).collect();
            let plan = match plans.entry((archetypes, self.world.storage.sparse_of(entity).collect())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.plan(entity)?),
            };
            self.writer.out.put(if id == 1 { "\n    {\n      \"id\": " } else { ",\n    {\n      \"id\": " });
            write_id(Some(id), &mut self.writer.out.bytes);
            self.entity(entity, plan)?;
            self.writer.out.put("\n    }");
        }
        self.writer.out.put(if self.cast.order.is_empty() { "]" } else { "\n  ]" });
        Ok(plans.len())
    }

    fn plan(&mut self, entity: Entity) -> Result<Plan, Fault> {
        let (storage, mut plan) = (&self.world.storage, Plan::default());
        let (mut tags, mut columns) = (Vec::new(), Vec::new());
        for id in self.world.held(entity) {
            let target = id.key.target().and_then(|target| self.cast.id(target));
            if id.ty == ComponentType::TAG {
                self.tags.insert(id.key);
                tags.push(self.world.tags.text(id.key).to_vec());
            } else if id.ty == ComponentType::BASE {
                plan.shared.extend_from_slice(b",\n      \"isA\": ");
                write_id(target, &mut plan.shared);
            } else if id.key == Key::PLAIN || id.key.is_link() || target.is_some() {
                columns.extend(self.schema(id.ty)?.map(|schema| (self.name(schema), target, schema, id)));
            }
        }
        tags.sort_unstable();
        write_names("tags", tags, write_text, &mut plan.shared);
        // Links of one type stay in the order in which the world came to know them.
        columns.sort_by_key(|&(name, target, ..)| (name, target));
        for (name, target, schema, id) in columns {
            let (list, first, next) = match target {
                Some(_) => (&mut plan.relations, "relations\": [\n        { \"type\": ", " },\n        { \"type\": "),
                None if id.key == Key::PLAIN => (&mut plan.components, "components\": {\n        ", ",\n        "),
                None => (&mut plan.links, "links\": [\n        { \"type\": ", " },\n        { \"type\": "),
            };
            let mut lead = if list.is_empty() { format!(",\n      \"{first}").into_bytes() } else { next.into() };
            write_str(name, &mut lead);
            target.into_iter().for_each(|target| _ = write!(lead, ", \"target\": \"{target}\""));
            lead.extend_from_slice(if id.key == Key::PLAIN { b": " } else { b", \"value\": " });
            let position = storage.home(entity, id.ty).position(id);
            list.push(Column { aspect: storage.types.aspect(id.ty), position, id, schema, lead });
        }
        Ok(plan)
    }

    fn entity(&mut self, entity: Entity, plan: &Plan) -> Result<(), Fault> {
        let (world, flags) = (self.world, self.world.storage.records.flags(entity));
        if let Some(name) = (flags & flag::NAMED != 0).then(|| world.names.of(entity)).flatten() {
            self.writer.out.put(",\n      \"name\": ");
            self.writer.out.text(name.iter().copied())?;
        }
        if let Some(parent) = world.parent(entity).filter(|&parent| self.cast.id(parent).is_some()) {
            self.writer.out.put(",\n      \"parent\": ");
            write_id(self.cast.id(parent), &mut self.writer.out.bytes);
            let is_abstract = |entity| world.holds(entity, ComponentId::plain(ComponentType::ABSTRACT));
            self.writer.out.put(if is_abstract(parent) && !is_abstract(entity) {
                ",\n      \"concrete\": true"
            } else {
                ""
            });
        } else if self.cast.added.contains(&entity) {
            self.writer.out.put(",\n      \"ifAbsent\": true");
        }
        self.writer.out.append(&plan.shared)?;
        self.columns(entity, &plan.components, COMPONENT_LEVEL, "\n      }")?;
        if flags & flag::SWITCHED != 0 {
            let (off, mut member): (Vec<_>, _) = (world.storage.switches.off(entity).collect(), Vec::new());
            let off = plan.components.iter().filter(|column| off.contains(&column.id.ty));
            write_names("off", off.map(|column| self.name(column.schema)).collect(), write_str, &mut member);
            self.writer.out.append(&member)?;
        }
        self.columns(entity, &plan.relations, KEYED_LEVEL, " }\n      ]")?;
        self.columns(entity, &plan.links, KEYED_LEVEL, " }\n      ]")
    }

    fn columns(&mut self, entity: Entity, columns: &[Column], level: u32, closing: &str) -> Result<(), Fault> {
        let storage = &self.world.storage;
        self.writer.level = level;
        for column in columns {
            self.writer.out.append(&column.lead)?;
            let place = storage.records.place(column.aspect, entity);
            let cell = match column.position {
                Some(position) => storage.archetype(place.archetype).cell(position, place.row),
                None => storage.cell(entity, column.id).expect("the entity holds the component"),
            };
            self.value(column.id, cell, column.schema)?;
        }
        self.writer.out.put(if columns.is_empty() { "" } else { closing });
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
