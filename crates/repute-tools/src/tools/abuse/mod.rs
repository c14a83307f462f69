//! Who holds an address, and where to report its abuse, from the registries' RDAP services.

mod bootstrap;
mod contacts;
mod entity;
#[cfg(test)]
mod real_data;
mod registries;
mod reply;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use repute_core::{Address, Country};
use serde::Serialize;
use utoipa::ToSchema;

pub use self::contacts::{AbuseOtherContact, AbuseSource};
pub(crate) use self::registries::Registries;
pub use self::reply::AbuseBlock;
use self::reply::Registration;
use crate::addresses::public_target;
use crate::{
    BadParameter, Condition, Findings, Params, Probe, Report, Reputation, Target, Text, Tool,
    ToolError, Toolbox,
};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AbuseLookup {
    /// A public IPv4 or IPv6 address, or a domain, which is resolved first.
    #[schema(value_type = String, example = "192.0.2.25")]
    query: Target,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AbuseReport {
    #[schema(value_type = String)]
    pub query: Target,
    #[schema(value_type = String)]
    pub ip: Address,
    /// The registry that answered. Null if none has a record of the address.
    #[schema(required, example = "RIPE NCC")]
    pub registry: Option<String>,
    #[schema(required)]
    pub block: Option<AbuseBlock>,
    #[schema(required)]
    pub holder: Option<String>,
    /// From the registry, or else from the geo databases.
    #[schema(value_type = Option<String>, required, example = "DE")]
    pub country: Option<Country>,
    /// Null if the registry names none.
    #[schema(required, example = "abuse@example.net")]
    pub abuse_email: Option<String>,
    #[schema(required)]
    pub abuse_source: Option<AbuseSource>,
    /// Up to ten more mailboxes, the most promising first.
    pub other_contacts: Vec<AbuseOtherContact>,
    #[schema(required)]
    pub reputation: Option<Reputation>,
    pub findings: Findings,
}

impl Tool for AbuseLookup {
    type Report = AbuseReport;

    const PATH: &str = "/abuse/lookup";
    const SUMMARY: &str = "Find who holds an address and where to report abuse";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        Ok(Self { query: public_target(params.required("query")?, "query")? })
    }

    async fn run(&self, probe: &Probe) -> Result<AbuseReport, ToolError> {
        let ip = probe.address_of(&self.query, "query").await?;
        let found = probe.toolbox.registries.look_up(probe, ip).await?;
        let (found, surroundings) = (found.as_deref(), &probe.surroundings);
        let (abuse_email, abuse_source) = found.and_then(|found| found.abuse.clone()).unzip();
        Ok(AbuseReport {
            query: self.query.clone(),
            ip,
            registry: found.map(|found| found.registry.clone()),
            block: found.map(|found| found.block.clone()),
            holder: found.and_then(|found| found.holder.clone()),
            country: found.and_then(|found| found.country).or(surroundings.geo.locate(ip).country),
            abuse_email,
            abuse_source,
            other_contacts: found.map(|found| found.other_contacts.clone()).unwrap_or_default(),
            reputation: surroundings.community.as_ref().map(|community| community.reputation(ip)),
            findings: judge(ip, found),
        })
    }
}

fn judge(ip: Address, found: Option<&Registration>) -> Findings {
    let mut findings = Findings::default();
    let Some(found @ Registration { registry, .. }) = found else {
        findings.warn(
            "abuse_unregistered",
            format!("No registry has a record of {ip}."),
            "Check the address. Traffic from an unassigned one is usually forged.",
        );
        return findings;
    };
    match (&found.abuse, found.other_contacts.first()) {
        (Some((_, AbuseSource::AbuseContact)), _) => {}
        (Some((mailbox, AbuseSource::Remarks)), _) => findings.info(
            "abuse_from_remarks",
            format!(
                "{registry} has no abuse contact for this block. {mailbox} is from its remarks."
            ),
        ),
        (None, other) => findings.warn(
            "abuse_no_mailbox",
            format!("{registry} has no abuse mailbox for this block."),
            match other {
                Some(other) => {
                    format!("Try {}, which is a contact for other matters.", other.email)
                }
                None => "Write to the provider that announces the address.".into(),
            },
        ),
    }
    if let Some(national) = found.national_registry {
        findings.advise(
            "abuse_national_registry",
            format!(
                "{national} manages this block, so the contact may be its own and not the holder's."
            ),
            format!("Look the address up in the WHOIS service of {national}."),
        );
    }
    findings
}

impl Report for AbuseReport {
    fn condition(&self) -> Condition {
        self.findings.status().into()
    }

    fn describe(&self, text: &mut Text) {
        let mailbox = self.abuse_email.as_deref().unwrap_or("none");
        let others = self.other_contacts.iter().map(|contact| &contact.email).join(", ");
        text.line(format_args!("Abuse mailbox for {}: {mailbox}", self.ip));
        text.gap();
        text.facts([
            ("Registry", self.registry.clone()),
            ("Block", self.block.as_ref().map(|block| block.cidrs.iter().join(", "))),
            ("Holder", self.holder.clone()),
            ("Country", self.country.map(|country| country.to_string())),
            ("Other contacts", Some(others).filter(|others| !others.is_empty())),
            ("Reputation", self.reputation.as_ref().map(Reputation::in_words)),
        ]);
        text.findings(&self.findings);
    }
}
