//! What a file has of a captured state, and in which order.

use rustc_hash::FxHashMap;

use super::{Hosted, Kept, Linked};
use crate::components::{AspectId, ComponentId, ComponentType, MAIN};
use crate::entity::Entity;
use crate::storage::NO_ARCHETYPE;
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::{SavedColumn, State};

/// Where a snapshot has some values.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// With the host, as a position among `Snapshot::cells` and then `Snapshot::resources`.
    Cells(usize),
    /// With the host, as a position among `Snapshot::links`.
    Link(usize),
    /// As they lie in memory.
    Bytes(&'a [u8]),
}

/// The values of one column, resource or link.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    /// Their type.
    pub ty: ComponentType,
    /// How many there are.
    pub count: usize,
    /// Where they are.
    pub source: Source<'a>,
}

/// The tables that become one archetype of the file, once transient types are left out.
pub(super) struct Group {
    pub aspect: AspectId,
    /// For each table: its position, and those of its columns that are saved.
    pub members: Vec<(usize, Vec<usize>)>,
}

pub(super) struct Outline<'a> {
    pub state: &'a State,
    pub hosted: &'a Hosted,
    pub schemas: &'a Schemas,
    pub groups: Vec<Group>,
    /// The positions of the state's links that are saved, ascending, each with its value unless it is a tag's text.
    pub links: Vec<(u32, Option<Values<'a>>)>,
    /// Sorted by name.
    pub resources: Vec<(&'a str, Values<'a>)>,
    /// The schema of each type that has values in the file.
    pub with_values: FxHashMap<ComponentType, TypeId>,
}

impl<'a> Outline<'a> {
    pub fn of(state: &'a State, hosted: &'a Hosted, schemas: &'a Schemas) -> Result<Self, Fault> {
        let (groups, links, resources, with_values) = Default::default();
        let mut own = Self { state, hosted, schemas, groups, links, resources, with_values };
        own.groups = own.groups();
        own.links = own.links();
        for SavedColumn { id: ComponentId { ty, .. }, bytes, .. } in &state.resources {
            // A resource without data takes one byte.
            let bytes = if bytes.is_empty() { &[0] } else { &state.values[bytes.clone()] };
            let kept = hosted.resources.iter().position(|kept| kept.ty == *ty);
            let source = kept.map_or(Source::Bytes(bytes), |n| Source::Cells(hosted.cells.len() + n));
            let name = schemas.binding(*ty).map_or("", |binding| &binding.name);
            own.resources.extend((!schemas.is_transient(*ty)).then_some((name, Values { ty: *ty, count: 1, source })));
        }
        own.resources.sort_unstable_by_key(|resource| resource.0);
        let mut with_values = FxHashMap::default();
        for ty in own.all_values().map(|values| values.ty).filter(|ty| !ty.is_universal()) {
            if let std::collections::hash_map::Entry::Vacant(entry) = with_values.entry(ty) {
                entry.insert(schemas.whole(ty)?);
            }
        }
        with_values.keys().try_for_each(|&ty| schemas.check_name(ty, |other| with_values.contains_key(&other)))?;
        Ok(Self { with_values, ..own })
    }

    /// The values that only the host can write, in the order of the file, each with its schema.
    pub fn wanted(&self) -> impl Iterator<Item = (Values<'a>, TypeId)> {
        let described = self.all_values().filter_map(|values| Some((values, *self.with_values.get(&values.ty)?)));
        described.filter(|&(_, id)| self.schemas.get(id).size.is_none())
    }

