//! A page for each diagnostic. Its form asks by the query, so that every result has a URL.

mod call;
mod marks;
mod pages;
mod results;

use askama::Template;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::IntoResponse;
use repute_core::quota::{Allowance, Limit};
use repute_engine::{Error, Meter, NoVerdict};
use repute_tools::tools::dns::DnsRecordType;
use repute_tools::tools::validate::MailCheck;
use repute_tools::{BadParameter, ToolError};

use self::call::Call;
use self::pages::{GROUPS, Page};
use self::results::Results;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Failure, Routes, Visit, filters};

#[derive(Template)]
#[template(path = "tools/index.html")]
struct IndexPage<'a> {
    visit: &'a Visit,
    allowance: Allowance,
}

#[derive(Template)]
#[template(path = "tools/tool.html")]
struct ToolPage<'a> {
    visit: &'a Visit,
    page: &'static Page,
    call: &'a Call,
    allowance: Allowance,
    shown: Shown<'a>,
}

/// What stands below the form.
enum Shown<'a> {
    Introduction,
    Results(Results<'a>),
    /// The cause of a look-up that failed.
    NotMade(String),
    Exhausted,
    Busy,
}

pub(crate) fn routes(routes: Routes) -> Routes {
    routes.get("/tools", index).get("/tools/{name}", tool)
}

async fn index(visit: Visit) -> Answer {
    render(IndexPage { visit: &visit, allowance: allowance(&visit) })
}

async fn tool(mut visit: Visit, name: Result<Path<String>, PathRejection>) -> Answer {
    let page = name.ok().and_then(|Path(name)| Page::named(&name)).ok_or(Failure::NotFound)?;
    let call = Call::read(page, &visit.query).ok_or(Failure::NotFound)?;
    let answer = if call.is_asked {
        Some(visit.diagnostics().run(&visit.caller, call.diagnostic, call.params.clone()).await)
    } else {
        None
    };

    let allowance = allowance(&visit);
    if let Some(Err(NoVerdict::Failed(ToolError::BadParameter(bad)))) = &answer {
        visit.problem = Some(problem(bad));
    }
    let mut wait = None;
    let (status, shown) = match &answer {
        None => (StatusCode::OK, Shown::Introduction),
        Some(Ok(outcome)) => (StatusCode::OK, Shown::Results(Results { visit: &visit, outcome })),
        Some(Err(NoVerdict::Failed(ToolError::BadParameter(_)))) => {
            (StatusCode::BAD_REQUEST, Shown::Introduction)
        }
        Some(Err(NoVerdict::Failed(ToolError::Internal(cause)))) => {
            return Err(Error::Internal(cause.clone()).into());
        }
        // That another server fails is what the visitor came to learn, and no fault of this page.
        Some(Err(NoVerdict::Failed(cause))) => {
            (StatusCode::OK, Shown::NotMade(Problem::new(cause).message))
        }
        Some(Err(NoVerdict::Refused(Error::Exhausted(_)))) => {
            wait = Some([(RETRY_AFTER, allowance.retry_after(visit.now()))]);
            (StatusCode::TOO_MANY_REQUESTS, Shown::Exhausted)
        }
        Some(Err(NoVerdict::Refused(Error::Overloaded))) => {
            wait = Some([(RETRY_AFTER, Error::SHORTLY)]);
            (StatusCode::SERVICE_UNAVAILABLE, Shown::Busy)
        }
        Some(Err(NoVerdict::Refused(error))) => return Err(error.clone().into()),
    };
    let page = render(ToolPage { visit: &visit, page, call: &call, allowance, shown })?;
    Ok((status, wait, page).into_response())
}

fn allowance(visit: &Visit) -> Allowance {
    visit.engine().allowance(&visit.caller, Meter::Tools)
}

fn problem(bad: &BadParameter) -> Problem {
    match bad {
        BadParameter::Missing(field) => Problem::at(field, "fill this in"),
        BadParameter::Invalid { parameter, cause } => Problem::at(parameter, cause),
    }
}

impl ToolPage<'_> {
    /// Whether one of these fields is filled in or at fault, and so must not be folded away.
    fn shows_any(&self, fields: &[&str]) -> bool {
        let at_fault = self.visit.problem.as_ref().and_then(|problem| problem.field);
        fields
            .iter()
            .any(|field| self.call.params.0.contains_key(*field) || at_fault == Some(field))
    }
}
