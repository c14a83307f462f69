//! `repute backtest`.

use std::io;

use anyhow::Result;
use clap::Args;
use indicatif::HumanCount;
use repute_core::backtest::{Backtest as Figures, Band, Method, Predictor};
use repute_core::score::HalfLife;
use repute_core::{Period, Timestamp};
use repute_engine::USUAL_HALF_LIVES;
use repute_formats::{DateError, parse_date};

use super::{administer, require_database};
use crate::output::{self, counted, percent};
use crate::settings::Settings;

#[derive(Args)]
pub(crate) struct Backtest {
    /// The cut-off, such as 2026-06-01 or 2026-06-01T12:00Z [default: a week ago]
    #[arg(long, value_name = "DATE", value_parser = date)]
    as_of: Option<Timestamp>,
    /// Half-lives to try beside the one in use [default: 3d,7d,14d,30d,60d]
    #[arg(long, value_name = "PERIODS", value_delimiter = ',')]
    half_lives: Vec<Period>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

fn date(text: &str) -> Result<Timestamp, DateError> {
    parse_date(text, None)
}

impl Backtest {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        require_database(settings)?;
        let mut half_lives = Vec::from_iter(self.half_lives.iter().copied().map(HalfLife));
        if half_lives.is_empty() {
            half_lives.extend(USUAL_HALF_LIVES);
        }
        administer(settings, async |admin| {
            let counter = output::counter("Replaying", "reports");
            let progress = |reports| counter.inc(reports as u64);
            let figures = admin.backtest(self.as_of, &half_lives, progress).await?;
            drop(counter);
            if self.json {
                output::line(serde_json::to_string_pretty(&figures)?)?;
            } else {
                print(&figures)?;
            }
            figures.caution().into_iter().for_each(output::remark);
            Ok(())
        })
        .await
    }
}

fn print(figures: &Figures) -> io::Result<()> {
    let Figures { as_of, until, addresses, seen_again, newcomers, .. } = *figures;
    output::line(format_args!("The score as of {as_of}, against the reports up to {until}."))?;
    output::line(format_args!(
        "{} had reports. Seen again: {}. Reported for the first time: {}.\n",
        counted(addresses as usize, "address", "addresses"),
        HumanCount(seen_again),
        HumanCount(newcomers),
    ))?;

    let aucs = figures.predictors.iter().map(|predictor| {
        [name(predictor), predictor.auc.map_or("-".into(), |auc| format!("{auc:.3}"))]
    });
    output::table(["RANKED BY", "AUC"], aucs)?;

    for &method in Method::ALL {
        let alike = || figures.predictors.iter().filter(|predictor| predictor.method == method);
        let Some(first) = alike().next() else { continue };
        let header = row("SEEN AGAIN".into(), first, |band| band.label.clone());
        let rows = alike().map(|predictor| row(name(predictor), predictor, rate));
        output::line("")?;
        output::table(header.each_ref().map(String::as_str), rows)?;
    }

    if figures.sources.is_empty() {
        return output::line("\nNo source is known to have been in force at the cut-off.");
    }
    let sources = figures.sources.iter().map(|source| {
        [
            source.name.to_string(),
            HumanCount(source.entries).to_string(),
            format!("{} ({})", percent(source.hits, source.entries), HumanCount(source.hits)),
            HumanCount(source.ahead).to_string(),
            source
                .lead_hours
                .map_or("-".into(), |hours| format!("{}d {}h", hours / 24, hours % 24)),
        ]
    });
    output::line("")?;
    output::table(["SOURCE", "ENTRIES", "HIT RATE", "LISTED FIRST", "MEDIAN LEAD"], sources)
}

fn name(predictor: &Predictor) -> String {
    predictor.name() + if predictor.in_use { " (in use)" } else { "" }
}

fn row(name: String, predictor: &Predictor, cell: fn(&Band) -> String) -> [String; 6] {
    let mut cells = [name].into_iter().chain(predictor.bands.iter().map(cell));
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}

/// `12.5% (1/8)`.
fn rate(&Band { addresses, seen_again, .. }: &Band) -> String {
    match addresses {
        0 => "-".into(),
        _ => format!("{} ({seen_again}/{addresses})", percent(seen_again, addresses)),
    }
}
