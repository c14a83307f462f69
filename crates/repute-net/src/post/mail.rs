use std::error::Error;

use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp;
use lettre::{AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use repute_core::account::Email;
use repute_core::brand::Brand;
use repute_core::is_this_machine;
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

impl MailSettings {
    /// Whether the server is on another machine, and TLS is not required of it.
    pub fn may_travel_in_clear(&self) -> bool {
        let Ok(url) = url::Url::parse(&self.smtp_url.0) else { return false };
        let is_local = url.host_str().is_some_and(is_this_machine);
        let requires_tls = url.scheme() == "smtps"
            || url.query_pairs().any(|(name, value)| name == "tls" && value == "required");
        !is_local && !requires_tls
    }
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

    pub fn reaches(recipient: &Email) -> bool {
        mailbox(recipient).is_some()
    }

    /// Connects and logs in, and sends nothing.
    pub async fn greet(&self) -> Result<(), DeliveryError> {
        let answers = self.transport.test_connection().await.map_err(judge)?;
        answers.then_some(()).ok_or_else(|| DeliveryError::Passing("it hung up".into()))
    }

    /// `id` is the same for every try, so that a recipient's program can drop a second copy.
    pub async fn send(
        &self,
        mail: &Mail,
        brand: Option<&Brand>,
        id: &str,
    ) -> Result<(), DeliveryError> {
        let message = self
            .compose(mail, brand, id)
            .map_err(|cause| DeliveryError::Final(cause.to_string()))?;
        self.transport.send(message).await.map(drop).map_err(judge)
    }

    fn compose(
        &self,
        mail: &Mail,
        brand: Option<&Brand>,
        id: &str,
    ) -> Result<lettre::Message, Box<dyn Error + Send + Sync>> {
        let sender = brand.map(|brand| brand.sender.to_string()).or_else(|| self.from.name.clone());
        let mut head = lettre::Message::builder()
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .from(Mailbox::new(sender, self.from.email.clone()))
            .to(mailbox(&mail.to).ok_or("the recipient is no address that mail can go to")?)
            .subject(&mail.subject);
        // One that not every server takes must not cost the mail.
        if let Some(reply_to) = mail.reply_to.as_ref().and_then(mailbox)
            && reply_to.email.user().is_ascii()
        {
            head = head.reply_to(reply_to);
        }
        for (name, value) in &mail.headers {
            head = head.raw_header(HeaderValue::new(
                HeaderName::new_from_ascii(name.clone())?,
                value.clone(),
            ));
        }

        let text = mail.text.clone().map(SinglePart::plain);
        let Some(html) = &mail.html else {
            return Ok(head.singlepart(text.unwrap_or_else(|| SinglePart::plain(String::new())))?);
        };
        let html = SinglePart::html(brand.map_or_else(|| html.clone(), |brand| brand.head(html)));
        let versions = text.map(|text| MultiPart::alternative().singlepart(text));
        Ok(match (versions, brand.and_then(|brand| brand.logo.as_ref())) {
            (versions, Some(logo)) => {
                let logo = Attachment::new_inline(Brand::LOGO_ID.into())
                    .body(logo.bytes.clone(), logo.media_type.parse()?);
                let html = MultiPart::related().singlepart(html).singlepart(logo);
                head.multipart(match versions {
                    Some(versions) => versions.multipart(html),
                    None => html,
                })
            }
            (Some(versions), None) => head.multipart(versions.singlepart(html)),
            (None, None) => head.singlepart(html),
        }?)
    }
}

/// With its domain in ASCII, which every server takes.
fn mailbox(email: &Email) -> Option<Mailbox> {
    let (user, domain) = email.as_str().split_once('@')?;
    lettre::Address::new(user, idna::domain_to_ascii(domain).ok()?).ok().map(Mailbox::from)
}

/// A server's words may quote the recipient, so only its code is kept.
fn judge(error: smtp::Error) -> DeliveryError {
    // 53x, 554 and 5.7.x are about our login or right to relay, which the operator can mend while
    // the message waits.
    match error.status().map(u16::from) {
        Some(code @ (500..=529 | 540..=553 | 555..)) if !error.to_string().contains("5.7.") => {
            DeliveryError::Final(format!("the mail server answered {code}"))
        }
        Some(code) => DeliveryError::Passing(format!("the mail server answered {code}")),
        None => DeliveryError::Passing(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_is_safe_on_its_way_only_on_this_machine_or_with_tls_required() {
        let in_clear = |url: &str| {
            MailSettings { smtp_url: Secret(url.into()), from: String::new() }.may_travel_in_clear()
        };
        assert!(in_clear("smtp://mail.example") && in_clear("smtp://a.example?tls=opportunistic"));
        let safe = ["smtps://mail.example", "smtp://mail.example?tls=required", "smtp://[::1]", ""];
        assert!(!safe.into_iter().any(in_clear));
    }
}
