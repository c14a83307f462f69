//! The forms that mail a link, and the page that the link opens.

use askama::Template;
use axum::http::StatusCode;
use repute_core::account::{Link, NewPassword, Purpose, Registration, Token};
use repute_core::relay::Channel;
use repute_engine::AccountError;

use crate::done::Done;
use crate::visit::render;
use crate::{Answer, Failure, Visit, filters};

#[derive(Template)]
#[template(path = "entrance/register.html")]
struct RegisterPage<'a> {
    visit: &'a Visit,
}

pub(super) async fn register_page(visit: Visit) -> Answer {
    render(RegisterPage { visit: &visit })
}

pub(super) async fn register(visit: Visit) -> Answer {
    visit.engine().register(visit.origin.address, &visit.fields.required("email")?).await?;
    Done::LinkSent.then_show("/register")
}

#[derive(Template)]
#[template(path = "entrance/reset.html")]
struct ResetPage<'a> {
    visit: &'a Visit,
}

pub(super) async fn reset_page(visit: Visit) -> Answer {
    render(ResetPage { visit: &visit })
}

pub(super) async fn reset(visit: Visit) -> Answer {
    visit.engine().ask_for_reset(visit.origin.address, &visit.fields.required("email")?).await?;
    Done::ResetAsked.then_show("/reset")
}

#[derive(Template)]
#[template(path = "entrance/password.html")]
struct PasswordPage<'a> {
    visit: &'a Visit,
    /// `None` if it does not work.
    link: Option<Link>,
}

pub(super) async fn password_page(visit: Visit) -> Answer {
    let link = async { visit.engine().link(token(&visit)?).await };
    match link.await {
        Ok(link) => render(PasswordPage { visit: &visit, link: Some(link) }),
        Err(AccountError::DeadLink) => {
            let mut page = render(PasswordPage { visit: &visit, link: None })?;
            *page.status_mut() = StatusCode::GONE;
            Ok(page)
        }
        Err(error) => Err(Failure::from(error)),
    }
}

pub(super) async fn choose_password(visit: Visit) -> Answer {
    let password = visit.fields.verbatim("new_password")?;
    visit.engine().choose_password(visit.origin.address, token(&visit)?, password).await?;
    Done::PasswordSet.then_show("/sign-in")
}

pub(crate) fn token(visit: &Visit) -> Result<Token, AccountError> {
    visit.query.text("token").trim().parse().map_err(|_| AccountError::DeadLink)
}
