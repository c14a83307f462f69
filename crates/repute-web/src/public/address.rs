//! `/ip/{address}`. It never reads a comment.

use std::cmp::Reverse;

use askama::Template;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use repute_core::score::Assessment;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::{Address, Category, Network, Timestamp};
use repute_engine::{Check, Listing, Profile};

use super::explanation::explain;
use super::timeline::TimelineCard;
use super::{score, search};
use crate::filters::counted;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Failure, Visit};

#[derive(Template)]
#[template(path = "public/address.html")]
struct AddressPage<'a> {
    visit: &'a Visit,
    check: &'a Check,
    explanation: Vec<String>,
    unblocked_at: Option<Timestamp>,
    faded_at: Option<Timestamp>,
    /// Whether a granted dispute is all that there is to tell.
    is_cleared: bool,
    /// Its name, its points, and the most that it can give.
    terms: [(&'static str, f64, u8); 3],
    timeline: TimelineCard<'a>,
    /// Most severe first.
    categories: Vec<&'static Category>,
    listings: &'a [Listing],
    neighbours: Network,
    is_public: bool,
    /// A full check tells more than a public one: the witnesses, and why an address is protected.
    is_member: bool,
}

pub(super) async fn show(visit: Visit, typed: Result<Path<String>, PathRejection>) -> Answer {
    let Path(typed) = typed.map_err(|_| Failure::NotFound)?;
    let address: Address = match typed.parse() {
        Ok(address) => address,
        Err(cause) => return search::refuse(&visit, &typed, &Problem::new(cause)),
    };
    let Profile { check, unblocked_at, faded_at, cleared_at, listings, timeline } =
        visit.engine().profile(&visit.caller, address).await?;

    let mut categories = Vec::from_iter(check.categories.iter());
    categories.sort_by_key(|category| Reverse(category.severity));
    let assessment = &check.assessment;
    render(AddressPage {
        visit: &visit,
        check: &check,
        explanation: explain(&check, cleared_at, &visit),
        unblocked_at,
        faded_at,
        is_cleared: cleared_at.is_some()
            && check.last_reported.is_none()
            && check.protected_as.is_none(),
        terms: [
            (
                "Number and severity of reports",
                assessment.report_score,
                Assessment::MOST_FOR_REPORTS,
            ),
            ("Independent witnesses", assessment.diversity_score, Assessment::MOST_FOR_DIVERSITY),
            ("Seen by sensors", assessment.honeypot_bonus, Assessment::MOST_FOR_SENSORS),
        ],
        timeline: TimelineCard::new(timeline.as_ref()),
        categories,
        listings: &listings,
        neighbours: Network::around(address),
        is_public: !score::is_not_routable(&check),
        is_member: visit.caller.member().is_ok(),
    })
}
