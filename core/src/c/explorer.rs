//! The explorer of a world that C owns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::handles::Kind;
use super::{Conflict, Context, Handle, Refusal, Result};
use crate::storage::as_bytes;
use crate::tooling::Fault;
use crate::tooling::explorer::{Explorer, Options, Outcome, Place, Task};
use crate::tooling::wire::Graph;

/// A server. Dropping it waits for its thread, so that is done outside visits.
pub struct Exploring {
    explorer: Explorer,
    has_requests: Arc<AtomicBool>,
}

impl Handle {
    /// Answers the requests that wait, for a few milliseconds at most. A write that fails is told to its client.
    pub fn poll_explorer(self) -> Result<()> {
        let began = Instant::now();
        while let Some(pending) = self.read(|context| {
            let Some(exploring) = &context.kept.exploring else { return Ok(None) };
            exploring.has_requests.store(false, Ordering::SeqCst);
            Ok(exploring.explorer.serve(context.world, &context.kept.catalog.schemas, &|_| None, began.elapsed())?)
        })? {
            let outcome = self.change(|context| context.perform(pending.task()));
            let outcome = outcome.unwrap_or_else(|refusal| Outcome::Failed(refusal.into_text()));
            self.read(|context| {
                pending.finish(context.world, &context.kept.catalog.schemas, outcome);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Answers the requests that wait, if any do. Gives false if the explorer has paused the frames.
    pub(super) fn explore_before_frame(self) -> Result<bool> {
        if !self.read(|context| Ok(context.has_requests()))? {
            return Ok(true);
        }
        self.poll_explorer()?;
        self.read(|context| Ok(context.kept.exploring.as_ref().is_none_or(|open| open.explorer.admits_frame())))
    }
}

impl Context<'_> {
    /// Starts listening, and gives the address of the page.
    pub fn start_explorer(&mut self, options: Options) -> Result<String> {
        self.check_own("get an explorer")?;
        if self.kept.exploring.is_some() {
            let text = "the world has an explorer; call ferrecs_explorer_stop first";
            return Err(Refusal::InUse(text.into()).into());
        }
        let has_requests = Arc::new(AtomicBool::new(false));
        let raised = Arc::clone(&has_requests);
        let explorer = Explorer::start(options, move || raised.store(true, Ordering::SeqCst)).map_err(|fault| {
            if let Fault::Format(bad) = fault { Refusal::argument(bad.message) } else { fault.into() }
        })?;
        Ok(self.kept.exploring.insert(Exploring { explorer, has_requests }).explorer.address())
    }

    /// Takes the explorer, if there is one, to be dropped after the visit.
    pub fn take_explorer(&mut self) -> Option<Exploring> {
        self.kept.exploring.take()
    }

    fn has_requests(&self) -> bool {
        self.kept.exploring.as_ref().is_some_and(|exploring| exploring.has_requests.load(Ordering::SeqCst))
    }

    fn perform(&mut self, task: &Task) -> Result<Outcome> {
        match task {
            Task::Spawn { name, parent } => {
                let entity = self.world.spawn_rows(1, &[])?[0];
                self.set_parent(entity, *parent)?;
                self.world.rename(entity, name.as_deref())?;
                return Ok(Outcome::Spawned(entity));
            }
            Task::Despawn(entity) => self.despawn(*entity),
            Task::Set(Place::Component(entity, id), graph) => {
                self.store(*entity, ((*id).into(), as_bytes(Graph::parse(graph)?.bytes)), Conflict::Replace)
            }
            Task::Set(Place::Resource(ty), graph) => {
                let value = as_bytes(Graph::parse(graph)?.bytes);
                self.world
                    .storage
                    .add_resource(*ty)
                    .map(|_| self.world.storage.write_resource(*ty, value))
                    .map_err(Into::into)
            }
            Task::Remove(entity, id) => self.remove(*entity, (*id).into()),
            Task::EnableSystem(id, on) => self.enable_system(self.handle.member(Kind::System, *id), *on),
            Task::Save => return self.write_scene(None).map(Outcome::Scene),
            Task::Edit(..) | Task::Read(_) => unreachable!("all of C's values have a size"),
        }
        .map(|()| Outcome::Done)
    }
}
