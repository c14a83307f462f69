//! One account.

use askama::Template;
use repute_core::account::{Account, Email, Key, Role, Site, Standing};
use repute_core::relay::Channel;
use repute_core::{AccountId, KeyId};
use repute_engine::{AccountDetails, Admin, TermsChange};

use super::LinkPage;
use crate::done::Done;
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Failure, Visit, filters};

#[derive(Template)]
#[template(path = "admin/account.html")]
struct AccountPage<'a> {
    visit: &'a Visit,
    path: String,
    account: Account,
    has_password: bool,
    has_authenticator: bool,
    keys: Vec<Key>,
    sites: Vec<Site>,
    balances: Vec<(Channel, i64)>,
}

pub(super) async fn page(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let admin = visit.admin()?;
    let AccountDetails { account, has_password, has_authenticator } =
        admin.account(id).await?.ok_or(Failure::NotFound)?;
    render(AccountPage {
        visit: &visit,
        path: path(id),
        keys: admin.keys(Some(&account.email)).await?,
        sites: admin.sites(&account.email).await?,
        balances: admin.bundles(&account.email).await?.1,
        account,
        has_password,
        has_authenticator,
    })
}

pub(super) async fn change(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let ((admin, email), fields) = (subject(&visit, id).await?, &visit.fields);
    let change = TermsChange {
        role: fields.optional("role")?,
        standing: fields.optional("standing")?,
        suspended: None,
        licences: fields.optional("licences")?,
        administrator: Some(fields.is_ticked("administrator")),
        disabled: Some(fields.is_ticked("disabled")),
        agreement: Some(fields.optional("agreement")?),
    };
    admin.change_account(&email, change).await?;
    Done::Saved.then_show(path(id))
}

pub(super) async fn reset(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    let link = admin.reset_link(&email, visit.public_url()).await?;
    render(LinkPage { visit: &visit, email, link, was_mailed: false, back: path(id) })
}

pub(super) async fn remove_authenticator(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.remove_authenticator(&email, visit.public_url()).await?;
    Done::Removed.then_show(path(id))
}

pub(super) async fn revoke_key(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let key: KeyId = visit.fields.required("key")?;
    visit.admin()?.revoke_key(&key.to_string()).await?;
    Done::Revoked.then_show(path(id))
}

pub(super) async fn remove(visit: Visit, Id(id): Id<AccountId>) -> Answer {
    let (admin, email) = subject(&visit, id).await?;
    admin.remove_account(&email).await?;
    Done::Removed.then_show("/admin/accounts")
}

pub(super) async fn subject(visit: &Visit, id: AccountId) -> Result<(Admin, Email), Failure> {
    let admin = match visit.fields.text("password") {
        "" => visit.admin()?,
        typed => visit.session()?.confirmed_admin(typed).await?.ok_or(Failure::NoAdministrator)?,
    };
    let email = admin.account(id).await?.ok_or(Failure::NotFound)?.account.email;
    Ok((admin, email))
}

fn path(id: AccountId) -> String {
    format!("/admin/accounts/{id}")
}
