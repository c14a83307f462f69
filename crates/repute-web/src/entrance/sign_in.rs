use askama::Template;
use axum::Extension;
use axum::response::{IntoResponse, Redirect};
use repute_core::account::Registration;
use repute_engine::{AccountError, Entrance};

use crate::access::{ADMINISTRATION, DASHBOARD};
use crate::cookie::NewToken;
use crate::done::Done;
use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "entrance/sign_in.html")]
struct SignInPage<'a> {
    visit: &'a Visit,
}

pub(super) async fn page(visit: Visit) -> Answer {
    render(SignInPage { visit: &visit })
}

pub(super) async fn sign_in(visit: Visit) -> Answer {
    let (email, password) = (visit.fields.required("email")?, visit.fields.text("password"));
    enter(&visit, visit.engine().sign_in(visit.origin.address, &email, password).await?)
}

#[derive(Template)]
#[template(path = "entrance/code.html")]
struct CodePage<'a> {
    visit: &'a Visit,
}

pub(super) async fn code_page(visit: Visit) -> Answer {
    render(CodePage { visit: &visit })
}

pub(super) async fn enter_code(visit: Visit) -> Answer {
    let (token, code) =
        (visit.origin.token.ok_or(AccountError::Lapsed)?, visit.fields.text("code"));
    enter(&visit, visit.engine().enter_code(visit.origin.address, token, code).await?)
}

fn enter(visit: &Visit, entrance: Entrance) -> Answer {
    let target = if entrance.awaits_code {
        format!("/sign-in/code?{}", visit.query.encode_without(&["done"]))
    } else {
        destination(visit.query.text("next")).into()
    };
    Ok((Extension(NewToken(Some(entrance.token))), Redirect::to(&target)).into_response())
}

/// Only a page that needs a sign-in, so that no link can lead through ours to another site.
fn destination(next: &str) -> &str {
    let is_ours = next.starts_with(DASHBOARD) || next.starts_with(ADMINISTRATION);
    if is_ours && next.bytes().all(|byte| byte.is_ascii_graphic()) { next } else { DASHBOARD }
}

pub(super) async fn sign_out(visit: Visit) -> Answer {
    // Without the database the session cannot be ended, and the visitor has to know that.
    if let Some(token) = visit.origin.token
        && let Some(session) = visit.engine().session(visit.origin.address, token).await?
    {
        session.sign_out().await?;
    }
    Ok((Extension(NewToken(None)), Done::SignedOut.then_show("/sign-in")).into_response())
}
