//! Long bodies, written piece by piece as the client reads them, so that each holds one in memory.

use std::{io, iter};

use axum::body::Body;
use axum::http::Version;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use repute_core::Period;
use repute_engine::Error;
use serde::Serialize;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::Instant;

use crate::output::JSON;

const PIECE_BYTES: usize = 32 * 1_024;
/// A strict filter reads much and sends little, so the socket alone would never pause it.
const PIECE_ITEMS: usize = 2_048;
/// A body that ends within this many small pieces is sent whole.
const PIECES_AT_ONCE: usize = 8;

/// A body is a row of these.
pub(crate) type Part = Box<dyn Iterator<Item = io::Result<Vec<u8>>> + Send>;

pub(crate) fn text(text: impl Into<String>) -> Part {
    Box::new(iter::once(Ok(text.into().into_bytes())))
}

/// What `write` makes of each item and its position.
pub(crate) fn each<T: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    write: impl Fn(&mut Vec<u8>, usize, T) -> io::Result<()> + Send + 'static,
) -> Part {
    let mut items = items.enumerate().peekable();
    Box::new(iter::from_fn(move || {
        items.peek()?;
        let mut piece = Vec::new();
        for (position, item) in items.by_ref().take(PIECE_ITEMS) {
            if let Err(error) = write(&mut piece, position, item) {
                return Some(Err(error));
            }
            if piece.len() >= PIECE_BYTES {
                break;
            }
        }
        Some(Ok(piece))
    }))
}

/// The inside of a JSON array.
pub(crate) fn items(
    items: impl Iterator<Item: Serialize + Send + 'static> + Send + 'static,
) -> Part {
    each(items, write_item)
}

pub(crate) fn write_item(
    piece: &mut Vec<u8>,
    position: usize,
    item: impl Serialize,
) -> io::Result<()> {
    piece.extend((position > 0).then_some(b','));
    Ok(serde_json::to_writer(piece, &item)?)
}

/// Calls `done` once the last piece is on its way.
pub(crate) fn json(
    parts: Vec<Part>,
    timeout: Period,
    done: impl FnOnce() + Send + 'static,
) -> Response {
    ([(CONTENT_TYPE, JSON)], body(parts, timeout, done)).into_response()
}

/// For a body that may be valid though it is cut short. HTTP/1.0, which nginx speaks to upstreams
/// by default, has no chunks, so there it is first written to nowhere, to find its length.
pub(crate) async fn download(
    parts: impl Fn() -> Vec<Part>,
    version: Version,
    timeout: Period,
) -> Result<Response, Error> {
    let mut length = None;
    if version == Version::HTTP_10 {
        let pieces = parts().into_iter().flatten();
        let bytes = spawn_blocking(|| pieces.flatten().map(|piece| piece.len()).sum::<usize>());
        length = Some([(CONTENT_LENGTH, bytes.await?)]);
    }
    Ok((length, body(parts(), timeout, || ())).into_response())
}

/// One that runs out of time is broken off, which the client sees as an error.
fn body(parts: Vec<Part>, timeout: Period, done: impl FnOnce() + Send + 'static) -> Body {
    let deadline = Instant::now() + timeout.into();
    let mut pieces = parts.into_iter().flatten().peekable();
    let mut start = Vec::new();
    for _ in 0..PIECES_AT_ONCE {
        match pieces.next_if(|piece| piece.is_ok() && start.len() < PIECE_BYTES) {
            Some(piece) => start.extend(piece.unwrap_or_default()),
            None => break,
        }
    }
    if pieces.peek().is_none() {
        done();
        return Body::from(start);
    }

    let end = iter::once_with(|| {
        done();
        Ok(Vec::new())
    });
    let in_time = move |piece| async move {
        yield_now().await;
        if Instant::now() < deadline { piece } else { Err(io::ErrorKind::TimedOut.into()) }
    };
    Body::from_stream(stream::iter(iter::once(Ok(start)).chain(pieces).chain(end)).then(in_time))
}