    pub fn columns_of(&self, group: &Group) -> impl Iterator<Item = &'a SavedColumn> + Clone {
        group.members[0].1.iter().map(|&saved_column| &self.state.saved_columns[saved_column])
    }

    pub fn rows_of(&self, group: &Group) -> impl Iterator<Item = Entity> {
        group.members.iter().flat_map(|&(n, _)| &self.state.entities[self.state.tables[n].rows.clone()]).copied()
    }

    /// The values of a group's column in each of its tables that has rows, with what the host keeps of them.
    pub fn pieces_of(&self, group: &Group, column: usize) -> impl Iterator<Item = (Values<'a>, Option<&'a Kept>)> {
        let (state, cells) = (self.state, &self.hosted.cells);
        group.members.iter().filter(|member| !state.tables[member.0].rows.is_empty()).map(
            move |(position, saved_columns)| {
                let (table, saved_column) = (&state.tables[*position], &state.saved_columns[saved_columns[column]]);
                let place = Some((*position, saved_columns[column] - table.saved_columns.start));
                let kept = cells.binary_search_by_key(&place, |kept| kept.place).ok();
                let source = kept.map_or(Source::Bytes(&state.values[saved_column.bytes.clone()]), Source::Cells);
                (Values { ty: saved_column.id.ty, count: table.rows.len(), source }, kept.map(|n| &cells[n]))
            },
        )
    }

    fn all_values(&self) -> impl Iterator<Item = Values<'a>> {
        let columns = self.groups.iter().flat_map(|group| (0..group.members[0].1.len()).map(move |n| (group, n)));
        let columns = columns.flat_map(|(group, n)| self.pieces_of(group, n)).map(|piece| piece.0);
        self.links.iter().filter_map(|link| link.1).chain(columns).chain(self.resources.iter().map(|own| own.1))
    }

    /// A link that is only a number, with no object of a host's behind it, means nothing in another world.
    fn is_saved(&self, saved_column: &SavedColumn) -> bool {
        let ComponentId { ty, key } = saved_column.id;
        let has_meaning = || ty == ComponentType::TAG || saved_column.link.is_some() && ty.layout().is_managed();
        (!key.is_link() || has_meaning()) && !self.schemas.is_transient(ty)
    }

    /// An archetype without rows only holds its place in the order. It is left out if a file cannot describe it.
    fn can_describe(&self, id: ComponentId) -> bool {
        let is_alive = |entity: Entity| {
            let record = self.state.ledger.places[0].get(entity.index());
            record.is_some_and(|record| record.archetype != NO_ARCHETYPE && record.generation() == entity.generation())
        };
        match id.ty {
            ComponentType::BASE => id.key.target().is_some_and(is_alive),
            ty => ty.is_universal() || self.schemas.binding(ty).is_some(),
        }
    }

    fn groups(&self) -> Vec<Group> {
        let (mut groups, mut positions) = (Vec::<Group>::new(), FxHashMap::default());
        for (n, table) in self.state.tables.iter().enumerate() {
            let saved_columns: Vec<_> = table
                .saved_columns
                .clone()
                .filter(|&saved_column| self.is_saved(&self.state.saved_columns[saved_column]))
                .collect();
            let saved = saved_columns.iter().map(|&saved_column| self.state.saved_columns[saved_column].id);
            let is_member = table.aspect == MAIN || saved.clone().any(|id| !id.ty.is_universal());
            if is_member && (!table.rows.is_empty() || saved.clone().all(|id| self.can_describe(id))) {
                let position = *positions.entry((table.aspect, Vec::from_iter(saved))).or_insert(groups.len());
                if position == groups.len() {
                    groups.push(Group { aspect: table.aspect, members: Vec::new() });
                }
                groups[position].members.push((n, saved_columns));
            }
        }
        groups
    }

    fn links(&self) -> Vec<(u32, Option<Values<'a>>)> {
        let saved_columns = self.groups.iter().flat_map(|group| self.columns_of(group));
        let links = saved_columns.filter_map(|saved_column| {
            let link = saved_column.link?;
            let is_object = matches!(self.hosted.links[link as usize], Linked::Object(_));
            Some((
                link,
                is_object.then_some(Values { ty: saved_column.id.ty, count: 1, source: Source::Link(link as usize) }),
            ))
        });
        let mut links: Vec<_> = links.collect();
        links.sort_unstable_by_key(|link| link.0);
        links.dedup_by_key(|link| link.0);
        links
    }
}
