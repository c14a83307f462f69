//! A running server: the engine, the routes and the sockets, started and stopped together.

mod admission;
pub(crate) mod caller;
mod connection;
mod edge;
mod group;
mod intake;
mod limits;
mod listener;
mod metrics;
mod seats;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use repute_engine::{Clock, Diagnostics, Engine};
use repute_store::Store;
use repute_tools::Toolbox;
use repute_web::Website;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::admission::Admission;
use self::connection::Host;
use self::edge::Edge;
pub use self::limits::Limits;
pub use self::metrics::MetricsSettings;
use self::metrics::{Exporter, Traffic};
use self::tls::Tls;
pub use self::tls::TlsSettings;
use crate::settings::Settings;

pub struct Server {
    pub address: SocketAddr,
    /// Where the metrics are served, if anywhere.
    pub metrics_address: Option<SocketAddr>,
    pub engine: Arc<Engine>,
    closing: CancellationToken,
    tasks: TaskTracker,
}

impl Server {
    /// Opens the database and begins to answer, with 503 until the engine is started.
    pub async fn listen(settings: &Settings, clock: Clock) -> Result<Self> {
        let toolbox = Toolbox::new(settings.tools.clone())?;
        let tls = Tls::load(&settings.tls, clock.clone())?;
        let listener = bind(settings.listen)?;
        let metrics_listener = settings.metrics.address()?.map(bind).transpose()?;
        let store = Store::open_with(&settings.database, &settings.postgres)
            .await
            .with_context(|| format!("cannot open {}", settings.database))?;
        let address = listener.local_addr()?;
        let metrics_address = metrics_listener.as_ref().map(TcpListener::local_addr).transpose()?;
        let rules = settings.engine(settings.public_url(address)?);
        let engine = Engine::new(store, settings.geo(), settings.transports()?, clock, rules);

        let diagnostics = Diagnostics::new(Arc::clone(&engine), toolbox);
        let limits = settings.http.within_open_files();
        let (admission, traffic) = (Arc::new(Admission::new(&limits)), Arc::<Traffic>::default());
        let edge = Edge::new(
            repute_api::Routes::new(
                Arc::clone(&engine),
                Arc::clone(&diagnostics),
                settings.api.clone(),
            ),
            Website::new(Arc::clone(&engine), diagnostics, settings.website()),
            Arc::clone(&admission),
            metrics_listener.is_some().then(|| Arc::clone(&traffic)),
            settings,
        );
        let host = Host { handler: edge, limits, tls, attendance: Arc::default() };

        let (closing, tasks) = (CancellationToken::new(), TaskTracker::new());
        if let Some(listener) = metrics_listener {
            let exporter = Exporter::host(&host, Arc::clone(&engine), admission, traffic);
            tasks.spawn(listener::accept(listener, exporter, closing.clone()));
        }
        if let Some(tls) = host.tls.clone() {
            tasks.spawn(closing.clone().run_until_cancelled_owned(tls.follow_renewals()));
        }
        tasks.spawn(listener::accept(listener, host, closing.clone()));
        tasks.close();
        Ok(Self { address, metrics_address, engine, closing, tasks })
    }

    /// Finishes the requests under way, then saves what is only in memory.
    pub async fn stop(self) -> Result<()> {
        self.engine.end_long_polls();
        self.closing.cancel();
        self.tasks.wait().await;
        self.engine.stop().await.context("cannot save the quota counters")
    }
}

fn bind(address: SocketAddr) -> Result<TcpListener> {
    listener::bind(address).with_context(|| format!("cannot listen on {address}"))
}
