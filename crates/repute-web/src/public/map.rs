//! `/map`, with what `/attack-map-data` tells. Its tables say all that the picture does.

use askama::Template;
use repute_core::totals::Counts;
use repute_engine::AttackMap;

use super::score;
use super::world::WorldMap;
use crate::filters::counted;
use crate::visit::render;
use crate::{Answer, Visit, filters};

#[derive(Template)]
#[template(path = "public/map.html")]
struct MapPage<'a> {
    visit: &'a Visit,
    attacks: &'a AttackMap,
    map: WorldMap,
    has_geo_data: bool,
    /// How old the figures may be.
    minutes: u32,
}

pub(super) async fn show(visit: Visit) -> Answer {
    let engine = visit.engine();
    let attacks = engine.attack_map().await?;
    render(MapPage {
        visit: &visit,
        attacks: &attacks,
        map: WorldMap::new(&attacks),
        has_geo_data: !engine.geo().current().is_empty(),
        minutes: engine.settings().statistics.attack_map_cache.as_seconds().div_ceil(60),
    })
}

fn mean_score(counts: &Counts) -> u8 {
    counts.mean_score().round() as u8
}
