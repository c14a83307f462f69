//! A list in each of its formats.

use std::io::{self, Write};
use std::iter;

use repute_core::{Network, Timestamp};
use repute_engine::{Blacklist, Entry};
use serde::Serialize;
use utoipa::ToSchema;

use super::firewalls;
use crate::streamed::{Part, each, items, text};

repute_core::words! {
    pub(super) enum Format {
        Json = "json",
        Txt = "txt",
        Csv = "csv",
        Nftables = "nftables",
        Ipset = "ipset",
        Nginx = "nginx",
        Apache = "apache",
    }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is streamed and never built")]
pub(in crate::native) struct JsonList {
    meta: ListMeta,
    data: Vec<ListEntry>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListMeta {
    success: bool,
    code: u16,
    #[schema(format = DateTime)]
    generated_at: String,
    #[schema(example = "75")]
    confidence: String,
    #[schema(example = "75")]
    confidence_minimum: String,
    count: usize,
    /// More than `count` if the limit cut the list.
    total: usize,
    #[schema(example = "reportapi_v2")]
    format: &'static str,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListEntry {
    /// An address or, with `source=all`, a CIDR range.
    #[schema(value_type = String)]
    ip: Network,
    /// The same as `ip`.
    #[schema(value_type = String)]
    ip_address: Network,
    #[schema(maximum = 100)]
    abuse_confidence_percentage: u8,
    #[schema(value_type = String, format = DateTime)]
    last_reported_at: Timestamp,
}

impl Format {
    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Csv => "text/csv; charset=utf-8",
            _ => "text/plain; charset=utf-8",
        }
    }

    /// Whether it holds an entry's score and time beside its range.
    pub(super) fn has_details(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }

    pub(super) fn is_for_a_firewall(self) -> bool {
        matches!(self, Self::Nftables | Self::Ipset | Self::Nginx | Self::Apache)
    }

    pub(super) fn parts(self, list: &Blacklist, minimum_score: u8) -> Vec<Part> {
        match self {
            Self::Json => json(list, minimum_score),
            Self::Txt => {
                vec![each(list.download(), |piece, _, entry| writeln!(piece, "{}", entry.range))]
            }
            Self::Csv => csv(list),
            Self::Nftables => firewalls::nftables(list),
            Self::Ipset => firewalls::ipset(list),
            Self::Nginx => firewalls::nginx(list),
            Self::Apache => firewalls::apache(list),
        }
    }
}

fn json(list: &Blacklist, minimum_score: u8) -> Vec<Part> {
    let meta = ListMeta {
        success: true,
        code: 200,
        generated_at: list.generated_at().with_offset().to_string(),
        confidence: minimum_score.to_string(),
        confidence_minimum: minimum_score.to_string(),
        count: list.count(),
        total: list.total(),
        format: "reportapi_v2",
    };
    let head = serde_json::to_string(&meta).map(|meta| format!(r#"{{"meta":{meta},"data":["#));
    let entries = items(list.download().map(|entry| ListEntry {
        ip: entry.range,
        ip_address: entry.range,
        abuse_confidence_percentage: entry.score,
        last_reported_at: entry.last_reported,
    }));
    vec![Box::new(iter::once(head.map(Vec::from).map_err(io::Error::from))), entries, text("]}")]
}

fn csv(list: &Blacklist) -> Vec<Part> {
    let rows = each(list.download(), |piece, _, entry| {
        let Entry { range, score, categories, last_reported } = entry;
        let (categories, time) = (categories.joined(';'), last_reported.format("%F %T"));
        writeln!(piece, r#"{range},{score},"{categories}","{time}""#)
    });
    vec![text("ip,confidence,categories,last_reported\n"), rows]
}
