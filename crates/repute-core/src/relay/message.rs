//! A message on its way. Its JSON waits in the outbox, so fields keep their names.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Channel;
use crate::account::Email;
use crate::text::{Quoted, cut, hex};
use crate::{Name, Period};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "channel", rename_all = "snake_case")]
pub enum Message {
    Mail(Mail),
    Sms(Sms),
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    pub to: Email,
    pub reply_to: Option<Email>,
    pub subject: String,
    pub text: Option<String>,
    pub html: Option<String>,
    pub headers: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sms {
    pub to: Phone,
    pub text: String,
    /// How long the code in it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<Period>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SmsError {
    #[error("it has more than {} characters", Sms::MOST_CHARACTERS)]
    TooLong,
    #[error("it must be up to {} digits", Sms::MOST_DIGITS)]
    Code,
}

impl Sms {
    /// A carrier charges for each 70 to 160 characters, and we charge for one message.
    const MOST_CHARACTERS: usize = 320;
    const MOST_DIGITS: usize = 12;

    pub fn plain(to: &Phone, text: &str) -> Result<Self, SmsError> {
        if text.chars().count() > Self::MOST_CHARACTERS {
            return Err(SmsError::TooLong);
        }
        Ok(Self { to: to.clone(), text: text.into(), lifetime: None })
    }

    /// A login code that holds for so many minutes.
    pub fn login(to: &Phone, code: &str, minutes: u16, language: &str) -> Result<Self, SmsError> {
        if code.len() > Self::MOST_DIGITS || !code.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(SmsError::Code);
        }
        let lifetime = Some(Period::minutes(u32::from(minutes).max(1)));
        Ok(Self { to: to.clone(), text: login_text(code, minutes, language), lifetime })
    }

    /// With its sender's name in front, since carriers show only a number.
    pub fn signed(&self, sender: &Name) -> Self {
        Self { text: format!("{sender}: {}", self.text), ..self.clone() }
    }
}

impl Message {
    pub fn channel(&self) -> Channel {
        match self {
            Self::Mail(_) => Channel::Mail,
            Self::Sms(_) => Channel::Sms,
        }
    }

    pub fn is_of_use_after(&self, age: Period) -> bool {
        !matches!(self, Self::Sms(Sms { lifetime: Some(lifetime), .. }) if age > *lifetime)
    }

    /// Stands for the recipient once the message itself is erased.
    pub fn recipient_digest(&self) -> String {
        let recipient = match self {
            Self::Mail(mail) => mail.to.mailbox(),
            Self::Sms(sms) => sms.to.to_string(),
        };
        cut(&hex(&Sha256::digest(recipient)), 24).into()
    }
}

impl Mail {
    const MOST_HEADERS: usize = 20;

    pub fn plain(to: Email, subject: &str, text: String) -> Self {
        let headers = [("Auto-Submitted".into(), "auto-generated".into())].into();
        Self { to, reply_to: None, subject: subject.into(), text: Some(text), html: None, headers }
    }

    /// Keeps the subject and each header on one line, and drops the headers that could change
    /// who sends or gets the mail, or how it is read.
    pub fn tamed(mut self) -> Self {
        let one_line = |text: &str| cut(text.replace(char::is_control, " ").trim(), 900).to_owned();
        let is_harmless = |name: &str| {
            let name = name.to_ascii_lowercase();
            let is_token = name.len() <= 60
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            // Mail providers take orders from X- headers, so only those that inform are passed on.
            is_token
                && matches!(
                    name.as_str(),
                    "auto-submitted"
                        | "precedence"
                        | "importance"
                        | "x-priority"
                        | "x-mailer"
                        | "x-auto-response-suppress"
                        | "list-id"
                        | "list-unsubscribe"
                        | "list-unsubscribe-post"
                )
        };
        let kept =
            self.headers.iter().filter(|(name, _)| is_harmless(name)).take(Self::MOST_HEADERS);
        self.headers = kept.map(|(name, value)| (name.clone(), one_line(value))).collect();
        self.subject = one_line(&self.subject);
        self
    }
}

/// A number in E.164 form, such as `+15555550100`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phone(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not an international number such as +15555550100")]
pub struct PhoneError(Quoted);

impl Phone {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Phone {
    type Err = PhoneError;

    fn from_str(text: &str) -> Result<Self, PhoneError> {
        let number = text.replace([' ', '-'], "");
        let is_valid = number.strip_prefix('+').is_some_and(|digits| {
            (7..=15).contains(&digits.len())
                && !digits.starts_with('0')
                && digits.bytes().all(|byte| byte.is_ascii_digit())
        });
        if is_valid { Ok(Self(number)) } else { Err(PhoneError(Quoted::new(text))) }
    }
}

impl fmt::Display for Phone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

crate::serde_as_text!(Phone);

/// The SMS that carries a login code, in English unless the language is one of the others.
pub fn login_text(code: &str, minutes: u16, language: &str) -> String {
    match language {
        "de" => format!("Ihr Anmeldecode lautet {code}. Er gilt {minutes} Minuten."),
        "es" => format!("Su clave de acceso es {code}. Caduca en {minutes} minutos."),
        "fr" => format!("Votre code de connexion est {code}. Il expire dans {minutes} minutes."),
        _ => format!("Your login code is {code}. It expires in {minutes} minutes."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_must_be_international() {
        assert_eq!("+1 555-555-0100".parse::<Phone>().unwrap().as_str(), "+15555550100");
        for text in ["05555550100", "+05555550100", "+1555", "+1555555010x", "+15555550100\n+1"] {
            assert!(text.parse::<Phone>().is_err(), "{text}");
        }
    }

    #[test]
    fn waiting_messages_keep_their_form() {
        for stored in [
            r#"{"channel":"sms","to":"+15555550100","text":"1"}"#,
            r#"{"channel":"mail","to":"a@example.org","reply_to":null,"subject":"s","text":"t","html":null,"headers":{"A":"b"}}"#,
        ] {
            assert_eq!(
                serde_json::to_string(&serde_json::from_str::<Message>(stored).unwrap()).unwrap(),
                stored
            );
        }
    }
}
