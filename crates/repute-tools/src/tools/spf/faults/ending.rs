//! What a policy does with a server that it does not list, which decides whether it protects.

use crate::Findings;
use crate::tools::spf::{SpfResult, SpfTerm, SpfTermKind};

pub(in crate::tools::spf) struct Ending {
    result: SpfResult,
    /// Whose record decides.
    domain: String,
    /// The `all` that matches there, as it is written.
    all: Option<String>,
}

impl Ending {
    /// That of a record with neither `all` nor `redirect`.
    pub(in crate::tools::spf) fn open(domain: &str) -> Self {
        Self { result: SpfResult::Neutral, domain: domain.into(), all: None }
    }

    /// The ending, if `term` is one. `below` is that of the record it leads to.
    pub(in crate::tools::spf) fn at(
        domain: &str,
        term: &SpfTerm,
        below: Option<Self>,
    ) -> Option<Self> {
        match (term.kind, term.qualifier) {
            (SpfTermKind::All, Some(result)) => {
                Some(Self { result, domain: domain.into(), all: Some(term.text.clone()) })
            }
            // An included record that passes everyone makes the include match everyone.
            (SpfTermKind::Include, Some(result)) => below
                .filter(|below| below.result == SpfResult::Pass)
                .map(|below| Self { result, ..below }),
            _ => below,
        }
    }

    pub(in crate::tools::spf) fn judge(&self, findings: &mut Findings) {
        let Self { result, domain, all } = self;
        let fix = format!("End the record at {domain} with -all, or with ~all while you test it.");
        match (result, all) {
            (_, None) => findings.fail(
                "spf_no_all",
                format!("{domain} has neither 'all' nor a redirect, so forged mail is neutral."),
                fix,
            ),
            (SpfResult::Pass, Some(all)) => findings.fail(
                "spf_allows_all",
                format!("'{all}' at {domain} lets every server send."),
                fix,
            ),
            (SpfResult::Neutral, Some(all)) => findings.fail(
                "spf_neutral_all",
                format!(
                    "'{all}' at {domain} makes forged mail neutral, as if there were no record."
                ),
                fix,
            ),
            _ => {}
        }
    }
}
