//! The formats of firewalls, and the family filter. `scripts/check-firewalls` loads them for real.

use repute_core::Network;
use repute_core::account::Role;

use super::listing;
use crate::harness::App;

const FORMATS: [&str; 4] = ["nftables", "ipset", "nginx", "apache"];

/// Every address and range that a file names.
fn ranges_in(file: &str) -> Vec<String> {
    let words = file.split([' ', ',', '\n']).filter(|word| word.parse::<Network>().is_ok());
    let mut ranges = Vec::from_iter(words.map(String::from));
    ranges.sort();
    ranges
}

#[tokio::test]
async fn each_file_holds_no_overlap_and_nothing_protected() {
    let (app, firewall) = listing(&[
        ("198.51.100.4/30", 90),
        ("198.51.100.5", 100),
        ("2001:db8:1:2::/64", 80),
        ("2001:db8:1:2::7", 100),
    ])
    .await;
    app.protect("198.51.100.7").await;

    for format in FORMATS {
        let file = firewall.get(&format!("/blacklist?source=all&format={format}")).await;
        assert_eq!(ranges_in(&file.text), ["198.51.100.4/31", "198.51.100.6", "2001:db8:1:2::/64"]);
        assert!(file.text.ends_with("\n# End of the list\n"), "{}", file.text);
    }
}

#[tokio::test]
async fn a_firewall_gets_the_whole_list_unless_it_names_a_limit() {
    let app = App::start_with(&[("lists.default_entries", "1")]).await;
    app.import("feed", &[("192.0.2.1", 80), ("192.0.2.2", 90)]).await;
    let firewall = app.member(Role::Contributor).await;

    for format in FORMATS {
        let path = format!("/blacklist?format={format}");
        assert_eq!(ranges_in(&firewall.get(&path).await.text), ["192.0.2.1", "192.0.2.2"]);
        assert_eq!(ranges_in(&firewall.get(&format!("{path}&limit=1")).await.text), ["192.0.2.2"]);
        assert_eq!(app.member(Role::Free).await.get(&path).await.status, 403);
    }
}

#[tokio::test]
async fn a_new_score_alone_makes_no_firewall_reload() {
    let (app, firewall) = listing(&[("192.0.2.1", 80)]).await;
    let path = "/blacklist?format=nftables";
    let before = firewall.get(path).await;
    app.import("feed", &[("192.0.2.1", 90)]).await;
    assert_eq!(firewall.get_unless(path, before.header("ETag")).await.status, 304);
    app.import("feed", &[("192.0.2.2", 90)]).await;
    assert_eq!(firewall.get_unless(path, before.header("ETag")).await.status, 200);
}

#[tokio::test]
async fn the_family_is_chosen_before_the_limit_and_the_total() {
    let entries = [("192.0.2.1", 100), ("2001:db8::1", 90), ("2001:db8:1::/48", 80)];
    let (_app, firewall) = listing(&entries).await;
    assert_eq!(firewall.listed("source=all&family=ipv4").await, ["192.0.2.1"]);

    let cut = firewall.get("/blacklist?format=txt&source=all&family=ipv6&limit=1").await;
    assert_eq!((cut.text.as_str(), cut.header("X-Total-Count")), ("2001:db8::1\n", "2"));
    firewall.get("/blacklist?family=4").await.assert_refused(400, "not one of ipv4, ipv6");
}

#[tokio::test]
async fn the_accounts_allowlist_is_cut_out_and_changes_the_etag() {
    let app = App::start().await;
    let (member, other) =
        (app.member(Role::Contributor).await, app.member(Role::Contributor).await);
    app.import("feed", &[("192.0.2.0/24", 90), ("198.51.100.1", 90), ("203.0.113.1", 90)]).await;
    const PATH: &str = "/blacklist?format=nginx&source=all";
    let before = member.get(PATH).await;
    let misspelt = serde_json::json!({"ip": "203.0.113.1", "expires": "1h"});
    member.post("/allowlist", misspelt).await.assert_refused(400, "'expires' is none of");
    for range in ["192.0.2.0/25", "198.51.100.0/28"] {
        member.post("/allowlist", serde_json::json!({"ip": range})).await.data();
    }

    let after = member.get_unless(PATH, before.header("ETag")).await.text;
    let has =
        ["192.0.2.128/25", "203.0.113.1", "192.0.2.0/", "198.51.100."].map(|it| after.contains(it));
    assert_eq!(has, [true, true, false, false], "{after}");
    assert_eq!(other.get(PATH).await.text, before.text);
}
