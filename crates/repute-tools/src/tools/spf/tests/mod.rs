mod audit;
mod evaluation;
mod properties;
mod real_data;

use repute_net::testing::Zone;
use serde_json::{Value, json};

use super::{Spf, SpfReport};
use crate::testing::Bench;

/// A zone with one TXT record for each line of the form `name text`.
fn zone(lines: &str) -> Zone {
    let records = lines.lines().filter_map(|line| line.trim_start().split_once(' '));
    records.fold(Zone::default(), |zone, (name, text)| zone.with_text(name, text))
}

/// Checks `example.org`, with further parameters.
async fn check(zone: Zone, mut parameters: Value) -> SpfReport {
    parameters["domain"] = json!("example.org");
    Bench::new(zone).await.run::<Spf>(parameters).await.unwrap()
}
