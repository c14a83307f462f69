//! DNSSEC, validated here link by link. The resolver only carries the records: it is asked not to
//! validate, and nothing is called secure on its word.

mod anchors;
mod chain;
mod cuts;
mod denial;
mod fault;
mod judge;
mod keys;
mod record_set;
mod report;
#[cfg(test)]
mod tests;
mod verifier;
mod walk;

use std::sync::Arc;

use hickory_proto::rr::{Name, RecordType};
use repute_net::dns::{Answer, Question};
use serde::Serialize;
use utoipa::ToSchema;

pub use self::anchors::BUILT_IN;
pub(crate) use self::anchors::TrustAnchors;
pub use self::denial::DnssecProof;
pub use self::fault::{DnssecBreak, DnssecFault};
pub use self::keys::{DnssecDs, DnssecKey};
pub use self::report::{DnssecRecord, DnssecReport, DnssecVerdict, DnssecZone};
pub use self::verifier::DnssecSignature;
use self::walk::Walk;
use crate::{BadParameter, Domain, Params, Probe, Tool, ToolError, Toolbox};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Dnssec {
    /// A zone, or any name inside one.
    #[schema(value_type = String, example = "example.org")]
    pub domain: Domain,
}

impl Dnssec {
    pub(crate) fn of(domain: Domain) -> Self {
        Self { domain }
    }
}

impl Tool for Dnssec {
    type Report = DnssecReport;

    const PATH: &str = "/security/dnssec";
    const SUMMARY: &str = "Validate a domain's DNSSEC chain of trust";

    fn read(params: &Params, _: &Toolbox) -> Result<Self, BadParameter> {
        params.required("domain").map(Self::of)
    }

    async fn run(&self, probe: &Probe) -> Result<DnssecReport, ToolError> {
        let walk = Walk::to(probe, self.domain.to_name()).await?;
        Ok(judge::report(&self.domain, walk, probe.surroundings.now))
    }
}

async fn ask(probe: &Probe, name: &Name, kind: RecordType) -> Result<Arc<Answer>, ToolError> {
    probe.ask(Question::new(name.clone(), kind).for_validation()).await
}

/// A name as reports write it: in lower-case ASCII, and without a final dot unless it is the root.
fn written(name: &Name) -> String {
    let text = name.to_lowercase().to_ascii();
    text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(&text).into()
}

/// A written name as it stands in a sentence.
fn spoken(name: &str) -> &str {
    if name == "." { "the root" } else { name }
}
