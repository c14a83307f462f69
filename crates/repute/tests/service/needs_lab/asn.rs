use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/asn/lookup";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_network_is_found_by_an_address_of_either_family_or_by_its_number() {
    let asn = Endpoint::at(PATH).await;
    for (query, prefix) in [
        ("198.51.100.25", Some("198.51.100.0/24")),
        ("2001:db8::25", Some("2001:db8::/32")),
        ("AS64496", None),
        ("64496", None),
    ] {
        asn.query(query).await.assert_reports(json!({"network": {
            "asn": 64496, "name": "EXAMPLE-HOSTING, NL", "country": "NL", "prefix": prefix,
        }}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_unrouted_address_and_an_unassigned_number_have_no_network() {
    let asn = Endpoint::at(PATH).await;
    for query in ["192.0.2.200", "AS64498"] {
        asn.query(query).await.assert_reports(json!({"network": null}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_failed_look_up_is_an_error() {
    let asn = Endpoint::at(PATH).await;
    for query in ["203.0.113.5", "AS64499"] {
        asn.query(query).await.assert_not_made("dns_lookup_failed", "asn.lab");
    }
}
