//! Refusals in this dialect's form. Clients match on the fixed sentences.

use axum::http::StatusCode;
use axum::response::Response;
use repute_core::{Origin, Timestamp};
use repute_engine::Error;
use serde::Serialize;

use crate::input::BadInput;
use crate::native::Failure;
use crate::output::json;

#[derive(Serialize)]
struct Errors {
    errors: [Detail; 1],
}

#[derive(Serialize)]
struct Detail {
    detail: String,
    status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
}

#[derive(Serialize)]
struct Source {
    parameter: &'static str,
}

/// Gives a handler's failure its body. Any other response passes unchanged.
pub(crate) fn reword(mut response: Response, origin: Origin, now: Timestamp) -> Response {
    let Some(failure) = response.extensions_mut().remove::<Failure>() else { return response };
    let (status, detail, parameter) = describe(&failure);
    let mut reworded = refusal(status, detail, parameter);
    // The native rendering logs the cause and knows when to try again.
    reworded.headers_mut().extend(failure.render(origin.request_id, now).into_parts().0.headers);
    reworded
}

pub(super) fn refusal(
    status: StatusCode,
    detail: String,
    parameter: Option<&'static str>,
) -> Response {
    let source = parameter.map(|parameter| Source { parameter });
    json(status, &Errors { errors: [Detail { detail, status: status.as_u16(), source }] })
}

fn describe(failure: &Failure) -> (StatusCode, String, Option<&'static str>) {
    let (status, _, message) = failure.describe();
    let invalid = |detail, parameter| (StatusCode::UNPROCESSABLE_ENTITY, detail, parameter);
    match failure {
        Failure::BadInput(BadInput::Invalid { parameter, .. }) => {
            let fixed = match *parameter {
                "ipAddress" | "ip" => Some(
                    "The ip address must be a valid IPv4 or IPv6 address \
                     (e.g. 8.8.8.8 or 2001:4860:4860::8888).",
                ),
                "maxAgeInDays" => Some("The max age in days must be between 1 and 365."),
                _ => None,
            };
            invalid(fixed.map_or(message, String::from), Some(*parameter))
        }
        Failure::BadInput(BadInput::Missing { parameter }) => invalid(message, Some(*parameter)),
        Failure::BadInput(BadInput::Body { .. }) => invalid(message, None),
        Failure::Refused(Error::Unauthorized) => {
            (status, format!("Authentication failed. {message}"), None)
        }
        Failure::Refused(Error::Exhausted(allowance)) => {
            let limit = allowance.limit;
            (
                status,
                format!("Daily rate limit of {limit} requests exceeded for this endpoint."),
                None,
            )
        }
        _ => (status, message, None),
    }
}
