//! A world and its model, taking the same steps.

use std::collections::HashSet;

use ferrecs::{
    AddConflict, Changes, Clause, CommandBuffer, Entity, Error, Key, Query, Result, Target, Truncation, World,
    WorldOptions,
};

use crate::model::{Command, Filter, Item, Model, Refusal, Row};
use crate::steps::{Edit, KeyPick, Pick, Recorded, Step};
use crate::values::{Aligned, Byte, KINDS, Kind, Tag, Triple, Value, Wide, Word, typed};

pub struct Pair {
    world: World,
    model: Model,
    /// Every entity so far, the dead included.
    known: Vec<Entity>,
    /// The first is of all entities.
    queries: Vec<(Filter, Query)>,
    locks: u32,
    queue: Vec<Command>,
}

fn filters() -> Vec<Filter> {
    let mut filters = vec![Filter::default(), Filter { aside: true, ..Filter::default() }];
    for (&kind, key) in KINDS.iter().zip([Key::ANY, Key::ANY_TARGET, Key::ANY_RELATION].into_iter().cycle()) {
        let (aside, plain) = (kind.is_aside(), Some((kind, Key::PLAIN)));
        filters.push(Filter { aside, has: plain, lacks: None });
        filters.push(Filter { aside, has: None, lacks: plain });
        filters.push(Filter { aside, has: Some((kind, key)), lacks: Some((kind, Key::link(0))) });
    }
    filters
}

fn changes(items: &[Item]) -> Changes {
    items.iter().fold(Changes::new(), |changes, &((kind, key), seed)| {
        typed!(kind, T => match seed {
            Some(seed) => changes.with_keyed(key, T::of(seed)),
            None => changes.without_keyed::<T>(key),
        })
    })
}

fn plain(kinds: &[Kind], seed: u8) -> Vec<Item> {
    kinds.iter().map(|&kind| ((kind, Key::PLAIN), Some(seed))).collect()
}

fn strict(entity: Entity, item: Item) -> Command {
    Command::Change { entity, items: vec![item], conflict: AddConflict::Strict, allow_absent: false }
}

fn buffered(entity: Entity, item @ ((kind, _), _): Item) -> Command {
    let conflict = if kind == Kind::Tag { AddConflict::Preserve } else { AddConflict::Strict };
    Command::Change { entity, items: vec![item], conflict, allow_absent: true }
}

fn refusal(error: Error) -> Refusal {
    match error {
        Error::Dead(entity) => Refusal::Dead(entity),
        Error::Command { cause, .. } => refusal(*cause),
        Error::Duplicate(..) | Error::Missing(..) | Error::ParentCycle(..) | Error::NameTaken(_) => Refusal::Conflict,
        other => panic!("unexpected error: {other}"),
    }
}

impl Pair {
    pub fn new(reuses_ids: bool) -> Self {
        let mut options = WorldOptions::default();
        options.initial_capacity = if reuses_ids { 0 } else { 32 };
        let mut world = World::with_options(&options).unwrap();
        let aspects = [world.main_aspect(), world.add_aspect()];
        world.own::<Triple>(aspects[1]).unwrap();
        world.own::<Aligned>(aspects[1]).unwrap();
        let compile = |filter: Filter| {
            let mut query = world.query().in_aspect(aspects[usize::from(filter.aside)]);
            for (clause, id) in [(Clause::Has, filter.has), (Clause::Not, filter.lacks)] {
                if let Some((kind, key)) = id {
                    query = typed!(kind, T => query.term::<T>(clause, key));
                }
            }
            (filter, query.compile().unwrap())
        };
        let queries = filters().into_iter().map(compile).collect();
        let mut pair = Self { world, model: Model::default(), known: Vec::new(), queries, locks: 0, queue: Vec::new() };
        (0..4).for_each(|seed| pair.take(&Step::Spawn(seed)));
        pair
    }

    fn living(&self, pick: Pick) -> Option<Entity> {
        let living: Vec<_> = self.known.iter().filter(|entity| self.model.rows.contains_key(entity)).collect();
        pick.checked_rem(living.len()).map(|n| *living[n])
    }

    /// An entity that most likely lives.
    fn entity(&self, pick: Pick) -> Entity {
        self.living(pick).filter(|_| pick % 8 != 7).unwrap_or(self.known[pick % self.known.len()])
    }

    fn key(&self, key: KeyPick) -> Key {
        match key {
            KeyPick::Fixed(key) => key,
            KeyPick::Relation(pick) => self.living(pick).map_or(Key::PLAIN, Key::relation),
        }
    }

