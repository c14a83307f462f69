//! The roles, and the features that each unlocks.

crate::words! {
    /// An account's plan. Each role has the features of those before it.
    pub enum Role {
        Free = "free",
        Contributor = "contributor",
        Professional = "professional",
        Business = "business",
        Enterprise = "enterprise",
        Honeypot = "honeypot",
    }
}

/// Something that not every key may do. Checking and reporting are open to all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Blacklist,
    BulkCheck,
    ReportDetails,
    Trends,
    Relay,
    AuditTrail,
    WhiteLabel,
    BulkReport,
}

impl Feature {
    /// The first role that has this feature.
    pub fn least_role(self) -> Role {
        match self {
            Self::Blacklist => Role::Contributor,
            Self::BulkCheck | Self::ReportDetails | Self::Trends | Self::Relay => {
                Role::Professional
            }
            Self::AuditTrail | Self::WhiteLabel => Role::Business,
            Self::BulkReport => Role::Enterprise,
        }
    }
}

impl Role {
    pub fn has(self, feature: Feature) -> bool {
        // Anyone can make a honeypot speak, so it must not be able to send messages.
        self >= feature.least_role() && (self, feature) != (Self::Honeypot, Feature::Relay)
    }
}
