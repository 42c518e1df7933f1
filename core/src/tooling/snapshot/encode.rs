//! Writing a captured state as bytes that depend on nothing but that state.

use std::iter::repeat_n;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linked;
use super::changes::{Change, Followed};
use super::format::{CHECKSUM, Input, MAGIC, NONE, Output, ROLES, SavedKey, VERSION, collect, reserve};
use super::outline::{Group, Outline, Source, Values};
use super::schemas::Listing;
use super::values::{Converter, Way};
use crate::components::{ComponentType, Key, MAIN};
use crate::entity::{Entity, WorldTag};
use crate::runtime::Times;
use crate::tooling::wire::Graph;
use crate::tooling::{Fault, json};
use crate::world::{Levels, SPARSE, SavedChange, SavedLog, State};

struct Encoder<'a> {
    outline: &'a Outline<'a>,
    state: &'a State,
    levels: Levels<'a>,
    /// The position of each type that is listed.
    types: FxHashMap<ComponentType, usize>,
    listing: Listing,
    converter: Converter<'a>,
    /// The host's values that are yet to be written.
    hosted: Input<'a>,
    out: Output,
}

/// `graph` starts with the values that the outline wants.
pub(super) fn encode(outline: &Outline, graph: Graph, world: WorldTag) -> Result<Vec<u8>, Fault> {
    let (state, schemas) = (outline.state, outline.schemas);
    json::check_graph(schemas, graph, outline.wanted().flat_map(|(values, id)| repeat_n(id, values.count)))?;
    let types = collect((1..=graph.count()).map_while(|number| Some(graph.object(number).ok()?.0.ty)))?;
    let (converter, hosted) = (Converter::new(schemas, Way::Saving(world), types), Input(graph.bytes));
    let (types, listing, out) = Default::default();
    let mut encoder = Encoder { outline, state, levels: state.stamps.levels(), types, listing, converter, hosted, out };
    let per_index = if state.ledger.nodes.is_empty() { 8 } else { 20 } * state.ledger.places[0].len();
    let values = state.values.len() + outline.hosted.wire.len() + graph.bytes.len() + 12 * graph.count() as usize;
    reserve(&mut encoder.out.bytes, values + 4 * state.entities.len() + per_index + 4096)?;
    encoder.out.put([&MAGIC[..], &VERSION.to_le_bytes(), &[0; 8]].concat());
    encoder.times(&state.times);
    encoder.entities();
    encoder.types()?;
    encoder.links()?;
    encoder.tables()?;
    encoder.families();
    encoder.names();
    encoder.resources()?;
    encoder.systems();
    encoder.objects(graph)?;
    let Encoder { listing, converter, mut out, .. } = encoder;
    listing.write(schemas, &converter.subtypes, &mut out);
    out.put([0; CHECKSUM]);
    let mut bytes = out.finish()?;
    let length = bytes.len();
    bytes[8..16].copy_from_slice(&(length as u64).to_le_bytes());
    let (summed, checksum) = bytes.split_at_mut(length - CHECKSUM);
    checksum.copy_from_slice(&crc32fast::hash(summed).to_le_bytes());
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

    /// The name of a type that files can have, and that is not the core's own.
    fn name_of(&self, ty: ComponentType) -> Option<&'a str> {
        let schemas = self.outline.schemas;
        schemas.binding(ty).filter(|_| role_of(ty) == 0 && !schemas.is_transient(ty)).map(|binding| &*binding.name)
    }

    fn schema(&mut self, ty: ComponentType) {
        self.out.u32(self.listing.position(self.outline.with_values[&ty]));
    }

    /// Writes all types that have a rank. One that no archetype has still holds its place among the others.
    fn types(&mut self) -> Result<(), Fault> {
        let (outline, mut has_values, mut taken) = (self.outline, FxHashMap::default(), FxHashSet::default());
        for group in &outline.groups {
            let any = outline.rows_of(group).next().is_some();
            outline
                .columns_of(group)
                .for_each(|saved_column| *has_values.entry(saved_column.id.ty).or_insert(false) |= any);
        }
        has_values.extend(outline.links.iter().filter_map(|link| Some((link.1?.ty, true))));
        if let Some(name) = has_values.keys().filter_map(|&ty| self.name_of(ty)).find(|&name| !taken.insert(name)) {
            return Err(Fault::ambiguous(name));
        }
        let mut is_named = |ty| role_of(ty) != 0 || self.name_of(ty).is_some_and(|name| taken.insert(name));
        let listed = self.state.types.iter().copied().filter(|&ty| has_values.contains_key(&ty) || is_named(ty));
        let listed: Vec<_> = listed.collect();
        self.out.count(listed.len());
        for (position, ty) in listed.into_iter().enumerate() {
            self.out.put([role_of(ty)]);
            if let Some(name) = self.name_of(ty) {
                let has_values = has_values.get(&ty) == Some(&true);
                self.out.name(name);
                if has_values {
                    self.schema(ty)
                } else {
                    self.out.u32(NONE)
                }
                self.out.put([u8::from(has_values && self.state.shared.contains(&ty))]);
            }
            self.types.insert(ty, position);
        }
        Ok(())
    }

    /// Writes some values as one block.
    fn values(&mut self, pieces: impl IntoIterator<Item = Values<'a>>) -> Result<(), Fault> {
        let Self { outline, converter, hosted, out, .. } = self;
        out.block(|out| {
            pieces.into_iter().try_for_each(|Values { ty, count, source }| {
                match (outline.with_values.get(&ty), source) {
                    (None, _) => Ok(()),
                    (Some(&id), Source::Bytes(bytes)) if outline.schemas.get(id).size.is_some() => {
                        converter.convert(id, count, bytes, out)
                    }
                    (Some(&id), _) => converter.convert_next(id, count, hosted, out),
                }
            })
        })
    }

    fn links(&mut self) -> Result<(), Fault> {
        self.out.count(self.outline.links.len());
        for &(link, value) in &self.outline.links {
            self.out.put([u8::from(value.is_some())]);
            if let Linked::Text(text) = &self.outline.hosted.links[link as usize] {
                self.out.units(text.iter().copied());
            } else if let Some(value) = value {
                self.out.count(self.types[&value.ty]);
                self.values([value])?;
            }
        }
        Ok(())
    }

    fn tables(&mut self) -> Result<(), Fault> {
        let (outline, state, mut aspects) = (self.outline, self.state, vec![MAIN]);
        let is_keyed = |group: &&Group| outline.columns_of(group).any(|saved_column| saved_column.id.key.is_specific());
        self.out.count(state.keyed_after_sweep.min(outline.groups.iter().filter(is_keyed).count()));
        self.out.count(outline.groups.len());
        for group in &outline.groups {
            if !aspects.contains(&group.aspect) {
                aspects.push(group.aspect);
            }
            let position = aspects.iter().take_while(|&&aspect| aspect != group.aspect).count();
            self.out.u32(if group.aspect == SPARSE { SPARSE } else { position as u32 });
            let filled =
                group.members.iter().filter(|member| group.aspect != SPARSE && !state.tables[member.0].rows.is_empty());
            self.out.u32(filled.map(|member| self.levels.of_arrival(member.0)).max().unwrap_or(0));
            self.out.numbers(outline.rows_of(group).map(Entity::index));
            self.out.count(group.members[0].1.len());
            for (column, saved_column) in outline.columns_of(group).enumerate() {
                let link = |link| SavedKey::Link(outline.links.partition_point(|other| other.0 < link) as u32);
                self.column(group, column, saved_column.link.map_or(SavedKey::of(saved_column.id.key), link))?;
            }
            if group.aspect == SPARSE {
                let keys = state.keys_of(&state.tables[group.members[0].0]);
                self.out.count(keys.len());
                keys.iter().for_each(|&key| self.out.key(SavedKey::of(key)));
            }
        }
        Ok(())
    }

    fn column(&mut self, group: &'a Group, n: usize, key: SavedKey) -> Result<(), Fault> {
        let (outline, state) = (self.outline, self.state);
        let own = state.saved_columns[group.members[0].1[n]].id.ty;
        self.out.count(self.types[&own]);
        self.out.key(key);
        let may_be_off = key == SavedKey::Plain && (group.aspect == MAIN || !own.is_universal());
        let bits = state.ledger.switches.iter().find(|switch| may_be_off && switch.0 == own).map(|switch| &switch.1);
        let is_off =
            |index: usize| bits.and_then(|bits| bits.get(index / 64)).is_some_and(|w| w >> (index % 64) & 1 != 0);
        let rows = outline.rows_of(group).take_while(|_| bits.is_some()).enumerate();
        let is_plain =
            |row: usize| group.aspect != SPARSE || state.keys_of(&state.tables[group.members[0].0])[row] == Key::PLAIN;
        self.out.numbers(rows.filter(|&(row, entity)| is_off(entity.index()) && is_plain(row)).map(|(row, _)| row));
        let (mut waiting, mut first) = (Vec::new(), 0);
        for (values, kept) in outline.pieces_of(group, n) {
            waiting.extend(kept.iter().flat_map(|kept| &kept.waiting).map(|&row| first + row as usize));
            first += values.count;
        }
        self.out.numbers(waiting.into_iter());
        self.values(outline.pieces_of(group, n).map(|piece| piece.0))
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
        self.out.count(self.outline.resources.len());
        self.outline.resources.iter().try_for_each(|&(name, value)| {
            self.out.name(name);
            self.schema(value.ty);
            self.values([value])
        })
    }

    fn systems(&mut self) {
        let followed = self.levels.followed().filter_map(|(ty, log)| Some(self.followed(self.name_of(ty)?, &log)));
        let mut followed: Vec<_> = followed.collect();
        followed.sort_by_key(|own| own.name);
        followed.dedup_by_key(|own| own.name);
        let names = |out: &mut Output, names: Vec<&str>| {
            out.count(names.len());
            names.into_iter().for_each(|name| out.name(name));
        };
        names(&mut self.out, self.state.stamps.exceptions(self.state.times.started).collect());
        names(&mut self.out, self.levels.followers().collect());
        self.out.count(followed.len());
        followed.iter().for_each(|own| own.write(&mut self.out));
        names(&mut self.out, self.levels.readers().collect());
    }

    /// A link that the file leaves out has no change there either.
    fn followed(&self, name: &'a str, log: &SavedLog) -> Followed<'a> {
        let changes = log.changes.iter().filter_map(|&SavedChange { entity, key, link, stamped }| {
            let key = match link {
                Some(link) => SavedKey::Link(self.outline.links.binary_search_by_key(&link, |own| own.0).ok()? as u32),
                None => (!key.is_link()).then(|| SavedKey::of(key))?,
            };
            Some(Change {
                index: entity.index() as u32,
                key,
                written: stamped.written as u32,
                added: stamped.added as u32,
            })
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_unstable();
        let removed =
            log.removed.iter().map(|&(entity, level)| (entity.index() as u32, entity.generation(), level as u32));
        Followed { name, began: log.began as u32, changes, removed: log.lists_removals.then(|| removed.collect()) }
    }

    fn objects(&mut self, graph: Graph) -> Result<(), Fault> {
        self.out.u32(graph.count());
        for number in 1..=graph.count() {
            let (object, content) = graph.object(number)?;
            self.out.u32(self.listing.position(object.ty));
            self.out.u32(object.option);
            self.out.count(content.0.len());
            self.converter.convert_object(number as usize - 1, object.option, content.0, &mut self.out.bytes)?;
        }
        Ok(())
    }
}
