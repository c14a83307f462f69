//! How far the account's reports are trusted, and how a new one earns more.

use askama::Template;
use repute_core::account::Standing;
use repute_core::earning::Earning;
use repute_engine::Reporter;

use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "dashboard/standing.html")]
struct StandingPage<'a> {
    visit: &'a Visit,
    rules: &'a Earning,
    reporter: Reporter,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let reporter = visit.session()?.standing().await?;
    render(StandingPage { visit: &visit, rules: &visit.engine().settings().standing, reporter })
}
