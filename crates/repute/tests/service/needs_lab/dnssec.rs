use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/dnssec";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_chain_from_the_root_is_secure_with_each_modern_algorithm() {
    let dnssec = Endpoint::at(PATH).await;
    for (zone, algorithm) in [("ecdsa.lab", 13), ("ed25519.lab", 15), ("rsa.lab", 8)] {
        dnssec.domain(zone).await.assert_verdict("pass", &[]).assert_reports(json!({
            "verdict": "secure", "score": 100, "broken_link": null,
            "chain": [
                {"zone": ".", "trusted": true},
                {"zone": "lab", "trusted": true},
                {"zone": zone, "ds": [{"matches_key": true}], "keys": [{"algorithm": algorithm}]},
            ],
        }));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_host_is_judged_by_the_zone_that_holds_it() {
    let dnssec = Endpoint::at(PATH).await;
    for zone in ["ecdsa.lab", "ed25519.lab"] {
        let host = dnssec.domain(&format!("www.{zone}")).await;
        host.assert_reports(json!({"verdict": "secure", "zone": zone}));
        let absent = dnssec.domain(&format!("nothing.{zone}")).await;
        absent.assert_reports(json!({"verdict": "no_such_name", "zone": zone}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_unsigned_zone_is_proven_so_by_nsec_and_by_nsec3() {
    let dnssec = Endpoint::at(PATH).await;
    for zone in ["unsigned.lab", "unsigned.ed25519.lab"] {
        let answer = dnssec.domain(zone).await;
        answer.assert_reports(json!({"verdict": "unsigned", "status": "missing", "zone": zone}));
        answer.assert_mentions("unsigned_delegation");
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn keys_without_a_ds_are_insecure() {
    Endpoint::at(PATH).await.domain("no-ds.lab").await.assert_reports(json!({
        "verdict": "insecure", "broken_link": {"fault": "no_ds", "zone": "no-ds.lab"},
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_bogus_chain_names_its_broken_link() {
    let dnssec = Endpoint::at(PATH).await;
    for (domain, link) in [
        ("wrong-ds.lab", json!({"fault": "wrong_ds", "zone": "wrong-ds.lab"})),
        ("child.wrong-ds.lab", json!({"fault": "wrong_ds", "zone": "wrong-ds.lab"})),
        ("expired.lab", json!({"fault": "expired", "date": "2020-02-01T00:00:00Z"})),
        ("tampered.lab", json!({"fault": "tampered", "name": "tampered.lab", "record_type": "A"})),
        ("www.tampered.lab", json!({"fault": "tampered", "name": "www.tampered.lab"})),
    ] {
        let expected = json!({"verdict": "bogus", "status": "fail", "broken_link": link});
        dnssec.domain(domain).await.assert_reports(expected);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn sha1_is_secure_with_a_warning() {
    let answer = Endpoint::at(PATH).await.domain("sha1.lab").await;
    answer.assert_reports(json!({"verdict": "secure", "status": "warn"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_algorithm_that_we_cannot_verify_is_not_called_bogus() {
    let answer = Endpoint::at(PATH).await.domain("ed448.lab").await;
    answer.assert_reports(json!({"verdict": "unverifiable"}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_root_that_the_trust_anchor_does_not_match_is_not_blamed_on_the_domain() {
    let with_the_real_roots_keys = Endpoint::with(PATH, "--set tools.trust_anchor_file=").await;
    let answer = with_the_real_roots_keys.domain("ecdsa.lab").await;
    answer.assert_not_made("upstream_failed", "trust anchor");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_zone_that_cannot_be_reached_is_not_called_unsigned() {
    let dnssec = Endpoint::at(PATH).await;
    for zone in ["lame.lab", "dead.lab"] {
        dnssec.domain(zone).await.assert_not_made("dns_lookup_failed", zone);
    }
}
