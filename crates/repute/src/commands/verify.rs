//! `repute verify`.

use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};
use repute_engine::{Clock, Error, Verified, Verifier};

use super::{DIFFERS, let_servers_follow, open, require_database};
use crate::output::{self, counted};
use crate::settings::Settings;

const MOST_SHOWN: usize = 50;

#[derive(Args)]
pub(crate) struct Verify {
    /// Rebuild whatever differs from the reports; running servers follow
    #[arg(long)]
    repair: bool,
}

impl Verify {
    pub(crate) async fn run(self, settings: &Settings) -> Result<ExitCode> {
        require_database(settings)?;
        let database = &settings.database;
        let store = open(database, settings).await?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let mut found = 0;
        let verifier = Verifier {
            store: &store,
            clock: Clock::system(),
            repair: self.repair,
            on_difference: &mut |difference| {
                found += 1;
                if found <= MOST_SHOWN {
                    // A reader that has left must not end a repair.
                    let _ = spinner.suspend(|| output::line(difference));
                }
            },
            on_progress: &|so_far| spinner.set_message(format!("Checked {}", extent(so_far))),
        };
        let verified = verifier.run().await;
        store.close().await;
        drop(spinner);
        let verified = verified
            .map_err(|error| match error {
                Error::Unavailable(cause) | Error::Internal(cause) => anyhow!(cause),
                error => error.into(),
            })
            .with_context(|| format!("cannot verify {database}"))?;

        if verified.awaits_recount {
            output::remark(
                "Note: a new half-life is still being applied. Where it has yet to be, counts were compared and weights were not.",
            );
        }
        let (extent, differences) =
            (extent(&verified), counted(found, "difference", "differences"));
        let shown = if found > MOST_SHOWN {
            format!(" (the first {MOST_SHOWN} are above)")
        } else {
            String::new()
        };
        if found == 0 {
            output::line(format_args!("Checked {extent}: all matches the reports."))?;
        } else if self.repair {
            let_servers_follow().await;
            output::line(format_args!("Checked {extent}, and repaired {differences}{shown}."))?;
        } else {
            let _ = output::line(format_args!("Checked {extent}, and found {differences}{shown}."));
            output::remark("To rebuild from the reports, run this again with --repair.");
            return Ok(ExitCode::from(DIFFERS));
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn extent(verified: &Verified) -> String {
    let addresses = counted(verified.addresses, "address", "addresses");
    format!("{addresses} and the totals of {}", counted(verified.days, "day", "days"))
}
