//! What a world should hold, kept in maps.

use std::collections::{HashMap, HashSet};

use ferrecs::{AddConflict, Entity, Key};

use crate::values::Kind;

pub type Id = (Kind, Key);
/// An addition, which has a seed, or a removal.
pub type Item = (Id, Option<u8>);

fn selects((kind, pattern): Id, (other, key): Id) -> bool {
    let (plain, relation) = (key == Key::PLAIN, key.target().is_some());
    kind == other
        && match pattern {
            Key::ANY => true,
            Key::ANY_TARGET => !plain,
            Key::ANY_RELATION => relation,
            Key::ANY_LINK => !plain && !relation,
            _ => pattern == key,
        }
}

#[derive(Clone, Default)]
pub struct Row {
    pub seeds: HashMap<Id, u8>,
    pub switched_off: HashSet<Kind>,
    pub parent: Option<Entity>,
    pub children: Vec<Entity>,
    pub name: Option<String>,
}

impl Row {
    pub fn of(items: &[Item]) -> Self {
        let mut row = Self::default();
        row.edit(items, AddConflict::Replace);
        row
    }

    pub fn has(&self, pattern: Id) -> bool {
        self.seeds.keys().any(|&id| selects(pattern, id))
    }

    fn edit(&mut self, items: &[Item], conflict: AddConflict) {
        for &(id, seed) in items {
            match seed {
                Some(_) if conflict == AddConflict::Preserve && self.has(id) => {}
                Some(seed) => _ = self.seeds.insert(id, seed),
                None => self.seeds.retain(|&own, _| !selects(id, own)),
            }
        }
        self.switched_off.retain(|&kind| self.seeds.contains_key(&(kind, Key::PLAIN)));
    }
}

/// The terms of a query, and whether it looks at the second aspect.
#[derive(Clone, Copy, Default, Debug)]
pub struct Filter {
    pub aside: bool,
    pub has: Option<Id>,
    pub lacks: Option<Id>,
}

impl Filter {
    pub fn matches(self, row: &Row) -> bool {
        let member = !self.aside || row.seeds.keys().any(|(kind, _)| kind.is_aside());
        member && self.has.is_none_or(|id| row.has(id)) && !self.lacks.is_some_and(|id| row.has(id))
    }
}

