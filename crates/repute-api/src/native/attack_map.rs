//! `GET /attack-map-data`.

use std::collections::BTreeMap;

use axum::extract::State;
use repute_core::Country;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;

/// Read the attack map
///
/// The 50 most reported countries, and the 30 busiest routes between two countries in the last
/// 24 hours. Costs nothing, and may be 30 minutes old.
#[utoipa::path(
    get, path = "/attack-map-data", tag = "Statistics", security((), ("key" = [])),
    responses((status = 200, description = "The map's data", body = Envelope<AttackMap>)),
)]
pub(super) async fn attack_map_data(State(api): State<Api>) -> Answer<AttackMap> {
    let map = api.engine.attack_map().await?;
    let countries = map.countries.iter().map(|(country, counts)| {
        (
            *country,
            CountryData {
                count: counts.reports,
                avg_threat: (counts.mean_score() * 10.0).round() / 10.0,
            },
        )
    });
    let attacks = (1..).zip(&map.routes).map(|(id, ((source, target), counts))| Attack {
        id,
        source_country: *source,
        target_country: *target,
        confidence_score: counts.mean_score().round() as u8,
        attack_count: counts.reports,
    });
    let named = map
        .routes
        .iter()
        .flat_map(|((source, target), _)| [source, target])
        .chain(map.countries.iter().map(|(country, _)| country));

    let data = AttackMap {
        country_data: countries.collect(),
        country_info: named
            .filter_map(|country| Some((*country, CountryInfo::of(*country)?)))
            .collect(),
        total_reports: map.all_time.reports,
        max_reports: map.countries.first().map_or(0, |(_, counts)| counts.reports),
        recent_attacks: attacks.collect(),
        today_logs: map.today.reports,
    };
    Ok(Reply::new(data).saying("Attack map data."))
}

#[derive(Serialize, ToSchema)]
pub(super) struct AttackMap {
    /// By country code.
    #[schema(value_type = BTreeMap<String, CountryData>)]
    country_data: BTreeMap<Country, CountryData>,
    /// For each ISO 3166 code in this answer.
    #[schema(value_type = BTreeMap<String, CountryInfo>)]
    country_info: BTreeMap<Country, CountryInfo>,
    total_reports: i64,
    /// The count of the most reported country.
    max_reports: i64,
    recent_attacks: Vec<Attack>,
    /// The reports since 00:00 UTC.
    today_logs: i64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct CountryData {
    /// The reports of all time.
    count: i64,
    /// The mean score, from 0 to 100, that addresses had when they were reported.
    avg_threat: f64,
}

#[derive(Serialize, ToSchema)]
struct CountryInfo {
    name: &'static str,
    lat: f64,
    lng: f64,
}

impl CountryInfo {
    fn of(country: Country) -> Option<Self> {
        let country: my_country::Country = country.code().parse().ok()?;
        let middle = country.geo();
        Some(Self {
            name: country.translation().en?,
            lat: middle.latitude?,
            lng: middle.longitude?,
        })
    }
}

#[derive(Serialize, ToSchema)]
struct Attack {
    /// The route's rank, from 1.
    id: u32,
    /// Where the reported addresses are.
    #[schema(value_type = String)]
    source_country: Country,
    /// Where their reporters are.
    #[schema(value_type = String)]
    target_country: Country,
    /// The mean score that the addresses had when they were reported.
    confidence_score: u8,
    attack_count: i64,
}
