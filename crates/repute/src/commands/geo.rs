//! `repute geo`.

use anyhow::{Context, Result};
use clap::Subcommand;
use indicatif::HumanBytes;
use repute_engine::Clock;
use repute_net::geo::{DBIP_CREDIT, Edition, download};
use repute_net::http::HttpClient;

use crate::output;
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Download DB-IP's free country and AS databases; a running server picks them up
    Update,
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        let Self::Update = self;
        let (client, folder, now) =
            (HttpClient::default(), settings.geo_folder(), Clock::system().now());
        for (number, edition) in Edition::ALL.into_iter().enumerate() {
            let bar = output::progress(
                format!("Downloading {edition} data"),
                0,
                "{bytes} of {total_bytes}",
            );
            let mut advance = move |received, total: Option<u64>| {
                bar.set_length(total.unwrap_or(received));
                bar.set_position(received);
            };
            let file =
                download(&client, &settings.geo.download_url, edition, &folder, now, &mut advance)
                    .await;
            drop(advance);
            let file = file.with_context(|| format!("cannot update the {edition} data"))?;
            // The credit is owed from the first file on, even if the next one fails.
            if number == 0 {
                output::line(DBIP_CREDIT)?;
            }
            output::line(format_args!(
                "Saved {} ({}, {}).",
                file.path.display(),
                file.month,
                HumanBytes(file.bytes)
            ))?;
        }
        Ok(())
    }
}
