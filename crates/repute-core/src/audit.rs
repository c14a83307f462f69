//! The audit trail: what was done in an account, by whom and from where.

use crate::{Address, AuditId, Timestamp};

crate::words! {
    pub enum Action {
        AccountCreated = "account_created",
        AccountChanged = "account_changed",
        AccountRemoved = "account_removed",
        StandingProposed = "standing_proposed",
        StandingEarned = "standing_earned",
        StandingDeclined = "standing_declined",
        SignedIn = "signed_in",
        SignInFailed = "sign_in_failed",
        SignedOut = "signed_out",
        PasswordSet = "password_set",
        EmailChangeAsked = "email_change_asked",
        EmailChanged = "email_changed",
        ResetLinkMade = "reset_link_made",
        AuthenticatorAdded = "authenticator_added",
        AuthenticatorRemoved = "authenticator_removed",
        DataExported = "data_exported",
        KeyCreated = "key_created",
        KeyRevoked = "key_revoked",
        PolicyChanged = "policy_changed",
        AllowlistAdded = "allowlist_added",
        AllowlistRemoved = "allowlist_removed",
        RangeWatched = "range_watched",
        RangeUnwatched = "range_unwatched",
        WebhookChanged = "webhook_changed",
        Reported = "reported",
        ReportsWithdrawn = "reports_withdrawn",
        MessageRelayed = "message_relayed",
        SiteRemoved = "site_removed",
        BrandChanged = "brand_changed",
        BundleCredited = "bundle_credited",
        BundleRefunded = "bundle_refunded",
        Invited = "invited",
        InvitationRevoked = "invitation_revoked",
        RangeProtected = "range_protected",
        RangeUnprotected = "range_unprotected",
        DisputeGranted = "dispute_granted",
        DisputeRefused = "dispute_refused",
        SourceImported = "source_imported",
        SourceSubscribed = "source_subscribed",
        SourceRemoved = "source_removed",
    }
}

crate::words! {
    pub enum Actor {
        /// Someone on the website, in the account's own name.
        Owner = "owner",
        /// A program, with one of the account's keys.
        Key = "key",
        Operator = "operator",
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub at: Timestamp,
    pub actor: Actor,
    /// The operator's is not shown to members.
    pub address: Option<Address>,
    pub action: Action,
    pub detail: String,
}

impl Event {
    pub fn by_owner(
        address: Address,
        at: Timestamp,
        action: Action,
        detail: impl ToString,
    ) -> Self {
        Self { at, actor: Actor::Owner, address: Some(address), action, detail: detail.to_string() }
    }
}

/// Which events are wanted. Each part that is `None` lets all through.
#[derive(Debug, Clone, Copy, Default)]
pub struct Filter {
    pub action: Option<Action>,
    pub actor: Option<Actor>,
    pub address: Option<Address>,
    pub from: Option<Timestamp>,
    /// The first moment that is left out.
    pub until: Option<Timestamp>,
    /// Where the page before ended.
    pub before: Option<AuditId>,
}
