//! A running server: the engine, the routes and the socket, started and stopped together.

mod connections;
mod edge;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use repute_engine::{Clock, Diagnostics, Engine};
use repute_store::Store;
use repute_tools::Toolbox;
use repute_web::Website;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

pub use self::connections::Limits;
use self::edge::Edge;
use crate::settings::Settings;

pub struct Server {
    pub address: SocketAddr,
    pub engine: Arc<Engine>,
    closing: CancellationToken,
    accepting: JoinHandle<()>,
}

impl Server {
    /// Opens the database and begins to answer, with 503 until the engine is started.
    pub async fn listen(settings: &Settings, clock: Clock) -> Result<Self> {
        let toolbox = Toolbox::new(settings.tools.clone())?;
        let listener = TcpListener::bind(settings.listen)
            .await
            .with_context(|| format!("cannot listen on {}", settings.listen))?;
        let store = Store::open_with(&settings.database, &settings.postgres)
            .await
            .with_context(|| format!("cannot open {}", settings.database))?;
        let address = listener.local_addr()?;
        let rules = settings.engine(settings.public_url(address)?);
        let engine = Engine::new(store, settings.geo(), settings.transports()?, clock, rules);

        let diagnostics = Diagnostics::new(Arc::clone(&engine), toolbox);
        let edge = Edge::new(
            repute_api::Routes::new(
                Arc::clone(&engine),
                Arc::clone(&diagnostics),
                repute_api::Settings { is_demo: settings.is_demo, ..settings.api.clone() },
            ),
            Website::new(Arc::clone(&engine), diagnostics, settings.website()),
            settings,
        );
        let closing = CancellationToken::new();
        Ok(Self {
            address,
            accepting: tokio::spawn(connections::accept(
                listener,
                edge,
                settings.http.clone(),
                closing.clone(),
            )),
            engine,
            closing,
        })
    }

    /// Finishes the requests under way, then saves what is only in memory.
    pub async fn stop(self) -> Result<()> {
        self.engine.end_long_polls();
        self.closing.cancel();
        self.accepting.await?;
        self.engine.stop().await.context("cannot save the quota counters")
    }
}
