//! The two files that a BIMI record points to.

use repute_core::text::Quoted;
use repute_net::http::Redirects;

use super::{BimiLogo, logo};
use crate::tools::mail::{Audit, Document, Fetched, https_url, retrieve};
use crate::{Findings, Probe, ToolError};

/// A mark certificate holds the logo, and comes with its issuers.
const MOST_CERTIFICATE_BYTES: u64 = 256 << 10;

pub(super) async fn check(
    probe: &Probe,
    logo_url: Option<&str>,
    certificate_url: Option<&str>,
    audit: &mut Audit,
) -> Option<BimiLogo> {
    let (logo, certificate) = tokio::join!(
        fetch(probe, logo_url, logo::MOST_BYTES),
        fetch(probe, certificate_url, MOST_CERTIFICATE_BYTES)
    );
    if logo.is_none() {
        audit.findings.fail(
            "bimi_no_logo",
            "The record names no logo.",
            "Add l= followed by the https URL of an SVG Tiny PS file.",
        );
    }
    if certificate.is_none() {
        audit.findings.warn(
            "bimi_no_certificate",
            "The record names no mark certificate, without which many providers show no logo.",
            "Get a Verified or Common Mark Certificate, and add a= followed by its https URL.",
        );
    }
    if let Some(document) =
        available(certificate, "the certificate", "bimi_certificate_unavailable", audit)
    {
        review_certificate(&document, &mut audit.findings);
    }
    let document = available(logo, "the logo", "bimi_logo_unavailable", audit)?;
    BimiLogo::read(&document, &mut audit.findings)
}

async fn fetch(
    probe: &Probe,
    url: Option<&str>,
    most_bytes: u64,
) -> Option<Result<Fetched, ToolError>> {
    let url = url?;
    Some(match https_url(url) {
        Some(_) => retrieve(probe, url, Redirects::Secure(3), most_bytes).await,
        None => Ok(Err(format!("{} is not an https URL", Quoted::new(url)))),
    })
}

fn available(
    outcome: Option<Result<Fetched, ToolError>>,
    what: &str,
    code: &'static str,
    audit: &mut Audit,
) -> Option<Document> {
    let fetched = audit.known(what, outcome?)?;
    let unavailable = |cause| {
        audit.findings.fail(
            code,
            format!("Receivers cannot get {what}: {cause}."),
            "Serve it over https on port 443, from a public address with a valid certificate.",
        );
    };
    fetched.map_err(unavailable).ok()
}

pub(super) fn review_certificate(document: &Document, findings: &mut Findings) {
    let text = String::from_utf8_lossy(&document.body);
    let rest = text.split_once("-----BEGIN CERTIFICATE-----").map(|(_, rest)| rest);
    if rest.is_some_and(|rest| rest.contains("-----END CERTIFICATE-----")) {
        findings.info(
            "bimi_certificate_not_verified",
            "The certificate URL serves a PEM file. Its issuer, dates, key usage, domain and \
             embedded logo are not verified, so providers may still refuse it.",
        );
    } else {
        findings.fail(
            "bimi_certificate_not_pem",
            "The certificate URL does not serve a certificate in PEM form.",
            "Serve the PEM file that the certificate authority issued, with its whole chain.",
        );
    }
}
