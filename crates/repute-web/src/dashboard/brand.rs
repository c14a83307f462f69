//! White-label.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use repute_core::Name;
use repute_core::account::Feature;
use repute_core::brand::{Brand, Logo};

use crate::done::Done;
use crate::form::Problem;
use crate::visit::render;
use crate::{Answer, Failure, Visit};

#[derive(Template)]
#[template(path = "dashboard/brand.html")]
struct BrandPage<'a> {
    visit: &'a Visit,
    name: &'a str,
    sender: &'a str,
    colour: String,
}

pub(super) async fn page(visit: Visit) -> Answer {
    let brand = visit.brand();
    render(BrandPage {
        visit: &visit,
        name: brand.map_or("", |brand| brand.name.as_str()),
        sender: brand.map_or("", |brand| brand.sender.as_str()),
        colour: brand.map_or("#2f5fe0".into(), |brand| brand.colour.to_string()),
    })
}

pub(super) async fn save(visit: Visit) -> Answer {
    let fields = &visit.fields;
    let name: Name = fields.required("name")?;
    let uploaded = fields.file().map(|file| Logo::try_from(file.to_vec()));
    let kept = visit.brand().filter(|_| !fields.is_ticked("drop_logo"));
    let brand = Brand {
        sender: fields.optional("sender")?.unwrap_or_else(|| name.clone()),
        name,
        colour: fields.required("colour")?,
        logo: (uploaded.transpose().map_err(|cause| Problem::at("file", cause))?)
            .or_else(|| kept?.logo.clone()),
    };
    visit.session()?.set_brand(Some(&brand)).await?;
    Done::Saved.then_show("/dashboard/brand")
}

pub(super) async fn remove(visit: Visit) -> Answer {
    visit.session()?.set_brand(None).await?;
    Done::Removed.then_show("/dashboard/brand")
}

/// Text takes the brand's hue at a lightness that can be read.
pub(super) async fn theme(visit: Visit) -> Answer {
    let colour = visit.brand().ok_or(Failure::NotFound)?.colour;
    let shade = |lightness| format!("oklch(from {colour} {lightness} min(c, 0.14) h)");
    let (dark, light, ink) = (shade("0.43"), shade("0.82"), colour.ink());
    let rule = format!(
        ":root {{ --accent: light-dark({dark}, {light}); --accent-fill: {colour}; --on-accent: {ink}; }}"
    );
    Ok(([(CONTENT_TYPE, "text/css")], rule).into_response())
}

pub(super) async fn logo(visit: Visit) -> Answer {
    let logo = visit.brand().and_then(|brand| brand.logo.clone()).ok_or(Failure::NotFound)?;
    Ok(([(CONTENT_TYPE, logo.media_type)], logo.bytes).into_response())
}

impl Visit {
    pub(crate) fn brand(&self) -> Option<&Brand> {
        self.session.as_ref()?.brand.as_ref()
    }
}
