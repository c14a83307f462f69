//! `/categories`.

use askama::Template;
use repute_core::category::{THEMES, Theme};
use repute_core::{CATEGORIES, Category};

use crate::visit::render;
use crate::{Answer, Visit};

#[derive(Template)]
#[template(path = "public/categories.html")]
struct CategoriesPage<'a> {
    visit: &'a Visit,
    groups: [(&'static str, Vec<&'static Category>); 2],
}

pub(super) async fn show(visit: Visit) -> Answer {
    visit.engine().charge_if_anonymous(&visit.caller)?;
    let (wordpress, general) = CATEGORIES.iter().partition(|it| it.is_about_wordpress());
    let groups = [("Any service", general), ("WordPress", wordpress)];
    render(CategoriesPage { visit: &visit, groups })
}

fn themes_of(category: &Category) -> impl Iterator<Item = &'static Theme> {
    THEMES.iter().filter(move |theme| theme.categories.intersects(category.into()))
}
