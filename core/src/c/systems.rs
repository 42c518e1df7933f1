//! Callbacks that run every frame, once for each chunk of their query.

use std::sync::Arc;

use super::cursors::Cursor;
use super::driver::Callbacks;
use super::handles::Kind;
use super::queries::Shape;
use super::types::check_name;
use super::{Access, Chunk, Context, Handle, Id, Result};
use crate::queries::QueryId;
use crate::runtime::{Phase, Start, SystemId, SystemStats, Turn};
use crate::world::Driver;

/// A system's code, which is given a chunk and the seconds that its run covers. Dropping it may run code too, so the
/// last reference is never dropped inside a visit.
pub type SystemCallback = Arc<dyn Fn(&Chunk, f64) -> Result<()> + Send + Sync>;

pub(super) struct System {
    callback: SystemCallback,
    /// A system without terms has none, and is called once for each run.
    query: Option<(QueryId, Arc<Shape>)>,
}

impl Handle {
    /// Runs a frame or a phase. Gives false once `quit` has been called.
    pub fn run(self, start: Start, seconds: f64) -> Result<bool> {
        self.read(|context| context.check_own("run systems"))?;
        Callbacks::drive(self, |driver| driver.run(start, seconds))
    }

    /// Runs this system, whatever its interval.
    pub fn run_system(self, seconds: f64) -> Result<()> {
        let id = self.world().read(|context| context.system(self))?;
        self.world().run(Start::System(id), seconds).map(drop)
    }

    pub(super) fn take_turn(self, turn: &mut Turn) -> Result<()> {
        let Some((callback, mut cursor)) = self.read(|context| context.begin_turn(turn))? else { return Ok(()) };
        let outcome = self.call_system(turn, &callback, cursor.as_mut());
        turn.completed = outcome.is_ok().into();
        outcome.and(self.change(|context| {
            match cursor {
                Some(cursor) => context.close_cursor(cursor),
                None => context.release_lock(),
            }
            Ok(())
        }))
    }

    fn call_system(self, turn: &mut Turn, callback: &SystemCallback, cursor: Option<&mut Cursor>) -> Result<()> {
        let mut chunk = Chunk::default();
        let Some(cursor) = cursor else { return callback(&chunk, turn.delta) };
        while self.read(|context| {
            let is_wanted = context.world.runtime.schedule.system(turn.system).is_ok_and(|system| system.enabled);
            Ok(is_wanted && cursor.advance(context.world, &mut chunk))
        })? {
            turn.entities += u64::from(chunk.count);
            callback(&chunk, turn.delta)?;
        }
        Ok(())
    }
}

impl Context<'_> {
    /// Locks the world for a system, unless another thread has just removed that.
    fn begin_turn(&mut self, turn: &Turn) -> Result<Option<(SystemCallback, Option<Cursor>)>> {
        let Some(system) = self.kept.systems.get(&turn.system) else { return Ok(None) };
        let (callback, query) = (Arc::clone(&system.callback), system.query.clone());
        let stamps = (turn.last_stamp, turn.stamp);
        let cursor =
            query.map(|(query, shape)| self.open_cursor(query, &shape, stamps, Some(turn.system))).transpose()?;
        if cursor.is_none() {
            self.take_lock();
        }
        Ok(Some((callback, cursor)))
    }

    /// Adds a phase, and gives its number.
    pub fn new_phase(&mut self, name: &str, anchor: Option<Phase>) -> Result<u32> {
        self.check_own("get a phase").and(check_name(name))?;
        Ok(self.world.add_phase(name, anchor)?.0)
    }

    /// Adds a system.
    pub fn new_system(
        &mut self,
        name: &str,
        phase: Phase,
        terms: &[(Access, Id)],
        callback: &SystemCallback,
    ) -> Result<Handle> {
        self.check_own("get a system").and(check_name(name))?;
        let query = if terms.is_empty() { None } else { Some(self.compile(terms)?) };
        let held = query.as_ref().map(|query| query.id);
        let id = self.world.register_system(Some(name), phase, held);
        let id = id.inspect_err(|_| held.into_iter().for_each(|query| self.world.release_query(query)))?;
        query.iter().flat_map(|query| &query.shape.changed).for_each(|(_, id)| self.world.follow(id.ty));
        let query = query.map(|query| (query.id, query.shape));
        self.kept.systems.insert(id, System { callback: Arc::clone(callback), query });
        Ok(self.handle.member(Kind::System, id))
    }

    fn system(&self, system: Handle) -> Result<SystemId> {
        let id = system.number(self.handle, Kind::System)?;
        if self.kept.systems.contains_key(&id) { Ok(id) } else { Err(Kind::System.stale()) }
    }

    /// Removes a system, and gives its callback to be dropped after the visit.
    pub fn remove_system(&mut self, system: Handle) -> Result<Option<SystemCallback>> {
        let id = self.system(system)?;
        self.world.drop_system(id)?;
        Ok(self.kept.systems.remove(&id).map(|system| system.callback))
    }

    /// Stops or resumes a system, at once.
    pub fn enable_system(&mut self, system: Handle, enabled: bool) -> Result<()> {
        let id = self.system(system)?;
        Ok(self.world.runtime.schedule.system(id).map(|system| system.enabled = enabled)?)
    }

    /// Makes `first` run before `second`.
    pub fn order_systems(&mut self, first: Handle, second: Handle) -> Result<()> {
        let (first, second) = (self.system(first)?, self.system(second)?);
        Ok(self.world.runtime.schedule.order(first, second)?)
    }

    /// Runs a system only when `seconds` have accumulated.
    pub fn set_interval(&mut self, system: Handle, seconds: f64) -> Result<()> {
        let id = self.system(system)?;
        Ok(self.world.runtime.schedule.set_interval(id, seconds)?)
    }

    /// What a system's runs have taken.
    pub fn system_stats(&mut self, system: Handle) -> Result<SystemStats> {
        let id = self.system(system)?;
        Ok(self.world.runtime.stats(id)?)
    }
}
