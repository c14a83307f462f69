//! Imported lists.

use askama::Template;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::source::Source;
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
    sources: Vec<Source>,
}

pub(super) async fn page(visit: Visit) -> Answer {
    render(SourcesPage { visit: &visit, sources: visit.admin()?.sources().await? })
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
    let confidence = fields.required("confidence").ok().filter(|score| *score <= 100);
    let label = fields.optional("label")?;
    let options = ListOptions {
        label,
        confidence: confidence
            .ok_or_else(|| Problem::at("confidence", "give a score from 0 to 100"))?,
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

pub(super) async fn remove(visit: Visit) -> Answer {
    visit.admin()?.remove_source(&visit.fields.required("name")?).await?;
    Done::Removed.then_show("/admin/sources")
}
