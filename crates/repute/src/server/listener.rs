//! Accepts connections. At the limit a newcomer is not kept waiting: others give way.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use tokio::net::{TcpListener, TcpSocket};
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::connection::{Handler, Host};
use super::seats::{Seat, in_order_of_eviction};

/// How many connections the kernel may hold until they are accepted.
const BACKLOG: u32 = 4_096;
/// Choosing looks at every connection, so one in this many gives way at a time.
const EVICT_ONE_IN: usize = 64;
const LOOK_AGAIN: Duration = Duration::from_millis(20);
const WARN_EVERY: Duration = Duration::from_secs(60);

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// A listener's figures.
#[derive(Default)]
pub(super) struct Attendance {
    pub(super) open: AtomicUsize,
    pub(super) accepted: AtomicU64,
    pub(super) evicted: AtomicU64,
    pub(super) failed_accepts: AtomicU64,
    pub(super) failed_handshakes: AtomicU64,
}

/// Serves until `closing`, then waits for the requests under way.
pub(super) async fn accept<H: Handler>(
    listener: TcpListener,
    host: Host<H>,
    closing: CancellationToken,
) {
    let mut hall = Hall { host: Arc::new(host), tasks: JoinSet::new(), seats: HashMap::new() };
    closing.run_until_cancelled(hall.admit(listener, &closing)).await;

    let patience = hall.host.limits.shutdown_timeout.into();
    let emptying = async { while hall.tasks.join_next().await.is_some() {} };
    if timeout(patience, emptying).await.is_err() {
        tracing::warn!(connections = hall.tasks.len(), "stopping with requests still under way");
    }
}

/// The open connections of one listener.
struct Hall<H> {
    host: Arc<Host<H>>,
    tasks: JoinSet<()>,
    seats: HashMap<Id, (Arc<Seat>, AbortHandle)>,
}

impl<H: Handler> Hall<H> {
    async fn admit(&mut self, listener: TcpListener, closing: &CancellationToken) {
        let mut warned_at: Option<Instant> = None;
        loop {
            let accepted = tokio::select! {
                biased;
                Some(ended) = self.tasks.join_next_with_id() => {
                    self.forget(ended);
                    continue;
                }
                accepted = listener.accept() => accepted,
            };
            match accepted {
                Ok((stream, peer)) => {
                    while self.tasks.len() >= self.host.limits.most_connections {
                        self.make_room().await;
                    }
                    let arrivals = self.host.attendance.accepted.fetch_add(1, Relaxed) + 1;
                    let seat = Arc::new(Seat::new(peer.ip().into(), Instant::now(), arrivals));
                    // A child token has a lock of its own, which every poll of the connection takes.
                    let (host, closing) = (Arc::clone(&self.host), closing.child_token());
                    let task = self.tasks.spawn(host.serve(stream, Arc::clone(&seat), closing));
                    self.seats.insert(task.id(), (seat, task));
                    self.host.attendance.open.store(self.seats.len(), Relaxed);
                }
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                // Files or memory have run out, and closing connections frees both.
                Err(error) => {
                    self.host.attendance.failed_accepts.fetch_add(1, Relaxed);
                    if warned_at.is_none_or(|at| at.elapsed() > WARN_EVERY) {
                        warned_at = Some(Instant::now());
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    self.make_room().await;
                }
            }
        }
    }

    /// Closes some connections and returns once they are gone. If none may be closed, it waits a
    /// moment.
    async fn make_room(&mut self) {
        let seats = self.seats.values().map(|(seat, task)| (&**seat, task));
        let mut evicted = 0;
        let arrivals = self.host.attendance.accepted.load(Relaxed);
        let candidates = in_order_of_eviction(seats, Instant::now(), arrivals).into_iter();
        let wanted = self.seats.len().div_ceil(EVICT_ONE_IN);
        for (_, task) in candidates.filter(|(seat, _)| seat.evict()).take(wanted) {
            task.abort();
            evicted += 1;
        }
        self.host.attendance.evicted.fetch_add(evicted, Relaxed);

        if evicted == 0 {
            sleep(LOOK_AGAIN).await;
        }
        for _ in 0..evicted {
            let Some(ended) = self.tasks.join_next_with_id().await else { break };
            self.forget(ended);
        }
        while let Some(ended) = self.tasks.try_join_next_with_id() {
            self.forget(ended);
        }
    }

    fn forget(&mut self, ended: Result<(Id, ()), JoinError>) {
        self.seats.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
        self.host.attendance.open.store(self.seats.len(), Relaxed);
    }
}
