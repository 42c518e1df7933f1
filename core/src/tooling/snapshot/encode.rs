//! Writing a captured state as bytes that depend on nothing but that state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Hosted;
use super::format::{CHECKSUM, MAGIC, Output, ROLES, SavedKey, VERSION, reserve};
use super::layout;
use super::values::{Converter, Way};
use crate::components::{AspectId, ComponentId, ComponentType, MAIN};
use crate::entity::{Entity, WorldTag};
use crate::runtime::Times;
use crate::storage::NO_ARCHETYPE;
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::{Lane, State};

/// The tables that become one archetype of the file, once links and transient types are left out.
struct Group {
    aspect: AspectId,
    /// For each table: its position, and those of its lanes that are saved.
    members: Vec<(usize, Vec<usize>)>,
}

struct Encoder<'a> {
    state: &'a State,
    hosted: &'a Hosted,
    schemas: &'a Schemas,
    converter: Converter<'a>,
    out: Output,
}

pub(super) fn encode(state: &State, hosted: &Hosted, world: WorldTag, schemas: &Schemas) -> Result<Vec<u8>, Fault> {
    let converter = Converter::new(schemas, world, Way::Saving);
    let mut encoder = Encoder { state, hosted, schemas, converter, out: Output::default() };
    let groups = encoder.groups();
    let per_index = if state.ledger.nodes.is_empty() { 8 } else { 20 } * state.ledger.places[0].len();
    reserve(&mut encoder.out.0, state.values.len() + hosted.wire.len() + 4 * state.entities.len() + per_index + 4096)?;
    encoder.out.put([&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat());
    encoder.times(&state.times);
    encoder.entities();
    encoder.tables(&groups)?;
    encoder.families();
    encoder.names();
    encoder.resources()?;
    let mut bytes = encoder.out.0;
    let length = (bytes.len() + CHECKSUM) as u64;
    bytes[8..16].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

fn role_of(ty: ComponentType) -> u8 {
    ROLES.iter().position(|&role| role == ty).map_or(0, |position| position as u8 + 1)
}

impl<'a> Encoder<'a> {
    fn times(&mut self, Times { clock, started, timers }: &Times) {
        // A sum of finite times can overflow.
        let seconds = |seconds: f64| seconds.min(f64::MAX).to_le_bytes();
        self.out.put([seconds(clock.total), clock.frame.to_le_bytes(), seconds(clock.fixed_step)].concat());
        self.out.put(seconds(clock.leftover));
        self.out.put([u8::from(*started)]);
        self.out.count(timers.len());
        for timer in timers {
            self.out.name(&timer.system);
            self.out.put([seconds(timer.leftover), seconds(timer.since_run)].concat());
        }
    }

    fn entities(&mut self) {
        let (records, queue) = (&self.state.ledger.places[0], self.state.ledger.queue);
        self.out.count(queue.initial.saturating_sub(records.len()));
        self.out.units(records.iter().map(|record| record.generation()));
        let next = |&index: &usize| records.get(index).map(|record| record.row as usize);
        self.out.numbers(std::iter::successors(Some(queue.head as usize), next).take(queue.len));
    }

    fn is_saved(&self, id: ComponentId) -> bool {
        id.ty == ComponentType::TAG || !(id.key.is_link() || self.schemas.is_transient(id.ty))
    }

    /// An archetype without rows only holds its place in the order. It is left out if a file cannot describe it.
    fn can_describe(&self, lane: &Lane) -> bool {
        let is_alive = |entity: Entity| {
            let record = self.state.ledger.places[0].get(entity.index());
            record.is_some_and(|record| record.archetype != NO_ARCHETYPE && record.generation() == entity.generation())
        };
        match lane.id.ty {
            ComponentType::BASE => lane.id.key.target().is_some_and(is_alive),
            ty => role_of(ty) != 0 || self.schemas.binding(ty).is_some(),
        }
    }

    fn groups(&self) -> Vec<Group> {
        let (mut groups, mut positions) = (Vec::<Group>::new(), FxHashMap::default());
        for (n, table) in self.state.tables.iter().enumerate() {
            let lanes: Vec<_> = table.lanes.clone().filter(|&lane| self.is_saved(self.state.lanes[lane].id)).collect();
            let saved = lanes.iter().map(|&lane| &self.state.lanes[lane]);
            let is_member = table.aspect == MAIN || saved.clone().any(|lane| !lane.id.ty.is_universal());
            if is_member && (!table.rows.is_empty() || saved.clone().all(|lane| self.can_describe(lane))) {
                let signature: Vec<_> = saved.map(|lane| lane.id).collect();
                let position = *positions.entry((table.aspect, signature)).or_insert(groups.len());
                if position == groups.len() {
                    groups.push(Group { aspect: table.aspect, members: Vec::new() });
                }
                groups[position].members.push((n, lanes));
            }
        }
        groups
    }

    fn lanes_of(&self, group: &'a Group) -> impl Iterator<Item = &'a Lane> + use<'a> {
        let lanes = &self.state.lanes;
        group.members[0].1.iter().map(|&lane| &lanes[lane])
    }

    fn rows_of(&self, group: &'a Group) -> impl Iterator<Item = Entity> + use<'a> {
        let state = self.state;
        group.members.iter().flat_map(|&(n, _)| &state.entities[state.tables[n].rows.clone()]).copied()
    }

    /// Writes the list of types, and gives each one's position in it, with its schema if it has values.
    fn types(&mut self, groups: &'a [Group]) -> Result<FxHashMap<ComponentType, (usize, Option<TypeId>)>, Fault> {
        let mut has_rows = FxHashMap::<ComponentType, bool>::default();
        for group in groups {
            let any = self.rows_of(group).next().is_some();
            self.lanes_of(group).for_each(|lane| *has_rows.entry(lane.id.ty).or_default() |= any);
        }
        let name_of = |ty| self.schemas.binding(ty).filter(|_| role_of(ty) == 0).map(|binding| &*binding.name);
        let mut taken = FxHashSet::default();
        if let Some(name) = has_rows.keys().filter_map(|&ty| name_of(ty)).find(|&name| !taken.insert(name)) {
            return Err(Fault::ambiguous(name));
        }
        // A type that only a query has named is listed to hold its place among the others.
        let stored: FxHashSet<_> = self.state.lanes.iter().map(|lane| lane.id.ty).collect();
        let mut holds_place = |ty| {
            let is_named = role_of(ty) != 0 || name_of(ty).is_some_and(|name| taken.insert(name));
            is_named && !stored.contains(&ty) && !self.schemas.is_transient(ty)
        };
        let end = self.state.types.iter().rposition(|ty| has_rows.contains_key(ty)).map_or(0, |last| last + 1);
        let listed = self.state.types[..end].iter().filter(|&&ty| has_rows.contains_key(&ty) || holds_place(ty));
        let (listed, mut positions): (Vec<_>, _) = (listed.copied().collect(), FxHashMap::default());
        self.out.count(listed.len());
        for (position, ty) in listed.into_iter().enumerate() {
            let has_values = role_of(ty) == 0 && has_rows.get(&ty) == Some(&true);
            let schema = if has_values { Some(self.schemas.whole(ty)?) } else { None };
            self.out.put([role_of(ty)]);
            if let Some(name) = name_of(ty) {
                self.out.name(name);
                self.out.put(schema.map_or(0, |id| layout::hash(self.schemas, id)).to_le_bytes());
                self.out.put([u8::from(has_values && self.state.shared.contains(&ty))]);
            }
            positions.insert(ty, (position, schema));
        }
        Ok(positions)
    }

    /// Writes the list of tags, and gives the state's link for each.
    fn tags(&mut self, groups: &'a [Group]) -> Vec<u32> {
        let mut links: Vec<_> = groups.iter().flat_map(|group| self.lanes_of(group)).filter_map(|l| l.link).collect();
        links.sort_unstable();
        links.dedup();
        self.out.count(links.len());
        for &link in &links {
            self.out.units(self.hosted.tags[link as usize].as_deref().unwrap_or_default().iter().copied());
        }
        links
    }

    fn tables(&mut self, groups: &'a [Group]) -> Result<(), Fault> {
        let (types, tags, mut aspects) = (self.types(groups)?, self.tags(groups), vec![MAIN]);
        let is_keyed = |group: &&'a Group| self.lanes_of(group).any(|lane| lane.id.key.is_specific());
        self.out.count(self.state.keyed_after_sweep.min(groups.iter().filter(is_keyed).count()));
        self.out.count(groups.len());
        for group in groups {
            if !aspects.contains(&group.aspect) {
                aspects.push(group.aspect);
            }
            self.out.count(aspects.iter().take_while(|&&aspect| aspect != group.aspect).count());
            let rows = self.rows_of(group);
            self.out.numbers(rows.map(Entity::index));
            self.out.count(group.members[0].1.len());
            for (column, lane) in self.lanes_of(group).enumerate() {
                let key = match (lane.link, lane.id.key.target()) {
                    (Some(link), _) => SavedKey::Tag(tags.partition_point(|&other| other < link) as u32),
                    (None, Some(target)) => SavedKey::Relation(target.index() as u32, target.generation()),
                    (None, None) => SavedKey::Plain,
                };
                self.column(group, column, key, types[&lane.id.ty])?;
            }
        }
        Ok(())
    }

    fn column(&mut self, group: &'a Group, n: usize, key: SavedKey, ty: (usize, Option<TypeId>)) -> Result<(), Fault> {
        let (state, hosted, rows) = (self.state, self.hosted, self.rows_of(group));
        self.out.count(ty.0);
        match key {
            SavedKey::Plain => self.out.put([0]),
            SavedKey::Relation(index, generation) => {
                self.out.put([&[1][..], &index.to_le_bytes(), &generation.to_le_bytes()].concat());
            }
            SavedKey::Tag(tag) => self.out.put([&[2][..], &tag.to_le_bytes()].concat()),
        }
        let own = state.lanes[group.members[0].1[n]].id.ty;
        let may_be_off = key == SavedKey::Plain && (group.aspect == MAIN || !own.is_universal());
        let bits = state.ledger.switches.iter().find(|switch| may_be_off && switch.0 == own).map(|switch| &switch.1);
        let is_off =
            |index: usize| bits.and_then(|bits| bits.get(index / 64)).is_some_and(|w| w >> (index % 64) & 1 != 0);
        let rows = rows.take_while(|_| bits.is_some()).enumerate();
        self.out.numbers(rows.filter(|(_, entity)| is_off(entity.index())).map(|(row, _)| row));
        let (mut pieces, mut waiting, mut first) = (Vec::new(), Vec::new(), 0);
        for (position, lanes) in &group.members {
            let table = &state.tables[*position];
            let place = Some((*position, lanes[n] - table.lanes.start));
            let kept = hosted.cells.binary_search_by_key(&place, |kept| kept.place).ok().map(|n| &hosted.cells[n]);
            let bytes = &state.values[state.lanes[lanes[n]].bytes.clone()];
            pieces.push((table.rows.len(), kept.and_then(|kept| hosted.wire_of(kept)).unwrap_or(bytes)));
            waiting.extend(kept.iter().flat_map(|kept| &kept.waiting).map(|&row| first + row as usize));
            first += table.rows.len();
        }
        self.out.numbers(waiting.into_iter());
        self.out.block(|out| match ty.1 {
            Some(id) => pieces.into_iter().try_for_each(|(rows, from)| self.converter.convert(id, rows, from, out)),
            None => Ok(()),
        })
    }

    fn families(&mut self) {
        let nodes = &self.state.ledger.nodes;
        let parents = nodes.iter().enumerate().filter(|(_, node)| node.first_child != 0);
        self.out.count(parents.clone().count());
        for (parent, node) in parents {
            let index = |link: u32| link.checked_sub(1).map(|index| index as usize);
            self.out.count(parent);
            self.out.numbers(std::iter::successors(index(node.first_child), |&child| index(nodes[child].next)));
        }
    }

    fn names(&mut self) {
        let mut names: Vec<_> = self.state.names.iter().collect();
        names.sort_unstable_by_key(|(entity, _)| entity.index());
        self.out.count(names.len());
        for (entity, name) in names {
            self.out.count(entity.index());
            self.out.units(name.iter().copied());
        }
    }

    fn resources(&mut self) -> Result<(), Fault> {
        let mut saved = Vec::new();
        for kept in self.hosted.resources.iter().filter(|kept| !self.schemas.is_transient(kept.ty)) {
            let (schema, binding) = (self.schemas.whole(kept.ty)?, self.schemas.binding(kept.ty));
            let name = &binding.expect("a type with a schema is bound").name;
            saved.push((name, schema, self.hosted.wire_of(kept).unwrap_or_default()));
        }
        saved.sort_unstable();
        if let Some(pair) = saved.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Fault::ambiguous(pair[0].0));
        }
        self.out.count(saved.len());
        saved.into_iter().try_for_each(|(name, schema, wire)| {
            self.out.name(name);
            self.out.put(layout::hash(self.schemas, schema).to_le_bytes());
            self.out.block(|out| self.converter.convert(schema, 1, wire, out))
        })
    }
}
