//! Whether the parts of a snapshot describe a world that could exist. A right checksum proves nothing of that.
//!
//! The sets here use the standard hasher, since whoever made the bytes chose their keys.

use std::collections::{HashMap, HashSet};

use super::format::{NONE, SavedKey, filled, require};
use super::parse::{Saved, SavedColumn, SavedLink, SavedTable};
use crate::components::{ComponentType, MAX_TYPES};
use crate::entity::MAX_ENTITIES;
use crate::runtime::Times;
use crate::tooling::Fault;
use crate::world::SPARSE;

pub(super) fn check(saved: &Saved) -> Result<(), Fault> {
    check_times(&saved.times)?;
    check_types(saved)?;
    check_tables(saved)?;
    check_schemas(saved)?;
    let systems = &saved.systems;
    require(ascends(systems.exceptions.iter()) && are_distinct(systems.followers.iter()), "it lists a system twice")?;
    let homes = homes(saved)?;
    let alive = |index: usize| homes.get(index).is_some_and(|&home| home != NONE);
    for column in saved.tables.iter().flat_map(|table| &table.columns) {
        let SavedKey::Relation(index, generation) = column.key else { continue };
        let (index, own) = (index as usize, saved.generation(index as usize));
        let has_lived = index < homes.len() && (generation < own || own == 0 || generation == own && alive(index));
        require(generation != 0 && has_lived, "a relation's target has never lived")?;
    }
    require(are_distinct(systems.followed.iter().map(|own| own.name)), "it follows a type twice")?;
    systems.followed.iter().try_for_each(|followed| followed.check(saved))?;
    check_sparse_sets(saved, alive)?;
    check_aspects(saved, &homes)?;
    check_bases(saved, &homes)?;
    let mut parents = filled(NONE, homes.len())?;
    require(ascends(saved.families.iter().map(|family| family.0)), "its parents are out of order")?;
    for &(parent, children) in &saved.families {
        require(alive(parent) && children.len() > 0, "a parent is dead or has no children")?;
        for child in children.iter() {
            require(alive(child) && parents[child] == NONE, "a child is dead or has two parents")?;
            parents[child] = parent as u32;
        }
    }
    require(is_acyclic(parents.clone()), "an entity is its own ancestor")?;
    require(ascends(saved.names.iter().map(|name| name.0)), "its names are out of order")?;
    require(saved.names.iter().all(|&(index, _)| alive(index)), "a dead entity has a name")?;
    require(are_distinct(saved.names.iter().map(|name| (parents[name.0], name.1))), "two siblings have one name")?;
    require(ascends(saved.resources.iter().map(|resource| resource.name)), "its resources are out of order")
}

fn ascends<T: PartialOrd>(items: impl Iterator<Item = T>) -> bool {
    items.is_sorted_by(|a, b| a < b)
}

fn are_distinct<T: Eq + std::hash::Hash>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

/// Whether following `next` from any index comes to an end. Each chain is cut once it is known to.
fn is_acyclic(mut next: Vec<u32>) -> bool {
    for start in 0..next.len() as u32 {
        let follow = |&index: &u32| Some(next[index as usize]).filter(|&index| index != NONE);
        if std::iter::successors(Some(start), follow).nth(next.len()).is_some() {
            return false;
        }
        let mut index = start;
        while index != NONE {
            index = std::mem::replace(&mut next[index as usize], NONE);
        }
    }
    true
}

fn check_times(times: &Times) -> Result<(), Fault> {
    let clock = &times.clock;
    let timers = times.timers.iter().flat_map(|timer| [timer.leftover, timer.since_run]);
    let mut spans = [clock.total, clock.fixed_step, clock.leftover].into_iter().chain(timers);
    require(spans.all(|seconds| seconds.is_finite() && seconds >= 0.0), "a time is negative or not finite")?;
    require(clock.fixed_step > 0.0, "its fixed step is zero")?;
    require(clock.frame < 1 << 63, "its frame number is out of range")?;
    require(ascends(times.timers.iter().map(|timer| &timer.system)), "its timers are out of order")
}

fn check_types(saved: &Saved) -> Result<(), Fault> {
    require(saved.types.len() <= MAX_TYPES, "it has more types than a process can")?;
    require(are_distinct(saved.types.iter().map(|ty| (ty.role, ty.name))), "it lists a type twice")?;
    let texts = saved.links.iter().filter_map(|link| if let SavedLink::Text(text) = link { Some(text) } else { None });
    require(are_distinct(texts), "it lists a tag twice")
}

