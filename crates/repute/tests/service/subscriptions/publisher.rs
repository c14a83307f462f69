//! A server on loopback that publishes a list.

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use tokio::net::TcpListener;
use tokio::sync::watch;

pub(super) const MODIFIED: &str = "Mon, 01 Jun 2026 08:00:00 GMT";

#[derive(Default)]
struct State {
    status: StatusCode,
    body: String,
    /// Its ETag. It counts up with each publication.
    edition: u32,
    is_stalled: bool,
    requests: Vec<HeaderMap>,
}

pub(crate) struct Publisher {
    /// It has a secret in its query.
    pub(crate) url: String,
    state: Arc<watch::Sender<State>>,
}

impl Publisher {
    pub(crate) async fn of(body: &str) -> Self {
        let state = Arc::new(watch::Sender::new(State { body: body.into(), ..State::default() }));
        let shared = Arc::clone(&state);
        let answer = async move |request: HeaderMap| {
            shared.send_modify(|state| state.requests.push(request.clone()));
            shared.subscribe().wait_for(|state| !state.is_stalled).await.unwrap();
            let state = shared.borrow();
            let tag = format!("\"{}\"", state.edition);
            let is_known = request.get("If-None-Match").is_some_and(|known| *known == tag);
            let status = if is_known { StatusCode::NOT_MODIFIED } else { state.status };
            (status, [("ETag", tag), ("Last-Modified", MODIFIED.into())], state.body.clone())
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/list?token=hush", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        Self { url, state }
    }

    pub(crate) fn publish(&self, status: u16, body: &str) {
        self.state.send_modify(|state| {
            (state.status, state.body) = (status.try_into().unwrap(), body.into());
            state.edition += 1;
        });
    }

    /// While it is stalled, requests are taken and not answered.
    pub(super) fn stall(&self, is_stalled: bool) {
        self.state.send_modify(|state| state.is_stalled = is_stalled);
    }

    pub(super) fn requests(&self) -> Vec<HeaderMap> {
        self.state.borrow().requests.clone()
    }
}
