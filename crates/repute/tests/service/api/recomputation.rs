//! Whatever reports arrive in whatever order, checks and lists equal a recomputation from the
//! stored reports. The recomputation is the published formula, and shares no code with the score.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use repute_core::account::{Role, Standing, Terms};
use repute_core::report::Report;
use repute_core::testing::{address, seeded};
use repute_core::{CategorySet, Period, Timestamp};
use serde_json::json;

use super::assert_fields;
use crate::backtest::independent::{self, Kind, Sighting};
use crate::harness::{App, Client};

/// In address order.
const ADDRESSES: [&str; 4] = ["192.0.2.1", "203.0.113.7", "203.0.113.10", "2001:db8::1"];

/// Each of these accounts has two keys.
const STANDINGS: [Standing; 5] =
    [Standing::New, Standing::New, Standing::Established, Standing::Established, Standing::Sensor];

#[derive(Debug, Clone)]
struct Sent {
    key: usize,
    address: &'static str,
    category: u8,
    age: Period,
    echo: bool,
}

/// Times cluster around a few moments, so that bursts form, touch and just miss one another.
fn sent() -> impl Strategy<Value = Sent> {
    let age = (prop::sample::select(&[0, 2, 19, 55][..]), 0..700_u32)
        .prop_map(|(days, seconds)| Period::seconds(days * 86_400 + seconds));
    let address = prop::sample::select(&ADDRESSES[..]);
    (0..2 * STANDINGS.len(), address, 1..=58_u8, age, prop::bool::weighted(0.1))
        .prop_map(|(key, address, category, age, echo)| Sent { key, address, category, age, echo })
}

/// The reports of each witness, in time order.
fn by_witness<'r>(reports: &[&'r Report]) -> Vec<Vec<&'r Report>> {
    let mut witnesses = BTreeMap::<_, Vec<&Report>>::new();
    for report in reports {
        let key = (report.standing == Standing::Sensor).then_some(report.key);
        witnesses.entry((report.account, key)).or_default().push(report);
    }
    witnesses.values_mut().for_each(|bursts| bursts.sort_by_key(|burst| burst.reported_at));
    witnesses.into_values().collect()
}

fn score(witnesses: &[Vec<&Report>], now: Timestamp) -> i64 {
    let sightings = witnesses.iter().enumerate().flat_map(|(witness, bursts)| {
        bursts.iter().map(move |burst| Sighting {
            host: 0,
            witness,
            kind: match burst.standing {
                Standing::New => Kind::New,
                Standing::Sensor => Kind::Sensor,
                _ => Kind::Established,
            },
            severity: burst.categories.severity(),
            at: burst.reported_at.unix(),
        })
    });
    if witnesses.is_empty() {
        0
    } else {
        independent::score(&Vec::from_iter(sightings), now.unix(), 14)
    }
}

async fn assert_recomputed(caller: &Client, stored: &[Report], now: Timestamp) {
    let mut entries = Vec::new();
    for ip in ADDRESSES {
        let reports =
            Vec::from_iter(stored.iter().filter(|it| it.address == address(ip) && !it.echo));
        let witnesses = by_witness(&reports);
        for pair in witnesses.iter().flat_map(|bursts| bursts.windows(2)) {
            assert!(
                pair[1].reported_at.since(pair[0].reported_at) >= Period::minutes(5),
                "{pair:?}"
            );
        }

        let (score, last) = (score(&witnesses, now), reports.iter().map(|it| it.reported_at).max());
        let expected = json!({
            "abuseConfidencePercentage": score,
            "totalReports": reports.len(),
            "numDistinctUsers": witnesses.len(),
            "lastReportedAt": last,
            "categories": BTreeSet::from_iter(reports.iter().flat_map(|it| it.categories.ids())),
        });
        assert_fields(&caller.check(ip).await, expected);
        if score > 0 {
            entries.push(
                json!({"ip": ip, "ipAddress": ip, "abuseConfidencePercentage": score, "lastReportedAt": last}),
            );
        }
    }
    entries.sort_by_key(|entry| Reverse(entry["abuseConfidencePercentage"].as_u64()));
    assert_eq!(caller.get("/blacklist?confidence=1").await.data(), json!(entries));
}

async fn send_and_compare(reports: Vec<Sent>, days_later: u32) {
    let app = App::start().await;
    let mut keys = Vec::new();
    for standing in STANDINGS {
        let terms = Terms { granted_standing: Some(standing), ..Terms::new(Role::Enterprise) };
        let member = app.member_on(terms).await;
        keys.extend([app.another_key(&member).await, member]);
    }

    let mut acknowledged = BTreeMap::<i64, CategorySet>::new();
    for Sent { key, address, category, age, echo } in reports {
        let fields = json!({
            "categories": [category],
            "timestamp": app.clock.now().minus(age),
            "comment": if echo { "community confidence 80%" } else { "" },
        });
        let id = keys[key].report_with(address, fields).await.data()["reportId"].as_i64().unwrap();
        *acknowledged.entry(id).or_default() |= CategorySet::of(&[category]);
    }
    let stored = app.stored_reports().await;
    assert_eq!(BTreeMap::from_iter(stored.iter().map(|it| (it.id.0, it.categories))), acknowledged);
    assert_recomputed(&keys[0], &stored, app.clock.now()).await;
    assert_eq!(app.differences(false).await, [""; 0]);

    app.clock.advance(Period::days(days_later));
    let app = app.restart(|_| {}).await;
    assert_recomputed(&keys[0].at(app.server.address), &stored, app.clock.now()).await;
    app.server.stop().await.unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..seeded(8) })]

    #[test]
    fn checks_and_lists_equal_a_recomputation_also_after_a_restart(
        reports in prop::collection::vec(sent(), 1..120),
        days_later in 0..30_u32,
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(send_and_compare(reports, days_later));
    }
}