fn check_schemas(saved: &Saved) -> Result<(), Fault> {
    let Some(schemas) = &saved.schemas else { return Ok(()) };
    let types = saved.types.iter().zip(saved.types_with_values()).filter(|own| own.1).map(|own| own.0.shape);
    let ids = types.chain(saved.resources.iter().map(|resource| resource.shape));
    let mut ids = ids.chain(saved.objects.iter().map(|object| object.schema));
    require(ids.all(|id| id < schemas.len()), "a value has no schema")
}

/// Checks each archetype's columns, and that no two have the same.
fn check_tables(saved: &Saved) -> Result<(), Fault> {
    let is_root = |table: &SavedTable| table.aspect == 0 && table.columns.is_empty();
    require(saved.tables.first().is_some_and(is_root), "its first archetype is not the one without components")?;
    let (mut aspects, mut owners, mut links) = (1, vec![NONE; saved.types.len()], filled(false, saved.links.len())?);
    for table in &saved.tables {
        let is_sparse = table.aspect == SPARSE;
        require(is_sparse || table.aspect <= aspects, "it skips an aspect")?;
        aspects = aspects.max(table.aspect.wrapping_add(1));
        require(ascends(table.columns.iter().map(|column| (column.ty, column.key))), "columns are out of order")?;
        let (mut bases, mut owned) = (0, 0);
        for column in &table.columns {
            require(column.ty < saved.types.len(), "a column has an unknown type")?;
            let role = saved.types[column.ty].role;
            let fits = match column.key {
                SavedKey::Plain => !matches!(role, Some(ComponentType::TAG | ComponentType::BASE)),
                SavedKey::Relation(..) => role != Some(ComponentType::TAG),
                SavedKey::Link(link) => {
                    links.get_mut(link as usize).into_iter().for_each(|used| *used = true);
                    match saved.links.get(link as usize) {
                        Some(SavedLink::Text(_)) => matches!(role, None | Some(ComponentType::TAG)),
                        Some(&SavedLink::Object(ty, _)) => role.is_none() && ty == column.ty,
                        None => false,
                    }
                }
            };
            require(fits, "a column has a key that its type cannot have")?;
            let may_be_off = column.key == SavedKey::Plain && (role.is_none() || table.aspect == 0);
            let rows = if may_be_off { table.rows.len() } else { 0 };
            require(ascends(column.off.iter().chain([rows])), "a row that is switched off does not exist")?;
            let waiting = column.waiting.iter().chain([table.rows.len()]);
            require(ascends(waiting), "a behavior that has yet to start does not exist")?;
            let may_have_values = role.is_none() && table.rows.len() > 0;
            require(may_have_values || column.values.is_empty(), "a column has values that it cannot have")?;
            if role.is_none() {
                let owner = if is_sparse { NONE } else { std::mem::replace(&mut owners[column.ty], table.aspect) };
                require(owner == NONE || owner == table.aspect, "two aspects store one type")?;
                owned += 1;
            }
            bases += u32::from(role == Some(ComponentType::BASE));
        }
        require(bases <= 1, "an archetype has two bases")?;
        require(table.aspect == 0 || owned > 0, "an archetype has none of its aspect's types")?;
    }
    require(links.iter().all(|&used| used), "no archetype has one of its tags or links")?;
    let signature = |table: &SavedTable| (table.aspect, table.columns.iter().map(identity).collect::<Vec<_>>());
    require(are_distinct(saved.tables.iter().map(signature)), "it lists an archetype twice")
}

fn identity(column: &SavedColumn) -> (usize, SavedKey) {
    (column.ty, column.key)
}

/// Each index's table in the main aspect. Every index is in one row, or free, or retired.
fn homes(saved: &Saved) -> Result<Vec<u32>, Fault> {
    const FREE: u32 = NONE - 1;
    let used = saved.generations.len();
    require(used.saturating_add(saved.fresh) <= MAX_ENTITIES, "it has more entities than a world can")?;
    let mut homes = filled(NONE, used)?;
    let main = (0..).zip(&saved.tables).filter(|(_, table)| table.aspect == 0).map(|(n, table)| (n, table.rows));
    for (home, indices) in main.chain([(FREE, saved.free)]) {
        for index in indices.iter() {
            let least = if home == FREE { 2 } else { 1 };
            require(saved.generation(index) >= least, "an entity has no valid generation")?;
            require(std::mem::replace(&mut homes[index], home) == NONE, "an entity is in two places")?;
        }
    }
    for (index, home) in homes.iter_mut().enumerate() {
        require(*home != NONE || saved.generation(index) == 0, "an entity is neither alive nor free")?;
        *home = if *home == FREE { NONE } else { *home };
    }
    Ok(homes)
}

