//! What a grant does to imported lists, and how long it is remembered.

use repute_core::account::Role;
use repute_core::testing::{address, network};
use repute_core::{Network, Period};

use super::LISTED;
use crate::harness::{App, Client};

/// The entries of the list at this score that hold the address.
async fn holding(member: &Client, minimum: u8, host: &str) -> Vec<Network> {
    let listed = member.listed(&format!("source=all&confidenceMinimum={minimum}")).await;
    listed.iter().map(|range| network(range)).filter(|it| it.contains(address(host))).collect()
}

#[tokio::test]
async fn the_address_is_cut_out_of_ranges_and_its_neighbours_stay() {
    let app = App::start().await;
    let member = app.member(Role::Enterprise).await;
    app.import("ranges", &[("203.0.113.0/24", 90), ("2001:db8::/48", 90)]).await;
    app.import("singles", &[(LISTED, 80), ("2001:db8::1", 80), ("2001:db8::100/120", 80)]).await;
    for host in [LISTED, "2001:db8::1"] {
        app.clear(host).await;
    }

    for host in [LISTED, "2001:db8::1", "2001:db8::101"] {
        assert_eq!((member.score(host).await, holding(&member, 1, host).await), (0, vec![]));
        assert!(!member.check(host).await.to_string().contains("ranges"));
    }
    for host in ["203.0.113.6", "203.0.113.255", "2001:db8:0:1::"] {
        assert_eq!((member.score(host).await, holding(&member, 90, host).await.len()), (90, 1));
    }
}

#[tokio::test]
async fn only_an_import_after_the_grace_lists_it_again_and_only_with_its_own_confidence() {
    let app = App::start_with(&[("disputes.overrule_sources", "5d")]).await;
    let member = app.member(Role::Enterprise).await;
    app.import("harsh", &[("203.0.113.0/24", 90)]).await;
    app.clear(LISTED).await;

    app.clock.advance(Period::days(5));
    app.import("harsh", &[("203.0.113.0/24", 90)]).await;
    app.clock.advance(Period::days(2));
    assert_eq!(member.score(LISTED).await, 0, "the clock alone raises no score");

    app.import("mild", &[("203.0.113.0/24", 50)]).await;
    assert_eq!(member.score(LISTED).await, 50);
    assert_eq!(holding(&member, 50, LISTED).await, [network("203.0.113.0/24")]);
    assert_eq!(holding(&member, 51, LISTED).await, []);

    app.import("harsh", &[("203.0.113.0/24", 90)]).await;
    assert_eq!(member.listed("source=all").await, ["203.0.113.0/24"]);
}

#[tokio::test]
async fn a_dispute_is_pruned_with_the_reports_and_its_grant_outlives_what_it_overrules() {
    let flags = [("reports.keep", "3d"), ("disputes.overrule_sources", "1d")];
    let app = App::start_with(&flags).await;
    let member = app.member(Role::Enterprise).await;
    app.import("feed", &[("203.0.113.0/24", 90)]).await;
    app.clear(LISTED).await;
    app.dispute("203.0.113.8").await.assert_leads_to("/dispute");
    let is_remembered =
        async || app.browser().read(&format!("/ip/{LISTED}")).await.contains("was granted");

    app.clock.advance(Period::days(5));
    app.settle().await;
    assert_eq!(app.admin().decided_disputes(None, 9).await.unwrap(), []);
    assert_eq!((app.waiting_disputes().await, member.score(LISTED).await), (1, 0));
    assert!(is_remembered().await);

    app.import("feed", &[("192.0.2.1", 90)]).await;
    app.clock.advance(Period::HOUR);
    app.settle().await;
    assert!(!is_remembered().await);
}
