//! Accepts connections, and limits what a slow or greedy client can hold.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use repute_core::{Address, Period};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Edge;

/// How long a refused client may go on sending before the connection is cut.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Further connections wait to be accepted.
    most_connections: u32,
    /// For the request line and all headers together.
    most_header_bytes: usize,
    /// How long a client may take to send its headers, or to begin its next request.
    header_timeout: Period,
    /// How long a client may read nothing of an answer.
    send_timeout: Period,
    /// How long requests under way may delay a shutdown.
    shutdown_timeout: Period,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            most_connections: 10_000,
            most_header_bytes: 32 * 1_024,
            header_timeout: Period::seconds(30),
            send_timeout: Period::seconds(30),
            shutdown_timeout: Period::seconds(10),
        }
    }
}

/// Serves until `closing`, then waits for the requests under way.
pub(super) async fn accept(
    listener: TcpListener,
    edge: Arc<Edge>,
    limits: Limits,
    closing: CancellationToken,
) {
    let room = Arc::new(Semaphore::new(limits.most_connections as usize));
    let connections = TaskTracker::new();
    let next = || async { (Arc::clone(&room).acquire_owned().await, listener.accept().await) };
    while let Some((permit, accepted)) = closing.run_until_cancelled(next()).await {
        match accepted {
            Ok((stream, peer)) => {
                // A child token has a lock of its own, which every poll of the connection takes.
                let connection = serve(
                    stream,
                    peer.ip().into(),
                    Arc::clone(&edge),
                    limits.clone(),
                    closing.child_token(),
                );
                connections.spawn(async move {
                    connection.await;
                    drop(permit);
                });
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }

    drop(listener);
    connections.close();
    if timeout(limits.shutdown_timeout.into(), connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "stopping with requests still under way");
    }
}

async fn serve(
    mut stream: TcpStream,
    peer: Address,
    edge: Arc<Edge>,
    limits: Limits,
    closing: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    {
        let mut guarded = pin!(TimeoutWriter::new(&mut stream));
        guarded.as_mut().set_timeout_pinned(Some(limits.send_timeout.into()));
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(Duration::from(limits.header_timeout))
                // Answers are small, and one buffer is cheaper to send than two.
                .writev(false)
                .max_header_size(limits.most_header_bytes)
                // A client that has sent its report and shut its side still gets it stored.
                .half_close(true)
                .serve_connection(
                    TokioIo::new(guarded),
                    service_fn(|request| edge.handle(peer, request))
                )
        );
        if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }

    // Closing with unread input resets the connection, and the client may lose our refusal.
    if stream.shutdown().await.is_ok() {
        closing.run_until_cancelled(timeout(LINGER, copy(&mut stream, &mut sink()))).await;
    }
}
