//! A request's body, which keeps its [`Pass`] informed as it arrives.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::BoxError;
use hyper::body::{Body, Bytes, Frame, Incoming, SizeHint};

use super::admission::Pass;

/// What a reader spends on keeping one piece, however small.
const PIECE_OVERHEAD: usize = 64;

pub(super) struct Intake {
    body: Incoming,
    pass: Arc<Pass>,
    held: usize,
}

/// The handler takes this for a broken body and does nothing. The edge then answers in its place.
#[derive(Debug, thiserror::Error)]
#[error("the service has no room for it")]
struct Shed;

impl Intake {
    pub(super) fn new(body: Incoming, pass: Arc<Pass>) -> Self {
        Self { body, pass, held: 0 }
    }

    fn keep(&mut self, frame: Frame<Bytes>) -> Result<Frame<Bytes>, BoxError> {
        self.held += frame.data_ref().map_or(0, Bytes::len) + PIECE_OVERHEAD;
        if !self.pass.hold(self.held) {
            return Err(Shed.into());
        }
        // Otherwise each trickled byte could keep a whole read buffer alive.
        Ok(frame.map_data(|piece| Bytes::copy_from_slice(&piece)))
    }
}

impl Body for Intake {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        Poll::Ready(match Pin::new(&mut self.body).poll_frame(context) {
            Poll::Pending => {
                self.pass.wait_for_client();
                return Poll::Pending;
            }
            Poll::Ready(Some(Ok(frame))) => Some(self.keep(frame)),
            Poll::Ready(Some(Err(error))) => Some(Err(error.into())),
            Poll::Ready(None) => (!self.pass.work()).then(|| Err(Shed.into())),
        })
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
