//! `/ip/{address}/dispute`, where an owner proves control, and the page of a dispute's own link.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use repute_core::account::Token;
use repute_core::dispute::{Decision, Dispute, DisputeLink, Remark, scope};
use repute_core::relay::Channel;
use repute_core::{Address, Network};
use repute_engine::DisputeError;

use crate::done::Done;
use crate::entrance::token;
use crate::form::Problem;
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Failure, Visit};

#[derive(Template)]
#[template(path = "public/dispute.html")]
struct DisputePage<'a> {
    visit: &'a Visit,
    address: Address,
    scope: Network,
    /// Why it cannot be disputed now.
    obstacle: Option<String>,
    is_from_there: bool,
}

pub(super) async fn page(visit: Visit, Id(address): Id<Address>) -> Answer {
    let obstacle = match visit.engine().may_dispute(&visit.caller, address).await {
        Err(DisputeError::Refused(error)) => return Err(error.into()),
        outcome => outcome.err().map(|cause| Problem::new(cause).message),
    };
    let scope = scope(address);
    let is_from_there = visit.sender.is_some_and(|sender| scope.contains(sender));
    render(DisputePage { visit: &visit, address, scope, obstacle, is_from_there })
}

pub(super) async fn file(visit: Visit, Id(address): Id<Address>) -> Answer {
    let statement = visit.fields.required("statement")?;
    to_outcome(visit.engine().dispute_from(visit.sender, address, statement).await?)
}

pub(super) async fn mail(visit: Visit, Id(address): Id<Address>) -> Answer {
    visit.diagnostics().mail_abuse_contact(&visit.caller, address).await?;
    Done::ContactMailed.then_show(format_args!("/ip/{address}/dispute"))
}

#[derive(Template)]
#[template(path = "public/dispute_link.html")]
struct LinkPage<'a> {
    visit: &'a Visit,
    /// `None` if it does not work.
    link: Option<DisputeLink>,
}

#[derive(Template)]
#[template(path = "public/dispute_outcome.html")]
struct OutcomePage<'a> {
    visit: &'a Visit,
    dispute: Dispute,
    url: String,
}

/// A token leads to the form until its dispute is filed, and to the outcome from then on.
pub(super) async fn link_page(visit: Visit) -> Answer {
    if let Ok(token) = token(&visit) {
        if let Some(dispute) = visit.engine().dispute(token).await? {
            let url = Dispute::url(visit.public_url(), token);
            return render(OutcomePage { visit: &visit, dispute, url });
        }
        if let link @ Some(_) = visit.engine().dispute_link(token).await? {
            return render(LinkPage { visit: &visit, link });
        }
    }
    Ok((StatusCode::GONE, render(LinkPage { visit: &visit, link: None })?).into_response())
}

pub(super) async fn file_by_link(visit: Visit) -> Answer {
    let token = token(&visit)?;
    visit.engine().dispute_by_link(token, visit.fields.required("statement")?).await?;
    to_outcome(token)
}

fn to_outcome(token: Token) -> Answer {
    Ok(Redirect::to(&format!("{}?token={}", Dispute::PATH, token.expose())).into_response())
}

impl From<DisputeError> for Failure {
    fn from(error: DisputeError) -> Self {
        let status = match error {
            DisputeError::Refused(error) => return error.into(),
            DisputeError::NotProven(_) => StatusCode::FORBIDDEN,
            DisputeError::Registry(_) => StatusCode::BAD_GATEWAY,
            DisputeError::NothingToDispute
            | DisputeError::Barred(_)
            | DisputeError::NoAbuseContact(_)
            | DisputeError::AlreadyMailed => StatusCode::CONFLICT,
        };
        Problem::new(error).with_status(status).into()
    }
}
