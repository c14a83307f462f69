//! Each report in the shape that fits it.

use askama::Template;
use repute_tools::tools::spf::{SpfNode, SpfTermStatus};
use repute_tools::tools::validate::MailCheck;
use repute_tools::tools::{
    abuse, asn, bimi, bot, dkim, dmarc, dns, dnsbl, dnssec, headers, mta_sts, reverse_dns, spf,
    tls_rpt, validate, whoami,
};
use repute_tools::{Outcome, Status};

use super::Page;
use super::marks::{Mark, Marked};
use crate::filters::counted;
use crate::public::score;
use crate::{Visit, filters};

#[derive(Template)]
#[template(path = "tools/results.html")]
pub(super) struct Results<'a> {
    pub(super) visit: &'a Visit,
    pub(super) outcome: &'a Outcome,
}

impl askama::filters::HtmlSafe for Results<'_> {}

/// A template of its own, because a macro cannot call itself.
#[derive(Template)]
#[template(path = "tools/results/spf-tree.html")]
struct SpfTree<'a> {
    node: &'a SpfNode,
}

impl Results<'_> {
    /// The page of one check of the combined report, asked the same.
    fn page_of(&self, check: &MailCheck, report: &validate::ValidateReport) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("domain", report.domain.as_str());
        if *check == MailCheck::Dkim {
            let selectors = self.visit.query.all("selectors").filter(|text| !text.is_empty());
            query.extend_pairs(selectors.map(|text| ("selectors", text)));
        }
        format!("/tools/{check}?{}", query.finish())
    }
}

fn spf_tree(node: &SpfNode) -> askama::Result<askama::filters::Safe<String>> {
    SpfTree { node }.render().map(askama::filters::Safe)
}

/// Which of several different answers a resolver gave, counted from 1 for the most common.
fn answer_number(report: &dns::DnsReport, result: &dns::DnsResult) -> Option<usize> {
    let place = report.groups.iter().position(|group| group.servers.contains(&result.server));
    place.filter(|_| !report.consistent).map(|place| place + 1)
}

/// Answers that differ are often no fault, and still no reason for a tick.
fn agreement_tone<'t>(report: &dns::DnsReport, tone: &'t str) -> &'t str {
    if tone == "good" && !report.consistent { "info" } else { tone }
}

fn resolvers_answering(report: &dns::DnsReport) -> usize {
    report.groups.iter().map(|group| group.servers.len()).sum()
}

/// The types that the name was found not to have.
fn absent_types(report: &dns::DnsAllReport) -> Vec<&'static str> {
    let absent = report.results.iter().filter(|result| is_absent(&result.reply));
    absent.map(|result| result.record_type.word()).collect()
}

fn is_absent(reply: &dns::DnsReply) -> bool {
    matches!(reply.status, dns::DnsStatus::NoRecords | dns::DnsStatus::NoSuchName)
}

fn count_records(report: &dns::DnsAllReport) -> usize {
    report.results.iter().map(|it| it.reply.records.len() + it.reply.omitted_records).sum()
}

/// How a zone stands in the chain of trust.
fn link(report: &dnssec::DnssecReport, zone: &dnssec::DnssecZone) -> Mark {
    if report.broken_link.as_ref().is_some_and(|link| link.zone == zone.zone) {
        Mark { tone: "bad", words: "At fault" }
    } else if zone.trusted {
        Mark { tone: "good", words: "Trusted" }
    } else {
        Mark { tone: "warn", words: "Not trusted" }
    }
}

/// A tick, a cross, an exclamation mark or an `i`, so that colour is never the only sign.
fn sign(tone: &str) -> &'static str {
    match tone {
        "good" => "M7 12.5l3.5 3.5L17 8.5",
        "bad" => "M8 8l8 8M16 8l-8 8",
        "warn" => "M12 7v6.5M12 17v0",
        _ => "M12 7v0M12 10.5V17",
    }
}

fn grade_tone(grade: &str) -> &'static str {
    match grade.as_bytes() {
        [b'A', ..] => "good",
        [b'B' | b'C', ..] => "warn",
        _ => "bad",
    }
}

/// In the largest unit that measures it exactly.
fn duration(seconds: &u32) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let fitting = units.into_iter().find(|(length, _)| seconds.is_multiple_of(*length));
    let (length, unit) = fitting.unwrap_or((1, "second"));
    counted(seconds / length, unit)
}
