//! The subcommands of `repute source` that concern subscriptions.

use anyhow::{Context, Result, bail};
use clap::Args;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::subscription::{CATALOGUE, Content, Feed, ListUrl, Offer, Subscription};
use repute_core::{CategorySet, Name, Period};
use repute_engine::{Admin, Clock, Shrink};

use super::{administer, let_servers_follow};
use crate::output::{self, counted, printable};
use crate::settings::Settings;

#[derive(Args)]
pub(crate) struct Subscribe {
    /// A list of the catalogue, or any name with a URL; the same name again changes the subscription
    name: Name,
    /// Where the list is
    url: Option<ListUrl>,
    /// What the list holds: abuse, tor, or protected for ranges to protect [default: abuse]
    #[arg(long, requires = "url")]
    content: Option<Content>,
    /// How often to fetch it [default: 6h, and 1d for the catalogue's]
    #[arg(long, value_name = "PERIOD")]
    every: Option<Period>,
    /// How long the entries hold after the list last changed
    #[arg(long, value_name = "PERIOD", default_value_t = Subscription::USUAL_LIFETIME)]
    expires: Period,
    /// The score of entries without their own; firewalls block from 75
    #[arg(long, value_name = "N", default_value_t = Subscription::USUAL_CONFIDENCE, value_parser = clap::value_parser!(u8).range(..=100))]
    confidence: u8,
    /// The categories of entries without their own, such as 18,22
    #[arg(long, value_name = "IDS")]
    categories: Option<CategorySet>,
}

impl Subscribe {
    pub(super) async fn run(self, settings: &Settings) -> Result<()> {
        let usual = match self.url {
            Some(url) => Subscription::new(self.name, url, self.content.unwrap_or(Content::Abuse)),
            None => Offer::subscription_to(self.name.as_str())
                .context("give a URL, or a name that repute source catalogue shows")?,
        };
        let wanted = Subscription {
            every: self.every.unwrap_or(usual.every),
            lifetime: self.expires,
            confidence: self.confidence,
            categories: self.categories.unwrap_or_default(),
            ..usual
        };
        administer(settings, async |admin| {
            sum_up(admin.subscribe(&wanted, &settings.import).await?).await
        })
        .await?;
        if wanted.content == Content::Abuse && wanted.confidence < BLOCKING_THRESHOLD {
            eprintln!(
                "To block the rows that have no confidence of their own, subscribe again with --confidence {BLOCKING_THRESHOLD}."
            );
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Refresh {
    name: Name,
    /// Take the list even if it has lost more than half of its entries
    #[arg(long)]
    accept_shrink: bool,
}

impl Refresh {
    pub(super) async fn run(self, settings: &Settings) -> Result<()> {
        let shrink = if self.accept_shrink { Shrink::Accept } else { Shrink::Hold };
        administer(settings, async |admin| {
            sum_up(admin.refresh(&self.name, &settings.import, shrink).await?).await
        })
        .await
    }
}

async fn sum_up(Feed { subscription, state }: Feed) -> Result<()> {
    let (name, entries) = (subscription.name, counted(state.entries, "entry", "entries"));
    if let Some(problem) = state.problem {
        let advice = if state.is_held { "; to take it, refresh with --accept-shrink" } else { "" };
        bail!(
            "{}{advice}. The subscription {name} stays, with {entries}, and is tried again at {}",
            printable(&problem),
            state.due_at,
        );
    }
    let_servers_follow().await;
    let news = if state.changed_at == state.checked_at { "now has" } else { "is unchanged, with" };
    let next = state.due_at;
    Ok(output::line(format_args!("{name} {news} {entries}. A server fetches it again at {next}."))?)
}

pub(super) fn catalogue() -> Result<()> {
    let rows = CATALOGUE.iter().map(|offer| {
        [offer.name, offer.content.word(), offer.about, offer.terms, offer.url].map(String::from)
    });
    Ok(output::table(["NAME", "CONTENT", "ABOUT", "TERMS", "URL"], rows)?)
}

pub(super) async fn list(admin: &Admin) -> Result<()> {
    let now = Clock::system().now();
    let rows = admin.feeds().await?.into_iter().map(|feed| {
        let health = feed.health(now);
        let Feed { subscription, state } = feed;
        [
            subscription.name.to_string(),
            subscription.content.to_string(),
            health.to_string(),
            state.entries.to_string(),
            state.changed_at.map_or_else(|| "-".into(), |moment| moment.to_string()),
            state.due_at.to_string(),
            subscription.url.to_string(),
            state.problem.unwrap_or_else(|| "-".into()),
        ]
    });
    let header = ["NAME", "CONTENT", "HEALTH", "ENTRIES", "CHANGED", "NEXT", "URL", "PROBLEM"];
    Ok(output::table(header, rows)?)
}
