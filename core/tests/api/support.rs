//! Components and helpers that the tests share.

use std::sync::{Arc, Mutex};

pub use ferrecs::*;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Health(pub i32);
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Speed(pub i32);
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Likes;

macro_rules! assert_refused {
    ($outcome:expr, $error:pat) => {
        match $outcome {
            Err($error) => {}
            other => panic!("expected {}, got {other:?}", stringify!($error)),
        }
    };
}
pub(crate) use assert_refused;

pub fn world_with(configure: impl FnOnce(&mut WorldOptions)) -> Result<World> {
    let mut options = WorldOptions::default();
    configure(&mut options);
    World::with_options(&options)
}

/// Spawns entities whose health counts up from 0.
pub fn spawn<const N: usize>(world: &mut World) -> [Entity; N] {
    std::array::from_fn(|n| world.spawn((Health(n as i32),)).unwrap())
}

pub fn listed(world: &mut World, query: Query) -> Vec<Entity> {
    world.entities(query).unwrap().collect()
}

/// What callbacks have seen, in order.
#[derive(Clone)]
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T: Clone + Send + 'static> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    /// Adds a system that logs what `entry` makes of the time.
    pub fn system(
        &self,
        world: &mut World,
        name: &str,
        phase: Phase,
        entry: impl Fn(FrameTime) -> T + Send + Sync + 'static,
    ) -> Result<System> {
        let log = self.clone();
        world.add_system(name, phase, move |_, time| {
            log.push(entry(time));
            Ok(())
        })
    }
}

impl Log<&'static str> {
    /// Adds a system that logs its name.
    pub fn named(&self, world: &mut World, name: &'static str, phase: Phase) -> Result<System> {
        self.system(world, name, phase, move |_| name)
    }
}

impl Log<(Event, i32)> {
    /// Adds an observer that logs the event and the health.
    pub fn observer(&self, world: &mut World, event: Event, filter: Option<Query>) -> Result<Observer> {
        let log = self.clone();
        world.observe(event, Key::PLAIN, filter, move |_, _, _, Health(health)| {
            log.push((event, health));
            Ok(())
        })
    }
}
