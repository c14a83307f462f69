//! Whose public quota a call spends.

use repute_core::account::Role;

use super::ATTACKER;
use crate::harness::{App, wire};

/// Makes a public call with each `X-Forwarded-For`, and says what remained after it.
async fn remaining_after<const N: usize>(app: &App, headers: [&str; N]) -> Vec<u32> {
    let mut remaining = Vec::new();
    for header in headers {
        let answer = app.anonymous().from(header).get("/categories").await;
        remaining.push(answer.rate()[1].parse().unwrap());
    }
    remaining
}

#[tokio::test]
async fn ipv4_callers_are_counted_by_address_however_it_is_written() {
    let app = App::start().await;
    let callers = ["192.0.2.1", "192.0.2.2", "::ffff:192.0.2.1", "192.0.2.1:5100"];
    assert_eq!(remaining_after(&app, callers).await, [99, 99, 98, 97]);
}

#[tokio::test]
async fn ipv6_callers_are_counted_by_their_64_also_over_a_restart() {
    let app = App::start().await;
    let callers = ["2001:db8:1:2::1", "2001:db8:1:2:ffff::9", "2001:db8:1:3::1"];
    assert_eq!(remaining_after(&app, callers).await, [99, 98, 99]);

    let app = app.restart(|_| {}).await;
    assert_eq!(remaining_after(&app, ["[2001:db8:1:2::3]:443"]).await, [97]);
}

#[tokio::test]
async fn a_forwarding_header_counts_for_nothing_unless_the_peer_is_a_trusted_proxy() {
    for proxies in ["", "192.0.2.0/24"] {
        let app = App::start_with(&[("trusted_proxies", proxies)]).await;
        let forged = ["198.51.100.9", "198.51.100.10", "198.51.100.11, 192.0.2.1"];
        assert_eq!(remaining_after(&app, forged).await, [99, 98, 97]);
    }
}

#[tokio::test]
async fn hops_that_a_caller_puts_before_its_own_neither_free_it_nor_charge_others() {
    let app = App::start_with(&[("trusted_proxies", "127.0.0.1, 10.0.0.0/8")]).await;
    let chains = [
        "192.0.2.1",
        "198.51.100.9, 192.0.2.1",
        "198.51.100.9, 10.0.0.3, 192.0.2.1, 10.0.0.2",
        "198.51.100.9",
    ];
    assert_eq!(remaining_after(&app, chains).await, [99, 98, 97, 99]);

    let two_lines = ["X-Forwarded-For: 198.51.100.9", "X-Forwarded-For: 192.0.2.1"];
    assert_eq!(wire::exchange(&app, "GET /categories", &two_lines, "").await.rate()[1], "96");
}

#[tokio::test]
async fn an_unreadable_hop_is_charged_to_the_proxy() {
    let app = App::start().await;
    let headers = ["unknown", "192.0.2.1, nonsense", "127.0.0.1"];
    assert_eq!(remaining_after(&app, headers).await, [99, 98, 97]);
}

#[tokio::test]
async fn a_report_keeps_the_country_of_its_real_sender() {
    let app = App::start().await;
    let member = app.member(Role::Free).await.from("198.51.100.9, 192.0.2.1");
    member.report(ATTACKER).await.data();

    let stored = app.stored_reports().await.remove(0);
    assert_eq!([stored.country, stored.reporter_country], ["NL", "DE"].map(|it| it.parse().ok()));
}
