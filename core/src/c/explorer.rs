//! The explorer of a world that C owns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::handles::Kind;
use super::{Conflict, Context, Handle, Refusal, Result};
use crate::entity::Entity;
use crate::storage::as_bytes;
use crate::tooling::Fault;
use crate::tooling::explorer::{Explorer, Options, Write};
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
            let schemas = Arc::clone(&context.kept.catalog.schemas);
            Ok(exploring.explorer.serve(context.world, &schemas, &mut context.kept.catalog, began.elapsed())?)
        })? {
            let outcome = self.change(|context| context.apply(pending.write())).map_err(|refusal| refusal.into_text());
            self.read(|context| {
                pending.finish(context.world, outcome);
                Ok(())
            })?;
        }
        Ok(())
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

    pub(super) fn has_requests(&self) -> bool {
        self.kept.exploring.as_ref().is_some_and(|exploring| exploring.has_requests.load(Ordering::SeqCst))
    }

    fn apply(&mut self, write: &Write) -> Result<Option<Entity>> {
        match write {
            Write::Spawn { name, parent } => {
                let entity = self.world.spawn_rows(1, &[])?[0];
                self.world.rename(entity, name.as_deref())?;
                return self.set_parent(entity, *parent).map(|()| Some(entity));
            }
            Write::Despawn(entity) => self.despawn(*entity),
            Write::Set(entity, id, graph) => {
                self.store(*entity, ((*id).into(), as_bytes(Graph::parse(graph)?.bytes)), Conflict::Replace)
            }
            Write::Remove(entity, id) => self.remove(*entity, (*id).into()),
            Write::SetResource(ty, graph) => self.kept.catalog.store_resource(*ty, Graph::parse(graph)?.bytes),
            Write::EnableSystem(id, on) => self.enable_system(self.handle.member(Kind::System, *id), *on),
        }
        .map(|()| None)
    }
}
