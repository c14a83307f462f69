//! Judging what one selector publishes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use repute_core::text::Quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::rsa;
use crate::tools::mail::{Dialect, Tags, excerpts};
use crate::{Findings, Status};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DkimKey {
    /// `*` for a wildcard record, which answers for every selector.
    pub selector: String,
    /// Where a CNAME record leads.
    #[schema(required)]
    pub alias: Option<String>,
    /// The selector's DKIM records. There should be one.
    pub records: Vec<String>,
    pub status: DkimKeyStatus,
    /// Null unless a key could be read, as is `bits`.
    #[schema(required)]
    pub key_type: Option<DkimKeyType>,
    #[schema(required)]
    pub bits: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DkimKeyStatus {
    Valid,
    Revoked,
    Invalid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DkimKeyType {
    Rsa,
    Ed25519,
}

/// Whether a TXT record is meant for DKIM. The version is optional, and a wildcard can put any
/// other record under a selector.
pub(super) fn is_key_record(text: &str) -> bool {
    let tags = Tags::parse(text, Dialect::Dkim);
    text.to_ascii_lowercase().contains("v=dkim1")
        || tags.get("v").map_or_else(
            || tags.names().any(|name| matches!(name, "p" | "k")),
            |version| version.starts_with("DKIM"),
        )
}

impl DkimKey {
    pub(super) fn read(
        selector: &str,
        alias: Option<String>,
        records: &[String],
        findings: &mut Findings,
    ) -> Self {
        let mut review =
            Review { subject: format!("Selector {selector}"), findings: Findings::default() };
        let key = if let [record] = records {
            review.record(&Tags::parse(record, Dialect::Dkim))
        } else {
            review.fail(
                "dkim_multiple_records",
                "has several records, and receivers may use any of them",
                "Keep one record for each selector.",
            );
            None
        };
        let status = match (review.findings.status(), key) {
            (Status::Fail, _) => DkimKeyStatus::Invalid,
            (_, Some(_)) => DkimKeyStatus::Valid,
            (_, None) => DkimKeyStatus::Revoked,
        };
        review.findings.iter().for_each(|finding| findings.add(finding.clone()));
        let (key_type, bits) = key.unzip();
        Self {
            selector: selector.into(),
            alias,
            records: excerpts(records),
            status,
            key_type,
            bits,
        }
    }

    pub(super) fn summary(&self) -> String {
        let status = match self.status {
            DkimKeyStatus::Valid => "valid",
            DkimKeyStatus::Revoked => "revoked",
            DkimKeyStatus::Invalid => "invalid",
        };
        match self.key_type.zip(self.bits) {
            Some((DkimKeyType::Rsa, bits)) => format!("{status}, RSA with {bits} bits"),
            Some((DkimKeyType::Ed25519, _)) => format!("{status}, Ed25519"),
            None => status.into(),
        }
    }
}

/// The findings about one selector.
struct Review {
    subject: String,
    findings: Findings,
}

impl Review {
    /// The key's type and size, unless it is revoked or unreadable.
    fn record(&mut self, tags: &Tags) -> Option<(DkimKeyType, u32)> {
        tags.review(&self.subject, "dkim_syntax", &mut self.findings);
        if tags.get("v").is_some_and(|v| v != "DKIM1" || tags.names().next() != Some("v")) {
            self.fail(
                "dkim_syntax",
                "has a wrong or misplaced version",
                "Start the record with exactly v=DKIM1;",
            );
        }
        let Some(encoded) = tags.get("p") else {
            self.fail(
                "dkim_invalid_key",
                "has no p tag",
                "Add p= followed by the public key in base64.",
            );
            return None;
        };
        if encoded.is_empty() {
            let message = format!("{} is revoked: its p tag is empty.", self.subject);
            self.findings.info("dkim_revoked", message);
            return None;
        }
        self.restrictions(tags);
        self.key(tags.get("k").unwrap_or("rsa"), encoded)
    }

    fn restrictions(&mut self, tags: &Tags) {
        let lists =
            |tag, word| tags.items(tag, ':').iter().any(|item| item.eq_ignore_ascii_case(word));
        if tags.get("h").is_some() && !lists("h", "sha256") {
            self.fail(
                "dkim_no_sha256",
                "does not allow SHA-256, the only hash that receivers accept",
                "Remove the h tag, and sign with SHA-256.",
            );
        }
        if tags.get("s").is_some() && !lists("s", "email") && !lists("s", "*") {
            self.fail(
                "dkim_not_for_email",
                "is restricted to services other than mail",
                "Remove the s tag.",
            );
        }
        if lists("t", "y") {
            self.warn(
                "dkim_testing",
                "is in test mode (t=y), so receivers treat its mail as unsigned",
                "Remove the y flag once signing works.",
            );
        }
    }

    fn key(&mut self, kind: &str, encoded: &str) -> Option<(DkimKeyType, u32)> {
        let encoded = String::from_iter(encoded.split_ascii_whitespace());
        let bytes = STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).unwrap_or_default();
        let (problem, fix) = match (kind.to_ascii_lowercase().as_str(), rsa::bits(&bytes)) {
            ("rsa", Some(bits)) => {
                self.rsa_size(bits);
                return Some((DkimKeyType::Rsa, bits));
            }
            ("ed25519", _) if bytes.len() == 32 => return Some((DkimKeyType::Ed25519, 256)),
            ("rsa", None) => (
                "holds no readable RSA public key".into(),
                "Publish the key again. A long one is often cut off, or pasted with quotes in it.",
            ),
            ("ed25519", _) => (
                "holds no readable Ed25519 public key".into(),
                "Publish the key's 32 raw bytes in base64, without an ASN.1 wrapper.",
            ),
            _ => (
                format!("has the unknown key type {}", Quoted::new(kind)),
                "Set k to rsa or ed25519.",
            ),
        };
        self.fail("dkim_invalid_key", &problem, fix);
        None
    }

    fn rsa_size(&mut self, bits: u32) {
        let size = |remark| format!("has an RSA key of {bits} bits, {remark}");
        let fix = "Sign with a key of 2048 bits under a new selector, then revoke this one.";
        match bits {
            ..1024 => self.fail("dkim_key_too_short", &size("which receivers reject"), fix),
            1024..2048 => self.warn("dkim_key_weak", &size("which is weak"), fix),
            2048..=4096 => {}
            _ => self.warn("dkim_key_too_long", &size("more than receivers have to support"), fix),
        }
    }

    fn fail(&mut self, code: &'static str, problem: &str, fix: &str) {
        self.findings.fail(code, format!("{} {problem}.", self.subject), fix);
    }

    fn warn(&mut self, code: &'static str, problem: &str, fix: &str) {
        self.findings.warn(code, format!("{} {problem}.", self.subject), fix);
    }
}
