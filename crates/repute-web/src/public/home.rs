//! `/`. It costs no quota, and does without whatever it cannot have at once.

use std::time::Duration;

use askama::Template;
use repute_engine::{Overview, Result};

use super::world::WorldMap;
use crate::filters::grouped;
use crate::visit::render;
use crate::{Answer, Visit};

/// A database that has gone silent would hold the page for much longer.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "public/home.html")]
struct HomePage<'a> {
    visit: &'a Visit,
    overview: Option<Overview>,
    map: Option<WorldMap>,
}

pub(super) async fn show(visit: Visit) -> Answer {
    let engine = visit.engine();
    let (overview, attacks) = tokio::join!(
        if_at_hand(engine.service_statistics(&visit.caller)),
        if_at_hand(engine.attack_map())
    );
    let map = attacks.filter(|attacks| !attacks.countries.is_empty());
    render(HomePage { visit: &visit, overview, map: map.as_deref().map(WorldMap::new) })
}

impl HomePage<'_> {
    /// Each with its label, and its name in the API, from which the script refreshes it.
    fn figures(&self) -> [(&'static str, &'static str, String); 4] {
        let figure = |of: fn(&Overview) -> String| self.overview.as_ref().map_or("–".into(), of);
        [
            ("Known addresses", "total_ips", figure(|all| grouped(all.addresses))),
            ("Reports", "total_reports", figure(|all| grouped(all.reports.all_time.reports))),
            ("Reports today", "reports_today", figure(|all| grouped(all.reports.today.reports))),
            ("Active keys", "active_api_keys", figure(|all| grouped(all.active_keys))),
        ]
    }
}

async fn if_at_hand<T>(asking: impl Future<Output = Result<T>>) -> Option<T> {
    tokio::time::timeout(PATIENCE, asking).await.ok()?.ok()
}
