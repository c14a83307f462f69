//! Reporters' records, proposals and suspensions.

use askama::Template;
use repute_core::AccountId;
use repute_core::earning::{Earning, Record};
use repute_engine::Reporter;

use super::account::subject;
use crate::done::Done;
use crate::paging::{Pager, TO_READ};
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const PATH: &str = "/admin/reporters";
const PROPOSALS_SHOWN: usize = 20;

#[derive(Template)]
#[template(path = "admin/reporters.html")]
struct ReportersPage<'a> {
    visit: &'a Visit,
    rules: &'a Earning,
    proposed: Vec<Reporter>,
    reporters: Vec<Reporter>,
    pager: Pager,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (admin, rules) = (visit.admin()?, &visit.engine().settings().standing);
    let (text, before) = (visit.query.text("q").trim(), visit.query.optional("before")?);
    let mut accounts = admin.find_accounts(text, before, TO_READ).await?;
    let pager = Pager::new(&visit, &mut accounts, |account| account.id);
    let proposed = admin.proposed(rules, PROPOSALS_SHOWN).await?;
    let reporters = admin.reporters(accounts, rules).await?;
    render(ReportersPage { visit: &visit, rules, proposed, reporters, pager })
}

pub(super) async fn approve(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.approve(&email).await?;
    Done::Reweighing.then_show(PATH)
}

pub(super) async fn decline(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.decline(&email).await?;
    Done::Saved.then_show(PATH)
}

pub(super) async fn suspend(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.set_suspended(&email, true).await?;
    Done::Reweighing.then_show(PATH)
}

pub(super) async fn reinstate(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.set_suspended(&email, false).await?;
    Done::Reweighing.then_show(PATH)
}
