//! `repute demo`: the real service, on a throwaway database of invented reports.

mod attackers;
mod community;
mod places;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use repute_core::Period;
use repute_engine::{Clock, Engine};
use repute_store::Store;
use tokio::signal::unix::{SignalKind, signal};

use self::community::Community;
use super::serve;
use crate::output;
use crate::server::Server;
use crate::settings::{Layers, Settings};

const DAYS_OF_HISTORY: u32 = 80;
const DAYS_BETWEEN_IMPORTS: u32 = 8;
const NEW_REPORT_EVERY: Duration = Duration::from_secs(6);

pub(crate) async fn run(listen: Option<String>) -> Result<()> {
    // Closing the terminal must not leave the folder behind.
    let mut hangup = signal(SignalKind::hangup())?;
    let folder =
        tempfile::TempDir::with_prefix("repute-demo-").context("cannot make a temporary folder")?;
    let settings = settings(folder.path(), listen)?;
    places::write(&settings.geo_folder(), Clock::system().now())
        .context("cannot write the invented geo data")?;

    serve::until_stopped(&settings, async |server| {
        tokio::select! {
            failed = live(server, &settings) => failed,
            _ = hangup.recv() => Ok(()),
        }
    })
    .await
}

/// No file, variable or flag is read, so none can lead to the user's own database or mail server.
fn settings(folder: &Path, listen: Option<String>) -> Result<Settings> {
    let database = folder.join("demo.db").display().to_string();
    let flags = [
        ("database", Some(database.as_str())),
        ("listen", listen.as_deref()),
        ("quotas.public", Some("10000")),
        ("reports.timeout", Some("2m")),
        ("statistics.attack_map_cache", Some("10s")),
    ];
    let flags = flags.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into())));
    let mut settings = Layers { flags: flags.collect(), ..Layers::default() }.load(drop)?;
    settings.reports.are_invented = true;
    Ok(settings)
}

async fn live(server: &Server, settings: &Settings) -> Result<()> {
    let mut community = relive_history(server, settings).await.context("cannot invent reports")?;
    serve::start(server).await?;
    let url = &server.engine.settings().public_url;
    output::line(format_args!("\nThe demo is at {url}/ until you press Ctrl-C."))?;
    loop {
        tokio::time::sleep(NEW_REPORT_EVERY).await;
        community.report_once(&server.engine).await;
    }
}

/// A second node lives through the past on a clock of its own. So scores, totals and usage are
/// what the service would have recorded.
async fn relive_history(server: &Server, settings: &Settings) -> Result<Community> {
    let clock = Clock::stopped_at(server.engine.now().minus(Period::days(DAYS_OF_HISTORY)));
    let past = Engine::new(
        Store::open(&settings.database).await?,
        settings.geo(),
        settings.transports()?,
        clock.clone(),
        server.engine.settings().clone(),
    );
    past.start().await?;
    let mut community = Community::found(&past, DAYS_OF_HISTORY).await?;
    for day in 1..=DAYS_OF_HISTORY {
        // A day later, the log is trimmed.
        past.catch_up().await?;
        clock.advance(Period::DAY);
        community.live_through(&past, day).await?;
        if day % DAYS_BETWEEN_IMPORTS == 0 {
            community.import_source(&past.admin(), day, past.now()).await?;
        }
    }
    past.backtest_if_due().await?;
    past.stop().await?;
    Ok(community)
}
