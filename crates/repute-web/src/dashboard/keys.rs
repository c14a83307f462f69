//! Keys, and what to do with one.

use askama::Template;
use repute_core::Name;
use repute_core::account::{Feature, Key};

use crate::done::Done;
use crate::form::{Field, FormView};
use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "dashboard/keys.html")]
struct KeysPage<'a> {
    visit: &'a Visit,
    /// The valid ones first, and of each kind the newest.
    keys: Vec<Key>,
}

impl KeysPage<'_> {
    fn choice_of_key<'f>(&self, form: &FormView<'f>) -> Field<'f> {
        self.keys.iter().fold(form.field("key", "Key"), |field, key| field.option(key.id, key))
    }
}

pub(super) async fn page(visit: Visit) -> Answer {
    let mut keys = visit.session()?.keys().await?;
    keys.sort_by_key(|key| (key.revoked_at.is_some(), std::cmp::Reverse(key.id)));
    render(KeysPage { visit: &visit, keys })
}

#[derive(Template)]
#[template(path = "dashboard/set_up.html")]
struct SetUpPage<'a> {
    visit: &'a Visit,
    /// A key that was made just now, with its name.
    new: Option<(&'a Name, &'a str)>,
}

impl SetUpPage<'_> {
    fn key(&self) -> &str {
        self.new.map_or("YOUR_KEY", |(_, key)| key)
    }
}

pub(super) async fn set_up_page(visit: Visit) -> Answer {
    render(SetUpPage { visit: &visit, new: None })
}

/// Answers with the key itself instead of a redirect, since it is kept nowhere.
pub(super) async fn create(visit: Visit) -> Answer {
    let name = visit.fields.required("name")?;
    let key = visit.session()?.create_key(&name).await?;
    render(SetUpPage { visit: &visit, new: Some((&name, key.expose())) })
}

pub(super) async fn revoke(visit: Visit) -> Answer {
    visit.session()?.revoke_key(visit.fields.required("key")?).await?;
    Done::Revoked.then_show("/dashboard/keys")
}