    /// The first edit of each type, since one step may not name a component twice.
    fn items(&self, edits: &[Edit]) -> Vec<Item> {
        let mut seen = HashSet::new();
        let distinct = edits.iter().filter(|edit| seen.insert(edit.0));
        distinct.map(|&(kind, key, seed)| ((kind, self.key(key)), seed)).collect()
    }

    fn admit(&mut self, entities: &[Entity], items: &[Item]) {
        for &entity in entities {
            assert!(!self.known.contains(&entity), "{entity} was handed out twice");
            self.known.push(entity);
            self.model.rows.insert(entity, Row::of(items));
        }
    }

    /// Gives the model a command that the world has answered with `outcome`.
    fn submit(&mut self, command: Command, outcome: Result<()>) {
        let expected = match command {
            Command::Despawn(entity) if self.model.row(entity).is_err() => Err(Refusal::Dead(entity)),
            _ if self.locks == 0 => self.model.run(&command),
            _ => {
                self.queue.push(self.model.as_queued(command));
                Ok(())
            }
        };
        assert_eq!(outcome.map_err(refusal), expected);
    }

    pub fn take(&mut self, step: &Step) {
        match *step {
            Step::Spawn(seed) => self.spawn(seed),
            Step::SpawnMany(count, ref edits) => {
                let items = self.items(edits);
                let spawned = self.world.spawn_many(count, &changes(&items)).unwrap();
                assert_eq!(spawned.len(), count);
                self.admit(&spawned, &items);
            }
            Step::Edit(entity, (kind, key, seed)) => {
                let (entity, key) = (self.entity(entity), self.key(key));
                let outcome = typed!(kind, T => match seed {
                    Some(seed) => self.world.add_keyed(entity, key, T::of(seed)),
                    None => self.world.remove_keyed::<T>(entity, key),
                });
                self.submit(strict(entity, ((kind, key), seed)), outcome);
            }
            Step::Change(entity, ref edits, conflict, allow_absent) => {
                let (entity, items) = (self.entity(entity), self.items(edits));
                let changes = changes(&items).on_conflict(conflict);
                let outcome = self.world.change(entity, &if allow_absent { changes.allow_absent() } else { changes });
                self.submit(Command::Change { entity, items, conflict, allow_absent }, outcome);
            }
            Step::ChangeAll(query, ref edits, conflict) => {
                let ((filter, query), mut items) = (self.queries[query % self.queries.len()], self.items(edits));
                items.retain(|((kind, _), _)| kind.is_aside() == filter.aside);
                let outcome = self.world.change_all(query, &changes(&items).on_conflict(conflict).allow_absent());
                self.submit(Command::ChangeAll(filter, items, conflict), outcome);
            }
            Step::Write(entity, kind, seed) => {
                let entity = self.entity(entity);
                let outcome = typed!(kind, T => self.world.get_mut(entity).map(|value| *value = T::of(seed)));
                let slot = self.model.row(entity).map(|row| row.seeds.get_mut(&(kind, Key::PLAIN)));
                let expected = slot.and_then(|slot| slot.ok_or(Refusal::Conflict)).map(|slot| *slot = seed);
                assert_eq!(outcome.map_err(refusal), expected);
            }
            Step::Despawn(entity) => {
                let entity = self.entity(entity);
                let outcome = self.world.despawn(entity);
                self.submit(Command::Despawn(entity), outcome);
            }
            Step::TryDespawn(entity) => {
                let entity = self.entity(entity);
                let first = self.model.row(entity).is_ok() && !self.world.is_despawning(entity);
                assert_eq!(self.world.try_despawn(entity), Ok(first));
                self.submit(Command::TryDespawn(entity), Ok(()));
            }
            Step::DespawnAllWith(kind, key) => {
                let key = self.key(key);
                let outcome = typed!(kind, T => self.world.despawn_all_with::<T>(key));
                self.submit(Command::DespawnAllWith((kind, key)), outcome);
            }
            Step::Truncate(query, limit) => self.truncate(query, limit),
            Step::Duplicate(original, deep) => self.duplicate(self.entity(original), deep),
            Step::SetParent(child, parent) => {
                let (child, parent) = (self.entity(child), parent.map(|parent| self.entity(parent)));
                let outcome = self.world.set_parent(child, parent);
                self.submit(Command::SetParent(child, parent), outcome);
            }
            Step::SetName(entity, name) => {
                let (entity, name) = (self.entity(entity), name.map(|name| name.to_string()));
                let taken =
                    self.model.rows.get(&entity).is_some_and(|row| self.model.is_taken(&name, row.parent, entity));
                let outcome = self.world.set_name(entity, name.as_deref());
                let row = self.model.row(entity);
                let row = row.and_then(|row| if taken { Err(Refusal::Conflict) } else { Ok(row) });
                assert_eq!(outcome.map_err(refusal), row.map(|row| row.name = name));
            }
            Step::SetEnabled(entity, kind, enabled) => {
                let entity = self.entity(entity);
                let outcome = typed!(kind, T => self.world.set_enabled::<T>(entity, enabled));
                let expected = self.model.row(entity).and_then(|row| {
                    if !row.has((kind, Key::PLAIN)) {
                        return Err(Refusal::Conflict);
                    }
                    _ = if enabled { row.switched_off.remove(&kind) } else { row.switched_off.insert(kind) };
                    Ok(())
                });
                assert_eq!(outcome.map_err(refusal), expected);
            }
            Step::Play(seed, ref recorded) => self.play(seed, recorded),
            Step::Collect => {
                assert_eq!(self.world.collect(), if self.locks > 0 { Err(Error::Locked) } else { Ok(()) });
            }
            Step::Lock if self.locks == 3 => {}
            Step::Lock => {
                self.world.lock();
                self.locks += 1;
            }
            Step::Unlock => self.unlock(),
        }
    }

