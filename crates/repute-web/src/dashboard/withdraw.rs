//! Taking reports back.

use repute_core::Withdrawal;
use repute_engine::Withdrawn;
use repute_formats::parse_date;

use crate::done::Done;
use crate::form::Problem;
use crate::{Answer, Visit};

pub(super) async fn report(visit: Visit) -> Answer {
    let what = Withdrawal::Report(visit.fields.required("report")?);
    withdraw(&visit, what, "/dashboard/reports").await
}

pub(super) async fn address(visit: Visit) -> Answer {
    let what = Withdrawal::Address(visit.fields.required("ip")?);
    withdraw(&visit, what, "/dashboard/reports").await
}

pub(super) async fn sent(visit: Visit) -> Answer {
    let key = visit.fields.required("key")?;
    let since = parse_date(&visit.fields.required::<String>("since")?, None)
        .map_err(|cause| Problem::at("since", cause))?;
    withdraw(&visit, Withdrawal::Sent { key, since }, "/dashboard/keys").await
}

async fn withdraw(visit: &Visit, what: Withdrawal, page: &str) -> Answer {
    let done = match visit.engine().withdraw(&visit.session()?.caller(), what).await? {
        Withdrawn { reports: 0, .. } => Done::NothingToWithdraw,
        Withdrawn { pending: true, .. } => Done::Withdrawing,
        Withdrawn { pending: false, .. } => Done::Withdrawn,
    };
    done.then_show(page)
}
