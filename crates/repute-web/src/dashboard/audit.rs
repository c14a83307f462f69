//! The audit trail, on screen and as a file.

use std::sync::Arc;

use askama::Template;
use repute_core::account::Feature;
use repute_core::audit::{Action, Actor, Event, Filter};
use repute_core::{AuditId, Period, Timestamp};

use crate::form::{Fields, Problem};
use crate::paging::{Pager, TO_READ, all_rows};
use crate::visit::render;
use crate::{Answer, Visit, download, filters};

#[derive(Template)]
#[template(path = "dashboard/audit.html")]
struct AuditPage<'a> {
    visit: &'a Visit,
    events: Vec<(AuditId, Event)>,
    pager: Pager,
}

pub(super) async fn page(mut visit: Visit) -> Answer {
    let mut events = Vec::new();
    match filter(&visit.query) {
        Ok(filter) if visit.may_use(Feature::AuditTrail) => {
            events = visit.session()?.audit_trail(&filter, TO_READ).await?;
        }
        outcome => visit.problem = outcome.err(),
    }
    let pager = Pager::new(&visit, &mut events, |(id, _)| *id);
    render(AuditPage { visit: &visit, events, pager })
}

pub(super) async fn export(visit: Visit) -> Answer {
    visit.caller.member_with(Feature::AuditTrail)?;
    let filter = filter(&visit.query)?;
    let events = all_rows(
        Arc::clone(visit.session()?),
        |(id, _): &(AuditId, Event)| *id,
        move |session, before, most| async move {
            session.audit_trail(&Filter { before, ..filter }, most).await
        },
    );
    let header = ["time", "actor", "address", "action", "detail"];
    download::csv("repute-audit.csv", header, events, |(_, event)| {
        let Event { at, actor, address, action, detail } = event;
        let address = address.map(|address| address.to_string()).unwrap_or_default();
        [at.to_string(), actor.to_string(), address, action.to_string(), detail]
    })
}

fn filter(query: &Fields) -> Result<Filter, Problem> {
    let day = |name| {
        let start = |day: String| format!("{day}T00:00:00Z").parse::<Timestamp>();
        let day = query.optional(name)?.map(start).transpose();
        day.map_err(|_| Problem::at(name, "write the day as 2026-01-31"))
    };
    Ok(Filter {
        action: query.optional("action")?,
        actor: query.optional("actor")?,
        address: query.optional("address")?,
        from: day("from")?,
        until: day("to")?.map(|last| last.plus(Period::DAY)),
        before: query.optional("before")?,
    })
}
