//! The way to a registry. The guard lets no test reach one, so its answers are handed in.

use hickory_proto::rr::RecordType::A;
use repute_core::Period;
use repute_core::testing::{address, time};
use repute_net::http::{HeaderMap, HttpError, StatusCode};
use repute_net::testing::Zone;
use serde_json::json;

use super::{entity, read, reply};
use crate::ToolError;
use crate::testing::{Bench, codes, described};
use crate::tools::abuse::bootstrap::Bootstrap;
use crate::tools::abuse::registries::Step;
use crate::tools::abuse::{AbuseLookup, AbuseReport};
use crate::tools::address_fixtures::{Site, community, geo};

/// Its registries have no address, which shows when one is about to be asked.
const BOOTSTRAP: &str = r#"{"services": [
    [["192.0.0.0/8", "junk"], ["http://wide.example/rdap", "https://wide.example/rdap"]],
    [["192.0.2.128/25"], ["https://narrow.example/"]]
]}"#;

async fn bench(zone: Zone) -> (Bench, Site) {
    let site = Site::start(BOOTSTRAP).await;
    let url = format!("{}/rdap/", site.url);
    (Bench::with(zone, |settings| settings.rdap_bootstrap_url = url).await, site)
}

async fn look_up(bench: &Bench, query: &str) -> Result<AbuseReport, ToolError> {
    bench.run::<AbuseLookup>(json!({"query": query})).await
}

async fn asks_a_registry(bench: &Bench, query: &str) -> bool {
    matches!(look_up(bench, query).await, Err(ToolError::Http(HttpError::NoAddress(_))))
}

/// Lets the wide registry answer with a status and at most one header.
fn step(
    bench: &Bench,
    status: u16,
    header: Option<(&'static str, &str)>,
) -> Result<Step, ToolError> {
    let mut headers = HeaderMap::new();
    if let Some((name, value)) = header {
        headers.insert(name, value.parse().unwrap());
    }
    let url = "https://wide.example/rdap/ip/192.0.2.1".parse().unwrap();
    let status = StatusCode::from_u16(status).unwrap();
    bench.toolbox.registries.step(&url, status, &headers, bench.surroundings.now)
}

#[test]
fn the_narrowest_range_and_https_win() {
    let bootstrap = Bootstrap::read(BOOTSTRAP.as_bytes()).unwrap();
    let url = |ip| bootstrap.url_for(address(ip)).map(String::from);
    assert_eq!(url("192.0.2.1").unwrap(), "https://wide.example/rdap/ip/192.0.2.1");
    assert_eq!(url("192.0.2.200").unwrap(), "https://narrow.example/ip/192.0.2.200");
}

#[tokio::test]
async fn the_bootstrap_is_kept_and_its_failure_is_not_an_unregistered_address() {
    let (bench, site) = bench(Zone::default()).await;
    for (status, body, code) in
        [(503, "", "fetch_failed"), (200, r#"{"services": []}"#, "upstream_failed")]
    {
        site.answer(status, body);
        assert_eq!(look_up(&bench, "198.51.100.1").await.unwrap_err().code(), code);
    }
    site.answer(200, BOOTSTRAP);
    let report = look_up(&bench, "198.51.100.1").await.unwrap();
    assert_eq!((codes(&report.findings), report.reputation), (vec!["abuse_unregistered"], None));
    assert!(asks_a_registry(&bench, "192.0.2.1").await);
    assert_eq!(site.requests(), ["/rdap/ipv4.json"; 3]);
}

#[tokio::test]
async fn a_registrys_url_is_guarded() {
    let (bench, site) = bench(Zone::default()).await;
    site.answer(200, &json!({"services": [[["192.0.0.0/8"], [site.url]]]}).to_string());
    let outcome = look_up(&bench, "192.0.2.1").await;
    assert!(matches!(outcome, Err(ToolError::Http(HttpError::Refused { .. }))));
    assert_eq!(site.requests(), ["/rdap/ipv4.json"]);
}

#[tokio::test]
async fn the_status_decides_before_the_body() {
    let (bench, _site) = bench(Zone::default()).await;
    assert_eq!(
        [200, 404].map(|status| step(&bench, status, None)),
        [Ok(Step::Read), Ok(Step::NotFound)]
    );
    let redirect = |to| step(&bench, 301, Some(("location", to)));
    assert_eq!(
        redirect("//other.example/x"),
        Ok(Step::Follow("https://other.example/x".parse().unwrap()))
    );
    assert!(matches!(
        redirect("http://other.example/"),
        Err(ToolError::Http(HttpError::Downgrade(_)))
    ));
    for status in [302, 403, 500] {
        assert_eq!(step(&bench, status, None).unwrap_err().code(), "fetch_failed");
    }
}

#[tokio::test]
async fn a_registry_is_left_alone_for_as_long_as_it_asks() {
    for (status, retry_after, until) in [
        (429, None, "2026-06-01T12:01:00Z"),
        (429, Some("600"), "2026-06-01T12:10:00Z"),
        (503, Some("Mon, 01 Jun 2026 13:00:00 GMT"), "2026-06-01T13:00:00Z"),
        (429, Some("999999999"), "2026-06-02T12:00:00Z"),
    ] {
        let (mut bench, _site) = bench(Zone::default()).await;
        let paused =
            step(&bench, status, retry_after.map(|value| ("retry-after", value))).unwrap_err();
        assert_eq!(paused.to_string(), format!("wide.example takes no more queries until {until}"));
        bench.surroundings.now = time(until).minus(Period::seconds(1));
        assert_eq!(look_up(&bench, "192.0.2.1").await.unwrap_err(), paused);
        assert!(asks_a_registry(&bench, "192.0.2.200").await);
        bench.surroundings.now = time(until);
        assert!(asks_a_registry(&bench, "192.0.2.1").await);
    }
}

#[tokio::test]
async fn an_answer_serves_the_neighbours_in_its_block_for_a_while() {
    let (mut bench, _site) = bench(Zone::default().with("mail.example.org", A, "192.0.2.25")).await;
    bench.surroundings.geo = geo();
    bench.surroundings.community = community();
    let desk =
        entity("EX", &["registrant", "abuse"], "Example Inc.", &[(json!({}), "abuse@example.net")]);
    let fields =
        json!({"port43": "whois.lacnic.net", "endAddress": "192.0.4.127", "entities": [desk]});
    let (found, now) = (read(&reply(fields)).unwrap(), bench.surroundings.now);
    for ip in ["192.0.2.1", "192.0.4.1"] {
        bench.toolbox.registries.remember(address(ip), found.clone(), now);
    }

    insta::assert_snapshot!(described(&look_up(&bench, "mail.example.org").await.unwrap()));
    assert!(look_up(&bench, "192.0.4.127").await.is_ok());
    assert!(asks_a_registry(&bench, "192.0.4.128").await);
    assert!(asks_a_registry(&bench, "192.0.3.1").await);
    bench.surroundings.now = now.plus(Period::DAY);
    assert!(asks_a_registry(&bench, "192.0.2.1").await);
}
