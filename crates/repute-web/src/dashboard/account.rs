//! The account's plan, and leaving.

use askama::Template;
use axum::Extension;
use axum::response::IntoResponse;
use repute_core::account::{Account, Feature, Role, Terms};

use crate::cookie::NewToken;
use crate::done::Done;
use crate::visit::render;
use crate::{Answer, Visit, filters};

/// What tells the plans apart, beside their quotas.
const FEATURES: [(&str, Feature); 7] = [
    ("Blacklists", Feature::Blacklist),
    ("Bulk check", Feature::BulkCheck),
    ("Trends and report details", Feature::Trends),
    ("Mail and SMS relay", Feature::Relay),
    ("Audit trail", Feature::AuditTrail),
    ("White-label", Feature::WhiteLabel),
    ("Bulk report", Feature::BulkReport),
];

#[derive(Template)]
#[template(path = "dashboard/account.html")]
struct AccountPage<'a> {
    visit: &'a Visit,
    account: &'a Account,
    /// Each role, as this account would have it.
    plans: Vec<Terms>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let account = visit.session()?.account();
    let plans = Role::ALL.iter().map(|&role| Terms { role, ..account.terms }).collect();
    render(AccountPage { visit: &visit, account, plans })
}

pub(super) async fn delete(visit: Visit) -> Answer {
    visit.session()?.delete_account(visit.fields.text("password")).await?;
    Ok((Extension(NewToken(None)), Done::AccountDeleted.then_show("/sign-in")).into_response())
}
