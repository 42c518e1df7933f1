//! Turning the checked parts of a file into a state of one world, with that world's handles and this process's types.

use std::collections::HashMap;

use rustc_hash::FxHashSet;

use super::directory::Directory;
use super::format::{SavedKey, damaged, filled, reserve};
use super::parse::{Saved, SavedTable};
use super::setup::{check_setup, set_up_differently};
use super::values::{Converter, Way};
use super::{Hosted, Kept};
use crate::components::{AspectId, ComponentId, ComponentType, Key, Layout, MAIN};
use crate::entity::{Entity, WorldTag};
use crate::runtime::Times;
use crate::storage::{FreeQueue, NO_ARCHETYPE, Node, Record, flag};
use crate::tooling::wire::units;
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::{Lane, State, Table, World};

/// What a saved type is in this process, and its schema if it has values.
type Bound = (ComponentType, Option<TypeId>);

struct Binder<'a> {
    saved: &'a Saved<'a>,
    world: WorldTag,
    converter: Converter<'a>,
    /// For each saved type, unless it is unknown here.
    types: Vec<Option<Bound>>,
    /// For each saved tag, its position among the state's links.
    links: Vec<Option<u32>>,
    state: State,
    hosted: Hosted,
}

/// `saved` has passed `check`.
pub(super) fn bind(saved: &Saved, world: &World, schemas: &Schemas) -> Result<(State, Hosted), Fault> {
    let (directory, tag) = (Directory::new(schemas), world.storage.records.tag);
    let types = resolve_types(saved, &directory)?;
    let Times { clock, started, ref timers } = saved.times;
    let state = State {
        types: types.iter().flatten().map(|&(ty, _)| ty).collect(),
        shared: types.iter().zip(&saved.types).filter_map(|(ty, own)| Some(ty.filter(|_| own.shared)?.0)).collect(),
        keyed_after_sweep: saved.keyed_after_sweep,
        times: Times { clock, started, timers: timers.clone() },
        ..State::default()
    };
    let (converter, links) = (Converter::new(schemas, tag, Way::Loading), filled(None, saved.tags.len())?);
    let mut binder = Binder { saved, world: tag, converter, types, links, state, hosted: Hosted::default() };
    let tables: Vec<_> = saved.tables.iter().filter(|table| binder.knows(table)).collect();
    binder.records(world.storage.records.aspects())?;
    binder.tags(&tables);
    let mut aspects = HashMap::from([(0, MAIN)]);
    for table in tables {
        let mut own = table.columns.iter().filter_map(|column| binder.types[column.ty]).map(|(ty, _)| ty);
        let owner = own.find(|ty| !ty.is_universal());
        let (aspect, is_new) =
            (owner.map_or(MAIN, |ty| world.storage.types.aspect(ty)), !aspects.contains_key(&table.aspect));
        if let Some(ty) = owner.filter(|_| is_new && aspects.values().any(|&taken| taken == aspect)) {
            return Err(set_up_differently(ty, Some(schemas), "is in another aspect", "add the same aspects"));
        }
        binder.table(table, *aspects.entry(table.aspect).or_insert(aspect))?;
    }
    check_setup(&binder.state, world, Some(schemas))?;
    binder.kin()?;
    for resource in &saved.resources {
        let ((ty, schema), start) = (directory.resolve(resource.name, resource.hash)?, binder.hosted.wire.len());
        if binder.hosted.resources.iter().any(|kept| kept.ty == ty) {
            return Err(damaged("it has one resource under two names"));
        }
        binder.converter.convert(schema, 1, resource.value, &mut binder.hosted.wire)?;
        let wire = Some(start..binder.hosted.wire.len());
        binder.hosted.resources.push(Kept::new(ty, 1, wire, None));
    }
    Ok((binder.state, binder.hosted))
}

