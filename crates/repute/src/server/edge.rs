//! The door that every request passes: it decides the client's address, gives the request an id,
//! turns it away if there is no room, and counts it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::http::header::STRICT_TRANSPORT_SECURITY;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Request};
use axum::response::Response;
use hyper::body::Incoming;
use repute_api::Routes;
use repute_core::proxies::client_address;
use repute_core::{Address, Network, Origin, RequestId};
use repute_web::Website;

use super::admission::Admission;
use super::caller;
use super::connection::Handler;
use super::group::Group;
use super::intake::Intake;
use super::metrics::Traffic;
use super::seats::Seat;
use crate::settings::Settings;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const FOR_A_YEAR: HeaderValue = HeaderValue::from_static("max-age=31536000");

pub(super) struct Edge {
    routes: Routes,
    website: Website,
    admission: Arc<Admission>,
    /// Requests are timed only for metrics or for the log.
    traffic: Option<Arc<Traffic>>,
    trusted_proxies: Vec<Network>,
    log_requests: bool,
    sends_hsts: bool,
    requests: AtomicU64,
    /// Makes ids differ between nodes, and keeps them from showing how busy this one is.
    scrambler: RandomState,
}

impl Edge {
    pub(super) fn new(
        routes: Routes,
        website: Website,
        admission: Arc<Admission>,
        traffic: Option<Arc<Traffic>>,
        settings: &Settings,
    ) -> Self {
        Self {
            routes,
            website,
            admission,
            traffic,
            trusted_proxies: settings.trusted_proxies.clone(),
            log_requests: settings.log.requests,
            sends_hsts: settings.sends_hsts(),
            requests: AtomicU64::new(0),
            scrambler: RandomState::new(),
        }
    }

    fn origin(&self, peer: Address, headers: &HeaderMap) -> Origin {
        let number = self.requests.fetch_add(1, Ordering::Relaxed);
        Origin {
            address: client_address(peer, caller::hops(headers), &self.trusted_proxies),
            request_id: RequestId(self.scrambler.hash_one(number)),
            token: self.website.token(headers),
        }
    }

    async fn answer_if_there_is_room(
        &self,
        group: Group,
        seat: &Arc<Seat>,
        origin: Origin,
        request: Request<Incoming>,
    ) -> Response {
        let (pass, uri) = (self.admission.pass(group, seat), request.uri().clone());
        if pass.work() {
            let request = request.map(|body| Body::new(Intake::new(body, Arc::clone(&pass))));
            let response = match group {
                Group::Page => Box::pin(self.website.answer(origin, request)).await,
                Group::Probe if uri.path() == caller::PATH => {
                    caller::describe(seat.peer, request.headers(), &self.trusted_proxies)
                }
                _ => self.routes.answer(origin, request).await,
            };
            if !pass.is_shed() {
                return response;
            }
        }
        match group {
            Group::Page => self.website.turn_away(origin, uri),
            _ => self.routes.turn_away(origin, &uri),
        }
    }
}

impl Handler for Edge {
    async fn handle(&self, seat: &Arc<Seat>, request: Request<Incoming>) -> Response {
        let began = (self.traffic.is_some() || self.log_requests).then(Instant::now);
        let (group, origin) = (Group::of(request.uri()), self.origin(seat.peer, request.headers()));
        let logged = self.log_requests.then(|| (request.method().clone(), request.uri().clone()));

        let mut response = if group == Group::Check && request.body().is_end_stream() {
            self.routes.answer(origin, request.map(Body::new)).await
        } else {
            Box::pin(self.answer_if_there_is_room(group, seat, origin, request)).await
        };

        let took = began.map(|began| began.elapsed()).unwrap_or_default();
        if let Some(traffic) = &self.traffic {
            traffic.count(group, response.status(), took);
        }
        let Origin { request_id, address, .. } = origin;
        if let Some((method, uri)) = logged {
            // The path alone: a query may hold a key.
            let (path, status, micros) =
                (uri.path(), response.status().as_u16(), took.as_micros() as u64);
            tracing::info!(%request_id, client = %address, %method, path, status, micros, "request");
        }
        if let Ok(id) = HeaderValue::try_from(request_id.to_string()) {
            response.headers_mut().insert(REQUEST_ID, id);
        }
        if self.sends_hsts {
            response.headers_mut().insert(STRICT_TRANSPORT_SECURITY, FOR_A_YEAR);
        }
        response
    }
}
