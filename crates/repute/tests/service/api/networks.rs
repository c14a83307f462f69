//! An IPv6 /64 is scored as a whole once three of its hosts are reported.

use proptest::prelude::*;
use repute_core::Period;
use repute_core::account::{Role, Standing, Terms};
use repute_core::testing::seeded;
use repute_engine::TermsChange;
use serde_json::json;

use super::assert_fields;
use crate::harness::{App, Client};

const NETWORK: &str = "2001:db8:1:2::/64";
const FRESH: &str = "2001:db8:1:2:aaaa::1";

fn host(number: usize) -> String {
    format!("2001:db8:1:2::{number}")
}

/// Each of these accounts has reported a host of its own.
async fn rotation(app: &App, hosts: usize) -> Vec<Client> {
    let mut members = Vec::new();
    for number in 1..=hosts {
        let member = app.member(Role::Free).await;
        member.report(&host(number)).await.data();
        members.push(member);
    }
    members
}

#[tokio::test]
async fn the_third_host_flags_a_fresh_one_and_the_check_says_why() {
    let app = App::start().await;
    let sensor = app.member(Role::Honeypot).await;
    for number in [1, 2] {
        sensor.report(&host(number)).await.data();
    }
    let clean = sensor.check(FRESH).await;
    assert_eq!((&clean["abuseConfidencePercentage"], clean.get("network")), (&json!(0), None));

    assert_eq!(sensor.report(&host(3)).await.data()["abuseConfidencePercentage"], 84);
    let check = sensor.check(FRESH).await;
    let network = json!({"range": NETWORK, "reportedHosts": 3, "abuseConfidencePercentage": 84});
    assert_fields(
        &check,
        json!({"abuseConfidencePercentage": 84, "totalReports": 0, "network": network}),
    );
    assert_eq!(check["confidenceBreakdown"]["constraintReasons"], json!(["listed_by_network"]));
    assert_eq!(check["categories"], sensor.check(&host(1)).await["categories"]);
    assert_eq!(sensor.score("2001:db8:1:3::1").await, 0);
}

#[tokio::test]
async fn exports_with_ranges_list_it_once_and_the_others_list_its_hosts() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    rotation(&app, 4).await;
    assert!(firewall.listed("source=all").await.is_empty());

    app.accuse(&host(5), 1).await;
    assert_eq!(firewall.listed("source=all").await, [NETWORK]);
    assert_eq!(firewall.listed("").await, Vec::from_iter((1..=5).map(host)));
    let nginx = firewall.get("/blacklist?source=all&format=nginx").await.text;
    assert_eq!(nginx.matches("2001:db8").count(), 1, "{nginx}");
    let bans = firewall.get("/bans").await.data();
    assert!(bans["bans"].as_array().unwrap().contains(&json!(NETWORK)), "{bans}");

    app.clock.advance(Period::days(14));
    assert!(firewall.listed("source=all").await.is_empty());
}

#[tokio::test]
async fn a_protected_host_is_cut_out() {
    let app = App::start().await;
    let firewall = app.member(Role::Contributor).await;
    rotation(&app, 5).await;
    app.protect("2001:db8:1:2:8000::/65").await;

    assert_eq!(firewall.listed("source=all").await, ["2001:db8:1:2::/65"]);
    let check = firewall.check(FRESH).await;
    assert_eq!((&check["abuseConfidencePercentage"], check.get("network")), (&json!(0), None));
}

#[tokio::test]
async fn it_follows_withdrawals_and_standings_on_every_node_and_over_a_restart() {
    let app = App::start().await;
    let other = app.another_node().await;
    let members = rotation(&app, 5).await;
    let firewall = app.member(Role::Contributor).await.at(other.server.address);
    other.settle().await;
    assert_eq!(firewall.listed("source=all").await, [NETWORK]);

    let demoted = TermsChange { standing: Some(Standing::New), ..TermsChange::default() };
    app.change(&members[0], demoted).await;
    let app = app.restart(|_| {}).await;
    let members = Vec::from_iter(members.iter().map(|it| it.at(app.server.address)));
    assert_eq!(members[0].score(FRESH).await, 74);

    for number in 1..=3 {
        members[number - 1].post("/withdraw", json!({"ip": host(number)})).await.data();
    }
    other.settle().await;
    assert_eq!([firewall.score(FRESH).await, firewall.score(&host(5)).await], [0, 26]);
    assert!(firewall.listed("source=all&confidence=30").await.is_empty());
}

#[tokio::test]
async fn a_stolen_keys_part_of_shared_bursts_leaves_no_trace_in_it() {
    let mut shown = Vec::new();
    for is_stolen in [true, false] {
        let app = App::start().await;
        let honest = app.member(Role::Free).await;
        let (thief, since) = (app.another_key(&honest).await, app.clock.now());
        for number in 1..=4 {
            if is_stolen {
                thief.report_with(&host(number), json!({"categories": 4})).await.data();
            }
            app.clock.advance(Period::minutes(3));
            if number < 4 {
                honest.report(&host(number)).await.data();
            }
        }
        thief.post("/withdraw", json!({"since": since})).await.data();
        shown.push(honest.check(FRESH).await);
    }
    assert_eq!(shown[0]["network"]["reportedHosts"], 3);
    assert_eq!(shown[0], shown[1]);
}

/// Witness, host, category and age in hours.
type Sent = (usize, usize, u8, u32);

async fn amended_then_recounted(reports: Vec<Sent>) {
    let app = App::start().await;
    let mut members = Vec::new();
    for standing in [Standing::New, Standing::Established, Standing::Established, Standing::Sensor]
    {
        let terms = Terms { granted_standing: Some(standing), ..Terms::new(Role::Enterprise) };
        members.push(app.member_on(terms).await);
    }
    for some in reports.chunk_by(|a, b| a.0 == b.0) {
        let rows = some.iter().map(|&(_, number, category, hours)| {
            let at = app.clock.now().minus(Period::minutes(60 * hours));
            json!({"ip": host(number), "categories": [category], "timestamp": at})
        });
        let body = json!({"reports": Vec::from_iter(rows)});
        members[some[0].0].post("/bulk-report", body).await.data();
    }
    let amended = members[0].check(FRESH).await;

    // A withdrawal derives the network anew.
    members[0].report(&host(99)).await.data();
    members[0].post("/withdraw", json!({"ip": host(99)})).await.data();
    assert_eq!(members[0].check(FRESH).await, amended);
    app.server.stop().await.unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..seeded(6) })]

    #[test]
    fn the_running_score_equals_a_recount(
        reports in prop::collection::vec((0..4_usize, 1..7_usize, 1..=58_u8, 0..600_u32), 4..30),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(amended_then_recounted(reports));
    }
}
