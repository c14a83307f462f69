//! Whatever happens, the change feed, the bouncer stream and the list say the same.

use std::collections::BTreeMap;

use proptest::prelude::*;
use repute_core::account::Role;
use repute_core::testing::{network, seeded};
use repute_core::{Network, Period, Timestamp};
use serde_json::json;

use super::{Bouncer, Follower, Set, snapshot};
use crate::harness::App;

/// Two witnesses pass it, and fall below it within weeks.
const THRESHOLD: u8 = 40;
const HOSTS: u8 = 6;

#[derive(Debug, Clone)]
enum Event {
    /// By the fleet's own account if `reporter` is 0.
    Report {
        reporter: usize,
        host: u8,
    },
    Withdraw {
        reporter: usize,
        host: u8,
    },
    Accuse {
        host: u8,
    },
    Pass {
        minutes: u32,
    },
    Protect {
        host: u8,
    },
    Allow {
        host: u8,
        minutes: u32,
    },
    ImportRange {
        host: u8,
    },
    Restart,
}

fn event() -> impl Strategy<Value = Event> {
    let minutes = || prop::sample::select(vec![5, 10, 15 * 60, 3 * 1_440, 20 * 1_440]);
    prop_oneof![
        6 => (0..2usize, 0..HOSTS).prop_map(|(reporter, host)| Event::Report { reporter, host }),
        5 => (0..2usize, 0..HOSTS).prop_map(|(reporter, host)| Event::Withdraw { reporter, host }),
        4 => (0..HOSTS).prop_map(|host| Event::Accuse { host }),
        5 => minutes().prop_map(|minutes| Event::Pass { minutes }),
        1 => (0..HOSTS).prop_map(|host| Event::Protect { host }),
        2 => (0..HOSTS, minutes()).prop_map(|(host, minutes)| Event::Allow { host, minutes }),
        1 => (0..HOSTS).prop_map(|host| Event::ImportRange { host }),
        1 => Just(Event::Restart),
    ]
}

fn address(host: u8) -> String {
    format!("203.0.113.{host}")
}

/// The hosts that these ranges hold.
fn hosts_in(ranges: impl IntoIterator<Item = Network>) -> Set {
    let ranges = Vec::from_iter(ranges);
    let hosts = (0..=255).map(|host| network(&address(host)));
    hosts.filter(|host| ranges.iter().any(|range| range.contains(*host))).collect()
}

/// The hosts whose time is not up.
fn still(ends: &BTreeMap<u8, Timestamp>, now: Timestamp) -> Set {
    ends.iter().filter(|(_, end)| now < **end).map(|(host, _)| network(&address(*host))).collect()
}

/// Each step says which of the two less punctual clients poll after it.
async fn play(steps: Vec<(Event, bool, bool)>) {
    let mut app = App::start().await;
    let mut members = vec![app.member(Role::Contributor).await];
    for _ in 0..3 {
        members.push(app.member(Role::Contributor).await);
    }
    members[0].post("/policy", json!({"threshold": THRESHOLD})).await.data();
    let (mut follower, mut late_follower) =
        (Follower::start(&members[0]).await, Follower::start(&members[0]).await);
    let (mut bouncer, mut late_bouncer) = (Bouncer::default(), Bouncer::named("late/"));
    let (mut own, mut allowed, mut protected) = (BTreeMap::new(), BTreeMap::new(), Set::new());

    for (event, follows_late, bounces_late) in steps {
        let now = app.clock.now();
        match event {
            Event::Report { reporter, host } => {
                members[reporter].report(&address(host)).await.data();
                own.extend((reporter == 0).then_some((host, now.plus(Period::DAY))));
            }
            Event::Withdraw { reporter, host } => {
                members[reporter].post("/withdraw", json!({"ip": address(host)})).await.data();
                own.retain(|banned, _| (reporter, *banned) != (0, host));
            }
            Event::Accuse { host } => {
                for member in &members[1..] {
                    member.report(&address(host)).await.data();
                }
            }
            // A second more, so that no report joins an earlier one.
            Event::Pass { minutes } => app.clock.advance(Period::seconds(minutes * 60 + 1)),
            Event::Protect { host } => {
                app.protect(&address(host)).await;
                protected.insert(network(&address(host)));
            }
            Event::Allow { host, minutes } => {
                let entry = json!({"ip": address(host), "duration": format!("{minutes}m")});
                members[0].post("/allowlist", entry).await.data();
                allowed.insert(host, now.plus(Period::minutes(minutes)));
            }
            Event::ImportRange { host } => {
                app.import("feed", &[(&format!("{}/30", address(host)), 90)]).await
            }
            Event::Restart => {
                app = app.restart(|_| {}).await;
                members = members.iter().map(|member| member.at(app.server.address)).collect();
            }
        }
        app.settle().await;

        let (fleet, now) = (&members[0], app.clock.now());
        let listed = fleet.listed(&format!("source=all&confidence={THRESHOLD}")).await;
        let listed = hosts_in(listed.iter().map(|range| network(range)));
        let expected = &(&listed | &(&still(&own, now) - &protected)) - &still(&allowed, now);
        let bans = snapshot(fleet).await;
        assert_eq!(hosts_in(bans.clone()), expected, "the snapshot after {event:?}");

        follower.poll(fleet, 0).await;
        assert_eq!(follower.held, bans, "the feed after {event:?}");
        assert_eq!(bouncer.poll(&app, fleet).await, bans, "the stream after {event:?}");
        if follows_late {
            late_follower.poll(fleet, 0).await;
            assert_eq!(late_follower.held, bans, "the late feed after {event:?}");
        }
        if bounces_late {
            assert_eq!(
                late_bouncer.poll(&app, fleet).await,
                bans,
                "the late stream after {event:?}"
            );
        }
    }
    app.server.stop().await.unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(5) })]

    #[test]
    fn the_feed_the_stream_and_the_list_agree(
        steps in prop::collection::vec((event(), prop::bool::weighted(0.2), prop::bool::weighted(0.2)), 50..70),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(play(steps));
    }
}
