//! Imported and subscribed lists.

use askama::Template;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::source::Source;
use repute_core::subscription::{CATALOGUE, Feed, Health, Subscription};
use repute_engine::{Error, Imported};
use repute_formats::{List, ListOptions, read_list};
use tokio::task::spawn_blocking;

use crate::done::Done;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "admin/sources.html")]
struct SourcesPage<'a> {
    visit: &'a Visit,
    feeds: Vec<Feed>,
    /// Those that no subscription keeps.
    sources: Vec<Source>,
}

impl SourcesPage<'_> {
    fn is_subscribed(&self, name: &str) -> bool {
        self.feeds.iter().any(|feed| feed.subscription.name.as_str() == name)
    }
}

pub(super) async fn page(visit: Visit) -> Answer {
    let admin = visit.admin()?;
    let (feeds, mut sources) = (admin.feeds().await?, admin.sources().await?);
    sources.retain(|source| feeds.iter().all(|feed| feed.subscription.name != source.name));
    render(SourcesPage { visit: &visit, feeds, sources })
}

#[derive(Template)]
#[template(path = "admin/imported.html")]
struct ImportedPage<'a> {
    visit: &'a Visit,
    list: List,
    imported: Imported,
}

pub(super) async fn import(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let (name, lifetime, file) =
        (fields.required("name")?, fields.required("expires")?, fields.required_file()?);
    let label = fields.optional("label")?;
    let options = ListOptions {
        label,
        confidence: confidence(&visit)?,
        categories: fields.optional("categories")?.unwrap_or_default(),
        now: visit.now(),
        date_order: fields.optional("dates")?,
        limits: visit.settings().import.clone(),
    };
    let reading = spawn_blocking(move || read_list(&file, &options, &mut drop));
    let list = reading.await.map_err(Error::from)?.map_err(|cause| Problem::at("file", cause))?;
    let imported = visit.admin()?.import(&name, label, &list.entries, lifetime, drop).await?;
    render(ImportedPage { visit: &visit, list, imported })
}

pub(super) fn confidence(visit: &Visit) -> Result<u8, Problem> {
    let score = visit.fields.required("confidence").ok().filter(|score| *score <= 100);
    score.ok_or_else(|| Problem::at("confidence", "give a score from 0 to 100"))
}

pub(super) async fn remove(visit: Visit) -> Answer {
    visit.admin()?.remove_source(&visit.fields.required("name")?).await?;
    Done::Removed.then_show("/admin/sources")
}
