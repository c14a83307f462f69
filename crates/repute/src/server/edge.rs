//! The door that every request passes: it decides the client's address and gives the request an id.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use axum::body::Body;
use axum::http::{HeaderName, HeaderValue, Request};
use axum::response::Response;
use hyper::body::Incoming;
use repute_api::Routes;
use repute_core::proxies::client_address;
use repute_core::{Address, Network, Origin, RequestId};
use repute_web::Website;

use crate::settings::Settings;

const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub(super) struct Edge {
    routes: Routes,
    website: Website,
    trusted_proxies: Vec<Network>,
    log_requests: bool,
    requests: AtomicU64,
    /// Makes ids differ between nodes, and keeps them from showing how busy this one is.
    scrambler: RandomState,
}

impl Edge {
    pub(super) fn new(routes: Routes, website: Website, settings: &Settings) -> Arc<Self> {
        Arc::new(Self {
            routes,
            website,
            trusted_proxies: settings.trusted_proxies.clone(),
            log_requests: settings.log.requests,
            requests: AtomicU64::new(0),
            scrambler: RandomState::new(),
        })
    }

    pub(super) async fn handle(
        &self,
        peer: Address,
        request: Request<Incoming>,
    ) -> Result<Response, Infallible> {
        let lines = request.headers().get_all(FORWARDED_FOR).iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
        let address = client_address(
            peer,
            hops.map(|hop| str::from_utf8(hop).unwrap_or_default()),
            &self.trusted_proxies,
        );
        let request_id =
            RequestId(self.scrambler.hash_one(self.requests.fetch_add(1, Ordering::Relaxed)));

        let logged = self
            .log_requests
            .then(|| (request.method().clone(), request.uri().clone(), Instant::now()));
        let origin = Origin { address, request_id, token: self.website.token(request.headers()) };
        let mut response = if Routes::claims(request.uri()) {
            self.routes.answer(origin, request.map(Body::new)).await
        } else {
            Box::pin(self.website.answer(origin, request.map(Body::new))).await
        };
        if let Some((method, uri, began)) = logged {
            // The path alone: a query may hold a key.
            let (path, status, micros) =
                (uri.path(), response.status().as_u16(), began.elapsed().as_micros() as u64);
            tracing::info!(%request_id, client = %address, %method, path, status, micros, "request");
        }
        if let Ok(id) = HeaderValue::try_from(request_id.to_string()) {
            response.headers_mut().insert(REQUEST_ID, id);
        }
        Ok(response)
    }
}
