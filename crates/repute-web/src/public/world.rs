//! The attack map as a picture, on the outlines that `scripts/world-map` draws.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use askama::Template;
use repute_core::Country;
use repute_engine::AttackMap;

use crate::filters::counted;

/// How many shades the stylesheet has for countries with reports.
const SHADES: f64 = 5.0;

static LANDS: LazyLock<BTreeMap<Country, Land>> = LazyLock::new(|| {
    let file = roxmltree::Document::parse(include_str!("../../assets/world.svg"));
    file.iter().flat_map(|file| file.descendants()).filter_map(Land::read).collect()
});

struct Land {
    /// Empty for a country too small to see, which is drawn as a dot.
    outline: String,
    x: f64,
    y: f64,
}

impl Land {
    fn read(path: roxmltree::Node) -> Option<(Country, Self)> {
        let number = |name| path.attribute(name)?.parse().ok();
        let outline = path.attribute("d")?.into();
        let land = Self { outline, x: number("data-x")?, y: number("data-y")? };
        Some((path.attribute("id")?.parse().ok()?, land))
    }
}

pub(super) fn countries() -> impl Iterator<Item = Country> {
    LANDS.keys().copied()
}

#[derive(Template)]
#[template(path = "public/world.html")]
pub(super) struct WorldMap {
    sources: Vec<Source>,
    routes: Vec<Route>,
}

impl askama::filters::HtmlSafe for WorldMap {}

struct Source {
    country: Country,
    land: &'static Land,
    reports: i64,
    shade: u8,
}

struct Route {
    curve: String,
    width: f64,
    target: &'static Land,
}

impl WorldMap {
    pub(super) fn new(attacks: &AttackMap) -> Self {
        let most = attacks.countries.first().map_or(1, |(_, counts)| counts.reports);
        let sources = attacks.countries.iter().filter_map(|&(country, counts)| {
            let shade = (weight(counts.reports, most) * SHADES).ceil() as u8;
            Some(Source { country, land: LANDS.get(&country)?, reports: counts.reports, shade })
        });
        let mut sources = Vec::from_iter(sources);
        // A dot must not lie under its neighbour.
        sources.sort_by_key(|source| source.land.outline.is_empty());

        let busiest = attacks.routes.first().map_or(1, |(_, counts)| counts.reports);
        let routes = attacks.routes.iter().filter_map(|((source, target), counts)| {
            let (source, target) = (LANDS.get(source)?, LANDS.get(target)?);
            let width = 1.0 + 2.0 * weight(counts.reports, busiest);
            Some(Route { curve: curve(source, target), width, target })
        });
        Self { sources, routes: routes.collect() }
    }

    fn quiet_lands(&self) -> impl Iterator<Item = &'static str> {
        let is_source = |country| self.sources.iter().any(|source| source.country == country);
        let quiet = LANDS.iter().filter(move |(country, _)| !is_source(**country));
        quiet.map(|(_, land)| land.outline.as_str())
    }
}

/// From 0 to 1. The root keeps one loud country from washing out all others.
fn weight(reports: i64, most: i64) -> f64 {
    (reports as f64 / most as f64).sqrt()
}

/// Bows upwards, and less so westwards, so that the two ways between two countries lie apart.
fn curve(from: &Land, to: &Land) -> String {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let bow = if across > 0.0 { 0.22 } else { -0.14 };
    let (x, y) = (from.x + across / 2.0 + down * bow, from.y + down / 2.0 - across * bow);
    format!("M{} {}Q{x:.0} {y:.0} {} {}", from.x, from.y, to.x, to.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn countries_large_and_small_lie_where_they_should() {
        let land = |code: &str| &LANDS[&code.parse().unwrap()];
        let [us, norway, germany, singapore] = ["US", "NO", "DE", "SG"].map(land);
        assert!(LANDS.len() > 230);
        assert!(us.x < germany.x && germany.x < singapore.x);
        assert!(norway.y < germany.y && germany.y < singapore.y);
        assert!(!germany.outline.is_empty() && singapore.outline.is_empty());
    }
}
