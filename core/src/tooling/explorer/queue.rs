//! The requests that wait for the world's thread.
//!
//! Invariant: a request leaves the queue under its lock. Either the world takes it, or its connection withdraws it,
//! so one that was refused as late is never applied. Only an unfinished search comes back. A connection has at most
//! one request here.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;
use tokio::sync::oneshot;

use super::reply::{Answer, Refusal};
use super::route::Route;

/// How long a request waits to be taken.
const PATIENCE: Duration = Duration::from_secs(5);

/// The way back to one request's connection.
pub(super) struct Responder {
    ticket: u64,
    sender: oneshot::Sender<Answer>,
}

impl Responder {
    pub fn send(self, answer: Answer) {
        // The client may have left.
        _ = self.sender.send(answer);
    }
}

pub(super) struct Queue {
    waiting: Mutex<VecDeque<(Route, Responder)>>,
    issued: AtomicU64,
    wake: Box<dyn Fn() + Send + Sync>,
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Queue {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { waiting: Mutex::default(), issued: AtomicU64::new(0), wake: Box::new(wake) }
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<(Route, Responder)>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a request and waits for its answer. Dropping the future, as a closed connection does, withdraws it.
    pub async fn ask(&self, route: Route) -> Answer {
        let (ticket, (sender, mut receiver)) = (self.issued.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.waiting().push_back((route, Responder { ticket, sender }));
        let _withdrawal = OnDrop(|| _ = self.withdraw(ticket));
        (self.wake)();
        let answer = match tokio::time::timeout(PATIENCE, &mut receiver).await {
            Ok(answer) => answer,
            Err(_) if self.withdraw(ticket) => {
                let message = "The world did not answer within 5 s, and the request was dropped. \
                               Resume the program, or call Poll while it does not call Progress.";
                return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
            }
            Err(_) => receiver.await,
        };
        answer.unwrap_or_else(|_| Err(Refusal::failed("The program took the request and gave no answer. Try again.")))
    }

    fn withdraw(&self, ticket: u64) -> bool {
        let mut waiting = self.waiting();
        waiting.iter().position(|request| request.1.ticket == ticket).and_then(|place| waiting.remove(place)).is_some()
    }

    pub fn len(&self) -> usize {
        self.waiting().len()
    }

    /// The oldest request.
    pub fn take(&self) -> Option<(Route, Responder)> {
        self.waiting().pop_front()
    }

    /// Has a request that is unfinished wait behind the others, unless its client has left.
    pub fn put_back(&self, route: Route, responder: Responder) {
        if !responder.sender.is_closed() {
            self.waiting().push_back((route, responder));
        }
    }

    /// When the result is dropped, wakes the world's owner again if requests still wait, or if `is_needed` says so.
    pub fn remind_on_drop(&self, is_needed: impl Fn() -> bool) -> impl Sized {
        OnDrop(move || {
            if is_needed() || !self.waiting().is_empty() {
                (self.wake)();
            }
        })
    }
}
