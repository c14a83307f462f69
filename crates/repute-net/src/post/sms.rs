use repute_core::relay::{Phone, Sms};
use reqwest::Url;
use reqwest::header::CONTENT_TYPE;
use serde::{Deserialize, Serialize};

use super::{DeliveryError, Secret, SetupError};
use crate::http::{client_builder, root_cause};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SmsSettings {
    /// Where to post a message. Empty for no SMS.
    url: String,
    /// With a user, the URL is a Twilio-compatible API; without one, a webhook.
    user: String,
    token: Secret,
    from: String,
    /// The calling codes that SMS may go to, such as `+49`. Fraudsters earn on the others.
    countries: Vec<String>,
}

pub struct Texter {
    url: Url,
    http: reqwest::Client,
    settings: SmsSettings,
}

#[derive(Serialize)]
struct Webhook<'a> {
    id: &'a str,
    to: &'a str,
    from: &'a str,
    text: &'a str,
}

impl Texter {
    /// `None` if no carrier is set. Contacts nobody.
    pub fn new(settings: &SmsSettings) -> Result<Option<Self>, SetupError> {
        if settings.url.is_empty() {
            return Ok(None);
        }
        let invalid = |setting, cause: String| SetupError { setting, cause };
        let is_code =
            |code: &str| code.strip_prefix('+').is_some_and(|digits| digits.parse::<u32>().is_ok());
        if settings.countries.is_empty() || !settings.countries.iter().all(|code| is_code(code)) {
            return Err(invalid(
                "sms.countries",
                "list the calling codes to allow, such as +49".into(),
            ));
        }
        Ok(Some(Self {
            url: settings.url.parse().map_err(|cause| invalid("sms.url", format!("{cause}")))?,
            http: client_builder()
                .build()
                .map_err(|cause| invalid("sms.url", root_cause(cause)))?,
            settings: settings.clone(),
        }))
    }

    pub fn reaches(&self, phone: &Phone) -> bool {
        self.settings.countries.iter().any(|code| phone.as_str().starts_with(code))
    }

    /// `id` is the same for every try, so that a webhook can drop a second copy.
    pub async fn send(&self, sms: &Sms, id: &str) -> Result<(), DeliveryError> {
        let SmsSettings { user, token: Secret(token), from, .. } = &self.settings;
        let (request, to, text) =
            (self.http.post(self.url.clone()), sms.to.as_str(), sms.text.as_str());
        let request = if user.is_empty() {
            request.bearer_auth(token).json(&Webhook { id, to, from, text })
        } else {
            let form = url::form_urlencoded::Serializer::new(String::new())
                .extend_pairs([("To", to), ("From", from), ("Body", text)])
                .finish();
            request
                .basic_auth(user, Some(token))
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
                .body(form)
        };

        let status = request
            .send()
            .await
            .map_err(|error| DeliveryError::Passing(root_cause(error)))?
            .status();
        let answered = format!("the carrier answered {status}");
        match status.as_u16() {
            200..=299 => Ok(()),
            // Anything else is about the carrier or our settings, and may be mended.
            400 | 422 => Err(DeliveryError::Final(answered)),
            _ => Err(DeliveryError::Passing(answered)),
        }
    }
}
