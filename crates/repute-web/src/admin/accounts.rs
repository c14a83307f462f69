//! All accounts.

use askama::Template;
use repute_core::account::{Account, Role, Terms};

use crate::done::Done;
use crate::paging::{Pager, TO_READ};
use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "admin/accounts.html")]
struct AccountsPage<'a> {
    visit: &'a Visit,
    accounts: Vec<Account>,
    pager: Pager,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let (text, before) = (visit.query.text("q").trim(), visit.query.optional("before")?);
    let mut accounts = visit.admin()?.find_accounts(text, before, TO_READ).await?;
    let pager = Pager::new(&visit, &mut accounts, |account| account.id);
    render(AccountsPage { visit: &visit, accounts, pager })
}

pub(super) async fn add(visit: Visit) -> Answer {
    let (email, role) = (visit.fields.required("email")?, visit.fields.required("role")?);
    let account = visit.admin()?.add_account(&email, Terms::new(role)).await?;
    Done::Saved.then_show(format_args!("/admin/accounts/{}", account.id))
}
