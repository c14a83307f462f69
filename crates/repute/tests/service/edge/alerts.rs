//! The shipped alert rules and the manual, against what a server exports.

use std::collections::BTreeSet;
use std::fs::File;
use std::process::Command;

use repute_core::subscription::{Content, Subscription};

use super::authority::Authority;
use super::{await_sample, monitored, scrape};
use crate::harness::program::Outcome;
use crate::subscriptions::publisher::Publisher;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../deploy/prometheus");
const RULES: &str = include_str!("../../../../../deploy/prometheus/alerts.yml");
const RULE_TESTS: &str = include_str!("../../../../../deploy/prometheus/alerts.test.yml");
const MANUAL: &str = include_str!("../../../../../docs/monitoring.md");

/// A scrape of a server that has something to say about everything.
async fn full_scrape() -> String {
    let (authority, publisher) = (Authority::new(), Publisher::of("192.0.2.1\n").await);
    let [certificate, key] = authority.live();
    let app = monitored(&[("tls.certificate", &certificate), ("tls.key", &key)]).await;
    let (name, url) = ("feed".parse().unwrap(), publisher.url.parse().unwrap());
    let wanted = Subscription::new(name, url, Content::Abuse);
    app.admin().subscribe(&wanted, &Default::default()).await.unwrap();
    app.settle().await;
    await_sample(&app, r#"repute_background_failures_total{work="ranking"}"#, 0).await;
    scrape(&app).await
}

/// The metrics that a text names, each with the labels that it selects.
fn selectors(text: &str) -> Vec<(&str, Vec<&str>)> {
    let starts = text.match_indices("repute_").chain(text.match_indices("process_"));
    let selector = |(start, _)| {
        let rest = text.split_at(start).1;
        let end = rest.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap();
        let (name, rest) = rest.split_at(end);
        let labels = rest.strip_prefix('{').and_then(|rest| rest.split('}').next());
        (name, labels.into_iter().flat_map(|labels| labels.split(", ")).collect())
    };
    starts.map(selector).collect()
}

#[tokio::test]
async fn every_series_that_a_rule_names_is_exported() {
    let (scrape, named) = (full_scrape().await, selectors(RULES));
    assert!(named.len() > 20);
    for (name, labels) in named {
        let series = scrape.lines().filter(|line| line.split(['{', ' ']).next() == Some(name));
        let series = Vec::from_iter(series);
        assert!(!series.is_empty(), "{name} is not exported");
        for label in labels {
            let (label, values) = label.split_once('=').unwrap();
            for value in values.trim_matches(['~', '"']).split('|') {
                let pair = format!("{}=\"{value}\"", label.trim_end_matches('!'));
                assert!(series.iter().any(|line| line.contains(&pair)), "{name} has no {pair}");
            }
        }
    }
}

#[tokio::test]
async fn the_manual_names_exactly_what_is_exported() {
    let scrape = full_scrape().await;
    let exported =
        scrape.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next());
    let documented = selectors(MANUAL).into_iter().map(|(name, _)| name);
    assert_eq!(BTreeSet::from_iter(exported), BTreeSet::from_iter(documented));
}

#[test]
fn every_alert_has_a_test_and_a_place_in_the_manual() {
    for alert in RULES.lines().filter_map(|line| line.trim().strip_prefix("- alert: ")) {
        assert!(RULE_TESTS.contains(&format!("alertname: {alert}\n")), "{alert} has no test");
        assert!(MANUAL.contains(&format!("`{alert}`")), "{alert} is not in the manual");
    }
}

#[tokio::test]
#[ignore = "needs promtool"]
async fn the_metrics_and_the_rules_pass_needs_promtool() {
    let promtool = |arguments: [&str; 2]| {
        let mut command = Command::new("promtool");
        command.args(arguments).current_dir(FOLDER);
        command
    };
    Outcome::of(promtool(["check", "config"]).arg("prometheus.yml")).success();
    Outcome::of(promtool(["test", "rules"]).arg("alerts.test.yml")).success();

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, full_scrape().await).unwrap();
    Outcome::of(promtool(["check", "metrics"]).stdin(File::open(&file).unwrap())).success();
}