    fn spawn(&mut self, seed: u8) {
        let world = &mut self.world;
        let (entity, kinds): (_, &[Kind]) = match seed % 4 {
            0 => (world.spawn(()), &[]),
            1 => (world.spawn((Byte::of(seed), Wide::of(seed))), &[Kind::Byte, Kind::Wide]),
            2 => (world.spawn((Aligned::of(seed), Word::of(seed))), &[Kind::Aligned, Kind::Word]),
            _ => {
                (world.spawn((Tag::of(seed), Triple::of(seed), Word::of(seed))), &[Kind::Tag, Kind::Triple, Kind::Word])
            }
        };
        self.admit(&[entity.unwrap()], &plain(kinds, seed));
    }

    /// The world chooses which entities go. The model follows, and checks how many are left.
    fn truncate(&mut self, query: Pick, limit: usize) {
        let (filter, query) = self.queries[query % self.queries.len()];
        let outcome = if limit == 0 {
            self.world.despawn_all(query)
        } else {
            self.world.truncate(query, limit, Truncation::Exact)
        };
        if self.locks > 0 {
            return assert_eq!(outcome, Err(Error::Locked));
        }
        outcome.unwrap();
        let before = self.model.matching(filter);
        let is_holder = |row: &Row| row.seeds.keys().any(|(_, key)| key.target().is_some());
        let independent = self.model.rows.values().all(|row| row.parent.is_none() && !is_holder(row));
        before.iter().filter(|&&entity| !self.world.is_alive(entity)).for_each(|&entity| self.model.despawn(entity));
        let left = self.model.matching(filter).len();
        assert!(left <= limit);
        if independent || before.len() <= limit {
            assert_eq!(left, before.len().min(limit));
        }
    }

    fn duplicate(&mut self, original: Entity, deep: bool) {
        let copy = self.world.duplicate(original, deep);
        if self.model.row(original).is_err() {
            return assert_eq!(copy, Err(Error::Dead(original)));
        }
        let copy = copy.unwrap();
        let copies: Vec<_> = [copy].into_iter().chain(self.world.descendants(copy)).collect();
        let originals = if deep { self.model.subtree(original) } else { vec![original] };
        assert_eq!(copies.len(), originals.len());
        self.admit(&copies, &[]);
        self.model.duplicate(&originals, &copies);
    }

