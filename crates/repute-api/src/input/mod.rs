//! Reads what a client sent, for any dialect. Every refusal names the parameter and the cause.

mod body;
mod fields;
mod items;
mod query;

use std::borrow::Cow;
use std::fmt::Display;

use axum::http::{HeaderMap, HeaderName, StatusCode};
use repute_core::Period;
use repute_core::report::DraftError;
use repute_net::body::BodyFault;

pub(crate) use self::body::Payload;
pub(crate) use self::fields::Fields;
pub(crate) use self::items::{excerpt, json_items, within_limit};
pub(crate) use self::query::Query;

/// The key in a dialect's header, or else in the query.
pub(crate) fn presented_key<'r>(
    headers: &'r HeaderMap,
    header: HeaderName,
    query: &'r Query,
) -> Result<Option<Cow<'r, str>>, BadInput> {
    Ok(match headers.get(header).filter(|value| !value.is_empty()) {
        Some(value) => Some(String::from_utf8_lossy(value.as_bytes())),
        None => query.text("key")?.filter(|key| !key.is_empty()),
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum BadInput {
    Missing {
        parameter: &'static str,
    },
    Invalid {
        parameter: &'static str,
        cause: String,
    },
    /// The body as a whole cannot be read.
    Body {
        cause: String,
    },
    TooLarge {
        most_bytes: usize,
    },
    TooSlow {
        timeout: Period,
    },
}

impl BadInput {
    pub(crate) fn invalid(parameter: &'static str, cause: impl Display) -> Self {
        Self::Invalid { parameter, cause: cause.to_string() }
    }

    pub(crate) fn body(cause: impl Display) -> Self {
        Self::Body { cause: cause.to_string() }
    }

    pub(crate) fn status(&self) -> StatusCode {
        match self {
            Self::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooSlow { .. } => StatusCode::REQUEST_TIMEOUT,
            _ => StatusCode::BAD_REQUEST,
        }
    }

    /// The message for one row of a bulk call, worded as those for a row of CSV are.
    pub(crate) fn in_a_row(&self) -> String {
        match self {
            Self::Missing { parameter } => format!("{parameter}: it is missing"),
            Self::Invalid { parameter, cause } => format!("{parameter}: {cause}"),
            Self::Body { cause } => cause.clone(),
            Self::TooLarge { most_bytes } => format!("the row is larger than {most_bytes} bytes"),
            Self::TooSlow { .. } => self.to_string(),
        }
    }
}

impl From<BodyFault> for BadInput {
    fn from(fault: BodyFault) -> Self {
        match fault {
            BodyFault::TooLarge { most_bytes } => Self::TooLarge { most_bytes },
            BodyFault::TooSlow { timeout } => Self::TooSlow { timeout },
            BodyFault::Unreadable(cause) => Self::Body { cause },
        }
    }
}

impl From<DraftError> for BadInput {
    fn from(error: DraftError) -> Self {
        Self::invalid(error.field(), error)
    }
}

impl Display for BadInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing { parameter } => write!(f, "Missing parameter '{parameter}'."),
            Self::Invalid { parameter, cause } => {
                write!(f, "Invalid parameter '{parameter}': {cause}.")
            }
            Self::Body { cause } => write!(f, "Invalid body: {cause}."),
            Self::TooLarge { most_bytes } => {
                write!(f, "The body is larger than the limit of {most_bytes} bytes.")
            }
            Self::TooSlow { timeout } => write!(f, "The body did not arrive within {timeout}."),
        }
    }
}