/// A type without rows only holds a place in the order, so it may be unknown.
fn resolve_types(saved: &Saved, directory: &Directory) -> Result<Vec<Option<Bound>>, Fault> {
    let mut has_rows = vec![false; saved.types.len()];
    let filled = saved.tables.iter().filter(|table| table.rows.len() > 0);
    filled.flat_map(|table| &table.columns).for_each(|column| has_rows[column.ty] = true);
    let (mut types, mut taken) = (vec![None; saved.types.len()], FxHashSet::default());
    for (n, own) in saved.types.iter().enumerate().filter(|&(n, own)| has_rows[n] && own.role.is_none()) {
        let (ty, schema) = directory.resolve(own.name, own.hash)?;
        if !taken.insert(ty) {
            return Err(damaged("it has one type under two names"));
        }
        types[n] = Some((ty, Some(schema)));
    }
    for (bound, own) in types.iter_mut().zip(&saved.types).filter(|(bound, _)| bound.is_none()) {
        *bound = own.role.or_else(|| directory.find(own.name).ok()).filter(|&ty| taken.insert(ty)).map(|ty| (ty, None));
    }
    Ok(types)
}

impl Binder<'_> {
    fn knows(&self, table: &SavedTable) -> bool {
        table.columns.iter().all(|column| self.types[column.ty].is_some())
    }

    fn entity(&self, index: usize) -> Entity {
        self.world.entity(index, self.saved.generation(index))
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

    fn tags(&mut self, tables: &[&SavedTable]) {
        for column in tables.iter().flat_map(|table| &table.columns) {
            if let SavedKey::Tag(tag) = column.key {
                self.links[tag as usize] = Some(0);
            }
        }
        for (link, text) in self.links.iter_mut().zip(&self.saved.tags).filter(|(link, _)| link.is_some()) {
            *link = Some(self.state.links.len() as u32);
            self.state.links.push(Key::link(0));
            self.hosted.tags.push(Some(units(text).collect()));
        }
    }

    fn table(&mut self, table: &SavedTable, aspect: AspectId) -> Result<(), Fault> {
        let (position, count) = (self.state.tables.len(), table.rows.len());
        let (number, first_row, first_lane) = (position as u32 + 1, self.state.entities.len(), self.state.lanes.len());
        reserve(&mut self.state.entities, count)?;
        if count > 0 && self.state.ledger.places[aspect as usize].is_empty() {
            self.state.ledger.places[aspect as usize] = filled(Record::default(), self.saved.generations.len())?;
        }
        for (row, index) in (0..).zip(table.rows.iter()) {
            self.state.entities.push(self.entity(index));
            let record = &mut self.state.ledger.places[aspect as usize][index];
            (record.archetype, record.row) = (number, row);
            if aspect != MAIN {
                self.flag(index, flag::IN_ASPECT)?;
            }
        }
        for (n, column) in table.columns.iter().enumerate() {
            let (ty, schema) = self.types[column.ty].expect("the table has only known types");
            let start = self.state.values.len();
            match schema.filter(|_| count > 0) {
                Some(schema) if ty.layout().is_managed() => {
                    let start = self.hosted.wire.len();
                    self.converter.convert(schema, count, column.values, &mut self.hosted.wire)?;
                    let wire = Some(start..self.hosted.wire.len());
                    let waiting = column.waiting.iter().map(|row| row as u32).collect();
                    self.hosted.cells.push(Kept { waiting, ..Kept::new(ty, count as u32, wire, Some((position, n))) });
                }
                Some(schema) => self.converter.convert(schema, count, column.values, &mut self.state.values)?,
                None => {}
            }
            if ty.layout() == Layout::Empty {
                self.state.values.truncate(start);
            }
            let (key, link) = match column.key {
                SavedKey::Plain => (Key::PLAIN, None),
                SavedKey::Relation(index, age) => (Key::relation(self.world.entity(index as usize, age)), None),
                SavedKey::Tag(tag) => (Key::link(0), self.links[tag as usize]),
            };
            self.state.lanes.push(Lane { id: ComponentId { ty, key }, link, bytes: start..self.state.values.len() });
            column.off.iter().try_for_each(|row| self.switch_off(ty, self.state.entities[first_row + row].index()))?;
        }
        let (rows, lanes) = (first_row..self.state.entities.len(), first_lane..self.state.lanes.len());
        self.state.tables.push(Table { number, aspect, rows, lanes });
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
        for n in 0..self.state.lanes.len() {
            let (id, records) = (self.state.lanes[n].id, &self.state.ledger.places[0]);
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
