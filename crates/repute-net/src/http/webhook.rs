//! Posts JSON with the headers of Standard Webhooks, so that its libraries can verify it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use repute_core::Timestamp;
use repute_core::watch::SigningSecret;
use reqwest::header::CONTENT_TYPE;
use ring::hmac;

use super::{ChosenBy, HttpClient, HttpError, SafeUrl, Url, client_builder};

pub struct Signed {
    /// The same for every try, so that the receiver can drop a second copy.
    pub id: String,
    pub sent_at: Timestamp,
    pub body: String,
    pub secret: SigningSecret,
}

/// The secret as the receiver's library wants it.
pub fn expose_secret(secret: &SigningSecret) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(secret.0))
}

impl Signed {
    fn signature(&self) -> String {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.secret.0);
        let content = format!("{}.{}.{}", self.id, self.sent_at.unix(), self.body);
        format!("v1,{}", BASE64_STANDARD.encode(hmac::sign(&key, content.as_bytes())))
    }
}

impl HttpClient {
    /// Follows no redirect and reads no body. Any status but 2xx is an error.
    pub async fn post_signed(
        &self,
        url: &Url,
        chosen_by: ChosenBy,
        message: Signed,
    ) -> Result<(), HttpError> {
        let client = match chosen_by {
            ChosenBy::Operator => client_builder(),
            ChosenBy::Stranger => self.pinned_to_vetted(url).await?,
        };
        let sent = async {
            (client.build()?.post(url.clone()))
                .header(CONTENT_TYPE, "application/json")
                .header("webhook-id", &message.id)
                .header("webhook-timestamp", message.sent_at.unix())
                .header("webhook-signature", message.signature())
                .body(message.body)
                .send()
                .await
        };
        match sent.await.map_err(|error| HttpError::transport(url, error))?.status() {
            status if status.is_success() => Ok(()),
            status => Err(HttpError::Status { url: SafeUrl::new(url), status }),
        }
    }
}
