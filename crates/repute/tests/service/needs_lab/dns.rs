use serde_json::json;

use super::lab::Endpoint;

/// A record of `records.lab`, or its start, for every type but CNAME.
const RECORDS: [(&str, &str); 15] = [
    ("A", "198.51.100.10"),
    ("AAAA", "2001:db8::10"),
    ("MX", "10 mx.perfect.lab"),
    ("TXT", "two strings, one record"),
    ("NS", "hosting.servers"),
    ("SOA", "hosting.servers"),
    ("SRV", "10 5 5060 sip.records.lab"),
    ("PTR", "pointer.records.lab"),
    ("CAA", "0 issue \"ca.lab\""),
    ("HTTPS", "1 . alpn=h2"),
    ("SVCB", "1 service.records.lab"),
    ("DS", " 13 2 "),
    ("DNSKEY", "257 3 13 "),
    ("TLSA", "3 1 1 0123456789"),
    ("NAPTR", "100 10 \"S\" \"SIP+D2U\""),
];

#[tokio::test]
#[ignore = "needs the lab"]
async fn every_record_type_is_read() {
    let check = Endpoint::at("/check").await;
    let alias = ("alias.records.lab", ("CNAME", "records.lab"));
    for (domain, (kind, value)) in RECORDS.map(|it| ("records.lab", it)).into_iter().chain([alias])
    {
        let answer = check.post(json!({"domain": domain, "record_type": kind})).await;
        let servers = ["honest", "honest-ipv6", "stale"];
        answer.assert_reports(json!({"consistent": true, "groups": [{"servers": servers}]}));
        let found = &answer.assert_faults(&[]).data()["groups"][0]["values"][0];
        assert!(found.as_str().unwrap().contains(value), "{kind}: {found}");
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn all_types_are_read_at_once() {
    let report = Endpoint::at("/check/all").await.domain("records.lab").await.data();
    let results = report["results"].as_array().unwrap();
    let of = |kind: &str| results.iter().find(|result| result["record_type"] == kind).unwrap();
    for (kind, value) in RECORDS {
        assert!(of(kind)["records"][0]["value"].as_str().unwrap().contains(value), "{}", of(kind));
    }
    assert_eq!(of("CNAME")["status"], "no_records");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_does_not_exist_is_told_from_one_without_the_type() {
    let check = Endpoint::at("/check").await;
    let absent = check.domain("nothing.records.lab").await;
    absent.assert_reports(json!({"groups": [{"status": "no_such_name"}]}));
    let empty = check.domain("large.records.lab").await;
    empty.assert_reports(json!({"groups": [{"status": "no_records"}]}));

    let all = Endpoint::at("/check/all").await.domain("nothing.records.lab").await;
    all.assert_reports(json!({"results": vec![json!({"status": "no_such_name"}); 16]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_answer_too_large_for_udp_arrives_whole() {
    let question = json!({"domain": "large.records.lab", "record_type": "TXT", "preset": "fast"});
    let answer = Endpoint::at("/check").await.post(question).await;
    answer.assert_reports(json!({"results": [{"records": vec![json!({}); 24]}]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_stale_resolver_is_set_apart() {
    let answer = Endpoint::at("/check").await.domain("moved.records.lab").await;
    answer.assert_reports(json!({"consistent": false, "groups": [
        {"values": ["198.51.100.2"], "servers": ["honest", "honest-ipv6"]},
        {"values": ["198.51.100.1"], "servers": ["stale"]},
    ]}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_migration_shows_who_lags_and_for_how_long() {
    let question = json!({"domain": "moved.records.lab", "mode": "migration", "expected_value": "198.51.100.2"});
    Endpoint::at("/check").await.post(question).await.assert_reports(json!({"migration": {
        "updated": ["honest", "honest-ipv6"], "pending": ["stale"],
        "complete": false, "seconds_left": 86400,
    }}));
    let typo = json!({"domain": "no-such-name.lab", "mode": "migration", "expected_value": "198.51.100.2"});
    assert!(Endpoint::at("/check").await.post(typo).await.text.contains("Check the spelling"));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn security_mode_names_who_blocks_a_name_that_exists() {
    let check = Endpoint::at("/check").await;
    for (domain, blocked_by) in [
        ("malware.records.lab", json!(["filtering"])),
        ("phishing.records.lab", json!(["filtering"])),
        ("nothing.records.lab", json!([])),
        ("records.lab", json!([])),
    ] {
        let answer = check.post(json!({"domain": domain, "mode": "security"})).await;
        answer.assert_reports(json!({"security": {"blocked_by": blocked_by}}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn security_mode_names_who_validates_and_who_rejects() {
    let check = Endpoint::at("/check").await;
    for (domain, security) in [
        ("ecdsa.lab", json!({"validated_by": ["honest"], "rejected_by": []})),
        ("unsigned.lab", json!({"validated_by": [], "rejected_by": []})),
        ("tampered.lab", json!({"validated_by": [], "rejected_by": ["honest"]})),
    ] {
        let question = json!({"domain": domain, "mode": "security", "servers": ["honest"]});
        check.post(question).await.assert_reports(json!({"security": security}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn resolvers_that_give_no_answer_are_shown_and_not_counted() {
    let question = json!({"domain": "records.lab", "preset": "diverse"});
    Endpoint::at("/check").await.post(question).await.assert_reports(json!({
        "consistent": true,
        "results": [
            {"status": "found"}, {"status": "found"}, {"status": "found"},
            {"server": "silent", "status": "error", "error": "the resolver did not answer in time"},
            {"server": "dead", "status": "error", "response_code": null},
        ],
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_zone_that_cannot_be_reached_is_an_error() {
    for path in ["/check", "/check/all"] {
        let check = Endpoint::at(path).await;
        check.domain("www.lame.lab").await.assert_not_made("dns_lookup_failed", "SERVFAIL");
        check.domain("www.dead.lab").await.assert_not_made("dns_lookup_failed", "dead.lab");
    }
}
