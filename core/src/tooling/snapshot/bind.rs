//! Turning the checked parts of a file into a state of one world, with that world's handles and this process's types.

use std::collections::HashSet;

use super::changes::{Followed, spread_column_levels};
use super::directory::Directory;
use super::format::{SavedKey, collect, damaged, filled, require, reserve};
use super::load::{Loader, Place, Run};
use super::parse::{Saved, SavedLink, SavedTable};
use super::regroup::{self, Regrouped};
use super::setup::check_setup;
use super::values::{Converter, Way};
use super::version1::{self, Upgrade};
use super::{Hosted, Kept, Linked};
use crate::components::{AspectId, ComponentId, ComponentType, Key, Layout, MAIN};
use crate::entity::{Entity, WorldTag};
use crate::runtime::Times;
use crate::storage::{FreeQueue, NO_ARCHETYPE, Node, Record, Stamped, flag};
use crate::tooling::json::LoadOptions;
use crate::tooling::wire::units;
use crate::tooling::{Fault, Kind, Schemas, TypeId};
use crate::world::{SPARSE, SavedChange, SavedColumn, SavedLog, SavedStamps, State, Table, World};

/// What a saved type is in this process.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub ty: ComponentType,
    /// If the file has values of it, the schema that they were saved with and the one that it has now.
    pub schemas: Option<(TypeId, TypeId)>,
}

/// A state, with what the host has to make and what was skipped.
pub(super) type Binding = (State, Hosted, Vec<String>);

/// `saved` has passed `check`.
pub(super) fn bind(
    mut saved: Saved,
    world: &World,
    schemas: &Schemas,
    options: &LoadOptions,
) -> Result<Binding, Fault> {
    let mut directory = Directory::new(world, schemas, options.strict);
    let [types, resources] = resolve_types(&saved, &mut directory, schemas)?;
    spread_column_levels(&mut saved)?;
    if saved.schemas.is_none() {
        upgrade(&mut saved, &types, &resources, schemas)?;
    }
    let (old, usage) = (saved.schemas.as_ref().unwrap_or(schemas), &world.storage.types);
    let (regrouped, new_tables);
    let tables: Vec<_> = match regroup::aspects_as_saved(&saved, &types, usage) {
        Some(aspects) => {
            let is_known = |table: &&SavedTable| table.columns.iter().all(|column| types[column.ty].is_some());
            saved
                .tables
                .iter()
                .filter(is_known)
                .map(|table| (table, aspects.get(table.aspect as usize).copied().unwrap_or(SPARSE)))
                .collect()
        }
        None => {
            let objects = collect(saved.objects.iter().map(|object| object.schema))?;
            let (known, walker) = (
                regroup::Types { bound: &types, usage, schemas: old },
                &mut Converter::new(old, Way::Checking, objects),
            );
            regrouped = Regrouped::of(&saved, &known, walker, (options.max_bytes / 64) as usize)?;
            new_tables = regrouped.tables();
            new_tables.iter().map(|table| (table, table.aspect)).collect()
        }
    };

    let mut binder = Binder::new(&saved, &types, world.storage.records.tag);
    binder.records(world.storage.records.aspects())?;
    binder.links(&tables, schemas)?;
    tables.iter().try_for_each(|&(table, aspect)| binder.table(table, aspect))?;
    check_setup(&binder.state, world, Some(schemas))?;
    binder.kin()?;
    for (resource, bound) in saved.resources.iter().zip(&resources) {
        bound.iter().for_each(|bound| binder.want(Destination::Resource, bound, 1, &resource.value));
    }
    binder.stamps(&tables, &directory);
    let loaded = Loader { world, old, new: schemas, objects: &saved.objects, options }.load(&binder.runs)?;
    (binder.state.values, binder.hosted.wire) = (loaded.stored, loaded.graph);
    binder.place_values(loaded.places)?;
    directory.warnings.extend(loaded.warnings);
    Ok((binder.state, binder.hosted, directory.warnings))
}

