//! SPF (RFC 7208): an audit of a domain's whole include tree, and a receiver's verdict on one
//! sending server. Both read records with the one parser in `record`.

mod audit;
mod dns;
mod envelope;
mod evaluate;
mod faults;
mod macros;
mod record;
mod report;
mod survey;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;

use futures_util::future::OptionFuture;
use repute_core::Address;
use serde::Serialize;
use utoipa::ToSchema;

use self::envelope::{Envelope, Helo, Sender};
pub(super) use self::record::select;
pub use self::report::{SpfEvaluation, SpfReport, SpfResult, SpfStep};
use self::survey::Survey;
pub use self::tree::{SpfNode, SpfTerm, SpfTermKind, SpfTermStatus};
use crate::{BadParameter, Domain, Params, Probe, Tool, ToolError, Toolbox};

// The limits that receivers apply (RFC 7208, section 4.6.4).
pub const MOST_LOOKUPS: usize = 10;
pub const MOST_VOID_LOOKUPS: usize = 2;
/// For each `mx` or `ptr` term.
const MOST_HOSTS: usize = 10;

#[derive(Debug, Serialize, ToSchema)]
pub struct Spf {
    /// The domain whose record is checked.
    #[schema(value_type = String, example = "example.org")]
    domain: Domain,
    /// A sending server's address. With it, the record is also evaluated as a receiver would.
    #[schema(value_type = Option<String>, example = "192.0.2.25")]
    ip: Option<Address>,
    /// The envelope sender, for macros. Needs `ip`. By default `postmaster` at the domain.
    #[schema(value_type = Option<String>, example = "billing@example.org")]
    sender: Option<Sender>,
    /// The name that the server greets with, for macros. Needs `ip`. By default the domain.
    #[schema(value_type = Option<String>, example = "mail.example.org")]
    helo: Option<Helo>,
}

impl Spf {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain, ip: None, sender: None, helo: None }
    }

    fn envelope(&self) -> Option<Envelope> {
        let domain = || self.domain.to_string();
        Some(Envelope {
            ip: self.ip?,
            sender: self.sender.clone().unwrap_or_else(|| Sender::new("", &domain())),
            helo: self.helo.clone().unwrap_or_else(|| Helo(domain())),
        })
    }
}

impl Tool for Spf {
    type Report = SpfReport;

    const PATH: &str = "/security/spf";
    const SUMMARY: &str = "Audit a domain's SPF record, and evaluate it for a sending server";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        let audit = Self::of(params.required("domain")?);
        let (ip, sender, helo) =
            (params.optional("ip")?, params.optional("sender")?, params.optional("helo")?);
        if ip.is_none() && (sender.is_some() || helo.is_some()) {
            return Err(BadParameter::invalid("ip", "it is needed with 'sender' or 'helo'"));
        }
        Ok(Self { ip, sender, helo, ..audit })
    }

    async fn run(&self, probe: &Probe) -> Result<SpfReport, ToolError> {
        let (domain, envelope) = (self.domain.as_str(), self.envelope());
        let texts = probe.texts(&self.domain).await?;
        let evaluation =
            envelope.as_ref().map(|envelope| evaluate::evaluate(probe, domain, envelope));
        let (survey, evaluation) =
            tokio::join!(Survey::take(probe, domain, &texts), OptionFuture::from(evaluation));
        let (tree, truncated, mut audit) = audit::review(domain, &texts, &survey);

        if let Some(sender) = self.sender.as_ref().filter(|sender| sender.domain != domain) {
            let message = format!(
                "The record of {domain} was evaluated. For mail from {sender}, receivers start \
                 from that of {}.",
                sender.domain
            );
            audit.findings.info("spf_sender_elsewhere", message);
        }
        for failure in evaluation.iter().flat_map(|it| &it.failed_lookups) {
            faults::lookup_failed(failure, &mut audit);
        }
        let (status, score, findings) = audit.close_for(probe, &self.domain).await;
        Ok(SpfReport {
            domain: self.domain.clone(),
            status,
            score,
            records: tree.records.clone(),
            lookups: tree.lookups,
            void_lookups: tree.void_lookups,
            tree,
            truncated,
            evaluation,
            findings,
        })
    }
}