/// A change that a lock holds back.
#[derive(Clone)]
pub enum Command {
    Change {
        entity: Entity,
        items: Vec<Item>,
        conflict: AddConflict,
        allow_absent: bool,
    },
    ChangeAll(Filter, Vec<Item>, AddConflict),
    Despawn(Entity),
    TryDespawn(Entity),
    DespawnAllWith(Id),
    SetParent(Entity, Option<Entity>),
    /// A buffer's commands, which skip the dead and stop at a failure.
    Buffer(Vec<Command>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Refusal {
    Dead(Entity),
    Conflict,
}

#[derive(Clone, Default)]
pub struct Model {
    pub rows: HashMap<Entity, Row>,
}

impl Model {
    pub fn matching(&self, filter: Filter) -> HashSet<Entity> {
        self.rows.iter().filter(|(_, row)| filter.matches(row)).map(|(&entity, _)| entity).collect()
    }

    /// A living entity and all below it, parents first.
    pub fn subtree(&self, root: Entity) -> Vec<Entity> {
        let below = self.rows[&root].children.iter().flat_map(|&child| self.subtree(child));
        [root].into_iter().chain(below).collect()
    }

    pub fn despawn(&mut self, root: Entity) {
        if self.rows.contains_key(&root) {
            self.attach(root, None);
            for entity in self.subtree(root) {
                self.rows.remove(&entity);
                self.rows.values_mut().for_each(|row| row.seeds.retain(|(_, key), _| key.target() != Some(entity)));
            }
        }
    }

    /// A change without values that would succeed now is skipped if it has nothing to do when its turn comes.
    pub fn as_queued(&self, command: Command) -> Command {
        match command {
            Command::Change { entity, ref items, conflict: AddConflict::Strict, allow_absent: false }
                if items.iter().all(|&((kind, _), seed)| seed.is_none() || kind == Kind::Tag)
                    && self.clone().run(&command).is_ok() =>
            {
                Command::Change { entity, items: items.clone(), conflict: AddConflict::Preserve, allow_absent: true }
            }
            _ => command,
        }
    }

    fn without_dead_targets(&self, items: &[Item]) -> Vec<Item> {
        let is_live = |((_, key), _): &&Item| key.target().is_none_or(|target| self.rows.contains_key(&target));
        items.iter().filter(is_live).copied().collect()
    }

    pub fn duplicate(&mut self, originals: &[Entity], copies: &[Entity]) {
        let twin = |entity| originals.iter().position(|&other| other == entity).map_or(entity, |n| copies[n]);
        let rekey = |key: Key| key.target().map_or(key, |target| Key::relation(twin(target)));
        for (original, &copy) in originals.iter().zip(copies) {
            let Row { seeds, switched_off, parent, .. } = self.rows[original].clone();
            let seeds = seeds.into_iter().map(|((kind, key), seed)| ((kind, rekey(key)), seed)).collect();
            self.rows.insert(copy, Row { seeds, switched_off, ..Row::default() });
            self.attach(copy, parent.map(twin));
        }
    }

    pub fn row(&mut self, entity: Entity) -> Result<&mut Row, Refusal> {
        self.rows.get_mut(&entity).ok_or(Refusal::Dead(entity))
    }

    fn attach(&mut self, child: Entity, parent: Option<Entity>) {
        if self.rows[&child].parent == parent {
            return;
        }
        if let Some(old) = std::mem::replace(&mut self.row(child).unwrap().parent, parent) {
            self.row(old).unwrap().children.retain(|&other| other != child);
        }
        if let Some(parent) = parent {
            self.row(parent).unwrap().children.push(child);
        }
    }

    pub fn is_taken(&self, name: &Option<String>, parent: Option<Entity>, claimant: Entity) -> bool {
        name.is_some()
            && self.rows.iter().any(|(&other, row)| other != claimant && row.parent == parent && row.name == *name)
    }

    fn is_skipped(&self, command: &Command) -> bool {
        let Command::Change { entity, items, .. } = command else { return false };
        let targets = items.iter().filter_map(|((_, key), _)| key.target());
        targets.chain([*entity]).any(|entity| !self.rows.contains_key(&entity))
    }

    pub fn run(&mut self, command: &Command) -> Result<(), Refusal> {
        match *command {
            Command::Change { entity, ref items, conflict, allow_absent } => {
                let items = &self.without_dead_targets(items);
                let row = self.row(entity)?;
                let clashes = |&(id, seed): &Item| match seed {
                    Some(_) => conflict == AddConflict::Strict && row.has(id),
                    None => !allow_absent && !row.has(id),
                };
                if items.iter().any(clashes) {
                    return Err(Refusal::Conflict);
                }
                row.edit(items, conflict);
            }
            Command::ChangeAll(filter, ref items, conflict) => {
                let items = &self.without_dead_targets(items);
                self.rows.values_mut().filter(|row| filter.matches(row)).for_each(|row| row.edit(items, conflict));
            }
            Command::Despawn(entity) => {
                self.row(entity)?;
                self.despawn(entity);
            }
            Command::TryDespawn(entity) => self.despawn(entity),
            Command::DespawnAllWith(id) => {
                let holders = self.matching(Filter { has: Some(id), ..Filter::default() });
                holders.into_iter().for_each(|entity| self.despawn(entity));
            }
            Command::SetParent(child, parent) => {
                self.row(child)?;
                if let Some(parent) = parent {
                    self.row(parent)?;
                    if self.subtree(child).contains(&parent) {
                        return Err(Refusal::Conflict);
                    }
                }
                if self.is_taken(&self.rows[&child].name, parent, child) {
                    return Err(Refusal::Conflict);
                }
                self.attach(child, parent);
            }
            Command::Buffer(ref commands) => {
                for command in commands {
                    if !self.is_skipped(command) {
                        self.run(command)?;
                    }
                }
            }
        }
        Ok(())
    }
}
