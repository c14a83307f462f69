use askama::Template;
use repute_core::Network;
use repute_core::protected::{self, ProtectedRange};

use crate::done::Done;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit};

const PAGE: &str = "/admin/protected";

#[derive(Template)]
#[template(path = "admin/protection.html")]
struct ProtectionPage<'a> {
    visit: &'a Visit,
    own: Vec<ProtectedRange>,
    built_in: Vec<ProtectedRange>,
    subscribed: Vec<ProtectedRange>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let shipped = Vec::from_iter(protected::built_in());
    let ranges = visit.admin()?.protected_ranges().await?;
    let (built_in, own) = ranges.into_iter().partition(|range| shipped.contains(range));
    let subscribed = visit.admin()?.subscribed_ranges().await?;
    render(ProtectionPage { visit: &visit, own, built_in, subscribed })
}

pub(super) async fn protect(visit: Visit) -> Answer {
    let (range, reason) = (visit.fields.required("range")?, visit.fields.required("reason")?);
    refuse_slips(range)?;
    visit.admin()?.protect(&ProtectedRange { range, reason }).await?;
    Done::Saved.then_show(PAGE)
}

/// On a form, a vast range is most likely a slip, which would quietly empty every list.
fn refuse_slips(range: Network) -> Result<(), Problem> {
    const HINT: &str = "if that is meant, use `repute protect add`";
    if range.is_vast() {
        return Err(Problem::at(
            "range",
            format!("{range} is a large part of the internet; {HINT}"),
        ));
    }
    Ok(())
}

pub(super) async fn unprotect(visit: Visit) -> Answer {
    let wider = visit.admin()?.unprotect(visit.fields.required("range")?).await?;
    wider.map_or(Done::Removed, |_| Done::StillProtected).then_show(PAGE)
}
