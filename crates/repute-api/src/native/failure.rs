//! Every refusal of this dialect, in its wire format.

use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use repute_core::Timestamp;
use repute_core::relay::Shortfall;
use repute_engine::{Error, RelayRefusal};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Meta;
use crate::RequestId;
use crate::input::BadInput;
use crate::output::json;

#[derive(Debug, Clone)]
pub(crate) enum Failure {
    Refused(Error),
    BadInput(BadInput),
    NotFound,
    MethodNotAllowed,
}

/// An error. `code` and `message` also stand at the top level, where clients in the field look.
#[derive(Serialize, ToSchema)]
#[schema(as = Error)]
pub(super) struct ErrorBody {
    meta: Meta,
    /// Null, except with status 429.
    #[schema(required)]
    data: Option<Retry>,
    /// A word for the cause that never changes.
    #[schema(example = "invalid_parameter")]
    code: &'static str,
    message: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Retry {
    /// Seconds, as in the header `Retry-After`.
    retry_after: u32,
}

impl Failure {
    pub(crate) fn describe(&self) -> (StatusCode, &'static str, String) {
        use StatusCode as Status;
        let said = |status, code, message: &str| (status, code, message.to_owned());
        match self {
            Self::BadInput(bad) => {
                let code = match bad {
                    BadInput::Missing { .. } => "missing_parameter",
                    BadInput::Invalid { .. } => "invalid_parameter",
                    BadInput::Body { .. } => "invalid_body",
                    BadInput::TooLarge { .. } => "body_too_large",
                    BadInput::TooSlow { .. } => "body_too_slow",
                };
                (bad.status(), code, bad.to_string())
            }
            Self::NotFound => said(Status::NOT_FOUND, "not_found", "There is no such endpoint."),
            Self::MethodNotAllowed => said(
                Status::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "This endpoint does not take that method.",
            ),
            Self::Refused(error) => match error {
                Error::Unauthorized => {
                    said(Status::UNAUTHORIZED, "invalid_api_key", "Invalid or missing API key.")
                }
                Error::Forbidden(_) => said(
                    Status::FORBIDDEN,
                    "forbidden",
                    "Your role does not have access to this endpoint.",
                ),
                Error::Exhausted(_) => said(
                    Status::TOO_MANY_REQUESTS,
                    "rate_limit_exceeded",
                    "Rate limit exceeded. Try again later.",
                ),
                Error::TooManyDownloads => said(
                    Status::TOO_MANY_REQUESTS,
                    "too_many_downloads",
                    "Your account has too many downloads under way.",
                ),
                Error::Relay(refusal) => {
                    let (status, code) = match refusal {
                        RelayRefusal::NoTransport(_) => {
                            (Status::SERVICE_UNAVAILABLE, "relay_unavailable")
                        }
                        RelayRefusal::Country => {
                            (Status::UNPROCESSABLE_ENTITY, "country_not_supported")
                        }
                        RelayRefusal::Recipient => (Status::BAD_REQUEST, "invalid_parameter"),
                        RelayRefusal::SiteLimit => {
                            (Status::PAYMENT_REQUIRED, "domain_limit_exceeded")
                        }
                        RelayRefusal::Unfunded(Shortfall::NothingLeft) => {
                            (Status::PAYMENT_REQUIRED, "relay_quota_exhausted")
                        }
                        RelayRefusal::Unfunded(Shortfall::InDebt) => {
                            (Status::PAYMENT_REQUIRED, "negative_balance")
                        }
                        RelayRefusal::TooSoon { .. } => {
                            (Status::TOO_MANY_REQUESTS, "recipient_backoff")
                        }
                    };
                    (status, code, format!("Not sent: {refusal}."))
                }
                Error::Loading => {
                    said(Status::SERVICE_UNAVAILABLE, "loading", "The service is starting.")
                }
                Error::Overloaded => said(
                    Status::SERVICE_UNAVAILABLE,
                    "overloaded",
                    "The service is overloaded. Try again shortly.",
                ),
                Error::Unavailable(_) => said(
                    Status::SERVICE_UNAVAILABLE,
                    "database_unavailable",
                    "The database is unavailable. Try again shortly.",
                ),
                Error::Internal(_) => said(
                    Status::INTERNAL_SERVER_ERROR,
                    "internal_error",
                    "Something went wrong on our side.",
                ),
            },
        }
    }

    /// Words the failure for the client, and logs a cause that is not the client's to see.
    pub(crate) fn render(&self, request_id: RequestId, now: Timestamp) -> Response {
        let (status, code, mut message) = self.describe();
        let mut retry_after = Error::SHORTLY;
        match self {
            Self::Refused(Error::Exhausted(allowance)) => retry_after = allowance.retry_after(now),
            Self::Refused(Error::Relay(RelayRefusal::TooSoon { until })) => {
                retry_after = until.since(now).as_seconds().max(1)
            }
            Self::Refused(Error::Unavailable(cause)) => {
                tracing::debug!(%request_id, cause, "refused a request")
            }
            Self::Refused(Error::Internal(cause)) => {
                tracing::error!(%request_id, cause, "a request failed");
                message = format!("{message} The operator can look up request {request_id}.");
            }
            _ => {}
        }

        let meta =
            Meta { success: false, code: status.as_u16(), message: Some(message.clone().into()) };
        let data = (status == StatusCode::TOO_MANY_REQUESTS).then_some(Retry { retry_after });
        let mut response = json(status, &ErrorBody { meta, data, code, message });
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(RETRY_AFTER, retry_after.into());
        }
        response
    }
}

/// A handler's failure travels to the gate, which knows the request and renders it.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.describe().0, axum::Extension(self)).into_response()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<BadInput> for Failure {
    fn from(bad: BadInput) -> Self {
        Self::BadInput(bad)
    }
}
