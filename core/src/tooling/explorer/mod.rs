//! The explorer: an HTTP server through which a browser looks into a running world.
//!
//! A thread of its own reads, guards and queues the requests, and never touches the world or its host. The world's
//! owner answers them in [`Explorer::serve`]. What may run user code, as a write or a surrogate does, is checked
//! there and handed back as a [`Task`], for the owner to do and report on.

mod catalog;
mod edits;
mod entities;
mod guards;
mod overview;
mod page;
mod pause;
mod pending;
mod queue;
mod reply;
mod route;
mod search;
mod server;
mod view;
mod writer;
mod writes;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

pub use pending::{Outcome, Pending, Place, Task};

use super::{Fault, Schemas};
use crate::error::Error;
use crate::world::World;
use pause::Pause;
use queue::Queue;
use reply::Reply;
use route::Route;
use server::Server;
use view::View;

/// No request is begun once a poll has taken this long.
const BUDGET: Duration = Duration::from_millis(4);
/// A search stops this much earlier, which leaves time for its last block and its reply.
const SEARCH_MARGIN: Duration = Duration::from_micros(500);

/// Where an explorer listens, and what it allows.
#[derive(Clone)]
pub struct Options {
    /// An IP address of this machine, or `localhost`.
    pub bind: String,
    /// Zero stands for any free port.
    pub port: u16,
    /// Whether requests may change the world.
    pub allow_writes: bool,
    /// The bearer token that data routes ask for. An address beyond loopback needs one.
    pub token: Option<String>,
    /// What the page calls the world.
    pub name: String,
}

impl Default for Options {
    fn default() -> Self {
        Self { bind: "127.0.0.1".into(), port: 4040, allow_writes: false, token: None, name: "World".into() }
    }
}

impl Options {
    fn check(&self) -> Result<SocketAddr, Fault> {
        let bind = if self.bind.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { &self.bind };
        let ip: IpAddr = bind.parse().map_err(|_| {
            Fault::format(format!("Bind is {bind:?}, which is no IP address. Give one such as 127.0.0.1 or 0.0.0.0."))
        })?;
        let is_sendable =
            |token: &str| (1..=1024).contains(&token.len()) && token.bytes().all(|b| b.is_ascii_graphic());
        match &self.token {
            Some(token) if !is_sendable(token) => {
                Err(Fault::format("Token does not fit in a header. Use 1 to 1,024 ASCII characters, without spaces."))
            }
            None if !ip.is_loopback() => {
                Err(Fault::format(format!("Other machines can reach {ip}. Set Token, or bind to 127.0.0.1.")))
            }
            _ => Ok(SocketAddr::new(ip, self.port)),
        }
    }
}

/// A running server. Dropping it closes every connection and waits for its thread to end.
pub struct Explorer {
    server: Server,
    queue: Arc<Queue>,
    options: Options,
    pause: Pause,
    /// In milliseconds since 1970. By this the page notices that the program was restarted, and ids mean other things.
    started: u64,
}

impl Explorer {
    /// Starts listening. Bad options give [`Fault::Format`], and an address that cannot be had [`Fault::Io`].
    ///
    /// `wake` is called, on any thread and never after the drop, when requests wait for [`serve`](Self::serve), and
    /// throughout a pause. It should only raise a flag, which the world's owner lowers before serving.
    pub fn start(options: Options, wake: impl Fn() + Send + Sync + 'static) -> Result<Self, Fault> {
        let (address, queue) = (options.check()?, Arc::new(Queue::new(wake)));
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let server = Server::start(address, &options, Arc::clone(&queue), started).map_err(|error| {
            Fault::Io(format!("The explorer cannot listen on {address}: {error}. Choose another Port, or 0 for any."))
        })?;
        Ok(Self { server, queue, options, pause: Pause::default(), started })
    }

    /// The URL of the page, for a browser on this machine.
    pub fn address(&self) -> String {
        let mut address = self.server.address;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        format!("http://{address}/")
    }

    /// Whether the frame that is about to begin may run. It need only be asked if the flag was up before the poll.
    pub fn admits_frame(&self) -> bool {
        self.pause.admits_frame()
    }

    /// Answers requests until none waits, the poll's time is up, or one needs the world's owner. After that task has
    /// been done and finished, call this again with the time `spent` in the poll so far.
    ///
    /// It fails only for a locked world. Whatever else goes wrong is told to the client.
    pub fn serve(
        &self,
        world: &World,
        schemas: &Schemas,
        tier_of: &dyn Fn(u32) -> Option<String>,
        spent: Duration,
    ) -> Result<Option<Pending>, Fault> {
        // What is left over must not wait for the next request to arrive.
        let _reminder = self.queue.remind_on_drop(|| self.pause.is_on());
        if world.is_locked() {
            return Err(Error::Locked.into());
        }
        let (deadline, view) = (Instant::now() + BUDGET.saturating_sub(spent), View { world, schemas, tier_of });
        let mut has_time = spent < BUDGET;
        while let Some((route, responder)) = has_time.then(|| self.queue.take()).flatten() {
            let pending = |task, reply, responder| Ok(Some(Pending { task, reply, responder }));
            let answer = match route {
                Route::Read(read) => match view.read(read, self) {
                    Ok(reply) if !reply.gaps().is_empty() => {
                        return pending(Task::Read(reply.gaps()), reply, responder);
                    }
                    answer => answer,
                },
                Route::Search(mut search) => match view.search(&mut search, deadline - SEARCH_MARGIN).transpose() {
                    Some(answer) => answer,
                    None => {
                        self.queue.put_back(Route::Search(search), responder);
                        break;
                    }
                },
                Route::Scene => return pending(Task::Save, Reply::empty(), responder),
                Route::Change(change) => match view.check(change) {
                    Ok(task) => return pending(task, Reply::empty(), responder),
                    Err(refusal) => Err(refusal),
                },
                Route::Playback(playback) => {
                    self.pause.apply(playback);
                    Ok(Reply::empty())
                }
            };
            responder.send(answer.map(|reply| reply.in_frame(world.runtime.clock.frame)));
            has_time = Instant::now() < deadline;
        }
        Ok(None)
    }
}
