//! `repute serve`.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use repute_core::relay::Channel;
use repute_engine::Clock;
use sd_notify::NotifyState;
use tokio::signal::unix::{SignalKind, signal};

use super::welcome;
use crate::logging;
use crate::server::Server;
use crate::settings::Settings;

const RETURN_MEMORY_EVERY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub(crate) struct Serve {
    /// The address and port to answer on [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) listen: Option<String>,
}

pub(crate) async fn run(settings: Settings) -> Result<()> {
    until_stopped(&settings, async |server| {
        start(server).await?;
        // The allocator returns freed memory only when it is asked for more, which a node that
        // only answers checks never does.
        loop {
            mimalloc::collect(true);
            tokio::time::sleep(RETURN_MEMORY_EVERY).await;
        }
    })
    .await
}

/// Listens, welcomes the operator, and does `work` until that fails or a signal comes.
pub(super) async fn until_stopped(
    settings: &Settings,
    work: impl AsyncFnOnce(&Server) -> Result<()>,
) -> Result<()> {
    logging::start(&settings.log)?;
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let server = Server::listen(settings, Clock::system()).await?;
    tracing::info!(address = %server.address, database = %settings.database, version = env!("CARGO_PKG_VERSION"), "listening");
    if let Some(address) = server.metrics_address {
        tracing::info!(%address, "serving metrics");
    }

    let serving = async {
        welcome::operator(&server, settings).await?;
        if !server.engine.can_send(Channel::Mail) {
            let folder = settings.mail_folder();
            tracing::info!(folder = %folder.display(), "no mail server is set, so mail about accounts goes to this folder");
        }
        work(&server).await
    };
    let outcome = tokio::select! {
        failed = serving => failed,
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    };

    let stopped = server.stop().await;
    tracing::info!("stopped");
    outcome.and(stopped)
}

pub(super) async fn start(server: &Server) -> Result<()> {
    server.engine.start().await.context("cannot load the database")?;
    if server.engine.geo().current().is_empty() {
        tracing::warn!(
            "no geo data, so countries and providers are null; `repute geo update` downloads it"
        );
    }
    if let Err(error) = sd_notify::notify(&[NotifyState::Ready]) {
        tracing::warn!("cannot tell systemd that the service is ready: {error}");
    }
    tracing::info!("ready");
    Ok(())
}
