//! Finding the one record of a kind among a name's TXT records.

use repute_core::text::{Quoted, cut};

use super::{Dialect, Tags};
use crate::{Domain, Findings, Probe, ToolError};

/// A kind of record that starts with its version, and of which there may be only one.
#[derive(Debug)]
pub(crate) struct Format {
    /// What stands before the domain, such as `_dmarc`.
    pub(crate) labels: &'static str,
    pub(crate) version: &'static str,
    pub(crate) dialect: Dialect,
    pub(crate) multiple_code: &'static str,
    pub(crate) ignored_code: &'static str,
    pub(crate) syntax_code: &'static str,
}

/// What a domain publishes in one format.
#[derive(Debug, Clone)]
pub(crate) struct Published {
    format: &'static Format,
    pub(crate) domain: Domain,
    pub(crate) records: Vec<String>,
    /// A record that was meant to be one, and that no mail server will recognise.
    near_miss: Option<Quoted>,
}

impl Format {
    pub(crate) async fn look_up(
        &'static self,
        probe: &Probe,
        domain: &Domain,
    ) -> Result<Published, ToolError> {
        let (records, others): (Vec<_>, Vec<_>) = texts_under(probe, self.labels, domain)
            .await?
            .into_iter()
            .partition(|text| self.recognises(text));
        let version = self.version.to_ascii_lowercase();
        let near_miss = others.iter().find(|text| text.to_ascii_lowercase().contains(&version));
        let near_miss = near_miss.map(|text| Quoted::new(text));
        Ok(Published { format: self, domain: domain.clone(), records, near_miss })
    }

    pub(crate) fn recognises(&self, text: &str) -> bool {
        let first = text.split(';').next().unwrap_or_default();
        !first.starts_with(char::is_whitespace)
            && Tags::parse(first, self.dialect).get("v") == Some(self.version)
    }
}

impl Published {
    /// Where the records are.
    pub(crate) fn name(&self) -> String {
        format!("{}.{}", self.format.labels, self.domain)
    }

    /// The record, if there is exactly one.
    pub(crate) fn tags(&self) -> Option<Tags> {
        let [record] = self.records.as_slice() else { return None };
        Some(Tags::parse(record, self.format.dialect))
    }

    /// Reports what is wrong with the number of records or with their form.
    pub(crate) fn review(&self, findings: &mut Findings) {
        let (format, name) = (self.format, self.name());
        if let Some(text) = &self.near_miss {
            findings.warn(
                format.ignored_code,
                format!("Mail servers ignore the record {text} at {name}."),
                format!(
                    "Start it with exactly v={}; and no blank or quote before that.",
                    format.version
                ),
            );
        }
        if let Some(tags) = self.tags() {
            tags.review(&format!("The record at {name}"), format.syntax_code, findings);
        } else if !self.records.is_empty() {
            findings.fail(
                format.multiple_code,
                format!(
                    "{name} has {} records, so mail servers use none of them.",
                    self.records.len()
                ),
                "Merge them into one.",
            );
        }
    }
}

/// The TXT records at `labels` before `domain`, sorted. A name too long to exist has none.
pub(crate) async fn texts_under(
    probe: &Probe,
    labels: &str,
    domain: &Domain,
) -> Result<Vec<String>, ToolError> {
    let Some(name) = domain.child(labels) else { return Ok(Vec::new()) };
    let mut texts = probe.texts(&name).await?;
    texts.sort();
    Ok(texts)
}

/// As much of a stranger's text as a report shows: enough for an RSA key of 4096 bits.
pub(crate) fn excerpt(text: &str) -> String {
    let start = cut(text, 1_024);
    if start.len() < text.len() { format!("{start}…") } else { text.into() }
}

/// As much of a set of records as a report shows.
pub(crate) fn excerpts(records: &[String]) -> Vec<String> {
    records.iter().take(4).map(|record| excerpt(record)).collect()
}
