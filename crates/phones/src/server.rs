//! Takes connections, within limits, for as long as it is kept.

use std::collections::HashMap;
use std::convert::Infallible;
use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::Body;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::task::{AbortHandle, Id, JoinSet};
use tokio::time::{sleep, timeout};

use crate::guard::Guard;
use crate::{Certificate, Link, Listen, Secret};

const MOST_CONNECTIONS: usize = 128;
pub(crate) const MOST_CONNECTIONS_FROM_ONE: usize = 32;
/// For a handshake, or for the head of the next request.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// A connection on which no request has begun for this long is not reading its answer.
const LONGEST_STALL: Duration = Duration::from_secs(45);

/// One page and its routes, which are written as if there were no secret.
pub struct Site {
    pub secret: Secret,
    /// With one it is served by HTTPS.
    pub certificate: Option<Certificate>,
    pub largest_body: usize,
    pub routes: Router,
}

impl Site {
    pub(crate) fn scheme(&self) -> &'static str {
        if self.certificate.is_some() { "https" } else { "http" }
    }
}

/// Shared, so that dropping the server frees its port at once.
type Listener = Arc<Mutex<Option<TcpListener>>>;

/// Dropping it closes every connection.
pub struct Server {
    link: Link,
    port: u16,
    listener: Listener,
    accepting: AbortHandle,
}

impl Server {
    pub fn start(listen: Listen, site: Site, runtime: &Handle) -> Result<Self> {
        let (listener, address) = listen.bind()?;
        let _within = runtime.enter();
        let listener = Arc::new(Mutex::new(Some(TcpListener::from_std(listener)?)));
        let link = Link(format!("{}://{address}/{}/", site.scheme(), site.secret.reveal()));
        let accepting = runtime.spawn(accept(listener.clone(), site)).abort_handle();
        Ok(Self { link, port: address.port(), listener, accepting })
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    pub fn port(&self) -> u16 {
        self.port
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.accepting.abort();
        self.listener.lock().take();
    }
}

async fn accept(listener: Listener, site: Site) {
    let certificate = site.certificate.clone();
    let guard = Arc::new(Guard::of(site));
    let mut connections = JoinSet::new();
    let mut peers: HashMap<Id, IpAddr> = HashMap::new();
    loop {
        let next = poll_fn(|context| {
            let listener = listener.lock();
            listener.as_ref().map_or(Poll::Pending, |listener| listener.poll_accept(context))
        });
        let Ok((stream, peer)) = next.await else {
            // As when the program has run out of files, which trying at once would not mend.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        while let Some(ended) = connections.try_join_next_with_id() {
            peers.remove(&ended.map_or_else(|fault| fault.id(), |(id, _)| id));
        }
        let peer = peer.ip().to_canonical();
        let from_there = peers.values().filter(|other| **other == peer).count();
        if peers.len() < MOST_CONNECTIONS && from_there < MOST_CONNECTIONS_FROM_ONE {
            let connection = connections.spawn(connect(stream, peer, certificate.clone(), guard.clone()));
            peers.insert(connection.id(), peer);
        }
    }
}

async fn connect(stream: TcpStream, peer: IpAddr, certificate: Option<Certificate>, guard: Arc<Guard>) -> Result<()> {
    stream.set_nodelay(true)?;
    let local = stream.local_addr()?;
    match certificate {
        Some(Certificate(tls)) => serve(timeout(LONGEST_SILENCE, tls.accept(stream)).await??, peer, local, guard).await,
        None => serve(stream, peer, local, guard).await,
    }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    peer: IpAddr,
    local: SocketAddr,
    guard: Arc<Guard>,
) -> Result<()> {
    let begun = Notify::new();
    let service = service_fn(|request: hyper::Request<Incoming>| {
        begun.notify_one();
        let guard = guard.clone();
        async move { Ok::<_, Infallible>(guard.answer(request.map(Body::new), peer, local).await) }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_SILENCE).max_buf_size(64 * 1024);
    let stalled = async { while timeout(LONGEST_STALL, begun.notified()).await.is_ok() {} };
    tokio::select! {
        served = http.serve_connection(TokioIo::new(stream), service) => Ok(served?),
        () = stalled => Ok(()),
    }
}
