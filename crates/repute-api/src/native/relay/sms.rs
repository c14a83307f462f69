//! `POST /relay-sms`.

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use repute_core::Period;
use repute_core::relay::{Channel, Message, Phone, Sms, login_text};
use repute_engine::Caller;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Accepted, accept};
use crate::Api;
use crate::input::{BadInput, Fields};
use crate::native::Failure;

/// A carrier charges for each 70 to 160 characters, and we charge for one message.
const MOST_CHARACTERS: usize = 320;

/// Send an SMS
///
/// Needs Professional, Business or Enterprise. Costs one of the month's included SMS, and after
/// those one of a bundle. The answer comes once the message is queued on disk.
#[utoipa::path(
    post, path = "/relay-sms", tag = "Relay", request_body = SmsRequest,
    responses((status = 200, description = "The SMS is queued", body = Accepted), (status = 402), (status = 403), (status = 422), (status = 429)),
)]
pub(in crate::native) async fn relay_sms(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Response, Failure> {
    accept(&api, &caller, Channel::Sms, request, read).await
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct SmsRequest {
    #[schema(example = "+15555550100")]
    recipient_phone: String,
    #[schema(example = "https://blog.example.org")]
    site_url: String,
    /// Either this, or the template.
    #[schema(max_length = 320)]
    message: Option<String>,
    #[schema(example = "2fa_login")]
    template_code: Option<String>,
    template_vars: Option<LoginCode>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct LoginCode {
    /// Up to 12 digits.
    code: String,
    /// 10 by default.
    expiry_min: Option<u16>,
    /// `de`, `es` or `fr`; anything else gives English.
    lang: Option<String>,
}

fn read(fields: &Fields) -> Result<Message, BadInput> {
    let to = fields.required("recipient_phone", str::parse)?;
    let text = match fields.text("template_code")?.as_deref() {
        Some("2fa_login") => return login(fields, to).map(Message::Sms),
        Some(_) => {
            return Err(BadInput::invalid("template_code", "the only template is 2fa_login"));
        }
        None => fields.required("message", |text| match text.chars().count() {
            ..=MOST_CHARACTERS => Ok(text.to_owned()),
            _ => Err(format!("it has more than {MOST_CHARACTERS} characters")),
        })?,
    };
    Ok(Message::Sms(Sms { to, text, lifetime: None }))
}

fn login(fields: &Fields, to: Phone) -> Result<Sms, BadInput> {
    let variables = fields.0.get("template_vars").and_then(Value::as_object);
    let variables =
        Fields(variables.ok_or(BadInput::Missing { parameter: "template_vars" })?.clone());
    let code = variables.required("code", |code| {
        let is_code = code.len() <= 12 && code.bytes().all(|byte| byte.is_ascii_digit());
        is_code.then(|| code.to_owned()).ok_or("it must be up to 12 digits")
    })?;
    let minutes = variables.optional("expiry_min", str::parse)?.unwrap_or(10);
    let text = login_text(&code, minutes, &variables.text("lang")?.unwrap_or_default());
    Ok(Sms { to, text, lifetime: Some(Period::minutes(u32::from(minutes).max(1))) })
}
