//! Changing the account's mail address: the form that mails a link, and the page that it opens.

use askama::Template;
use axum::http::StatusCode;
use repute_core::account::Email;
use repute_engine::AccountError;

use crate::done::Done;
use crate::entrance::token;
use crate::visit::render;
use crate::{Answer, Visit};

const ACCOUNT: &str = "/dashboard/account";

#[derive(Template)]
#[template(path = "dashboard/email.html")]
struct EmailPage<'a> {
    visit: &'a Visit,
    /// `None` if the link does not work.
    new: Option<Email>,
}

pub(super) async fn ask(visit: Visit) -> Answer {
    let (password, new) = (visit.fields.text("password"), visit.fields.required("email")?);
    visit.session()?.ask_to_change_email(password, &new).await?;
    Done::LinkSent.then_show(ACCOUNT)
}

pub(super) async fn page(visit: Visit) -> Answer {
    let session = visit.session()?;
    let new = async { session.new_email(token(&visit)?).await };
    let (status, new) = match new.await {
        Err(AccountError::DeadLink) => (StatusCode::GONE, None),
        new => (StatusCode::OK, Some(new?)),
    };
    let mut page = render(EmailPage { visit: &visit, new })?;
    *page.status_mut() = status;
    Ok(page)
}

pub(super) async fn confirm(visit: Visit) -> Answer {
    visit.session()?.change_email(token(&visit)?).await?;
    Done::EmailChanged.then_show(ACCOUNT)
}
