use std::error::Error;

use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use repute_core::relay::Mail;
use serde::{Deserialize, Serialize};

use super::{DeliveryError, Secret, SetupError};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MailSettings {
    /// Such as `smtps://user:password@mail.example.org`. Empty for no mail.
    smtp_url: Secret,
    /// The sender of all mail.
    from: String,
}

pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    /// `None` if no server is set. Contacts nobody.
    pub fn new(settings: &MailSettings) -> Result<Option<Self>, SetupError> {
        if settings.smtp_url.0.is_empty() {
            return Ok(None);
        }
        let invalid = |setting, cause: &str| SetupError { setting, cause: cause.into() };
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(&settings.smtp_url.0);
        let transport = transport.map_err(|_| {
            invalid(
                "mail.smtp_url",
                "write it as smtps://user:password@host, or smtp://host?tls=required",
            )
        })?;
        let from = settings
            .from
            .parse()
            .map_err(|_| invalid("mail.from", "write it as Name <address@example.org>"))?;
        Ok(Some(Self { transport: transport.build(), from }))
    }

    /// `id` is the same for every try, so that a recipient's program can drop a second copy.
    pub async fn send(&self, mail: &Mail, id: &str) -> Result<(), DeliveryError> {
        let message =
            self.compose(mail, id).map_err(|cause| DeliveryError::Final(cause.to_string()))?;
        self.transport.send(message).await.map(drop).map_err(judge)
    }

    fn compose(
        &self,
        mail: &Mail,
        id: &str,
    ) -> Result<lettre::Message, Box<dyn Error + Send + Sync>> {
        let mut head = lettre::Message::builder()
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .from(self.from.clone())
            .to(mail.to.as_str().parse()?)
            .subject(&mail.subject);
        if let Some(reply_to) = &mail.reply_to {
            head = head.reply_to(reply_to.as_str().parse()?);
        }
        for (name, value) in &mail.headers {
            head = head.raw_header(HeaderValue::new(
                HeaderName::new_from_ascii(name.clone())?,
                value.clone(),
            ));
        }
        Ok(match (mail.text.clone(), mail.html.clone()) {
            (Some(text), Some(html)) => {
                head.multipart(MultiPart::alternative_plain_html(text, html))
            }
            (None, Some(html)) => head.singlepart(SinglePart::html(html)),
            (text, None) => head.singlepart(SinglePart::plain(text.unwrap_or_default())),
        }?)
    }
}

/// A server's words may quote the recipient, so only its code is kept.
fn judge(error: smtp::Error) -> DeliveryError {
    match error.status().map(u16::from) {
        // 53x is about our login, which the operator can mend while the message waits.
        Some(code @ (500..=529 | 540..)) => {
            DeliveryError::Final(format!("the mail server answered {code}"))
        }
        Some(code) => DeliveryError::Passing(format!("the mail server answered {code}")),
        None => DeliveryError::Passing(error.to_string()),
    }
}
