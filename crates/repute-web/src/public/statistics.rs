//! `/statistics`, with what `/stats-public` tells.

use askama::Template;
use repute_core::totals::Counts;
use repute_engine::{Overview, ReportTotals};

use super::timeline::TimelineCard;
use crate::visit::render;
use crate::{Answer, Visit, filters};

const TOP: usize = 10;

#[derive(Template)]
#[template(path = "public/statistics.html")]
struct StatisticsPage<'a> {
    visit: &'a Visit,
    addresses: usize,
    reports: &'a ReportTotals,
    timeline: TimelineCard<'a>,
    categories: Vec<Bar<'a>>,
    countries: Vec<Bar<'a>>,
}

struct Bar<'a> {
    label: &'a str,
    link: String,
    reports: i64,
}

pub(super) async fn show(visit: Visit) -> Answer {
    let (Overview { addresses, reports, .. }, timeline) =
        visit.engine().statistics_with_timeline(&visit.caller).await?;
    let categories = reports.by_category.iter().map(|(category, counts)| Bar {
        label: category.name,
        link: format!("/categories#category-{}", category.id),
        reports: counts.reports,
    });
    let countries = reports.by_country.iter().map(|(country, counts)| Bar {
        label: country.name(),
        link: format!("/search?q={country}"),
        reports: counts.reports,
    });
    render(StatisticsPage {
        visit: &visit,
        addresses,
        reports: &reports,
        timeline: TimelineCard::new(timeline.as_ref()),
        categories: categories.take(TOP).collect(),
        countries: countries.take(TOP).collect(),
    })
}

fn newcomers(counts: &Counts) -> String {
    let noun = if counts.new_addresses == 1 { "address" } else { "addresses" };
    format!("{} new {noun}", filters::grouped(counts.new_addresses))
}
