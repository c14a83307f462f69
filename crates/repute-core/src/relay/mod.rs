//! The relay, which sends members' login codes by mail and SMS: what it takes, and who pays.

mod backoff;
mod funds;
mod message;

pub use self::backoff::Backoff;
pub use self::funds::{Bundle, Funds, Payer, Shortfall, Usage, Volumes};
pub use self::message::{Mail, Message, Phone, PhoneError, Sms, SmsError, login_text};

crate::words! {
    pub enum Channel {
        Mail = "mail",
        Sms = "sms",
    }
}

impl Channel {
    pub fn label(self) -> &'static str {
        match self {
            Self::Mail => "Mail",
            Self::Sms => "SMS",
        }
    }
}
