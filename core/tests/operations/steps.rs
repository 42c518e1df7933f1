//! Turns bytes into calls, sensible or not.

use std::sync::atomic::{AtomicU8, Ordering};

use ferrecs::{
    Abstract, AddConflict, Changes, Clause, CommandBuffer, Entity, Event, Key, Observer, Query, Result, Target,
    Truncation, World,
};

use crate::picture::{Seeded, typed};

pub struct Steps<'a> {
    script: std::slice::Iter<'a, u8>,
    /// Every entity so far, the dead included.
    known: Vec<Entity>,
    observers: Vec<Observer>,
    /// The first is of all entities.
    pub queries: Vec<Query>,
    /// Whether there has been an observer, which may change the world whatever becomes of a call.
    pub observes: bool,
}

impl<'a> Steps<'a> {
    pub fn new(script: &'a [u8]) -> Self {
        Self { script: script.iter(), known: Vec::new(), observers: Vec::new(), queries: Vec::new(), observes: false }
    }

    pub fn is_done(&self) -> bool {
        self.script.len() == 0
    }

    pub fn byte(&mut self) -> u8 {
        self.script.next().copied().unwrap_or(0)
    }

    fn flip(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    /// Mostly a recent entity, and sometimes one with a bit flipped.
    fn entity(&mut self) -> Entity {
        let dice = usize::from(self.byte());
        let age = dice % if dice < 160 { 6 } else { 64 };
        let raw = self.known.iter().rev().cycle().nth(age).map_or(0, |entity| entity.to_raw());
        Entity::from_raw(if dice >= 244 { raw ^ (1 << self.pick(&[0, 1, 3, 29, 30, 40, 48, 49, 63])) } else { raw })
    }

    fn query(&mut self) -> Query {
        let position = usize::from(self.byte()) % self.queries.len();
        self.queries[position]
    }

    fn key(&mut self) -> Key {
        match self.byte() % 16 {
            0..=8 => Key::PLAIN,
            9..=12 => Key::relation(self.entity()),
            13 | 14 => Key::link(u32::from(self.byte() % 3)),
            _ => self.pick(&[Key::ANY, Key::ANY_TARGET, Key::ANY_RELATION, Key::ANY_LINK]),
        }
    }

    fn changes(&mut self) -> Changes {
        let conflict = self.pick(&[AddConflict::Strict, AddConflict::Preserve, AddConflict::Replace]);
        let changes = if self.flip() { Changes::new().allow_absent() } else { Changes::new() };
        (0..=self.byte() % 3).fold(changes.on_conflict(conflict), |changes, _| {
            let (key, seed) = (self.key(), self.byte());
            typed!(self.byte(), T => match seed % 4 {
                0 => changes.without_keyed::<T>(key),
                _ => changes.with_keyed(key, T::of(seed)),
            })
        })
    }

    /// Makes one call, and gives its name and its outcome.
    pub fn take(&mut self, world: &mut World) -> (&'static str, Result<()>) {
        let (kind, entity) = (self.byte(), self.entity());
        let taken = match self.byte() % 40 {
            0..=2 => ("spawn", typed!(kind, T => world.spawn((T::of(kind),))).map(drop)),
            3 | 4 => ("spawn a base", typed!(kind, T => world.spawn((Abstract, T::of(kind)))).map(drop)),
            5 | 6 => {
                let count = self.pick(&[0, 1, 2, 3, 5, 33, 1 << 29, usize::MAX]);
                ("spawn_many", world.spawn_many(count, &self.changes()).map(drop))
            }
            7..=11 => ("add", typed!(kind, T => world.add_keyed(entity, self.key(), T::of(kind)))),
            12 | 13 => ("remove", typed!(kind, T => world.remove_keyed::<T>(entity, self.key()))),
            14 | 15 => ("change", world.change(entity, &self.changes())),
            16 | 17 => ("change_all", world.change_all(self.query(), &self.changes())),
            18 | 19 => ("despawn", world.despawn(entity)),
            20 => ("try_despawn", world.try_despawn(entity).map(drop)),
            21 if self.flip() => ("despawn_all_with", typed!(kind, T => world.despawn_all_with::<T>(self.key()))),
            21 => {
                let how = self.pick(&[Truncation::Exact, Truncation::PerArchetype, Truncation::Proportional]);
                ("truncate", world.truncate(self.query(), self.pick(&[0, 1, 5, 20, usize::MAX]), how))
            }
            22 => ("duplicate", world.duplicate(entity, self.flip()).map(drop)),
            23..=25 => ("set_parent", world.set_parent(entity, Some(self.entity()).filter(|_| kind > 20))),
            26..=28 => ("set_base", world.set_base(entity, self.entity())),
            29 => ("set_name", world.set_name(entity, self.pick(&[None, Some(""), Some("a"), Some("b")]))),
            30 => ("set_enabled", typed!(kind, T => world.set_enabled::<T>(entity, self.byte() < 50))),
            31 | 32 => ("play", self.play(world)),
            33 => ("compile", self.compile(world)),
            34 => ("collect", world.collect()),
            35 if kind < 100 => ("observe", self.observe(world)),
            35 if kind < 200 => ("emit", typed!(kind, T => world.emit(entity, T::of(kind)))),
            35 => ("remove_observer", self.observers.pop().map_or(Ok(()), |last| world.remove_observer(last))),
            36 => {
                world.lock();
                ("lock", Ok(()))
            }
            _ => ("unlock", world.unlock()),
        };
        let mut seen = self.known.clone();
        seen.sort_unstable_by_key(|entity| entity.to_raw());
        self.known.extend(
            world
                .entities(self.queries[0])
                .unwrap()
                .filter(|new| seen.binary_search_by_key(&new.to_raw(), |entity| entity.to_raw()).is_err()),
        );
        taken
    }

    fn play(&mut self, world: &mut World) -> Result<()> {
        let (mut buffer, mut targets) =
            (CommandBuffer::new(), [self.entity(), self.entity()].map(Target::from).to_vec());
        for _ in 0..self.byte() % 6 {
            let (kind, target) = (self.byte(), self.pick(&targets));
            typed!(kind, T => match self.byte() % 5 {
                0 => targets.push(buffer.spawn(self.pick(&[None, None, Some("a")]), (T::of(kind),))?),
                1 => buffer.add(target, T::of(kind))?,
                2 => buffer.add_relation(target, T::of(kind), self.pick(&targets))?,
                3 => buffer.remove::<T>(target, self.key())?,
                _ => buffer.despawn(target)?,
            });
        }
        world.play(&mut buffer).map(drop)
    }

    fn compile(&mut self, world: &mut World) -> Result<()> {
        let mut query = if self.flip() { world.query().include_abstract() } else { world.query() };
        for _ in 0..self.byte() % 3 {
            let clause = self.pick(&[Clause::Has, Clause::Has, Clause::Not, Clause::Any, Clause::Reads]);
            query = typed!(self.byte(), T => query.term::<T>(clause, self.key()));
        }
        let query = if self.byte() < 40 { query.inheriting(self.entity()) } else { query };
        query.compile().map(|query| self.queries.push(query))
    }

    /// Adds an observer that makes calls of its own, the first few times that it runs.
    fn observe(&mut self, world: &mut World) -> Result<()> {
        let event = self.pick(&[Event::Add, Event::Set, Event::Remove, Event::Emit]);
        let (script, everyone, other) = ([(); 12].map(|()| self.byte()), self.queries[0], self.entity());
        let (filter, runs) = (self.flip().then(|| self.query()), AtomicU8::new(0));
        let react = move |world: &mut World, entity| {
            if runs.load(Ordering::Relaxed) < 4 {
                runs.fetch_add(1, Ordering::Relaxed);
                let mut steps = Steps { known: vec![other, entity], queries: vec![everyone], ..Steps::new(&script) };
                return steps.take(world).1;
            }
            Ok(())
        };
        let observer = typed!(self.byte(), T => world.observe(event, Key::ANY, filter, move |world, entity, _, value: T| {
            value.seed();
            react(world, entity)
        }));
        self.observes = true;
        observer.map(|observer| self.observers.push(observer))
    }
}
