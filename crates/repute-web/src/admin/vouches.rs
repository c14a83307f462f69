//! Positive reports, which wait for the operator's judgement.

use askama::Template;
use repute_core::VouchId;
use repute_core::report::Vouch;

use crate::done::Done;
use crate::paging::{Pager, TO_READ};
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "admin/vouches.html")]
struct VouchesPage<'a> {
    visit: &'a Visit,
    vouches: Vec<Vouch>,
    pager: Pager,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let mut vouches = visit.admin()?.vouches(visit.query.optional("before")?, TO_READ).await?;
    let pager = Pager::new(&visit, &mut vouches, |vouch| vouch.id);
    render(VouchesPage { visit: &visit, vouches, pager })
}

pub(super) async fn dismiss(visit: Visit, Id(id): Id<VouchId>) -> Answer {
    visit.admin()?.dismiss_vouch(id).await?;
    Done::Removed.then_show("/admin/vouches")
}
