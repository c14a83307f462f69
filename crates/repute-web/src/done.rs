//! What a page says after a form has done its work. Only a fixed word travels in the URL, so no
//! link can make a page say anything else.

use std::fmt::Display;

use axum::response::{IntoResponse, Redirect};

use crate::{Answer, Visit};

repute_core::words! {
    pub(crate) enum Done {
        Saved = "saved",
        Reweighing = "reweighing",
        Removed = "removed",
        Revoked = "revoked",
        Reported = "reported",
        ReportedProtected = "reported-protected",
        Withdrawn = "withdrawn",
        Withdrawing = "withdrawing",
        NothingToWithdraw = "nothing-to-withdraw",
        LinkSent = "link-sent",
        ResetAsked = "reset-asked",
        PasswordSet = "password-set",
        PasswordChanged = "password-changed",
        EmailChanged = "email-changed",
        SignedOut = "signed-out",
        OthersSignedOut = "others-signed-out",
        AccountDeleted = "account-deleted",
        ContactMailed = "contact-mailed",
        Granted = "granted",
        Refused = "refused",
        Delivered = "delivered",
        Fetched = "fetched",
        StillProtected = "still-protected",
    }
}

impl Done {
    pub(crate) fn then_show(self, path: impl Display) -> Answer {
        Ok(Redirect::to(&format!("{path}?done={self}")).into_response())
    }

    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::Saved => "Saved.",
            Self::Reweighing => "Saved. The account's earlier reports are being reweighed.",
            Self::Removed => "Removed.",
            Self::Revoked => "Revoked. It no longer works.",
            Self::Reported => "Thank you. The report is stored, and counts from now.",
            Self::ReportedProtected => {
                "The report is stored, but that address is protected and will not be listed. You may be logging your proxy."
            }
            Self::Withdrawn => "Withdrawn. Scores and lists no longer count it.",
            Self::Withdrawing => "The reports are being withdrawn. So many take a little while.",
            Self::NothingToWithdraw => "You have no such reports, so nothing was withdrawn.",
            Self::LinkSent => "A link is on its way to your mailbox. Open it to go on.",
            Self::ResetAsked => "If that address has an account, a link is on its way to it.",
            Self::PasswordSet => "Your password is set. Sign in with it.",
            Self::PasswordChanged => "Your password is changed, and other browsers are signed out.",
            Self::EmailChanged => {
                "Your mail address is changed. Sign in with the new one from now on."
            }
            Self::SignedOut => "You are signed out.",
            Self::OthersSignedOut => "All other browsers are signed out.",
            Self::AccountDeleted => "Your account is deleted.",
            Self::ContactMailed => "A link is on its way to the network's abuse contact.",
            Self::Granted => "Granted. Scores and lists no longer count the earlier evidence.",
            Self::Refused => "Refused. The listing stays.",
            Self::Delivered => "Your receiver took the test.",
            Self::Fetched => "The list is fetched and up to date.",
            Self::StillProtected => "Removed, but a wider range still protects these addresses.",
        }
    }
}

impl Visit {
    pub(crate) fn done(&self) -> Option<Done> {
        self.query.text("done").parse().ok()
    }
}
