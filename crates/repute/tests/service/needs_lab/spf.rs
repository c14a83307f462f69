use serde_json::json;

use super::lab::Endpoint;

const PATH: &str = "/security/spf";

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_sound_record_passes_with_its_whole_tree() {
    let answer = Endpoint::at(PATH).await.domain("perfect.lab").await;
    answer.assert_verdict("pass", &[]).assert_reports(json!({
        "score": 100, "lookups": 3, "void_lookups": 0,
        "tree": {"terms": [
            {"text": "mx"},
            {"target": {"terms": [{}, {"target": {"domain": "ipv6.spf.lab"}}, {}]}},
            {"text": "-all"},
        ]},
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn ten_look_ups_pass_and_eleven_fail() {
    let spf = Endpoint::at(PATH).await;
    spf.domain("ten.spf.lab").await.assert_reports(json!({"status": "pass", "lookups": 10}));
    let eleven = spf.domain("eleven.spf.lab").await;
    eleven.assert_verdict("fail", &["spf_too_many_lookups"]).assert_reports(json!({"lookups": 11}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_broken_record_fails_for_its_own_reason() {
    let spf = Endpoint::at(PATH).await;
    for (domain, code) in [
        ("open.spf.lab", "spf_allows_all"),
        ("twice.spf.lab", "spf_multiple_records"),
        ("misspelt.spf.lab", "spf_syntax"),
        ("loop.spf.lab", "spf_loop"),
        ("dangling.spf.lab", "spf_target_missing"),
        ("voids.spf.lab", "spf_too_many_void_lookups"),
    ] {
        let answer = spf.domain(domain).await;
        answer.assert_reports(json!({"status": "fail"}));
        assert_eq!(answer.data()["findings"][0]["code"], code, "{}", answer.text);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_sender_is_evaluated_as_a_receiver_would() {
    let spf = Endpoint::at(PATH).await;
    for (domain, ip, user, result) in [
        ("perfect.lab", "198.51.100.25", "alice", "pass"),
        ("perfect.lab", "2001:db8:5::1", "alice", "pass"),
        ("perfect.lab", "198.51.100.66", "alice", "fail"),
        ("macro.spf.lab", "198.51.100.66", "alice", "pass"),
        ("macro.spf.lab", "198.51.100.66", "bob", "fail"),
        ("eleven.spf.lab", "198.51.100.66", "alice", "permerror"),
        ("unsigned.lab", "198.51.100.66", "alice", "none"),
    ] {
        let question = json!({"domain": domain, "ip": ip, "sender": format!("{user}@{domain}")});
        spf.post(question).await.assert_reports(json!({"evaluation": {"result": result}}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_missing_record_is_told_from_a_failed_look_up() {
    let spf = Endpoint::at(PATH).await;
    spf.domain("unsigned.lab").await.assert_verdict("missing", &["spf_missing"]);
    spf.domain("unreachable.spf.lab").await.assert_not_made("could_not_check", "lame.lab");
    spf.domain("lame.lab").await.assert_not_made("dns_lookup_failed", "TXT at lame.lab");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_failed_look_up_comes_with_the_resolvers_reason() {
    let answer = Endpoint::at(PATH).await.domain("bogus-spf.lab").await;
    answer.assert_not_made("dns_lookup_failed", "SERVFAIL (DNSSEC validation failed)");
}
