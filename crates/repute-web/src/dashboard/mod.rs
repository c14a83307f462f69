//! An account's own pages. The gate lets in only those who are signed in.

mod account;
mod audit;
mod bans;
mod brand;
mod email;
mod export;
mod keys;
mod overview;
mod relay;
mod report;
mod reports;
mod security;
mod sites;
mod standing;
mod watches;
mod withdraw;

use repute_core::account::Email;

use crate::Routes;

pub(crate) fn routes(routes: Routes) -> Routes {
    routes
        .get("/dashboard", overview::page)
        .get("/dashboard/keys", keys::page)
        .post("/dashboard/keys", keys::create)
        .post("/dashboard/keys/revoke", keys::revoke)
        .post("/dashboard/keys/withdraw", withdraw::sent)
        .get("/dashboard/set-up", keys::set_up_page)
        .get("/dashboard/reports", reports::page)
        .get("/dashboard/reports/export", reports::export)
        .post("/dashboard/reports/withdraw", withdraw::report)
        .post("/dashboard/reports/withdraw-address", withdraw::address)
        .get("/dashboard/report", report::page)
        .post("/dashboard/report", report::report)
        .post("/dashboard/report/upload", report::upload)
        .get("/dashboard/standing", standing::page)
        .get("/dashboard/bans", bans::page)
        .post("/dashboard/bans", bans::allow)
        .post("/dashboard/bans/remove", bans::disallow)
        .get("/dashboard/bans/policies/{id}", bans::policy_page)
        .post("/dashboard/bans/policies/{id}", bans::save_policy)
        .get("/dashboard/watches", watches::page)
        .post("/dashboard/watches", watches::watch)
        .post("/dashboard/watches/remove", watches::unwatch)
        .post("/dashboard/watches/webhook", watches::set_webhook)
        .post("/dashboard/watches/test-webhook", watches::test_webhook)
        .post("/dashboard/watches/remove-webhook", watches::remove_webhook)
        .get("/dashboard/sites", sites::page)
        .post("/dashboard/sites/remove", sites::remove)
        .get("/dashboard/relay", relay::page)
        .get("/dashboard/audit", audit::page)
        .get("/dashboard/audit/export", audit::export)
        .get("/dashboard/brand", brand::page)
        .post("/dashboard/brand", brand::save)
        .post("/dashboard/brand/remove", brand::remove)
        .get("/dashboard/brand/theme.css", brand::theme)
        .get("/dashboard/brand/logo", brand::logo)
        .get("/dashboard/security", security::page)
        .post("/dashboard/security/password", security::change_password)
        .post("/dashboard/security/sign-out-others", security::sign_out_others)
        .post("/dashboard/security/remove-authenticator", security::remove_authenticator)
        .get("/dashboard/security/authenticator", security::authenticator_page)
        .post("/dashboard/security/authenticator", security::add_authenticator)
        .get("/dashboard/account", account::page)
        .post("/dashboard/account/change-email", email::ask)
        .get(Email::CONFIRMATION_PATH, email::page)
        .post(Email::CONFIRMATION_PATH, email::confirm)
        .post("/dashboard/account/export", export::export)
        .post("/dashboard/account/delete", account::delete)
}
