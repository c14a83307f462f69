//! BIMI (an Internet-Draft): the logo that mail clients show beside a domain's mail.

mod files;
mod logo;
mod precondition;
#[cfg(test)]
mod tests;

use repute_core::text::Quoted;
use serde::Serialize;
use utoipa::ToSchema;

pub use self::logo::BimiLogo;
use super::dmarc::Walk;
use super::mail::{
    Audit, Dialect, Format, Published, Tags, describe_verdict, excerpt, excerpts, is_parked,
};
use crate::{
    BadParameter, Condition, Domain, Findings, Params, Probe, Report, Status, Text, Tool,
    ToolError, Toolbox,
};

static FORMAT: Format = Format {
    labels: "default._bimi",
    version: "BIMI1",
    dialect: Dialect::Dkim,
    multiple_code: "bimi_multiple_records",
    ignored_code: "bimi_record_ignored",
    syntax_code: "bimi_syntax",
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Bimi {
    /// The domain in the From header.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct BimiReport {
    #[schema(value_type = String)]
    pub domain: Domain,
    pub status: Status,
    #[schema(maximum = 100)]
    pub score: u8,
    /// The records at `default._bimi` of the domain, or else of its organisation.
    pub records: Vec<String>,
    /// As the record has it, which may be no valid URL. So is `certificate_url`.
    #[schema(required)]
    pub logo_url: Option<String>,
    #[schema(required)]
    pub certificate_url: Option<String>,
    /// Null unless an SVG file was fetched.
    #[schema(required)]
    pub logo: Option<BimiLogo>,
    pub findings: Findings,
}

impl Bimi {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain }
    }
}

impl Tool for Bimi {
    type Report = BimiReport;

    const PATH: &str = "/security/bimi";
    const SUMMARY: &str = "Check a domain's BIMI record and logo";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        params.required("domain").map(Self::of)
    }

    async fn run(&self, probe: &Probe) -> Result<BimiReport, ToolError> {
        let (domain, mut audit) = (self.domain.clone(), Audit::default());
        let published = discover(probe, &domain, &mut audit).await?;
        let tags = published.tags();
        let url = |tag| tags.as_ref().and_then(|tags| tags.get(tag)).filter(|url| !url.is_empty());
        let (logo_url, certificate_url, mut logo) = (url("l"), url("a"), None);
        match &tags {
            None => {}
            Some(tags) if tags.get("l") == Some("") && certificate_url.is_none() => {
                audit.findings.info("bimi_declined", "The record declines to show a logo.");
            }
            Some(tags) => {
                review_options(tags, &mut audit.findings);
                let (walk, found) = tokio::join!(
                    Walk::up_from(probe, &domain),
                    files::check(probe, logo_url, certificate_url, &mut audit)
                );
                logo = found;
                if let Some(walk) = audit.known("the DMARC policy", walk) {
                    precondition::review(&walk, &mut audit.findings);
                }
            }
        }
        let records = excerpts(&published.records);
        let (logo_url, certificate_url) = (logo_url.map(excerpt), certificate_url.map(excerpt));
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(BimiReport { domain, status, score, records, logo_url, certificate_url, logo, findings })
    }
}

/// The domain's own records, or else its organisation's.
async fn discover(
    probe: &Probe,
    domain: &Domain,
    audit: &mut Audit,
) -> Result<Published, ToolError> {
    let own = FORMAT.look_up(probe, domain).await?;
    own.review(&mut audit.findings);
    if !own.records.is_empty() {
        return Ok(own);
    }
    let (is_parked, walk) = tokio::join!(is_parked(probe, domain), Walk::up_from(probe, domain));
    if is_parked? {
        let message =
            format!("{domain} sends no mail (null MX and v=spf1 -all), so it needs no logo.");
        audit.findings.info("bimi_not_needed", message);
        return Ok(own);
    }
    let inherited = FORMAT.look_up(probe, &walk?.organisation()).await?;
    inherited.review(&mut audit.findings);
    if inherited.records.is_empty() {
        audit.missing(
            "bimi_missing",
            "There is no BIMI record, so no logo is shown. Delivery does not depend on it.",
            format!(
                "Enforce DMARC, then publish a TXT record at {}: v=BIMI1; \
                 l=https://{domain}/logo.svg; a=https://{domain}/mark.pem",
                own.name()
            ),
        );
    } else {
        let message = format!("{domain} inherits the record at {}.", inherited.name());
        audit.findings.info("bimi_inherited", message);
    }
    Ok(inherited)
}

fn review_options(tags: &Tags, findings: &mut Findings) {
    if let Some(value) = tags.get("avp").filter(|value| !matches!(*value, "brand" | "personal")) {
        let message =
            format!("{} is not a value of avp, so receivers ignore it.", Quoted::new(value));
        findings.warn("bimi_invalid_value", message, "Use brand or personal.");
    }
    if tags.get("lps").is_some() {
        findings.info(
            "bimi_other_selectors_not_checked",
            "With lps, a sender's address may choose another record. Only the default was checked.",
        );
    }
}

impl Report for BimiReport {
    fn condition(&self) -> Condition {
        self.status.into()
    }

    fn failure(&self) -> Option<ToolError> {
        self.findings.failure(self.status)
    }

    fn describe(&self, text: &mut Text) {
        describe_verdict(text, "BIMI", &self.domain, self.status, self.score);
        let records = self.records.iter().map(|record| ("Record", Some(record.clone())));
        text.facts(records.chain([
            ("Logo", self.logo_url.clone()),
            ("Title", self.logo.as_ref().and_then(|logo| logo.title.clone())),
            ("Size", self.logo.as_ref().map(|logo| format!("{} bytes", logo.bytes))),
            ("Certificate", self.certificate_url.clone()),
        ]));
        text.findings(&self.findings);
    }
}
