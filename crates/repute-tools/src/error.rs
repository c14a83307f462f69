use std::fmt::Display;
use std::path::PathBuf;

use repute_net::http::HttpError;

use crate::Finding;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadParameter {
    #[error("Missing parameter '{0}'.")]
    Missing(&'static str),
    #[error("Invalid parameter '{parameter}': {cause}.")]
    Invalid { parameter: &'static str, cause: String },
}

impl BadParameter {
    pub fn invalid(parameter: &'static str, cause: impl Display) -> Self {
        Self::Invalid { parameter, cause: cause.to_string() }
    }
}

/// Why a diagnostic has no verdict.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ToolError {
    /// The network showed the parameter to be unusable: a name without an address, or a target
    /// that the fetch rules refuse.
    #[error(transparent)]
    BadParameter(#[from] BadParameter),
    #[error("cannot look up {question}: {cause}")]
    Dns { question: String, cause: String },
    #[error(transparent)]
    Http(#[from] HttpError),
    /// Another service answered, and its answer is of no use.
    #[error("{0}")]
    Upstream(String),
    /// A mail check has its record, but not all that the record leads to.
    #[error("{0}")]
    Unfinished(String),
    /// The request has used up its time, queries, DNS bytes or fetches.
    #[error("gave up after {0}")]
    Exhausted(String),
    #[error("internal error: {0}")]
    Internal(String),
}

impl ToolError {
    /// A word for the cause that never changes.
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadParameter(BadParameter::Missing(_)) => "rest_missing_callback_param",
            Self::BadParameter(BadParameter::Invalid { .. }) => "rest_invalid_param",
            Self::Dns { .. } | Self::Http(HttpError::Dns { .. }) => "dns_lookup_failed",
            Self::Http(_) => "fetch_failed",
            Self::Upstream(_) => "upstream_failed",
            Self::Unfinished(_) => Finding::COULD_NOT_CHECK,
            Self::Exhausted(_) => "check_abandoned",
            Self::Internal(_) => "internal_error",
        }
    }
}

/// A data file of the operator's that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause}", .file.display())]
pub struct SetupError {
    pub file: PathBuf,
    pub cause: String,
}
