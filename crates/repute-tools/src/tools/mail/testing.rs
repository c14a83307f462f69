//! What the tests of the mail checks share. The domain under test is `a.example`.

use hickory_proto::rr::RecordType;
use repute_net::testing::Zone;
use serde_json::json;

use super::{Document, Fetched};
use crate::testing::Bench;
use crate::{Domain, Findings, Level, Tool, ToolError};

pub(crate) fn domain(text: &str) -> Domain {
    text.parse().unwrap()
}

pub(crate) fn zone(texts: &[(&str, &str)]) -> Zone {
    texts.iter().fold(Zone::default(), |zone, (name, text)| zone.with_text(name, text))
}

/// The domain exists, and has nothing to do with mail.
pub(crate) fn bare() -> Zone {
    Zone::default().with("a.example", RecordType::A, "192.0.2.1")
}

pub(crate) fn parked() -> Zone {
    zone(&[("a.example", "v=spf1 -all"), ("_dmarc.a.example", "v=DMARC1; p=reject")]).with(
        "a.example",
        RecordType::MX,
        "0 .",
    )
}

pub(crate) async fn check<T: Tool>(zone: Zone) -> Result<T::Report, ToolError> {
    Bench::new(zone).await.run::<T>(json!({"domain": "a.example"})).await
}

pub(crate) fn served(media_type: &str, body: impl Into<Vec<u8>>) -> Fetched {
    Ok(Document { media_type: media_type.into(), body: body.into() })
}

/// The codes of the findings that cost points.
pub(crate) fn faults(findings: &Findings) -> Vec<&'static str> {
    let faults = findings.iter().filter(|finding| finding.level > Level::Info);
    faults.map(|finding| finding.code).collect()
}
