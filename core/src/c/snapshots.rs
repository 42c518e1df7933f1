//! Snapshots that C holds by number. They belong to no world, and may outlive the one that they are of.
//!
//! A snapshot's mutex is taken inside a visit or outside any, and never held across a callback.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::driver::Callbacks;
use super::{Context, Handle, Refusal, Result};
use crate::components::Key;
use crate::tooling::Schemas;
use crate::tooling::snapshot::{self, Snapshot};
use crate::tooling::wire::Graph;
use crate::world::Driver;

/// The slot that no world has, so that no other kind of handle is taken for a snapshot's.
const NO_SLOT: u64 = 0xff;

#[derive(Default)]
struct Stored {
    snapshot: Snapshot,
    /// Those of its world when it was taken.
    schemas: Arc<Schemas>,
}

struct Table {
    issued: u64,
    stored: BTreeMap<u64, Arc<Mutex<Stored>>>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { issued: 0, stored: BTreeMap::new() });

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Handle {
    /// Makes a snapshot from its bytes or, given none, an empty one.
    pub fn new_snapshot(bytes: Option<&[u8]>) -> Result<Self> {
        let snapshot = bytes.map(Snapshot::from_bytes).transpose()?.unwrap_or_default();
        let mut table = lock(&TABLE);
        table.issued += 1;
        let handle = table.issued << 8 | NO_SLOT;
        table.stored.insert(handle, Arc::new(Mutex::new(Stored { snapshot, ..Stored::default() })));
        Ok(Self(handle))
    }

    /// Frees this snapshot.
    pub fn free_snapshot(self) -> Result<()> {
        let freed = lock(&TABLE).stored.remove(&self.0);
        freed.map(drop).ok_or_else(|| Refusal::stale("snapshot"))
    }

    fn stored(self) -> Result<Arc<Mutex<Stored>>> {
        lock(&TABLE).stored.get(&self.0).cloned().ok_or_else(|| Refusal::stale("snapshot"))
    }

    /// This snapshot's bytes.
    pub fn snapshot_bytes(self) -> Result<Vec<u8>> {
        let stored = self.stored()?;
        let stored = lock(&stored);
        Ok(stored.snapshot.to_bytes(&stored.schemas, Graph::flat(&[]))?)
    }

    /// Puts this world's state into a snapshot.
    pub fn capture(self, snapshot: Self) -> Result<()> {
        self.read(|context| {
            context.check_own("be put into a snapshot")?;
            let (stored, schemas) = (snapshot.stored()?, Arc::clone(&context.kept.catalog.schemas));
            let mut stored = lock(&stored);
            stored.snapshot.capture(context.world)?;
            stored.schemas = schemas;
            Ok(())
        })
    }

    /// Replaces this world's state with a snapshot's. With `notify`, observers hear of the old and then of the new.
    /// Unless `strict`, what is unknown in a snapshot from bytes is skipped.
    pub fn restore(self, snapshot: Self, notify: bool, strict: bool) -> Result<()> {
        let stored = self.read(|context| {
            context.check_own("be restored")?;
            let stored = snapshot.stored()?;
            lock(&stored).snapshot.set_strict(strict);
            if notify {
                lock(&stored).snapshot.prepare(context.world, &context.kept.catalog.schemas)?;
                snapshot::begin_replacement(context.world)?;
                context.kept.waiting += 1;
            }
            Ok(stored)
        })?;
        self.end_replacement(notify, |context| context.put_back(&mut lock(&stored).snapshot, notify))
    }

    /// Calls the observers of a replacement, if one `has_begun`, and then has `replace` replace the world's entities.
    pub(super) fn end_replacement(
        self,
        has_begun: bool,
        replace: impl FnOnce(&mut Context) -> Result<()>,
    ) -> Result<()> {
        let observed = if has_begun { Callbacks::drive(self, Driver::flush) } else { Ok(()) };
        let replaced = self.change(|context| {
            if has_begun {
                snapshot::end_replacement(context.world);
                context.kept.waiting -= 1;
            }
            replace(context)
        });
        replaced.and(observed)
    }
}

impl Context<'_> {
    fn put_back(&mut self, snapshot: &mut Snapshot, notify: bool) -> Result<()> {
        let catalog = &mut self.kept.catalog;
        snapshot.prepare(self.world, &catalog.schemas)?;
        let keys =
            snapshot.links().map(|link| link.key.unwrap_or_else(|| self.world.tags.intern(link.tag.unwrap_or(&[]))));
        let keys: smallvec::SmallVec<[Key; 16]> = keys.collect();
        catalog.tags.extend(&keys);
        snapshot.restore(self.world, &catalog.schemas, &keys)?;
        if notify {
            snapshot::announce_all(self.world);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tooling::{Kind, Type};

    #[test]
    fn only_a_restore_from_bytes_leaves_a_transient_resource_in_place() {
        let (world, taken) = (Handle::new_world().unwrap(), Handle::new_snapshot(None).unwrap());
        let ids = [("Saved", false), ("Transient", true)].map(|(name, transient)| {
            let schema = Type { transient, ..Type::new(name, Kind::Struct(Vec::new()), Some(4)) };
            world.register(name, 4, 4, Some(|_| Ok(vec![schema]))).unwrap()
        });
        world.capture(taken).unwrap();
        let from_bytes = Handle::new_snapshot(Some(&taken.snapshot_bytes().unwrap())).unwrap();

        for (snapshot, kept) in [(from_bytes, [false, true]), (taken, [false, false])] {
            ids.iter().for_each(|&id| _ = world.read(|context| context.place_resource(id, 4)).unwrap());
            world.restore(snapshot, false, true).unwrap();
            assert_eq!(ids.map(|id| world.read(|context| context.has_resource(id)).unwrap()), kept);
        }
        world.free_world().unwrap();
    }
}
