//! JSON with long arrays, written piece by piece as the client reads it.

use std::io;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use repute_core::Period;
use serde::Serialize;
use tokio::time::Instant;

use crate::output::JSON;

const PIECE_BYTES: usize = 32 * 1_024;

type Part = io::Result<Vec<u8>>;

pub(crate) fn text(text: impl Into<Vec<u8>>) -> impl Iterator<Item = Part> {
    std::iter::once(Ok(text.into()))
}

/// The items with commas between them.
pub(crate) fn items(items: impl Iterator<Item: Serialize>) -> impl Iterator<Item = Part> {
    items.enumerate().map(|(position, item)| {
        let mut part = Vec::from_iter((position > 0).then_some(b','));
        serde_json::to_writer(&mut part, &item)?;
        Ok(part)
    })
}

/// Calls `done` once the last part is on its way. An answer that runs out of time is broken off.
pub(crate) fn respond(
    mut parts: impl Iterator<Item = Part> + Send + 'static,
    timeout: Period,
    done: impl FnOnce() + Send + 'static,
) -> Response {
    let deadline = Instant::now() + timeout.into();
    let mut done = Some(done);
    let mut next_piece = move || {
        let finish = done.take()?;
        let mut piece = Vec::new();
        while piece.len() < PIECE_BYTES {
            match parts.next() {
                Some(Ok(part)) => piece.extend(part),
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    finish();
                    return Some(Ok(piece));
                }
            }
        }
        done = Some(finish);
        Some(if Instant::now() < deadline {
            Ok(piece)
        } else {
            Err(io::ErrorKind::TimedOut.into())
        })
    };
    let body = match next_piece() {
        Some(Ok(whole)) if whole.len() < PIECE_BYTES => Body::from(whole),
        first => Body::from_stream(futures_util::stream::iter(
            first.into_iter().chain(std::iter::from_fn(next_piece)),
        )),
    };
    ([(CONTENT_TYPE, JSON)], body).into_response()
}
