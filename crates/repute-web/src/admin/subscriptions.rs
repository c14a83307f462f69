//! The forms of the sources' page that concern subscriptions.

use axum::response::{IntoResponse, Redirect};
use repute_core::subscription::{Feed, Offer, Subscription};
use repute_engine::Shrink;

use super::sources::confidence;
use crate::done::Done;
use crate::{Answer, Failure, Visit};

const PAGE: &str = "/admin/sources";

pub(super) async fn subscribe(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let wanted = Subscription {
        name: fields.required("name")?,
        url: fields.required("url")?,
        content: fields.required("content")?,
        every: fields.required("every")?,
        lifetime: fields.required("expires")?,
        confidence: confidence(&visit)?,
        categories: fields.optional("categories")?.unwrap_or_default(),
    };
    show(&visit.admin()?.subscribe(&wanted, &visit.settings().import).await?)
}

pub(super) async fn pick(visit: Visit) -> Answer {
    let wanted = Offer::subscription_to(visit.fields.text("name")).ok_or(Failure::NotFound)?;
    show(&visit.admin()?.subscribe(&wanted, &visit.settings().import).await?)
}

pub(super) async fn refresh(visit: Visit) -> Answer {
    fetch(visit, Shrink::Hold).await
}

pub(super) async fn accept_shrink(visit: Visit) -> Answer {
    fetch(visit, Shrink::Accept).await
}

async fn fetch(visit: Visit, shrink: Shrink) -> Answer {
    let name = visit.fields.required("name")?;
    show(&visit.admin()?.refresh(&name, &visit.settings().import, shrink).await?)
}

/// The page itself says why a list was not taken.
fn show(feed: &Feed) -> Answer {
    match feed.state.problem {
        None => Done::Fetched.then_show(PAGE),
        Some(_) => Ok(Redirect::to(PAGE).into_response()),
    }
}
