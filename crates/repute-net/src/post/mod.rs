//! Hands mail to an SMTP server and SMS to a carrier. Both are the operator's own choice.

mod folder;
mod mail;
mod sms;

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

pub use self::folder::MailFolder;
pub use self::mail::{MailSettings, Mailer};
pub use self::sms::{SmsSettings, Texter};

/// Why a message was not taken. The text names neither the recipient nor the content.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DeliveryError {
    #[error("{0}")]
    Passing(String),
    /// Trying again would not help.
    #[error("{0}")]
    Final(String),
}

#[derive(Debug, thiserror::Error)]
#[error("the setting {setting} is not valid: {cause}")]
pub struct SetupError {
    setting: &'static str,
    cause: String,
}

/// A setting that is never printed.
#[derive(Clone, Default, Deserialize)]
pub struct Secret(String);

impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(if self.0.is_empty() { "" } else { "(hidden)" })
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
