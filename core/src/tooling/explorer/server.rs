//! The network thread. It accepts connections, holds them to the limits, and queues what needs the world.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::guards::{Guards, MAX_HEAD};
use super::queue::Queue;
use super::reply::{Answer, Refusal, Reply};
use super::{Options, page, route};

const MAX_CONNECTIONS: usize = 16;
/// Counts also the sockets that are being turned away or closed. One more is dropped without a word.
const MAX_SOCKETS: usize = 4 * MAX_CONNECTIONS;
const MAX_BODY: usize = 1 << 20;
/// For a request's head, which is also how long a connection may idle, and again for its body.
const READ_TIME: Duration = Duration::from_secs(5);
const LINGER: Duration = Duration::from_secs(1);

pub(super) struct Server {
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Site {
    guards: Guards,
    queue: Arc<Queue>,
    started: u64,
}

impl Server {
    pub fn start(address: SocketAddr, options: &Options, queue: Arc<Queue>, started: u64) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let guards = Guards { port: address.port(), allow_writes: options.allow_writes, token: options.token.clone() };
        runtime.spawn(accept(listener, Arc::new(Site { guards, queue, started })));
        let (stop, stopped) = oneshot::channel();
        // The runtime is dropped as the thread ends, and with it every task and socket.
        let thread = std::thread::Builder::new().name("ferrecs-explorer".into());
        Ok(Self { address, running: Some((stop, thread.spawn(move || _ = runtime.block_on(stopped))?)) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, site: Arc<Site>) {
    let [seats, sockets] = [MAX_CONNECTIONS, MAX_SOCKETS].map(|count| Arc::new(Semaphore::new(count)));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of file descriptors, and asking again at once would spin.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        if let Ok(socket) = Arc::clone(&sockets).try_acquire_owned() {
            let (site, seat) = (Arc::clone(&site), Arc::clone(&seats).try_acquire_owned().ok());
            tokio::spawn(async move {
                site.converse(stream, seat).await;
                drop(socket);
            });
        }
    }
}

impl Site {
    async fn converse(&self, mut stream: TcpStream, seat: Option<OwnedSemaphorePermit>) {
        let seated = seat.is_some();
        let service = service_fn(|request| async move {
            let full = "The explorer has its limit of 16 connections. Close another client, and try again.";
            let answer = if seated {
                self.answer(request).await
            } else {
                Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, full))
            };
            Ok::<_, Infallible>(answer.unwrap_or_else(Reply::from).into_response())
        });
        _ = stream.set_nodelay(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(READ_TIME).max_buf_size(MAX_HEAD).keep_alive(seated);
        // A vectored write to a closed socket raises SIGPIPE, which would end a C program.
        _ = http.writev(false).serve_connection(TokioIo::new(&mut stream), service).await;
        drop(seat);
        _ = timeout(LINGER, drain(&stream)).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let (head, body) = request.into_parts();
        self.guards.check_caller(&head)?;
        let health = (head.uri.path() == "/health").then(|| Reply::health(self.queue.len()));
        if let Some(file) = health.or_else(|| page::file(head.uri.path())) {
            return route::allow(&head.method, "GET, HEAD").map(|()| file);
        }
        self.guards.check_token(&head.headers)?;
        let body = if matches!(head.method, Method::POST | Method::PUT | Method::PATCH | Method::DELETE) {
            self.guards.check_write(&head.headers, !body.is_end_stream())?;
            read(body).await.map_err(|refusal| refusal.with(header::CONNECTION, "close"))?
        } else {
            Bytes::new()
        };
        self.queue.ask(route::parse(&head, &body, self.started)?).await
    }
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large =
        || Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "The body is larger than 1 MB. Send a smaller value.");
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    match timeout(READ_TIME, Limited::new(body, MAX_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::bad(format!("The body cannot be read: {error}. Send it again."))),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "The body did not arrive within 5 s. Send it again.")),
    }
}

/// Closing a socket that has unread bytes resets it, and the client would lose the refusal that it was just sent.
async fn drain(stream: &TcpStream) {
    let mut scrap = vec![0; MAX_HEAD];
    while stream.readable().await.is_ok() {
        match stream.try_read(&mut scrap) {
            Ok(1..) => tokio::task::yield_now().await,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => return,
        }
    }
}
