//! The ways in which a chain of trust ends early, and what to do about each.

use hickory_proto::rr::{Name, RecordType};
use repute_core::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::{spoken, written};

// Where several signatures of one set fail, the fault that is listed first is named.
repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnssecFault {
        /// More keys, signatures or hash iterations than we check.
        TooCostly = "too_costly",
        /// The signature is not one over these records.
        Tampered = "tampered",
        UnsupportedAlgorithm = "unsupported_algorithm",
        Expired = "expired",
        NotYetValid = "not_yet_valid",
        /// The signature was made by none of the zone's keys.
        UnknownKey = "unknown_key",
        NoSignature = "no_signature",
        /// A record is said to be absent, and nothing signed shows that.
        Unproven = "unproven",
        /// No DS names a key that signs the key set.
        WrongDs = "wrong_ds",
        /// There is a DS, and no key at all.
        NoKeys = "no_keys",
        /// The parent proves that there is no DS.
        NoDs = "no_ds",
    }
}

/// The link at which the chain of trust ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnssecBreak {
    pub fault: DnssecFault,
    /// The zone whose operator can mend it. The root is `.`.
    pub zone: String,
    pub name: String,
    #[schema(example = "DNSKEY")]
    pub record_type: String,
    /// When the signature expired, or becomes valid.
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub date: Option<Timestamp>,
}

impl DnssecFault {
    /// Whether the limit is ours, and the zone may well be in order.
    pub(super) fn is_ours(self) -> bool {
        matches!(self, Self::TooCostly | Self::UnsupportedAlgorithm)
    }

    pub(super) fn code(self) -> &'static str {
        match self {
            Self::TooCostly => "dnssec_too_costly",
            Self::Tampered => "dnssec_tampered",
            Self::UnsupportedAlgorithm => "dnssec_unsupported_algorithm",
            Self::Expired => "dnssec_expired",
            Self::NotYetValid => "dnssec_not_yet_valid",
            Self::UnknownKey => "dnssec_unknown_key",
            Self::NoSignature => "dnssec_no_signature",
            Self::Unproven => "dnssec_unproven",
            Self::WrongDs => "dnssec_wrong_ds",
            Self::NoKeys => "dnssec_no_keys",
            Self::NoDs => "dnssec_no_ds",
        }
    }
}

impl DnssecBreak {
    pub(super) fn new(fault: DnssecFault, zone: &Name, name: &Name, kind: RecordType) -> Self {
        let (zone, name) = (written(zone), written(name));
        Self { fault, zone, name, record_type: kind.to_string(), date: None }
    }

    pub(super) fn message(&self) -> String {
        use DnssecFault::*;
        let (zone, date) = (spoken(&self.zone), self.date.unwrap_or(Timestamp::EPOCH));
        let set = format!("{} at {}", self.record_type, spoken(&self.name));
        match self.fault {
            TooCostly => format!(
                "Validating {set} takes more keys, signatures or NSEC3 iterations than we check."
            ),
            Tampered => format!(
                "The signature over {set} does not match: the records were changed after signing."
            ),
            UnsupportedAlgorithm => format!(
                "We cannot check {set}, because we lack its algorithm, key size or digest type. \
                 It may be valid; resolvers that lack it too treat {zone} as unsigned."
            ),
            Expired => format!("The signature over {set} expired at {date}."),
            NotYetValid => format!("The signature over {set} is not valid before {date}."),
            UnknownKey => format!("The signature over {set} is by no key that {zone} publishes."),
            NoSignature => format!("There is no signature over {set}, although {zone} has keys."),
            Unproven => format!(
                "The answer for {set} needs a signed NSEC or NSEC3 proof from {zone}, and has none."
            ),
            WrongDs => format!("No DS record for {zone} names a key that signs its key set."),
            NoKeys => format!("There is a DS record for {zone}, which publishes no key."),
            NoDs => format!(
                "{zone} has keys, but its parent has no DS record, so they protect nothing."
            ),
        }
    }

    /// `right_ds` is the record that fits the zone's key, if it has one.
    pub(super) fn fix(&self, right_ds: Option<&str>) -> String {
        use DnssecFault::*;
        let zone = spoken(&self.zone);
        let ds = right_ds.map_or("the DS record of the zone's key".into(), |ds| format!("DS {ds}"));
        match self.fault {
            TooCostly => format!(
                "Remove old keys and signatures from {zone}, and set its NSEC3 iterations to 0."
            ),
            UnsupportedAlgorithm => format!(
                "Sign {zone} with ECDSAP256SHA256 (13) and a SHA-256 DS, which all resolvers know."
            ),
            Expired => {
                format!("Sign {zone} again, and find out why that did not happen by itself.")
            }
            NotYetValid => format!("Correct the signer's clock, and sign {zone} again."),
            Tampered | UnknownKey | NoSignature | Unproven => {
                format!(
                    "Sign {zone} again, and check that all of its name servers serve the result."
                )
            }
            WrongDs => {
                format!(
                    "Put {ds} in place of the DS records at the registrar or in the parent zone."
                )
            }
            NoKeys => format!(
                "Sign {zone} with the key that the DS names, or have the registrar remove the DS."
            ),
            NoDs => format!("Publish {ds} at the registrar or in the parent zone."),
        }
    }
}