/// What each of the file's types and each of its resources is in this process, unless it is skipped.
fn resolve_types(
    saved: &Saved,
    directory: &mut Directory,
    schemas: &Schemas,
) -> Result<[Vec<Option<Bound>>; 2], Fault> {
    let mut resolve = |name, shape: u32, taken: &mut HashSet<ComponentType>| {
        let Some((ty, new)) = directory.resolve(name)? else { return Ok(None) };
        if !taken.insert(ty) {
            return Err(Fault::format(format!(
                "Two types of the snapshot are both {} now. Give each former name to a type of its own.",
                schemas.name_of(ty)
            )));
        }
        let old = if saved.schemas.is_some() { shape } else { version1::schema_with_hash(schemas, new, shape)? };
        Ok(Some(Bound { ty, schemas: Some((old, new)) }))
    };
    let (mut types, mut taken) = (vec![None; saved.types.len()], HashSet::new());
    for ((bound, own), has_values) in types.iter_mut().zip(&saved.types).zip(saved.types_with_values()) {
        *bound = if has_values { resolve(own.name, own.shape, &mut taken)? } else { None };
    }
    let others = &mut HashSet::new();
    let resources = saved.resources.iter().map(|own| resolve(own.name, own.shape, others)).collect::<Result<_, _>>()?;
    // A type without values only holds a place in the order, so it may be unknown.
    for (bound, own) in types.iter_mut().zip(&saved.types).filter(|(bound, _)| bound.is_none()) {
        let ty = own.role.or_else(|| directory.find(own.name).ok()?);
        *bound = ty.filter(|&ty| taken.insert(ty)).map(|ty| Bound { ty, schemas: None });
    }
    Ok([types, resources])
}

/// Rewrites the values of a file of version 1.
fn upgrade(
    saved: &mut Saved,
    types: &[Option<Bound>],
    resources: &[Option<Bound>],
    schemas: &Schemas,
) -> Result<(), Fault> {
    let mut upgrade = Upgrade { schemas, objects: &mut saved.objects };
    let columns = saved.tables.iter_mut().flat_map(|table| {
        let count = table.rows.len();
        table.columns.iter_mut().map(move |column| (types[column.ty], count, &mut column.values))
    });
    let singles = saved.resources.iter_mut().zip(resources).map(|(resource, &bound)| (bound, 1, &mut resource.value));
    columns.chain(singles).try_for_each(|(bound, count, values)| match bound.and_then(|bound| bound.schemas) {
        Some((old, _)) => upgrade.rewrite(old, count, values),
        None => Ok(()),
    })
}

/// What a run of values is for.
enum Destination {
    /// A table, a position among its columns, and the rows whose behaviors have yet to start.
    Column(usize, usize, Vec<u32>),
    Resource,
    /// A position among the state's links.
    Link(usize),
}

struct Binder<'a> {
    saved: &'a Saved<'a>,
    world: WorldTag,
    /// For each saved type, unless it is unknown here.
    types: &'a [Option<Bound>],
    /// For each saved link, its position among the state's links.
    links: Vec<Option<u32>>,
    runs: Vec<Run<'a>>,
    /// For each run.
    destinations: Vec<Destination>,
    state: State,
    hosted: Hosted,
}

impl<'a> Binder<'a> {
    fn new(saved: &'a Saved, types: &'a [Option<Bound>], world: WorldTag) -> Self {
        let Times { clock, started, ref timers } = saved.times;
        let shared = types.iter().zip(&saved.types).filter_map(|(bound, own)| Some(bound.filter(|_| own.shared)?.ty));
        let state = State {
            types: types.iter().flatten().map(|bound| bound.ty).collect(),
            shared: shared.collect(),
            keyed_after_sweep: saved.keyed_after_sweep,
            times: Times { clock, started, timers: timers.clone() },
            ..State::default()
        };
        let (runs, destinations, hosted) = Default::default();
        Self { saved, world, types, links: vec![None; saved.links.len()], runs, destinations, state, hosted }
    }

    fn entity(&self, index: usize) -> Entity {
        self.world.entity(index, self.saved.generation(index))
    }

    /// Lists values that have to be loaded.
    fn want(&mut self, destination: Destination, bound: &Bound, count: usize, bytes: &'a [u8]) {
        if let Some(schemas) = bound.schemas.filter(|_| count > 0) {
            let (is_column, is_link) =
                (matches!(destination, Destination::Column(..)), matches!(destination, Destination::Link(_)));
            self.runs.push(Run { ty: bound.ty, schemas, count, bytes, is_column, is_link });
            self.destinations.push(destination);
        }
    }

    fn place_values(&mut self, places: Vec<Place>) -> Result<(), Fault> {
        let mut behaviors = HashSet::new();
        for ((run, destination), Place { stored, hosted }) in
            self.runs.iter().zip(self.destinations.drain(..)).zip(places)
        {
            let kept = |place| Kept::new(run.ty, run.count as u32, hosted.clone(), place);
            match destination {
                Destination::Column(table, column, waiting) => {
                    self.state.saved_columns[self.state.tables[table].saved_columns.start + column].bytes = stored;
                    self.hosted.cells.extend(hosted.is_some().then(|| Kept { waiting, ..kept(Some((table, column))) }));
                    if let (Layout::Behavior, Some(wire)) = (run.ty.layout(), hosted) {
                        let mut objects = self.hosted.wire[wire].chunks(4).map(<[u8]>::to_vec);
                        require(objects.all(|number| behaviors.insert(number)), "two entities have one behavior")?;
                    }
                }
                Destination::Resource => {
                    self.state.resources.push(SavedColumn {
                        id: ComponentId::plain(run.ty),
                        link: None,
                        bytes: stored,
                    });
                    self.hosted.resources.extend(hosted.is_some().then(|| kept(None)));
                }
                Destination::Link(link) => self.hosted.links[link] = Linked::Object(Some(kept(None))),
            }
        }
        Ok(())
    }

