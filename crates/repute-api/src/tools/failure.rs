//! Every refusal of this dialect, in its wire format.

use axum::http::header::{ALLOW, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use repute_core::Timestamp;
use repute_engine::{Error, NoVerdict};
use repute_tools::ToolError;
use serde_json::json;

use crate::RequestId;
use crate::input::BadInput;
use crate::output::json;

pub(crate) enum Failure {
    Tool(ToolError),
    Body(BadInput),
    Refused(Error),
    NotFound,
    /// With the method that the endpoint takes.
    MethodNotAllowed(&'static str),
}

impl Failure {
    pub(crate) fn render(self, request_id: RequestId, now: Timestamp) -> Response {
        use StatusCode as Status;
        let shortly = Some((RETRY_AFTER, HeaderValue::from(Error::SHORTLY)));
        let (status, code, message, header) = match self {
            Self::Tool(error @ ToolError::BadParameter(_)) => {
                (Status::BAD_REQUEST, error.code(), error.to_string(), None)
            }
            Self::Tool(ref error @ ToolError::Internal(ref cause)) => {
                tracing::error!(%request_id, cause, "a diagnostic failed");
                let message = format!(
                    "Something went wrong on our side. The operator can look up request {request_id}."
                );
                (Status::INTERNAL_SERVER_ERROR, error.code(), message, None)
            }
            Self::Tool(error) => (
                Status::INTERNAL_SERVER_ERROR,
                error.code(),
                format!("The check could not be made: {error}."),
                None,
            ),
            Self::Body(bad) => (bad.status(), "rest_invalid_param", bad.to_string(), None),
            Self::Refused(Error::Exhausted(allowance)) => {
                let message = format!(
                    "Daily limit of {} checks reached. Please try again tomorrow.",
                    allowance.limit
                );
                let wait = (RETRY_AFTER, allowance.retry_after(now).into());
                (Status::TOO_MANY_REQUESTS, "rate_limit_exceeded", message, Some(wait))
            }
            Self::Refused(Error::Overloaded) => (
                Status::SERVICE_UNAVAILABLE,
                "overloaded",
                "Too many checks are running. Try again shortly.".into(),
                shortly,
            ),
            Self::Refused(_) => {
                (Status::SERVICE_UNAVAILABLE, "loading", "The service is starting.".into(), shortly)
            }
            Self::NotFound => {
                (Status::NOT_FOUND, "rest_no_route", "There is no such endpoint.".into(), None)
            }
            Self::MethodNotAllowed(method) => {
                let allow = (ALLOW, HeaderValue::from_static(method));
                (
                    Status::METHOD_NOT_ALLOWED,
                    "rest_no_route",
                    format!("This endpoint takes {method}."),
                    Some(allow),
                )
            }
        };
        let mut response =
            json(status, &json!({"success": false, "error": {"code": code, "message": message}}));
        response.headers_mut().extend(header);
        response
    }
}

impl From<BadInput> for Failure {
    fn from(bad: BadInput) -> Self {
        Self::Body(bad)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<NoVerdict> for Failure {
    fn from(reason: NoVerdict) -> Self {
        match reason {
            NoVerdict::Refused(error) => Self::Refused(error),
            NoVerdict::Failed(error) => Self::Tool(error),
        }
    }
}
