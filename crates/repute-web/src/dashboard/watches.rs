//! The account's watched ranges, their latest changes, and its webhook.

use askama::Template;
use repute_core::watch::{Watch, Webhook};
use repute_engine::settings::Watches;
use repute_engine::{StoredNotice, WatchError, Watched};
use repute_net::http::expose_secret;

use crate::done::Done;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const PAGE: &str = "/dashboard/watches";
const NOTICES_SHOWN: usize = 20;

#[derive(Template)]
#[template(path = "dashboard/watches.html")]
struct WatchesPage<'a> {
    visit: &'a Visit,
    limits: &'a Watches,
    watches: Vec<Watched>,
    notices: Vec<StoredNotice>,
    webhook: Option<Webhook>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (engine, session) = (visit.engine(), visit.session()?);
    render(WatchesPage {
        visit: &visit,
        limits: &engine.settings().watches,
        watches: engine.watches(&session.caller()).await?,
        notices: engine.notices(&session.caller(), NOTICES_SHOWN).await?,
        webhook: session.webhook().await?,
    })
}

pub(super) async fn watch(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let watch = Watch {
        range: fields.required("range")?,
        note: fields.optional("note")?,
        mail: fields.is_ticked("mail"),
    };
    match visit.engine().watch(&visit.session()?.caller(), &watch).await {
        Ok(()) => Done::Saved.then_show(PAGE),
        Err(WatchError::Service(error)) => Err(error.into()),
        Err(error) => Err(Problem::at("range", error).into()),
    }
}

pub(super) async fn unwatch(visit: Visit) -> Answer {
    visit.engine().unwatch(&visit.session()?.caller(), visit.fields.required("range")?).await?;
    Done::Removed.then_show(PAGE)
}

pub(super) async fn set_webhook(visit: Visit) -> Answer {
    visit.session()?.set_webhook(&visit.fields.required("url")?).await?;
    Done::Saved.then_show(PAGE)
}

pub(super) async fn test_webhook(visit: Visit) -> Answer {
    visit.session()?.test_webhook().await?;
    Done::Delivered.then_show(PAGE)
}

pub(super) async fn remove_webhook(visit: Visit) -> Answer {
    visit.session()?.remove_webhook().await?;
    Done::Removed.then_show(PAGE)
}
