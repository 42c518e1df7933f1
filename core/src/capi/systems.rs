//! Callbacks that run every frame, once for each chunk of their query.

use std::sync::Arc;
use std::time::Instant;

use super::cursors::Cursor;
use super::handles::Kind;
use super::queries::Shape;
use super::types::check_name;
use super::{Access, Chunk, Context, Handle, Id, Result};
use crate::host::Time;
use crate::queries::QueryId;
use crate::runtime::{Phase, Start, SystemId, SystemStats, Turn};

/// A system's code, which is given a chunk and the seconds that its run covers. Dropping it may run code too, so the
/// last reference is never dropped inside a step.
pub type SystemCallback = Arc<dyn Fn(&Chunk, f64) -> Result<()> + Send + Sync>;

pub(super) struct System {
    callback: SystemCallback,
    /// A system without terms has none, and is called once for each run.
    query: Option<(QueryId, Arc<Shape>)>,
}

/// A turn that has begun, and holds a lock.
struct Run {
    turn: Turn,
    callback: SystemCallback,
    cursor: Option<Cursor>,
}

impl Handle {
    /// Runs a frame or a phase. Gives false once `quit` has been called.
    pub fn run(self, start: Start, seconds: f64) -> Result<bool> {
        let begun = self.read(|context| {
            context.check_own("run systems")?;
            let begun = context.world.begin_run(start, seconds)?;
            context.kept.waiting += u32::from(begun);
            Ok(begun)
        })?;
        if !begun {
            return Ok(false);
        }
        let outcome = self.start_frame(start).and_then(|()| self.take_turns());
        self.read(|context| {
            context.world.runtime.end_run();
            context.kept.waiting -= 1;
            outcome.map(|()| !context.world.runtime.frame.quit)
        })
    }

    /// Runs this system, whatever its interval.
    pub fn run_system(self, seconds: f64) -> Result<()> {
        let id = self.world().read(|context| context.system(self))?;
        self.world().run(Start::System(id), seconds).map(drop)
    }

    #[cfg_attr(not(feature = "explorer"), allow(unused_variables, reason = "only the explorer has work here"))]
    fn start_frame(self, start: Start) -> Result<()> {
        #[cfg(feature = "explorer")]
        if matches!(start, Start::Frame) && self.read(|context| Ok(context.has_requests()))? {
            return self.poll_explorer();
        }
        Ok(())
    }

    fn take_turns(self) -> Result<()> {
        let (mut taken, mut failure) = (None, None);
        while let Some(mut run) = self.read(|context| Ok(context.next_run(taken, failure.is_some())))? {
            let began = Instant::now();
            let outcome = self.call_system(&mut run);
            let flushed = self.change(|context| {
                match run.cursor.take() {
                    Some(cursor) => context.close_cursor(cursor),
                    None => context.release_lock(),
                }
                Ok(())
            });
            let (nanoseconds, completed) = (began.elapsed().as_nanos() as u64, outcome.is_ok().into());
            (taken, failure) = (Some(Turn { nanoseconds, completed, ..run.turn }), outcome.and(flushed).err());
        }
        failure.map_or(Ok(()), Err)
    }

    fn call_system(self, Run { turn, callback, cursor }: &mut Run) -> Result<()> {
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
    fn next_run(&mut self, taken: Option<Turn>, stop: bool) -> Option<Run> {
        taken.iter().for_each(|turn| self.world.runtime.record_turn(turn));
        if stop {
            return None;
        }
        // No system of C's is parallel, so turns come one at a time.
        self.world.next_turns(&mut self.kept.turns);
        let turn = self.kept.turns.pop()?;
        let system = &self.kept.systems[&turn.system];
        let (callback, query) = (Arc::clone(&system.callback), system.query.clone());
        let stamps = (turn.last_stamp, turn.stamp);
        let cursor = query.map(|(query, shape)| self.open_cursor(query, shape, stamps, Some(turn.system)));
        if cursor.is_none() {
            self.take_lock();
        }
        Some(Run { turn, callback, cursor })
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
        query.iter().flat_map(|query| &query.shape.changed).for_each(|id| self.world.follow(id.ty));
        let query = query.map(|query| (query.id, query.shape));
        self.kept.systems.insert(id, System { callback: Arc::clone(callback), query });
        Ok(self.handle.member(Kind::System, id))
    }

    fn system(&self, system: Handle) -> Result<SystemId> {
        let id = system.number(self.handle, Kind::System)?;
        if self.kept.systems.contains_key(&id) { Ok(id) } else { Err(Kind::System.stale()) }
    }

    /// Removes a system, and gives its callback to be dropped after the step.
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
        Ok(self.world.runtime.schedule.system(id)?.stats)
    }

    /// The world's time.
    pub fn time(&self) -> Time {
        Time::of(self.world)
    }
}
