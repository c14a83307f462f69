//! `repute preview`.

mod findings;
mod reading;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_engine::{Clock, Engine, Preview as Tally};

use self::findings::Findings;
use super::{open, require_database};
use crate::output;
use crate::settings::Settings;

#[derive(Args)]
pub(crate) struct Preview {
    /// Access logs or lists of good clients, plain or gzip, or - for standard input
    #[arg(required = true, value_name = "LOG")]
    files: Vec<PathBuf>,
    /// The score from which you would block
    #[arg(long, value_name = "N", default_value_t = BLOCKING_THRESHOLD, value_parser = clap::value_parser!(u8).range(1..=100))]
    threshold: u8,
    /// How many blocked clients to show [default: 20, or all in JSON]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

impl Preview {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        require_database(settings)?;
        let engine = Engine::new(
            open(&settings.database, settings).await?,
            settings.geo(),
            settings.transports()?,
            // However long the reading takes, every client is scored at one moment.
            Clock::stopped_at(Clock::system().now()),
            settings.engine(settings.public_url(settings.listen)?),
        );
        engine.load_and_disconnect().await?;

        let mut tally = Tally::new(&engine, self.threshold, &settings.trusted_proxies);
        let mut left_out = Vec::new();
        for file in &self.files {
            let read = reading::read(file, engine.now(), &mut tally);
            left_out.extend(read.with_context(|| format!("cannot preview {}", file.display()))?);
        }

        let limit = self.limit.unwrap_or(if self.json { usize::MAX } else { 20 });
        let findings = Findings::new(&tally, self.threshold, limit, left_out);
        if self.json {
            output::line(serde_json::to_string_pretty(&findings)?)?;
        } else {
            findings.print()?;
        }
        findings.warnings.iter().for_each(|it| output::remark(format_args!("warning: {it}")));
        Ok(())
    }
}
