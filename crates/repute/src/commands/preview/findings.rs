//! What a preview found, as text and as JSON.

use std::collections::BTreeSet;
use std::io;

use indicatif::HumanCount;
use repute_core::{Address, CategorySet, Country, Name, Network, Timestamp};
use repute_engine::{Blocked, Middleman, Preview, Toll};
use serde::Serialize;

use super::reading::LeftOut;
use crate::output::{self, counted, percent, printable};

/// Shown beside the threshold that was asked for.
const USUAL_THRESHOLDS: [u8; 4] = [25, 50, 75, 90];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Findings<'p> {
    threshold: u8,
    read: Toll,
    blocked: Toll,
    thresholds: Vec<Threshold>,
    clients: Vec<Client<'p>>,
    left_out: Vec<LeftOut>,
    pub(super) warnings: Vec<String>,
}

#[derive(Serialize)]
struct Threshold {
    threshold: u8,
    #[serde(flatten)]
    blocked: Toll,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Client<'p> {
    ip: Address,
    score: u8,
    requests: u64,
    served: u64,
    examples: &'p [String],
    reports: u32,
    witnesses: u32,
    last_reported_at: Option<Timestamp>,
    categories: CategorySet,
    listed_by: &'p [Name],
    network: Option<ScoredNetwork>,
    country_code: Option<Country>,
    isp: Option<&'p str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ScoredNetwork {
    range: Network,
    score: u8,
    reported_hosts: u32,
}

impl<'p> Findings<'p> {
    pub(super) fn new(
        preview: &'p Preview,
        threshold: u8,
        limit: usize,
        left_out: Vec<LeftOut>,
    ) -> Self {
        let read = preview.toll_at(0);
        let thresholds = BTreeSet::from_iter(USUAL_THRESHOLDS.into_iter().chain([threshold]));
        let at = |threshold| Threshold { threshold, blocked: preview.toll_at(threshold) };
        let warn = |(middleman, requests)| warning(middleman, requests, read.requests);
        let mut warnings = Vec::from_iter(preview.middlemen().into_iter().map(warn));
        if preview.is_partial() {
            warnings.push("there are too many clients to count; requests are exact".into());
        }
        Self {
            threshold,
            read,
            blocked: preview.toll_at(threshold),
            thresholds: thresholds.into_iter().map(at).collect(),
            clients: preview.blocked().into_iter().take(limit).map(Client::new).collect(),
            left_out,
            warnings,
        }
    }

    pub(super) fn print(&self) -> io::Result<()> {
        let Self { threshold, read, blocked, .. } = *self;
        let requests = match read.requests {
            0 => String::new(),
            all => format!(", and {} of {}", HumanCount(blocked.requests), some(all, "request")),
        };
        output::line(format_args!(
            "By today's scores, a threshold of {threshold} blocks {} of {}{requests}.",
            HumanCount(blocked.clients),
            some(read.clients, "client"),
        ))?;
        for LeftOut { file, lines, reason, first } in &self.left_out {
            let lines = some(*lines as u64, "line");
            output::line(format_args!("Left out {lines} of {file}: {reason}.\n  First: {first}"))?;
        }

        let share = |part, whole| match whole {
            0 => "-".into(),
            _ => format!("{} ({})", HumanCount(part), percent(part, whole)),
        };
        let rows = self.thresholds.iter().map(|Threshold { threshold, blocked }| {
            let clients = share(blocked.clients, read.clients);
            [threshold.to_string(), clients, share(blocked.requests, read.requests)]
        });
        output::line("")?;
        output::table(["THRESHOLD", "CLIENTS", "REQUESTS"], rows)?;

        self.clients.iter().try_for_each(Client::print)?;
        match blocked.clients.saturating_sub(self.clients.len() as u64) {
            0 => Ok(()),
            more => output::line(format_args!("\nAnd {} more; see --limit.", HumanCount(more))),
        }
    }
}

impl<'p> Client<'p> {
    fn new(Blocked { check, requests, served, examples }: &'p Blocked) -> Self {
        Self {
            ip: check.address,
            score: check.assessment.score,
            requests: *requests,
            served: *served,
            examples,
            reports: check.summary.reports(),
            witnesses: check.summary.witnesses(),
            last_reported_at: check.summary.last_reported(),
            categories: check.categories,
            listed_by: &check.listed_by,
            network: check.network.as_ref().map(|network| ScoredNetwork {
                range: network.range,
                score: network.score,
                reported_hosts: network.summary.hosts(),
            }),
            country_code: check.country,
            isp: check.isp.as_deref(),
        }
    }

    fn print(&self) -> io::Result<()> {
        let country = self.country_code.map(|country| country.to_string());
        let title = [self.ip.to_string(), format!("score {}", self.score)];
        let title = title.into_iter().chain(country).chain(self.isp.map(printable));
        output::line(format_args!("\n{}", Vec::from_iter(title).join("  ")))?;

        let fact = |label, text: String| output::line(format_args!("  {label:<12}{text}"));
        if let Some(last) = self.last_reported_at {
            let witnesses = counted(self.witnesses as usize, "witness", "witnesses");
            fact("Reports", format!("{} by {witnesses}, the last at {last}", self.reports))?;
        }
        if let Some(ScoredNetwork { range, score, reported_hosts }) = self.network {
            fact(
                "Network",
                format!("{range} scores {score}, with {reported_hosts} reported hosts"),
            )?;
        }
        if !self.listed_by.is_empty() {
            fact("Listed by", Vec::from_iter(self.listed_by.iter().map(Name::as_str)).join(", "))?;
        }
        if !self.categories.is_empty() {
            fact(
                "Categories",
                Vec::from_iter(self.categories.iter().map(|it| it.name)).join(", "),
            )?;
        }
        if self.requests > 0 {
            let (requests, served) = (HumanCount(self.requests), HumanCount(self.served));
            fact("Requests", format!("{requests}, of which {served} served"))?;
        }
        self.examples.iter().try_for_each(|example| fact("", example.clone()))
    }
}

fn some(count: u64, noun: &str) -> String {
    counted(count as usize, noun, &format!("{noun}s"))
}

fn warning(middleman: Middleman, requests: u64, all: u64) -> String {
    let from = match middleman {
        Middleman::Cdn(name) => format!("addresses of {name}"),
        Middleman::TrustedProxy => "your trusted proxies".into(),
        Middleman::PrivateAddress => "private or loopback addresses".into(),
        Middleman::Dominant(address) => format!("{address} alone"),
    };
    format!(
        "{} ({}) came from {from}. Visitors behind a proxy are missing from this preview until \
         the web server logs their own addresses.",
        some(requests, "request"),
        percent(requests, all),
    )
}
