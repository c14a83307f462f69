//! `repute blacklist`.

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use serde::Deserialize;

use super::exit::{Exit, Refusal};
use super::remote::{Envelope, Remote, Service};
use crate::output;

#[derive(Args)]
pub(crate) struct Blacklist {
    /// The lowest score to list [default: 75]
    #[arg(long, value_name = "SCORE")]
    confidence: Option<u8>,
    /// Threat category ids, or blacklist categories such as brute-force, with commas
    #[arg(long, value_name = "IDS")]
    category: Option<String>,
    /// The most entries [default: 10000; all for a firewall]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// dynamic holds single addresses; all adds imported ranges [default: dynamic]
    #[arg(long, value_parser = ["dynamic", "all"])]
    source: Option<String>,
    /// Only this family of addresses
    #[arg(long, value_parser = ["ipv4", "ipv6"])]
    family: Option<String>,
    /// Print the list as the service sends it, instead of a table
    #[arg(long, value_parser = ["txt", "csv", "json", "nftables", "ipset", "nginx", "apache"], conflicts_with = "json")]
    format: Option<String>,
    #[command(flatten)]
    service: Service,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    ip: String,
    abuse_confidence_percentage: u8,
    last_reported_at: String,
}

impl Blacklist {
    pub(super) async fn run(self) -> Result<Exit> {
        let remote = Remote::new(&self.service)?;
        let query = [
            ("confidence", self.confidence.map(|score| score.to_string())),
            ("category", self.category),
            ("limit", self.limit.map(|limit| limit.to_string())),
            ("source", self.source),
            ("family", self.family),
            ("format", self.format.clone()),
        ];
        let query =
            Vec::from_iter(query.into_iter().filter_map(|(name, value)| Some((name, value?))));

        let response = remote.send(remote.get("blacklist", &query)).await?;
        let total = response
            .headers()
            .get("X-Total-Count")
            .and_then(|total| total.to_str().ok()?.parse::<usize>().ok());
        let total = total.ok_or_else(|| Refusal {
            exit: Exit::Failed,
            message: "the answer is not a blacklist of Repute".into(),
        })?;
        // Nothing is printed before all has come, so a firewall never loads half a list.
        let body = remote.body(response).await?;

        let count = match self.format.as_deref() {
            Some(format @ ("txt" | "csv")) => {
                io::stdout().write_all(body.as_bytes())?;
                body.lines().count().saturating_sub((format == "csv").into())
            }
            Some(format) if format != "json" => {
                io::stdout().write_all(body.as_bytes())?;
                self.limit.unwrap_or(total)
            }
            format => {
                let entries = remote.parse::<Envelope<Vec<Entry>>>(&body)?.data;
                let count = entries.len();
                if self.service.json || format.is_some() {
                    output::line(body)?;
                } else {
                    let rows = entries.into_iter().map(|it| {
                        [it.ip, it.abuse_confidence_percentage.to_string(), it.last_reported_at]
                    });
                    output::table(["ADDRESS", "SCORE", "LAST REPORTED"], rows)?;
                }
                count
            }
        };
        if count < total {
            eprintln!(
                "These are the worst {count} of {total} entries. Raise --limit to get the rest."
            );
        }
        Ok(Exit::Done)
    }
}