    fn play(&mut self, seed: u8, recorded: &[Recorded]) {
        let mut buffer = CommandBuffer::new();
        let placeholder = buffer.spawn(None, (Word::of(seed), Triple::of(seed))).unwrap();
        let target = |pick: Option<Pick>| pick.map_or(placeholder, |pick| Target::from(self.entity(pick)));
        for command in recorded {
            match *command {
                Recorded::Add(entity, kind, seed) => typed!(kind, T => buffer.add(target(entity), T::of(seed))),
                Recorded::Relate(entity, kind, seed, other) => {
                    typed!(kind, T => buffer.add_relation(target(entity), T::of(seed), target(other)))
                }
                Recorded::Remove(entity, kind, key) => {
                    typed!(kind, T => buffer.remove::<T>(target(entity), self.key(key)))
                }
                Recorded::Despawn(entity) => buffer.despawn(target(entity)),
            }
            .unwrap();
        }
        let outcome = self.world.play(&mut buffer);
        // A failed playback does not say what it spawned. If that has died since, any unused handle will do.
        let spawned = outcome.as_ref().map(|spawned| spawned[0]).unwrap_or_else(|_| {
            let mut all = self.world.entities(self.queries[0].1).unwrap();
            all.find(|entity| !self.known.contains(entity))
                .unwrap_or(Entity::from_raw(u64::MAX - self.known.len() as u64))
        });
        let entity = |pick: Option<Pick>| pick.map_or(spawned, |pick| self.entity(pick));
        let items = plain(&[Kind::Word, Kind::Triple], seed);
        let mut commands =
            vec![Command::Change { entity: spawned, items, conflict: AddConflict::Replace, allow_absent: true }];
        commands.extend(recorded.iter().map(|command| match *command {
            Recorded::Add(pick, kind, seed) => buffered(entity(pick), ((kind, Key::PLAIN), Some(seed))),
            Recorded::Relate(pick, kind, seed, other) => {
                buffered(entity(pick), ((kind, Key::relation(entity(other))), Some(seed)))
            }
            Recorded::Remove(pick, kind, key) => buffered(entity(pick), ((kind, self.key(key)), None)),
            Recorded::Despawn(pick) => Command::TryDespawn(entity(pick)),
        }));
        let stood_in = outcome.is_err() && !self.world.is_alive(spawned);
        self.admit(&[spawned], &[]);
        self.submit(Command::Buffer(commands), outcome.map(drop));
        if stood_in {
            self.known.pop();
        }
    }

    fn unlock(&mut self) {
        let outcome = self.world.unlock().map_err(refusal);
        self.locks = self.locks.saturating_sub(1);
        let queue = if self.locks == 0 { std::mem::take(&mut self.queue) } else { Vec::new() };
        let refusals: Vec<_> = queue.iter().filter_map(|command| self.model.run(command).err()).collect();
        // Some deaths excuse the commands after them, so only a conflict is sure to be reported.
        match outcome {
            Ok(()) => assert!(!refusals.contains(&Refusal::Conflict), "no failure was reported"),
            Err(first) => {
                let earlier = refusals.iter().position(|&other| other == first).expect("the failure is unfounded");
                assert!(!refusals[..earlier].contains(&Refusal::Conflict), "a later failure was reported");
            }
        }
    }

    pub fn compare(&mut self) {
        assert_eq!(ferrecs::host::audit(&self.world), Ok(()));
        assert_eq!((self.world.len(), self.world.is_locked()), (self.model.rows.len(), self.locks > 0));
        for &entity in &self.known {
            assert_eq!(self.world.is_alive(entity), self.model.rows.contains_key(&entity), "{entity}");
        }
        self.model.rows.iter().for_each(|(&entity, row)| compare_row(&self.world, entity, row));
        for &(filter, query) in &self.queries {
            let (expected, listed) = (self.model.matching(filter), Vec::from_iter(self.world.entities(query).unwrap()));
            assert_eq!((self.world.count(query), listed.len()), (Ok(expected.len()), expected.len()), "{filter:?}");
            assert_eq!(HashSet::from_iter(listed.iter().copied()), expected, "{filter:?}");
            if let Some(id @ (kind, Key::PLAIN)) = filter.has {
                let mut visited = Vec::new();
                typed!(kind, T => self.world.for_each::<&T>(query, |entity, value| {
                    assert_eq!(*value, T::of(self.model.rows[&entity].seeds[&id]));
                    visited.push(entity);
                }))
                .unwrap();
                assert_eq!(visited, listed);
            }
        }
    }
}

fn compare_row(world: &World, entity: Entity, row: &Row) {
    assert_eq!(world.components(entity).count(), row.seeds.len(), "{entity}");
    for (&(kind, key), &seed) in &row.seeds {
        typed!(kind, T => {
            let value = world.get_keyed::<T>(entity, key).unwrap();
            assert_eq!(*value, T::of(seed));
            assert!(std::ptr::from_ref(value).is_aligned());
            if key == Key::PLAIN {
                assert_eq!(world.is_enabled::<T>(entity), !row.switched_off.contains(&kind), "{entity} {kind:?}");
            }
        });
    }
    assert_eq!((world.parent(entity), &world.name(entity)), (row.parent, &row.name));
    assert_eq!(Vec::from_iter(world.children(entity)), row.children);
    let find = |name| row.parent.map_or_else(|| world.named(name), |parent| world.lookup(parent, name));
    assert!(row.name.as_deref().is_none_or(|name| find(name) == Some(entity)));
}
