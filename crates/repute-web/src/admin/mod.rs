//! The operator's pages. The gate lets in only administrators.

mod account;
mod accounts;
mod backtest;
mod bundles;
mod disputes;
mod first_steps;
mod invitations;
mod protection;
mod reporters;
mod sources;
mod subscriptions;

use askama::Template;
use repute_core::account::Email;

use crate::{Routes, Visit};

pub(crate) fn routes(routes: Routes) -> Routes {
    routes
        .get("/admin", first_steps::page)
        .get("/admin/accounts", accounts::page)
        .post("/admin/accounts/add", accounts::add)
        .get("/admin/accounts/{id}", account::page)
        .post("/admin/accounts/{id}/terms", account::change)
        .post("/admin/accounts/{id}/reset", account::reset)
        .post("/admin/accounts/{id}/remove-authenticator", account::remove_authenticator)
        .post("/admin/accounts/{id}/revoke-key", account::revoke_key)
        .post("/admin/accounts/{id}/remove", account::remove)
        .get("/admin/reporters", reporters::page)
        .post("/admin/reporters/{id}/approve", reporters::approve)
        .post("/admin/reporters/{id}/decline", reporters::decline)
        .post("/admin/reporters/{id}/suspend", reporters::suspend)
        .post("/admin/reporters/{id}/reinstate", reporters::reinstate)
        .get("/admin/invitations", invitations::page)
        .post("/admin/invitations", invitations::invite)
        .post("/admin/invitations/{id}/revoke", invitations::revoke)
        .get("/admin/protected", protection::page)
        .post("/admin/protected", protection::protect)
        .post("/admin/protected/remove", protection::unprotect)
        .get("/admin/disputes", disputes::queue)
        .get("/admin/disputes/decided", disputes::decided)
        .post("/admin/disputes/{id}", disputes::decide)
        .post("/admin/vouches/{id}/dismiss", disputes::dismiss_vouch)
        .get("/admin/sources", sources::page)
        .post("/admin/sources", sources::import)
        .post("/admin/sources/remove", sources::remove)
        .post("/admin/sources/subscribe", subscriptions::subscribe)
        .post("/admin/sources/pick", subscriptions::pick)
        .post("/admin/sources/refresh", subscriptions::refresh)
        .post("/admin/sources/accept", subscriptions::accept_shrink)
        .get("/admin/backtest", backtest::page)
        .get("/admin/bundles", bundles::page)
        .post("/admin/bundles", bundles::credit)
        .post("/admin/bundles/{id}/refund", bundles::refund)
}

/// Shows a link that sets a password. It is kept nowhere, so there is no redirect to this page.
#[derive(Template)]
#[template(path = "admin/link.html")]
struct LinkPage<'a> {
    visit: &'a Visit,
    email: Email,
    link: String,
    was_mailed: bool,
    back: String,
}
