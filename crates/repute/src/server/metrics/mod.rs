//! Prometheus metrics, on a listener of their own so that the public one never shows them.
//!
//! No label takes its value from a request. `docs/monitoring.md` lists the metrics.

mod engine;
mod process;
mod sheet;
mod traffic;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Request, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use repute_core::Timestamp;
use repute_engine::Engine;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use self::process::Process;
use self::sheet::Sheet;
pub(super) use self::traffic::Traffic;
use super::Limits;
use super::admission::Admission;
use super::connection::{Handler, Host};
use super::edge::Edge;
use super::listener::Attendance;
use super::seats::Seat;
use super::tls::Tls;

const MOST_SCRAPERS: usize = 16;
/// Without the database, a scrape leaves out what only that knows.
const DATABASE_PATIENCE: Duration = Duration::from_secs(2);
const TEXT_FORMAT: &str = "text/plain; version=0.0.4; charset=utf-8";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MetricsSettings {
    /// Empty for no metrics.
    listen: String,
}

impl MetricsSettings {
    pub fn address(&self) -> Result<Option<SocketAddr>> {
        (!self.listen.is_empty()).then(|| self.listen.parse()).transpose().ok().context(
            "the setting metrics.listen must be an IP address and a port, such as 127.0.0.1:9464",
        )
    }
}

pub(super) struct Exporter {
    engine: Arc<Engine>,
    admission: Arc<Admission>,
    traffic: Arc<Traffic>,
    attendance: Arc<Attendance>,
    tls: Option<Arc<Tls>>,
    most_connections: usize,
    started_at: Timestamp,
}

impl Exporter {
    /// What serves the metrics of the `public` listener.
    pub(super) fn host(
        public: &Host<Edge>,
        engine: Arc<Engine>,
        admission: Arc<Admission>,
        traffic: Arc<Traffic>,
    ) -> Host<Self> {
        let handler = Self {
            started_at: engine.now(),
            engine,
            admission,
            traffic,
            attendance: Arc::clone(&public.attendance),
            tls: public.tls.clone(),
            most_connections: public.limits.most_connections,
        };
        let limits = Limits { most_connections: MOST_SCRAPERS, ..public.limits.clone() };
        Host { handler, limits, tls: None, attendance: Arc::default() }
    }

    async fn scrape(&self) -> String {
        let backlog = timeout(DATABASE_PATIENCE, self.engine.backlog());
        let (backlog, process) = tokio::join!(backlog, spawn_blocking(Process::read));

        let mut sheet = Sheet::default();
        sheet
            .gauge("repute_build_info", "Always 1.")
            .by("version", [(env!("CARGO_PKG_VERSION"), 1)]);
        sheet.gauge("process_start_time_seconds", "When it started.").is(self.started_at.unix());
        if let Ok(Some(process)) = process {
            process.write(&mut sheet);
        }
        self.traffic.write(&mut sheet);
        self.write_connections(&mut sheet);
        let vitals = self.engine.vitals();
        self.write_load(&vitals.shed, &mut sheet);
        engine::write_vitals(&vitals, &mut sheet);
        if let Ok(Ok(backlog)) = backlog {
            engine::write_backlog(&backlog, &mut sheet);
        }
        sheet.into_text()
    }

    fn write_connections(&self, sheet: &mut Sheet) {
        let Attendance { open, accepted, evicted, failed_accepts, failed_handshakes } =
            &*self.attendance;
        sheet.gauge("repute_connections", "Open connections.").is(open.load(Relaxed));
        sheet.gauge("repute_connections_limit", "How many may be open.").is(self.most_connections);
        sheet
            .counter("repute_accepted_connections_total", "Connections that were accepted.")
            .is(accepted.load(Relaxed));
        sheet
            .counter("repute_evicted_connections_total", "Connections that gave way to new ones.")
            .is(evicted.load(Relaxed));
        sheet
            .counter("repute_accept_failures_total", "Times that files or memory had run out.")
            .is(failed_accepts.load(Relaxed));

        let Some(tls) = &self.tls else { return };
        sheet
            .counter("repute_handshake_failures_total", "TLS handshakes that failed or stalled.")
            .is(failed_handshakes.load(Relaxed));
        sheet
            .gauge("repute_certificate_expiry_timestamp_seconds", "The end of the one in use.")
            .is(tls.expires_at().unix());
        sheet
            .gauge("repute_certificate_renewal_refused", "1 while the files cannot be used.")
            .is(u8::from(tls.is_renewal_refused()));
    }

    fn write_load(&self, shed_by_engine: &[(&'static str, u64)], sheet: &mut Sheet) {
        let Admission { lanes, bodies } = &*self.admission;
        sheet
            .gauge("repute_lane_requests", "Requests that are being worked on.")
            .by("lane", lanes.iter().map(|lane| (lane.name, lane.used.load(Relaxed))));
        sheet
            .gauge("repute_lane_requests_limit", "How many may be.")
            .by("lane", lanes.iter().map(|lane| (lane.name, lane.most)));
        sheet
            .gauge("repute_buffered_body_bytes", "What large bodies hold now.")
            .is(bodies.used.load(Relaxed));

        let shed = lanes.iter().chain([bodies]).map(|it| (it.name, it.refusals.load(Relaxed)));
        sheet
            .counter("repute_shed_requests_total", "Requests that got 503 for want of room.")
            .by("bound", shed.chain(shed_by_engine.iter().copied()));
    }
}

impl Handler for Exporter {
    async fn handle(&self, _: &Arc<Seat>, request: Request<Incoming>) -> Response {
        if request.uri().path() != "/metrics" {
            return (StatusCode::NOT_FOUND, "The metrics are at /metrics\n").into_response();
        }
        ([(CONTENT_TYPE, TEXT_FORMAT)], self.scrape().await).into_response()
    }
}
