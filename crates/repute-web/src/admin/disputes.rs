//! What waits for the operator's judgement: owners' disputes, and members' positive reports.

use askama::Template;
use repute_core::dispute::{Decision, Dispute, Remark};
use repute_core::report::Vouch;
use repute_core::{DisputeId, VouchId};
use repute_engine::{Case, Check};

use crate::done::Done;
use crate::filters::counted;
use crate::paging::{Pager, TO_READ};
use crate::public::score;
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Visit};

const QUEUE: &str = "/admin/disputes";
const CASES_SHOWN: usize = 20;

#[derive(Template)]
#[template(path = "admin/disputes.html")]
struct QueuePage<'a> {
    visit: &'a Visit,
    cases: Vec<(Case, Check)>,
    waiting: usize,
    vouches: Vec<Vouch>,
    pager: Pager,
}

pub(super) async fn queue(visit: Visit) -> Answer {
    let admin = visit.admin()?;
    let (cases, waiting) = admin.dispute_queue(CASES_SHOWN).await?;
    let cases = Vec::from_iter(cases.into_iter().map(|case| {
        let check = visit.engine().look_up(case.dispute.plea.address);
        (case, check)
    }));
    let mut vouches = admin.vouches(visit.query.optional("before")?, TO_READ).await?;
    let pager = Pager::new(&visit, &mut vouches, |vouch| vouch.id);
    render(QueuePage { visit: &visit, cases, waiting, vouches, pager })
}

pub(super) async fn decide(visit: Visit, Id(id): Id<DisputeId>) -> Answer {
    let (decision, note) = (visit.fields.required("decision")?, visit.fields.verbatim("note")?);
    let settings = &visit.engine().settings().disputes;
    visit.admin()?.decide_dispute(id, decision, note, settings).await?;
    match decision {
        Decision::Granted => Done::Granted.then_show(QUEUE),
        Decision::Refused => Done::Refused.then_show(QUEUE),
    }
}

pub(super) async fn dismiss_vouch(visit: Visit, Id(id): Id<VouchId>) -> Answer {
    visit.admin()?.dismiss_vouch(id).await?;
    Done::Removed.then_show(QUEUE)
}

#[derive(Template)]
#[template(path = "admin/decided.html")]
struct DecidedPage<'a> {
    visit: &'a Visit,
    disputes: Vec<Dispute>,
    pager: Pager,
}

pub(super) async fn decided(visit: Visit) -> Answer {
    let before = visit.query.optional("before")?;
    let mut disputes = visit.admin()?.decided_disputes(before, TO_READ).await?;
    let pager = Pager::new(&visit, &mut disputes, |dispute| dispute.id);
    render(DecidedPage { visit: &visit, disputes, pager })
}
