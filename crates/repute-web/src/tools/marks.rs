//! The colour and the words in which each state of a report is shown.

use askama::Template;
use repute_tools::tools::bot::{BotMethod, BotVerdict};
use repute_tools::tools::dkim::DkimKeyStatus;
use repute_tools::tools::dmarc::{DmarcAuthorization, DmarcPolicy};
use repute_tools::tools::dns::{DnsFiltering, DnsStatus, DnsValidation};
use repute_tools::tools::dnsbl::DnsblStatus;
use repute_tools::tools::dnssec::{DnssecProof, DnssecVerdict};
use repute_tools::tools::headers::HeadersRating;
use repute_tools::tools::mta_sts::MtaStsMode;
use repute_tools::tools::reverse_dns::ReverseStatus;
use repute_tools::tools::spf::{SpfResult, SpfTermStatus};
use repute_tools::{Condition, Level, Status};

/// Prints as a badge.
#[derive(Template)]
#[template(source = r#"<span class="badge {{ tone }}">{{ words }}</span>"#, ext = "html")]
pub(super) struct Mark {
    /// A class of the stylesheet.
    pub(super) tone: &'static str,
    pub(super) words: &'static str,
}

impl askama::filters::HtmlSafe for Mark {}

pub(super) trait Marked {
    fn mark(&self) -> Mark;
}

impl Marked for HeadersRating {
    fn mark(&self) -> Mark {
        match (self.status, self.points) {
            // Nothing is lost without it.
            (Status::Missing, 0) => Mark { tone: "plain", words: "Not sent" },
            (status, _) => status.mark(),
        }
    }
}

macro_rules! marks {
    ($($state:ty { $($variant:ident: $tone:ident $words:literal,)+ })+) => {$(
        impl Marked for $state {
            fn mark(&self) -> Mark {
                match self {
                    $(Self::$variant => Mark { tone: stringify!($tone), words: $words },)+
                }
            }
        }
    )+};
}

marks! {
    Condition {
        Ok: good "All is well",
        Warning: warn "Needs attention",
        Critical: bad "Fails",
        Unknown: plain "Not known",
    }
    Status {
        Pass: good "Passes",
        Warn: warn "Needs attention",
        Fail: bad "Fails",
        Missing: bad "Missing",
        Error: plain "Not checked in full",
    }
    Level {
        Info: info "Note",
        Warn: warn "Warning",
        Fail: bad "Problem",
    }
    DnsStatus {
        Found: good "Answered",
        NoRecords: warn "No records",
        NoSuchName: bad "No such name",
        Error: plain "Failed",
    }
    DnsFiltering {
        Blocked: bad "Blocked",
        Allowed: good "Not blocked",
        Unknown: plain "Blocking unknown",
    }
    DnsValidation {
        Validated: good "DNSSEC valid",
        NotValidated: plain "Not validated",
        Bogus: bad "DNSSEC broken",
        Unknown: plain "DNSSEC unknown",
    }
    DnssecVerdict {
        Secure: good "The chain of trust is whole",
        Unsigned: bad "The zone is not signed",
        Insecure: warn "The zone has keys, but no chain of trust protects the name",
        Bogus: bad "The chain is broken, so validating resolvers refuse the name",
        Unverifiable: plain "The chain could not be verified",
        NoSuchName: bad "The name does not exist",
    }
    DnssecProof {
        NoSuchName: good "Proven not to exist",
        NoRecords: good "Proven to have no such record",
        UnsignedDelegation: warn "Delegated without a DS record",
        OptOut: warn "In a span that is not signed",
    }
    DnsblStatus {
        Listed: bad "Listed",
        Clean: good "Clean",
        NotApplicable: plain "No IPv6 list",
        Unknown: warn "Unknown",
    }
    ReverseStatus {
        Confirmed: good "Confirmed",
        Mismatch: bad "Does not lead back",
        Missing: bad "No name",
        NotApplicable: plain "Not looked up",
        Error: warn "Look-up failed",
    }
    BotVerdict {
        Confirmed: good "Confirmed",
        Unconfirmed: bad "Not confirmed",
        Unattributable: warn "Cannot be attributed",
    }
    BotMethod {
        ReverseDns: plain "name",
        PublishedRanges: plain "published ranges",
        AsNumber: plain "network",
        None: plain "nothing",
    }
    SpfResult {
        Pass: good "may send",
        Fail: bad "may not send",
        Softfail: warn "probably may not send",
        Neutral: plain "is neither allowed nor forbidden to send",
        None: plain "has no SPF record to be judged by",
        Temperror: warn "cannot be judged just now",
        Permerror: bad "cannot be judged, as the record is broken",
    }
    SpfTermStatus {
        Ok: good "Fine",
        Invalid: bad "Malformed",
        Ignored: plain "Never applied",
        Void: warn "Finds nothing",
        Dynamic: info "Depends on the message",
        Loop: bad "Loops",
        Error: warn "Look-up failed",
        Skipped: plain "Not followed",
    }
    DkimKeyStatus {
        Valid: good "Published",
        Revoked: plain "Revoked",
        Invalid: bad "Invalid",
    }
    DmarcPolicy {
        None: warn "Forged mail is delivered",
        Quarantine: good "Forged mail goes to spam",
        Reject: good "Forged mail is refused",
    }
    DmarcAuthorization {
        NotNeeded: good "Same organisation",
        Granted: good "Accepts reports",
        Missing: bad "Has not agreed",
        Unknown: plain "Look-up failed",
    }
    MtaStsMode {
        Enforce: good "Enforced",
        Testing: warn "Testing only",
        None: warn "Switched off",
    }
}
