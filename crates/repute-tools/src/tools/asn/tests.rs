use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::testing::Zone;
use serde_json::json;

use super::*;
use crate::testing::{Bench, described};
use crate::tools::address_fixtures::{community, geo};

const ORIGIN: &str = "7.100.51.198.origin.asn.example";

async fn bench(zone: Zone) -> Bench {
    Bench::with(zone, |settings| settings.asn_zone = "asn.example".into()).await
}

async fn look_up(bench: &Bench, query: &str) -> Result<AsnReport, ToolError> {
    bench.run::<AsnLookup>(json!({"query": query})).await
}

#[tokio::test]
async fn the_geo_databases_answer_without_the_dns_and_in_totals() {
    let mut bench = bench(Zone::default()).await;
    bench.surroundings.geo = geo();
    bench.surroundings.community = community();
    let report = look_up(&bench, "192.0.2.7").await.unwrap();
    insta::assert_snapshot!(described(&report));
    for query in ["AS64500", "as64500", "64500"] {
        let by_number = look_up(&bench, query).await.unwrap();
        assert_eq!((by_number.query, by_number.size), (AsnQuery::Number(64500), report.size));
        assert!(!json!(by_number).to_string().contains("192.0.2"));
    }
    assert!(bench.dns.questions().is_empty());
}

#[tokio::test]
async fn the_dns_gives_the_narrowest_route_and_its_name() {
    let ipv6 = format!("1.{}8.b.d.0.1.0.0.2.origin6.asn.example", "0.".repeat(23));
    let zone = Zone::default()
        .with_text(ORIGIN, "64499 | 198.51.0.0/16 | US | arin |")
        .with_text(ORIGIN, "64501 64502 | 198.51.100.0/24 | NL | ripencc | 2010-01-31")
        .with_text(&ipv6, "64501 | 2001:db8::/32 | NL | ripencc | 2010-01-31")
        .with_text("AS64501.asn.example", "64501 | BE | ripencc | 2009-01-31 | A | B, BE");
    let bench = bench(zone).await;
    assert_eq!(
        json!(look_up(&bench, "198.51.100.7").await.unwrap()),
        json!({
            "query": "198.51.100.7",
            "network": {
                "asn": 64501, "name": "A | B, BE", "country": "NL", "prefix": "198.51.100.0/24",
                "source": "dns",
            },
            "size": null,
            "network_reputation": null,
        })
    );
    for query in ["2001:db8::1", "64501"] {
        let network = look_up(&bench, query).await.unwrap().network.unwrap();
        assert_eq!(network.in_words(), "AS64501 A | B, BE");
    }
}

#[tokio::test]
async fn a_failure_does_not_pass_for_an_unannounced_address() {
    let unannounced = look_up(&bench(Zone::default()).await, "198.51.100.7").await;
    assert_eq!(unannounced.unwrap().network, None);
    for zone in [Zone::default().failing(ORIGIN, None), Zone::default().with_text(ORIGIN, "parked")]
    {
        assert!(look_up(&bench(zone).await, "198.51.100.7").await.is_err());
    }

    let mut bench = Bench::with(Zone::default(), |settings| settings.asn_zone.clear()).await;
    assert!(matches!(look_up(&bench, "AS1").await, Err(ToolError::Upstream(_))));
    bench.surroundings.geo = geo();
    assert_eq!(look_up(&bench, "AS1").await.unwrap().network, None);
}

#[tokio::test]
async fn what_is_no_public_address_or_number_is_refused() {
    let bench = bench(Zone::default()).await;
    for query in ["AS0", "AS", "4294967296", "example.org", "192.0.2.0/24", "10.0.0.1"] {
        assert_eq!(
            look_up(&bench, query).await.unwrap_err().code(),
            "rest_invalid_param",
            "{query}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_record_causes_a_panic(text in r"(64500| |\||192\.0\.2\.0|/|24|DE|AS|(?s).){0,16}") {
        let _ = (sources::read_route(&text), sources::read_system(&text), text.parse::<AsnQuery>());
    }
}
