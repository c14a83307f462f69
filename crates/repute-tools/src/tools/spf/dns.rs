//! The look-ups that terms cause. Their names may hold any character, so they are no `Domain`s,
//! and one that the DNS cannot hold simply has no records.

use std::net::IpAddr;
use std::sync::Arc;

use hickory_proto::rr::{Name, RData, RecordType};
use itertools::Itertools;
use repute_net::dns::{Answer, Question};

use crate::{Probe, ToolError};

const MOST_NAME_BYTES: usize = 253;

/// A target in lower case, without its final dot, and shortened from the left until it fits.
pub(super) fn fitted(text: &str) -> String {
    let mut text = text.strip_suffix('.').unwrap_or(text);
    while text.len() > MOST_NAME_BYTES {
        text = text.split_once('.').map_or("", |(_, rest)| rest);
    }
    text.to_ascii_lowercase()
}

/// `None` if a label is empty or too long.
pub(super) fn name(text: &str) -> Option<Name> {
    Name::from_labels(text.split('.').map(str::as_bytes)).ok()
}

pub(super) fn text_of(name: &Name) -> String {
    name.iter().map(String::from_utf8_lossy).join(".").to_ascii_lowercase()
}

async fn ask(probe: &Probe, at: &str, kind: RecordType) -> Result<Option<Arc<Answer>>, ToolError> {
    match name(at) {
        Some(name) => probe.ask(Question::new(name, kind)).await.map(Some),
        None => Ok(None),
    }
}

fn data(answer: &Option<Arc<Answer>>) -> impl Iterator<Item = &RData> {
    answer.iter().flat_map(|answer| answer.records()).map(|record| &record.data)
}

pub(super) async fn texts(probe: &Probe, at: &str) -> Result<Vec<String>, ToolError> {
    Ok(ask(probe, at, RecordType::TXT).await?.iter().flat_map(|answer| answer.texts()).collect())
}

/// `kind` is A or AAAA.
pub(super) async fn addresses(
    probe: &Probe,
    at: &str,
    kind: RecordType,
) -> Result<Vec<IpAddr>, ToolError> {
    Ok(data(&ask(probe, at, kind).await?).filter_map(RData::ip_addr).sorted().collect())
}

/// By preference. A null MX is the empty name, which is never looked up.
pub(super) async fn mail_hosts(probe: &Probe, at: &str) -> Result<Vec<String>, ToolError> {
    let answer = ask(probe, at, RecordType::MX).await?;
    let hosts = data(&answer).filter_map(|data| match data {
        RData::MX(mx) => Some((mx.preference, text_of(&mx.exchange))),
        _ => None,
    });
    Ok(hosts.sorted().map(|(_, host)| host).collect())
}

pub(super) async fn reverse_names(probe: &Probe, ip: IpAddr) -> Result<Vec<String>, ToolError> {
    let answer = ask(probe, &text_of(&ip.into()), RecordType::PTR).await?;
    let names = data(&answer).filter_map(|data| match data {
        RData::PTR(name) => Some(text_of(&name.0)),
        _ => None,
    });
    Ok(names.collect())
}