    fn stamps(&mut self, tables: &[(&SavedTable, AspectId)], directory: &Directory) {
        let systems = &self.saved.systems;
        let followed = systems.followed.iter().filter_map(|own| Some((directory.find(own.name).ok()??, self.log(own))));
        let arrivals = tables.iter().map(|(table, _)| table.level);
        let stamps = SavedStamps::from_levels((&systems.followers, &systems.readers), followed.collect(), arrivals);
        self.state.stamps = stamps.with_starts(self.state.times.started, &systems.exceptions);
    }

    fn log(&self, followed: &Followed) -> SavedLog {
        let changes = followed.changes.iter().filter_map(|change| {
            let (key, link) = self.key(change.key);
            let stamped = Stamped { written: change.written.into(), added: change.added.into() };
            let saved = SavedChange { entity: self.entity(change.index as usize), key, link, stamped };
            (key.is_link() == link.is_some()).then_some(saved)
        });
        let removed = followed.removed.iter().flatten();
        let removed =
            removed.map(|&(index, generation, level)| (self.world.entity(index as usize, generation), level.into()));
        let (began, lists_removals) = (followed.began.into(), followed.removed.is_some());
        SavedLog { began, changes: changes.collect(), lists_removals, removed: removed.collect() }
    }

    /// A key of this world, and for a link its position among the state's.
    fn key(&self, key: SavedKey) -> (Key, Option<u32>) {
        match key {
            SavedKey::Plain => (Key::PLAIN, None),
            SavedKey::Relation(index, age) => (Key::relation(self.world.entity(index as usize, age)), None),
            SavedKey::Link(link) => (Key::link(0), self.links[link as usize]),
        }
    }

    /// Takes in the keys of a sparse set.
    fn sparse_keys(&mut self, set: &SavedTable) -> Result<(), Fault> {
        let (mut sources, ty) = (HashSet::new(), self.types[set.columns[0].ty].map(|bound| bound.ty));
        reserve(&mut self.state.sparse_keys, set.keys.len())?;
        let mut has_several = false;
        for (index, &key) in set.rows.iter().zip(&*set.keys) {
            self.state.sparse_keys.push(self.key(key).0);
            if let SavedKey::Relation(target, _) = key {
                self.flag(target as usize, flag::TARGET)?;
                has_several |= !sources.insert(index);
            }
        }
        self.state.with_several.extend(ty.filter(|_| has_several));
        Ok(())
    }

    /// Takes in the tags and links that some archetype has.
    fn links(&mut self, tables: &[(&SavedTable, AspectId)], schemas: &Schemas) -> Result<(), Fault> {
        for column in tables.iter().flat_map(|(table, _)| &table.columns) {
            let (SavedKey::Link(link), Some(Bound { ty, .. })) = (column.key, self.types[column.ty]) else { continue };
            let kind = schemas.of(ty).ok().map(|id| &schemas.get(id).kind);
            let is_text = kind == Some(&Kind::String);
            match self.saved.links[link as usize] {
                SavedLink::Text(_) => require(is_text || ty == ComponentType::TAG, "a link is of another type")?,
                SavedLink::Object(..) if is_text || kind.is_some_and(Kind::is_reference) => {}
                SavedLink::Object(..) => {
                    let name = schemas.name_of(ty);
                    return Err(Fault::format(format!(
                        "The snapshot links a {name}, and only an object can be linked. Make it a class again."
                    )));
                }
            }
            self.links[link as usize] = Some(0);
        }
        for (n, saved) in self.saved.links.iter().enumerate() {
            let Some(link) = &mut self.links[n] else { continue };
            let position = self.state.links.len();
            *link = position as u32;
            self.state.links.push(Key::link(0));
            match *saved {
                SavedLink::Text(text) => self.hosted.links.push(Linked::Text(units(text).collect())),
                SavedLink::Object(ty, value) => {
                    self.hosted.links.push(Linked::Object(None));
                    let bound = self.types[ty].ok_or_else(|| damaged("a link has an unknown type"))?;
                    self.want(Destination::Link(position), &bound, 1, value);
                }
            }
        }
        Ok(())
    }

