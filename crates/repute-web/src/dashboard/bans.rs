//! What the account's keys enforce: a policy for each, and one allowlist.

use askama::Template;
use repute_core::account::{Feature, Key};
use repute_core::policy::{Allowed, Policy};
use repute_core::{CategorySet, KeyId, Period};
use repute_engine::AllowError;

use crate::done::Done;
use crate::form::Problem;
use crate::routes::Id;
use crate::visit::render;
use crate::{Answer, Failure, Visit};

const PAGE: &str = "/dashboard/bans";

#[derive(Template)]
#[template(path = "dashboard/bans.html")]
struct BansPage<'a> {
    visit: &'a Visit,
    keys: Vec<Key>,
    allowlist: Vec<Allowed>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let allowlist = visit.engine().allowlist(&visit.session()?.caller()).await?;
    render(BansPage { visit: &visit, keys: valid_keys(&visit).await?, allowlist })
}

pub(super) async fn allow(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let entry = Allowed {
        range: fields.required("range")?,
        note: fields.optional("note")?,
        expires_at: fields.optional::<Period>("duration")?.map(|it| visit.now().plus(it)),
    };
    match visit.engine().allow(&visit.session()?.caller(), &entry).await {
        Ok(()) => Done::Saved.then_show(PAGE),
        Err(AllowError::Service(error)) => Err(error.into()),
        Err(error) => Err(Problem::new(error).into()),
    }
}

pub(super) async fn disallow(visit: Visit) -> Answer {
    visit.engine().disallow(&visit.session()?.caller(), visit.fields.required("range")?).await?;
    Done::Removed.then_show(PAGE)
}

#[derive(Template)]
#[template(path = "dashboard/policy.html")]
struct PolicyPage<'a> {
    visit: &'a Visit,
    key: Key,
    categories: String,
}

pub(super) async fn policy_page(Id(id): Id<KeyId>, visit: Visit) -> Answer {
    let key = valid_keys(&visit).await?.into_iter().find(|key| key.id == id);
    let key = key.ok_or(Failure::NotFound)?;
    let categories = key.policy.categories.unwrap_or_default().joined(',').to_string();
    render(PolicyPage { visit: &visit, key, categories })
}

pub(super) async fn save_policy(Id(id): Id<KeyId>, visit: Visit) -> Answer {
    let fields = &visit.fields;
    let categories = Some(fields.text("categories").trim()).filter(|text| !text.is_empty());
    let policy = Policy {
        threshold: fields.required_with("threshold", Policy::read_threshold)?,
        categories: (categories.map(CategorySet::from_filter).transpose())
            .map_err(|cause| Problem::at("categories", cause))?,
        most_entries: fields.required_with("most_entries", Policy::read_most_entries)?,
        own_reports: fields.is_ticked("own_reports"),
        own_ban_duration: fields
            .required_with("own_ban_duration", Policy::read_own_ban_duration)?,
    };
    let changed = visit.engine().change_policy(&visit.session()?.caller(), id, |_| policy).await?;
    changed.ok_or(Failure::NotFound)?;
    Done::Saved.then_show(PAGE)
}

async fn valid_keys(visit: &Visit) -> Result<Vec<Key>, Failure> {
    let keys = visit.session()?.keys().await?;
    Ok(keys.into_iter().filter(|key| key.is_valid()).collect())
}
