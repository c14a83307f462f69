//! `repute import`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::source::Label;
use repute_core::subscription::Subscription;
use repute_core::{CategorySet, Name, Period};
use repute_engine::{Clock, Imported};
use repute_formats::{DateOrder, List, ListError, ListOptions, read_list};

use super::{administer, let_servers_follow};
use crate::input;
use crate::output::{self, counted};
use crate::settings::Settings;

#[derive(Args)]
pub(crate) struct Import {
    /// A list in any common layout, or - for standard input
    file: PathBuf,
    /// The source's name; importing it again replaces all its entries
    #[arg(long, value_name = "NAME")]
    source: Name,
    /// Label the addresses instead of accusing them, which changes no score: tor
    #[arg(long, conflicts_with_all = ["confidence", "categories"])]
    label: Option<Label>,
    /// The score of entries without their own; firewalls block from 75
    #[arg(long, value_name = "N", default_value_t = Subscription::USUAL_CONFIDENCE, value_parser = clap::value_parser!(u8).range(..=100))]
    confidence: u8,
    /// How long the entries hold
    #[arg(long, value_name = "PERIOD", default_value_t = Subscription::USUAL_LIFETIME)]
    expires: Period,
    /// The categories of entries without their own, such as 18,22
    #[arg(long, value_name = "IDS")]
    categories: Option<CategorySet>,
    /// How to read a date such as 03/04/2026: day-first or month-first
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
}

impl Import {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        let list = self
            .read(settings)
            .with_context(|| format!("nothing was imported from {}", self.file.display()))?;
        administer(settings, async |admin| {
            let bar = output::progress(
                "Storing",
                list.entries.len() as u64,
                "{human_pos} of {human_len}",
            );
            let imported = admin
                .import(&self.source, self.label, &list.entries, self.expires, |staged| {
                    bar.set_position(staged as u64)
                })
                .await;
            let_servers_follow().await;
            drop(bar);
            Ok(self.sum_up(&list, &imported.context("nothing was imported")?)?)
        })
        .await
    }

    fn read(&self, settings: &Settings) -> Result<List> {
        let options = ListOptions {
            label: self.label,
            confidence: self.confidence,
            categories: self.categories.unwrap_or_default(),
            now: Clock::system().now(),
            date_order: self.dates,
            limits: settings.import.clone(),
        };
        let bytes = input::read(&self.file)?;
        let bar = output::progress("Reading", 100, "{percent}%");
        read_list(&bytes, &options, &mut |share| bar.set_position((share * 100.0) as u64)).map_err(
            |error| match error {
                ListError::Limit(error) => anyhow!(
                    "{error}; if that is meant, change the limit with --set import.{}=N",
                    error.limit()
                ),
                ListError::TorExits => anyhow!("{error} with --label tor"),
                error => error.into(),
            },
        )
    }

    fn sum_up(&self, list: &List, imported: &Imported) -> io::Result<()> {
        let Imported { source, protected, blocking, blocking_ranges } = imported;
        let entries = |count| counted(count, "entry", "entries");
        let skipped = list.skipped.iter().map(|skipped| skipped.count).sum();
        output::line(format_args!(
            "Imported {} into the source {} ({}) and skipped {}. They expire at {}.",
            entries(source.entries),
            source.name,
            list.layout,
            counted(skipped, "row", "rows"),
            source.expires_at,
        ))?;
        for skipped in &list.skipped {
            output::line(format_args!(
                "  {}: {}",
                counted(skipped.count, "row", "rows"),
                skipped.reason
            ))?;
            skipped
                .examples
                .iter()
                .try_for_each(|example| output::line(format_args!("    {example}")))?;
        }
        if *protected > 0 {
            output::line(format_args!("Protected, and so never listed: {}.", entries(*protected)))?;
        }
        output::line(match source.label {
            Some(label) => format!("They have the label {label}, which changes no score."),
            None => format!(
                "At {BLOCKING_THRESHOLD} or more, where firewalls block: {}.",
                entries(*blocking)
            ),
        })?;

        for note in &list.notes {
            eprintln!("Note: {note}.");
        }
        if list.needs_date_order {
            eprintln!("To have such dates read, give --dates day-first or --dates month-first.");
        }
        let took_ours = list.entries.iter().any(|(_, claim)| claim.confidence == self.confidence);
        if took_ours && self.label.is_none() && self.confidence < BLOCKING_THRESHOLD {
            eprintln!(
                "To block the rows that have no confidence of their own, import again with --confidence {BLOCKING_THRESHOLD}."
            );
        }
        if *blocking_ranges > 0 {
            eprintln!(
                "Ranges count in every check, but are in the blacklist only with source=all."
            );
        }
        Ok(())
    }
}
