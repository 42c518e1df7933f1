//! Worlds that belong to another host, which lends them to C.
//!
//! The lender keeps its own guard, journal and observers, so each visit runs inside a call to it. Its guard is
//! always taken before the slot's mutex.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::handles::Owner;
use super::{Context, Handle, Refusal, Result};
use crate::components::{ComponentType, Key};
use crate::world::World;

/// The owner of a lent world.
pub trait Lender: Send + Sync {
    /// Runs `work` with the world to itself, and applies the journal. If it `changes` the world, the queue is applied
    /// next and observers fire. `work` gives 1 if it has taken a lock, and -1 if the lender is to release one.
    fn visit(&self, changes: bool, work: &mut dyn FnMut(&mut World) -> i32) -> Result<()>;

    /// The type with this name, whose values hold no references.
    fn component(&self, name: &str) -> Result<ComponentType>;

    /// The key of a string tag, which is kept for as long as the world.
    fn tag(&self, text: &str) -> Result<Key>;
}

#[cold]
pub(super) fn refuse(what: &str, remedy: &str) -> Box<Refusal> {
    Refusal::Lent(format!("a lent world cannot {what} from C; {remedy}")).into()
}

impl Handle {
    /// Lends a world until `end_loan`, which has to come before the world gives up its slot.
    pub fn lend(world: &World, lender: Arc<dyn Lender>) -> Self {
        Self::publish(world.storage.records.tag.slot(), Owner::Lent(lender))
    }

    /// Makes the handle of a lent world stale, and those of its queries.
    pub fn end_loan(self) {
        _ = self.withdraw(|_| Ok(()));
    }

    pub(super) fn lender(self) -> Result<Option<Arc<dyn Lender>>> {
        Ok(if let Owner::Lent(lender) = &self.slot().entry(self)?.owner { Some(Arc::clone(lender)) } else { None })
    }

    #[inline(never)]
    pub(super) fn borrow<T>(
        self,
        lender: &dyn Lender,
        changes: bool,
        work: impl FnOnce(&mut Context) -> Result<T>,
    ) -> Result<T> {
        let (mut work, mut outcome) = (Some(work), None);
        let visited = lender.visit(changes, &mut |world| {
            let (mut slot, mut locks) = (self.slot(), 0);
            // A panic must not unwind through the lender's frames.
            outcome = work.take().map(|work| {
                catch_unwind(AssertUnwindSafe(|| {
                    let mut context = Context { world, kept: &mut slot.entry(self)?.kept, handle: self, loan: Some(0) };
                    let outcome = context.run(work);
                    locks = context.loan.unwrap_or(0);
                    outcome
                }))
            });
            locks
        });
        let outcome = outcome.map(|outcome| outcome.unwrap_or_else(|panic| resume_unwind(panic))).transpose()?;
        visited.map(|()| outcome.expect("a visit that succeeds has done its work"))
    }
}

impl Context<'_> {
    /// Refuses what only the owner of a world can do.
    pub(super) fn check_own(&self, what: &str) -> Result<()> {
        if self.loan.is_some() { Err(refuse(what, "do that where the world was made")) } else { Ok(()) }
    }

    pub(super) fn take_lock(&mut self) {
        self.world.lock();
        self.loan = self.loan.map(|locks| locks + 1);
    }

    /// The visit has to be a `change`.
    pub(super) fn release_lock(&mut self) {
        match &mut self.loan {
            Some(locks) => *locks -= 1,
            None => self.world.release_lock(),
        }
    }
}
