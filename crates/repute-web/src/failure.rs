//! Every way in which a page is refused, in words for people.

use askama::Template;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use repute_engine::{AccountError, AdminError, Error};

use crate::form::Problem;
use crate::visit::render;
use crate::{Visit, filters};

/// What a handler returns.
pub(crate) type Answer = Result<Response, Failure>;

#[derive(Debug, Clone)]
pub(crate) enum Failure {
    /// The gate shows a form's page again, with the problem and what was typed.
    Invalid(Problem),
    Refused(Error),
    /// The form did not come from this browser's own page.
    Forged,
    NoAdministrator,
    NotFound,
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage<'a> {
    visit: &'a Visit,
    status: u16,
    title: &'static str,
    message: String,
}

impl Failure {
    /// Words the failure for the visitor, and logs a cause that is not theirs to see.
    pub(crate) fn render(&self, visit: &Visit) -> Response {
        let (status, title, message) = self.describe(visit);
        let page = render(FailurePage { visit, status: status.as_u16(), title, message });
        let mut response = (status, page.unwrap_or_else(|_| title.into_response())).into_response();
        if let Self::Refused(Error::Exhausted(allowance)) = self {
            response.headers_mut().insert(RETRY_AFTER, allowance.retry_after(visit.now()).into());
        } else if status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(RETRY_AFTER, Error::SHORTLY.into());
        }
        response
    }

    fn describe(&self, visit: &Visit) -> (StatusCode, &'static str, String) {
        use StatusCode as Status;
        let request_id = visit.origin.request_id;
        let said = |status, title, message: &str| (status, title, message.to_owned());
        match self {
            Self::Invalid(problem) => said(problem.status, "That did not work", &problem.message),
            Self::NotFound => said(
                Status::NOT_FOUND,
                "There is no such page",
                "The link may be old, or the address mistyped.",
            ),
            Self::NoAdministrator => said(
                Status::FORBIDDEN,
                "For administrators only",
                "Your account cannot administer this service.",
            ),
            Self::Forged => said(
                Status::FORBIDDEN,
                "This form has expired",
                "Nothing was changed. Go back, reload the page and send it again. Forms need cookies.",
            ),
            Self::Refused(Error::Unauthorized) => said(
                Status::FORBIDDEN,
                "Please sign in",
                "You are not signed in, or your session has ended. Nothing was changed.",
            ),
            Self::Refused(Error::Forbidden(feature)) => (
                Status::FORBIDDEN,
                "Not in your plan",
                format!(
                    "This needs the {} plan. The operator can change yours.",
                    feature.least_role()
                ),
            ),
            Self::Refused(Error::Exhausted(allowance)) => (
                Status::TOO_MANY_REQUESTS,
                "You have reached the limit",
                format!(
                    "The limit of {} leaves no room for this. It starts again {}.",
                    filters::grouped(allowance.limit),
                    visit.relative(allowance.resets_at),
                ),
            ),
            Self::Refused(error @ (Error::TooManyDownloads | Error::Relay(_))) => {
                (Status::TOO_MANY_REQUESTS, "Not now", Problem::new(error).message)
            }
            Self::Refused(error @ (Error::Loading | Error::Overloaded | Error::Unavailable(_))) => {
                if let Error::Unavailable(cause) = error {
                    tracing::debug!(%request_id, cause, "a page was refused");
                }
                let cause = Problem::new(error).message;
                (
                    Status::SERVICE_UNAVAILABLE,
                    "Back shortly",
                    format!("{cause} Try again in a moment."),
                )
            }
            Self::Refused(Error::Internal(cause)) => {
                tracing::error!(%request_id, cause, "a page failed");
                (
                    Status::INTERNAL_SERVER_ERROR,
                    "Something went wrong on our side",
                    format!("The operator finds the cause in the log, under {request_id}."),
                )
            }
        }
    }
}

/// The gate renders it, since that takes the visit.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (axum::Extension(self), ()).into_response()
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<AccountError> for Failure {
    fn from(error: AccountError) -> Self {
        Self::Invalid(match error {
            AccountError::Service(error) => return error.into(),
            AccountError::NotFound => return Self::NotFound,
            AccountError::WrongPassword => Problem::at("password", error),
            AccountError::SameEmail => Problem::at("email", error),
            AccountError::Webhook(_) => Problem::at("url", error),
            AccountError::WrongCode => Problem::at("code", error),
            AccountError::Throttled { .. } => {
                Problem::new(error).with_status(StatusCode::TOO_MANY_REQUESTS)
            }
            AccountError::Disabled | AccountError::RegistrationClosed => {
                Problem::new(error).with_status(StatusCode::FORBIDDEN)
            }
            _ => Problem::new(error),
        })
    }
}

impl From<AdminError> for Failure {
    fn from(error: AdminError) -> Self {
        match error {
            AdminError::Store(error) => Self::Refused(error.into()),
            AdminError::Service(error) => Self::Refused(error),
            AdminError::NoEntropy(error) => Self::Refused(error.into()),
            AdminError::TooManyLicences(_) => Problem::at("licences", error).into(),
            AdminError::NeedsPassword => Problem::at("password", error).into(),
            AdminError::AccountExists(_) | AdminError::NoSuchAccount(_) => {
                Problem::at("email", error).into()
            }
            AdminError::RegistrationClosed => {
                Problem::new(error).with_status(StatusCode::FORBIDDEN).into()
            }
            AdminError::Interval(_) => Problem::at("every", error).into(),
            _ => Problem::new(error).into(),
        }
    }
}

impl From<askama::Error> for Failure {
    fn from(error: askama::Error) -> Self {
        Self::Refused(Error::Internal(error.to_string()))
    }
}
