//! The ledger of messages that were paid for elsewhere.

use std::num::NonZeroU32;

use askama::Template;
use repute_core::BundleId;
use repute_core::account::Email;
use repute_core::relay::{Bundle, Channel};

use crate::done::Done;
use crate::form::Problem;
use crate::paging::{Pager, TO_READ};
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const PAGE: &str = "/admin/bundles";

#[derive(Template)]
#[template(path = "admin/bundles.html")]
struct BundlesPage<'a> {
    visit: &'a Visit,
    ledger: Vec<(Bundle, Option<Email>)>,
    pager: Pager,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let mut ledger = visit.admin()?.ledger(visit.query.optional("before")?, TO_READ).await?;
    let pager = Pager::new(&visit, &mut ledger, |(bundle, _)| bundle.id);
    render(BundlesPage { visit: &visit, ledger, pager })
}

pub(super) async fn credit(visit: Visit) -> Answer {
    let (email, channel) = (visit.fields.required("email")?, visit.fields.required("channel")?);
    let messages = visit.fields.required::<NonZeroU32>("messages");
    let messages =
        messages.map_err(|_| Problem::at("messages", "give a whole number of at least 1"))?;
    visit.admin()?.credit_bundle(&email, channel, messages.get()).await?;
    Done::Saved.then_show(PAGE)
}

pub(super) async fn refund(visit: Visit, Id(id): Id<BundleId>) -> Answer {
    visit.admin()?.refund_bundle(id).await?;
    Done::Saved.then_show(PAGE)
}
