use repute_core::account::Role;
use serde_json::json;

use crate::harness::App;

async fn found(app: &App, query: &str) -> Vec<String> {
    let results =
        app.anonymous().get(&format!("/search-public?q={query}")).await.data()["results"].take();
    results.as_array().unwrap().iter().map(|result| result["ip"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn reported_and_imported_addresses_are_found_worst_first() {
    let app = App::start().await;
    app.member(Role::Free).await.report("203.0.113.7").await.data();
    let entries = [
        ("203.0.113.200", 90),
        ("203.0.113.9", 10),
        ("198.51.100.1", 60),
        ("2001:db8:5::1", 80),
        ("192.0.2.0/24", 70),
    ];
    app.import("feed", &entries).await;

    for query in ["203.0.", "203.0.113", "203.0.113.0/24", "nl", "AS64500", "64500"] {
        assert_eq!(
            found(&app, query).await,
            ["203.0.113.200", "203.0.113.7", "203.0.113.9"],
            "{query}"
        );
    }
    assert_eq!(found(&app, "2001:db8:").await, ["2001:db8:5::1"]);
    assert_eq!(found(&app, "0.0.0.0/0&limit=2").await, ["203.0.113.200", "198.51.100.1"]);
    assert_eq!(found(&app, "192.0.2.5").await, ["192.0.2.5"]);
    for query in ["203.0.113.8", "203.0.11", "FR", "AS1"] {
        assert!(found(&app, query).await.is_empty(), "{query}");
    }

    let result = json!({"ip": "203.0.113.7", "abuseConfidencePercentage": 26, "totalReports": 1, "countryCode": "NL"});
    let expected = json!({"meta": {"success": true, "code": 200}, "data": {"query": "203.0.113.7", "results": [result]}});
    assert_eq!(app.anonymous().get("/search-public?q=203.0.113.7").await.json(), expected);
}

#[tokio::test]
async fn there_are_twenty_results_by_default_and_fifty_at_most() {
    let app = App::start().await;
    let addresses = Vec::from_iter((1..=80).map(|host| format!("203.0.113.{host}")));
    app.import("feed", &Vec::from_iter(addresses.iter().map(String::as_str).zip((1..=80).rev())))
        .await;

    for query in ["203.0.", "NL"] {
        assert_eq!(found(&app, query).await, addresses[..20]);
        assert_eq!(found(&app, &format!("{query}&limit=500")).await, addresses[..50]);
    }
}

#[tokio::test]
async fn a_bad_search_is_named_and_costs_nothing() {
    let app = App::start().await;
    for (query, cause) in
        [("", "Missing parameter 'q'"), ("q=%25", "'q': '%' is not"), ("q=NL&limit=0", "'limit'")]
    {
        let refusal = app.anonymous().get(&format!("/search-public?{query}")).await;
        refusal.assert_refused(400, cause);
        assert_eq!(refusal.header("x-ratelimit-remaining"), "100");
    }
}

#[tokio::test]
async fn no_ipv6_range_holds_ipv4_addresses() {
    let app = App::start().await;
    app.import("feed", &[("203.0.113.7", 90)]).await;
    let member = app.member(Role::Free).await;
    for path in ["/api/v2/search-public?q=", "/abuseipdb/api/v2/check-block?network="] {
        for (range, is_found) in [("203.0.113.0/24", true), ("::/64", false)] {
            let request = member.raw(reqwest::Method::GET, &format!("{path}{range}"));
            let answer = request.header("Key", member.key.as_ref().unwrap()).send().await.unwrap();
            assert_eq!(
                answer.text().await.unwrap().contains("203.0.113.7"),
                is_found,
                "{path}{range}"
            );
        }
    }
}