/// A sparse set comes after the archetypes, of which none has its components, and it has each of those once.
fn check_sparse_sets(saved: &Saved, alive: impl Fn(usize) -> bool) -> Result<(), Fault> {
    require(saved.tables.is_sorted_by_key(|table| table.aspect == SPARSE), "an archetype follows a sparse set")?;
    let (archetypes, sets) = saved.tables.split_at(saved.tables.partition_point(|table| table.aspect != SPARSE));
    let columns = archetypes.iter().flat_map(|table| &table.columns).take_while(|_| !sets.is_empty());
    let dense: HashSet<_> =
        columns.filter(|column| !matches!(column.key, SavedKey::Link(_))).map(|own| own.ty).collect();
    for set in sets {
        let [column @ SavedColumn { key: SavedKey::Plain, .. }] = &set.columns[..] else {
            return require(false, "a sparse set has other than one plain column");
        };
        require(!dense.contains(&column.ty), "a type is both sparse and in archetypes")?;
        require(set.rows.len() > 0 && set.keys.len() == set.rows.len(), "a sparse set has no key for each row")?;
        let is_live = |&key: &SavedKey| match key {
            SavedKey::Plain => true,
            SavedKey::Relation(index, generation) => {
                alive(index as usize) && saved.generation(index as usize) == generation
            }
            SavedKey::Link(_) => false,
        };
        require(set.rows.iter().all(&alive) && set.keys.iter().all(is_live), "a sparse set names a dead entity")?;
        require(are_distinct(set.rows.iter().zip(&*set.keys)), "an entity has a sparse component twice")?;
        require(column.off.iter().all(|row| set.keys[row] == SavedKey::Plain), "a relation is switched off")?;
    }
    Ok(())
}

/// A member of another aspect lives, has one row there, and has the same built-in components as in the main one.
fn check_aspects(saved: &Saved, homes: &[u32]) -> Result<(), Fault> {
    let mut others: Vec<_> =
        (0..saved.tables.len()).filter(|&n| !matches!(saved.tables[n].aspect, 0 | SPARSE)).collect();
    if others.is_empty() {
        return Ok(());
    }
    others.sort_by_key(|&n| saved.tables[n].aspect);
    let mut numbers = HashMap::new();
    let built_in = saved.tables.iter().map(|table| {
        let columns = table.columns.iter().filter(|column| saved.types[column.ty].role.is_some());
        let next = numbers.len();
        *numbers.entry(columns.map(identity).collect::<Vec<_>>()).or_insert(next)
    });
    let (built_in, mut latest): (Vec<_>, _) = (built_in.collect(), filled(0, homes.len())?);
    for (n, table) in others.into_iter().map(|n| (n, &saved.tables[n])) {
        for index in table.rows.iter() {
            let main = homes.get(index).and_then(|&home| built_in.get(home as usize));
            require(main == Some(&built_in[n]), "a member of an aspect is dead, or differs from its main row")?;
            let before = std::mem::replace(&mut latest[index], table.aspect);
            require(before != table.aspect, "an entity has two rows in one aspect")?;
        }
    }
    Ok(())
}

fn check_bases(saved: &Saved, homes: &[u32]) -> Result<(), Fault> {
    let keys_of = |table: &SavedTable, role| -> Vec<_> {
        let columns = table.columns.iter().filter(|column| saved.types[column.ty].role == Some(role));
        columns.map(|column| column.key).take(1).collect()
    };
    let is_abstract: Vec<_> =
        saved.tables.iter().map(|table| keys_of(table, ComponentType::ABSTRACT) == [SavedKey::Plain]).collect();
    let mut bases = filled(NONE, homes.len())?;
    for table in &saved.tables {
        let [SavedKey::Relation(base, generation)] = keys_of(table, ComponentType::BASE)[..] else { continue };
        require(saved.generation(base as usize) == generation && homes[base as usize] != NONE, "a base is dead")?;
        require(table.rows.len() == 0 || is_abstract[homes[base as usize] as usize], "a base is not abstract")?;
        table.rows.iter().for_each(|index| bases[index] = base);
    }
    require(is_acyclic(bases), "an entity is its own base")
}
