//! Entities' names, in a side table, and the paths that they make.
//!
//! No two children of one parent have the same name, and neither have two roots. Names are kept as UTF-16 units, so
//! that any string of a host's is one.

use std::collections::HashMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::World;
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::storage::flag;

const SEPARATOR: u16 = b'/' as u16;

/// A parent's index, or none for the roots.
type Scope = Option<u32>;

/// The entities that have one name.
struct Holders {
    /// Stands for the name, for as long as any entity has it.
    number: u64,
    count: usize,
    /// The exclusive or of their handles, which is the handle if there is one.
    handles: u64,
}

fn scope_of(parent: Option<Entity>) -> Scope {
    parent.map(|parent| parent.index() as u32)
}

#[derive(Default)]
pub(crate) struct Names {
    by_name: HashMap<Arc<[u16]>, Holders>,
    by_entity: FxHashMap<Entity, (Arc<[u16]>, Scope)>,
    by_scope: FxHashMap<(Scope, u64), Entity>,
    numbered: u64,
}

impl Names {
    pub fn of(&self, entity: Entity) -> Option<&[u16]> {
        self.by_entity.get(&entity).map(|(name, _)| &**name)
    }

    /// The child of a living parent, or the root, whose own name this is.
    pub fn child(&self, parent: Option<Entity>, name: &[u16]) -> Option<Entity> {
        self.by_scope.get(&(scope_of(parent), self.by_name.get(name)?.number)).copied()
    }

    /// The root that has the name, or else the only entity that has it.
    pub fn find(&self, name: &[u16]) -> Option<Entity> {
        match *self.by_name.get(name)? {
            Holders { count: 1, handles, .. } => Some(Entity::from_bits(handles)),
            Holders { number, .. } => self.by_scope.get(&(None, number)).copied(),
        }
    }

    /// Every named entity, in no order.
    #[cfg(feature = "tooling")]
    pub fn all(&self) -> impl Iterator<Item = (Entity, &Arc<[u16]>)> {
        self.by_entity.iter().map(|(&entity, (name, _))| (entity, name))
    }

    /// Refuses a name that an entity other than `claimant` has below `parent`.
    pub(super) fn check_free(&self, parent: Option<Entity>, name: &[u16], claimant: Entity) -> Result<()> {
        let taken = self.child(parent, name).is_some_and(|holder| holder != claimant);
        if taken { Err(Error::NameTaken(String::from_utf16_lossy(name).into())) } else { Ok(()) }
    }

    /// Gives an unnamed entity a name that is free.
    fn insert(&mut self, entity: Entity, name: Arc<[u16]>, scope: Scope) {
        self.numbered += 1;
        let holders = self.by_name.entry(Arc::clone(&name));
        let holders = holders.or_insert(Holders { number: self.numbered, count: 0, handles: 0 });
        (holders.count, holders.handles) = (holders.count + 1, holders.handles ^ entity.to_raw());
        self.by_scope.insert((scope, holders.number), entity);
        self.by_entity.insert(entity, (name, scope));
    }

    pub(super) fn clear(&mut self, entity: Entity) -> Option<Arc<[u16]>> {
        let (name, scope) = self.by_entity.remove(&entity)?;
        let holders = self.by_name.get_mut(&name).expect("a name lists its holders");
        (holders.count, holders.handles) = (holders.count - 1, holders.handles ^ entity.to_raw());
        self.by_scope.remove(&(scope, holders.number));
        if holders.count == 0 {
            self.by_name.remove(&name);
        }
        Some(name)
    }

    /// Takes note that an entity has a new parent, below which its name is free.
    pub(super) fn follow(&mut self, entity: Entity, parent: Option<Entity>) {
        self.clear(entity).into_iter().for_each(|name| self.insert(entity, name, scope_of(parent)));
    }

    /// Makes sure that the table can hold `count` names in all.
    #[cfg(feature = "tooling")]
    pub(super) fn reserve_for(&mut self, count: usize) -> Result<()> {
        let by_name = self.by_name.try_reserve(count.saturating_sub(self.by_name.len()));
        let by_entity = self.by_entity.try_reserve(count.saturating_sub(self.by_entity.len()));
        let by_scope = self.by_scope.try_reserve(count.saturating_sub(self.by_scope.len()));
        by_name.and(by_entity).and(by_scope).map_err(|_| Error::OutOfMemory)
    }

    /// How many entities each of the tables lists.
    #[cfg(feature = "host")]
    pub(super) fn counts(&self) -> [usize; 3] {
        [self.by_name.values().map(|holders| holders.count).sum(), self.by_entity.len(), self.by_scope.len()]
    }
}

impl World {
    /// Gives or clears a name. This is no structural change, so it never waits for an unlock.
    pub(crate) fn rename(&mut self, entity: Entity, name: Option<&[u16]>) -> Result<()> {
        self.check_alive(entity)?;
        let parent = self.parent(entity);
        name.map_or(Ok(()), |name| self.names.check_free(parent, name, entity))?;
        self.names.clear(entity);
        if let Some(name) = name {
            self.names.insert(entity, name.into(), scope_of(parent));
            self.storage.records.set_flag(entity, flag::NAMED);
        }
        Ok(())
    }

    /// What a path calls a living entity: its name or, without one, that of the part that it is an instance of.
    pub(crate) fn path_name(&self, entity: Entity) -> Option<&[u16]> {
        self.part_lineage(entity).find_map(|other| self.names.of(other))
    }

    /// The entity at a path of names below `origin` or, given none, from a root. One name comes before a path.
    pub(crate) fn lookup_units(&self, origin: Option<Entity>, path: &[u16]) -> Option<Entity> {
        let find = |parent: Option<Entity>, name: &[u16]| match parent {
            Some(parent) => self.child_named(parent, name),
            None => self.names.find(name),
        };
        if origin.is_some_and(|origin| !self.is_alive(origin)) {
            return None;
        }
        find(origin, path).or_else(|| {
            let mut names = path.split(|&unit| unit == SEPARATOR).take_while(|name| name.len() < path.len());
            let first = find(origin, names.next()?)?;
            names.try_fold(first, |parent, name| self.child_named(parent, name))
        })
    }

    fn child_named(&self, parent: Entity, name: &[u16]) -> Option<Entity> {
        let inherited = || self.children(parent).find(|&child| self.path_name(child) == Some(name));
        self.names.child(Some(parent), name).or_else(inherited)
    }

    /// Replaces all names, once the hierarchy that they belong to is in place.
    #[cfg(feature = "tooling")]
    pub(super) fn put_names(&mut self, names: &[(Entity, Arc<[u16]>)]) {
        let (own, tree) = (&mut self.names, &self.storage.tree);
        let scope = |entity: &Entity| tree.parent(entity.index()).map(|parent| parent as u32);
        let is_there = |(entity, name): &(Entity, Arc<[u16]>)| {
            own.by_entity.get(entity).is_some_and(|known| known.0 == *name && known.1 == scope(entity))
        };
        if own.by_entity.len() != names.len() || !names.iter().all(is_there) {
            own.by_entity.clear();
            own.by_name.clear();
            own.by_scope.clear();
            names.iter().for_each(|(entity, name)| own.insert(*entity, Arc::clone(name), scope(entity)));
        }
    }
}