    fn table(&mut self, table: &'a SavedTable, aspect: AspectId) -> Result<(), Fault> {
        let (position, count) = (self.state.tables.len(), table.rows.len());
        let (number, first_row, first_column) =
            (position as u32 + 1, self.state.entities.len(), self.state.saved_columns.len());
        reserve(&mut self.state.entities, count)?;
        if aspect == SPARSE {
            self.sparse_keys(table)?;
        } else if count > 0 && self.state.ledger.places[aspect as usize].is_empty() {
            self.state.ledger.places[aspect as usize] = filled(Record::default(), self.saved.generations.len())?;
        }
        for (row, index) in (0..).zip(table.rows.iter()) {
            self.state.entities.push(self.entity(index));
            if let Some(records) = self.state.ledger.places.get_mut(aspect as usize) {
                (records[index].archetype, records[index].row) = (number, row);
            }
            if aspect != MAIN {
                self.flag(index, flag::OUTSIDE)?;
            }
        }
        for (n, column) in table.columns.iter().enumerate() {
            let bound @ Bound { ty, .. } = self.types[column.ty].expect("the table has only known types");
            let waiting = column.waiting.iter().map(|row| row as u32).collect();
            self.want(Destination::Column(position, n, waiting), &bound, count, &column.values);
            let (key, link) = self.key(column.key);
            self.state.saved_columns.push(SavedColumn { id: ComponentId { ty, key }, link, bytes: 0..0 });
            column.off.iter().try_for_each(|row| self.switch_off(ty, self.state.entities[first_row + row].index()))?;
        }
        let (rows, saved_columns) =
            (first_row..self.state.entities.len(), first_column..self.state.saved_columns.len());
        self.state.tables.push(Table { number, aspect, rows, saved_columns });
        Ok(())
    }

    fn flag(&mut self, index: usize, flag: u8) -> Result<(), Fault> {
        let ledger = &mut self.state.ledger;
        if ledger.flags.is_empty() {
            ledger.flags = filled(0, self.saved.generations.len())?;
        }
        ledger.flags[index] |= flag;
        Ok(())
    }

    /// Makes every index dead, and queues the free ones.
    fn records(&mut self, aspects: AspectId) -> Result<(), Fault> {
        let (used, free) = (self.saved.generations.len(), self.saved.free);
        let mut records = Vec::new();
        reserve(&mut records, used)?;
        records.extend((0..used).map(|index| Record::dead(self.entity(index))));
        free.iter().zip(free.iter().skip(1)).for_each(|(index, next)| records[index].row = next as u32);
        let [head, tail] = [free.iter().next(), free.iter().next_back()].map(|index| index.unwrap_or(0) as u32);
        let retired = records.iter().filter(|record| record.generation() == 0).count();
        let ledger = &mut self.state.ledger;
        ledger.queue = FreeQueue { initial: used + self.saved.fresh, len: free.len(), head, tail, retired };
        ledger.places = vec![Vec::new(); aspects as usize];
        ledger.places[0] = records;
        Ok(())
    }

    fn switch_off(&mut self, ty: ComponentType, index: usize) -> Result<(), Fault> {
        let switches = &mut self.state.ledger.switches;
        let position = switches.iter().position(|switch| switch.0 == ty).unwrap_or(switches.len());
        if position == switches.len() {
            switches.push((ty, filled(0, self.saved.generations.len().div_ceil(64))?));
        }
        switches[position].1[index / 64] |= 1 << (index % 64);
        self.flag(index, flag::SWITCHED)
    }

    /// Marks the targets, and takes in the hierarchy and the names.
    fn kin(&mut self) -> Result<(), Fault> {
        for n in 0..self.state.saved_columns.len() {
            let (id, records) = (self.state.saved_columns[n].id, &self.state.ledger.places[0]);
            let has_row = |target: &Entity| records.get(target.index()).is_some_and(|r| r.archetype != NO_ARCHETYPE);
            if let Some(target) =
                id.key.target().filter(has_row).filter(|&target| self.entity(target.index()) == target)
            {
                self.flag(target.index(), flag::TARGET | if id.ty == ComponentType::BASE { flag::BASE } else { 0 })?;
            }
        }
        let saved = self.saved;
        let mut nodes = filled(Node::default(), if saved.families.is_empty() { 0 } else { saved.generations.len() })?;
        for &(parent, children) in &saved.families {
            self.flag(parent, flag::IN_TREE)?;
            for child in children.iter() {
                self.flag(child, flag::IN_TREE)?;
                Node::append(&mut nodes, parent, child);
            }
        }
        self.state.ledger.nodes = nodes;
        saved.names.iter().try_for_each(|&(index, name)| {
            self.state.names.push((self.entity(index), units(name).collect()));
            self.flag(index, flag::NAMED)
        })
    }
}
