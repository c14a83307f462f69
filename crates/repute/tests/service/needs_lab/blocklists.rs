use serde_json::json;

use super::lab::{Endpoint, lab_file};

const PATH: &str = "/dnsbl/check";

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_address_on_no_list_is_clean_on_all_twelve() {
    let answer = Endpoint::at(PATH).await.ip("198.51.100.25").await;
    answer.assert_verdict("pass", &[]).assert_reports(json!({"counts": {"clean": 12}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn each_of_the_twelve_lists_can_list_an_address() {
    let answer = Endpoint::at(PATH).await.ip("198.51.100.99").await;
    answer.assert_reports(json!({"status": "fail", "counts": {"listed": 12}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_listing_has_its_codes_and_its_reason_and_a_good_reputation_is_none() {
    let lists = ["zen.spamhaus.org", "bl.mailspike.net"];
    let answer =
        Endpoint::at(PATH).await.post(json!({"ip": "spammer.hosts.lab", "lists": lists})).await;
    answer.assert_verdict("fail", &["dnsbl_listed"]).assert_reports(json!({
        "ip": "198.51.100.66",
        "results": [
            {
                "status": "listed",
                "codes": [{"code": "127.0.0.2"}, {"code": "127.0.0.4"}],
                "reasons": ["Listed for the lab's sake"],
            },
            {"status": "clean", "codes": [{"code": "127.0.0.20"}]},
        ],
    }));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn three_lists_do_not_apply_to_ipv6_and_one_has_a_zone_of_its_own_for_it() {
    let answer = Endpoint::at(PATH).await.ip("2001:db8::66").await;
    answer.assert_reports(json!({"counts": {"listed": 2, "clean": 7, "not_applicable": 3}}));
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_refusal_a_rewritten_answer_and_a_failed_look_up_are_unknown() {
    let dnsbl = Endpoint::at(PATH).await;
    for (ip, unknown) in [("198.51.100.67", 2), ("198.51.100.68", 1)] {
        let counts = json!({"listed": 0, "unknown": unknown, "clean": 12 - unknown});
        dnsbl.ip(ip).await.assert_reports(json!({"status": "warn", "counts": counts}));
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_list_that_fails_a_test_point_is_not_believed() {
    let file = lab_file("faulty-blocklists.toml");
    let dnsbl =
        Endpoint::with(PATH, &format!("--set tools.blocklists_file={}", file.display())).await;
    let answer = dnsbl.ip("198.51.100.25").await;
    answer.assert_reports(json!({"status": "error", "counts": {"unknown": 3}}));
    answer.assert_mentions("test entry is missing").assert_mentions("may list every address");
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_cannot_be_resolved_is_an_error() {
    let answer = Endpoint::at(PATH).await.ip("www.lame.lab").await;
    answer.assert_not_made("dns_lookup_failed", "www.lame.lab");
}
