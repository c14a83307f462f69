//! One connection from its handshake to its end, with a limit on each wait for the client.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::http::Request;
use axum::response::Response;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{self, AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use super::Limits;
use super::listener::Attendance;
use super::seats::Seat;
use super::tls::Tls;

/// How long a refused client may go on sending before the connection is cut.
const LINGER: Duration = Duration::from_secs(2);
/// How much of an answer waits here for a slow reader, besides the piece that passes this mark.
const MOST_UNSENT_BYTES: usize = 64 * 1_024;

/// The first byte of every TLS connection.
const HANDSHAKE: u8 = 0x16;
const NOT_TLS: &[u8] = b"HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\
    Content-Type: text/plain\r\n\r\nThis port speaks HTTPS. Begin the address with https://\n";

pub(super) trait Handler: Send + Sync + 'static {
    fn handle(
        &self,
        seat: &Arc<Seat>,
        request: Request<Incoming>,
    ) -> impl Future<Output = Response> + Send;
}

/// What the connections of one listener share.
pub(super) struct Host<H> {
    pub(super) handler: H,
    pub(super) limits: Limits,
    pub(super) tls: Option<Arc<Tls>>,
    pub(super) attendance: Arc<Attendance>,
}

impl<H: Handler> Host<H> {
    pub(super) async fn serve(
        self: Arc<Self>,
        stream: TcpStream,
        seat: Arc<Seat>,
        closing: CancellationToken,
    ) {
        let _ = stream.set_nodelay(true);
        match &self.tls {
            Some(tls) => Box::pin(self.speak_https(tls, stream, &seat, &closing)).await,
            None => self.speak_http(stream, &seat, &closing).await,
        }
    }

    async fn speak_https(
        &self,
        tls: &Tls,
        mut stream: TcpStream,
        seat: &Arc<Seat>,
        closing: &CancellationToken,
    ) {
        let greeting = timeout(self.limits.header_timeout.into(), async {
            let mut first = [0];
            // A balancer that only probes the port has failed no handshake.
            if stream.peek(&mut first).await.unwrap_or(0) == 0 {
                return Ok(None);
            }
            if first != [HANDSHAKE] {
                stream.write_all(NOT_TLS).await?;
                hang_up(stream).await;
                return Err(io::Error::other("the client speaks no TLS"));
            }
            tls.acceptor().accept(stream).await.map(Some)
        });
        let Some(greeted) = closing.run_until_cancelled(greeting).await else { return };
        match greeted.unwrap_or_else(|late| Err(late.into())) {
            Ok(Some(stream)) => Box::pin(self.speak_http(stream, seat, closing)).await,
            Ok(None) => {}
            Err(error) => {
                self.attendance.failed_handshakes.fetch_add(1, Relaxed);
                tracing::debug!(peer = %seat.peer, %error, "a handshake failed");
            }
        }
    }

    async fn speak_http(
        &self,
        mut stream: impl AsyncRead + AsyncWrite + Unpin + Send,
        seat: &Arc<Seat>,
        closing: &CancellationToken,
    ) {
        let limits = &self.limits;
        {
            let mut guarded = pin!(TimeoutWriter::new(&mut stream));
            guarded.as_mut().set_timeout_pinned(Some(limits.send_timeout.into()));
            let answer = |request| {
                self.handler.handle(seat, request).map(|response| {
                    seat.note_served(self.attendance.accepted.load(Relaxed));
                    Ok::<_, Infallible>(response)
                })
            };
            let mut connection = pin!(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(Duration::from(limits.header_timeout))
                    // Answers are small, and one buffer is cheaper to send than two.
                    .writev(false)
                    .max_header_size(limits.most_header_bytes)
                    .max_buf_size(MOST_UNSENT_BYTES.max(limits.most_header_bytes))
                    // A client that has sent its report and shut its side still gets it stored.
                    .half_close(true)
                    .serve_connection(TokioIo::new(guarded), service_fn(answer))
            );
            if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        }
        closing.run_until_cancelled(hang_up(stream)).await;
    }
}

/// Closing with unread input resets the connection, and the client may lose our refusal.
async fn hang_up(mut stream: impl AsyncRead + AsyncWrite + Unpin) {
    let draining = async {
        stream.shutdown().await?;
        io::copy(&mut stream, &mut io::sink()).await
    };
    let _ = timeout(LINGER, draining).await;
}
