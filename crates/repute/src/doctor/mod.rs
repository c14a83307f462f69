//! `repute doctor`: finds what is wrong with an installation, and says what to change.
//!
//! It changes nothing, contacts only what the settings name, and sends mail only when asked.

mod database;
mod files;
mod finding;
mod geo;
mod https;
mod mail;
mod postgres;
mod proxy;
mod settings;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use repute_core::account::Email;
use repute_engine::Clock;

use self::finding::{Chart, Finding};
use crate::settings::Settings;

/// How long another server gets to answer.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(after_help = "The exit code is 1 if there is a problem. Warnings leave it 0.")]
pub(crate) struct Doctor {
    /// Also send a test mail to this address
    #[arg(long, value_name = "EMAIL")]
    mail_to: Option<Email>,
}

impl Doctor {
    pub(crate) async fn run(
        self,
        file: Option<&Path>,
        loaded: Result<Settings>,
    ) -> Result<ExitCode> {
        let mut chart = Chart::default();
        match loaded {
            Ok(settings) => {
                let clock = Clock::system();
                chart.add("settings", settings::examine(&settings, file));
                chart.add("database", database::examine(&settings, &clock).await);
                chart.add("files", files::examine(&settings));
                chart.add("geo", geo::examine(&settings, clock.now()));
                chart.add("mail", mail::examine(&settings, self.mail_to).await);
                chart.add("https", https::examine(&settings.tls, clock.now()));
                chart.add("service", proxy::examine(&settings).await);
            }
            Err(error) => {
                let remedy = "Mend that first; the other checks need the settings.";
                chart.add("settings", vec![Finding::problem(format!("{error:#}"), remedy)]);
            }
        }
        Ok(chart.close())
    }
}
