//! What a key enforces, through each of the three ways to it.

mod agreement;
mod allowlist;
mod bouncers;
mod feed;
mod outage;
mod policy;
mod restore;

use std::collections::{BTreeMap, BTreeSet};

use repute_core::testing::network;
use repute_core::{Network, Period, Timestamp};
use reqwest::Method;
use serde_json::Value;

use crate::harness::{Answer, App, Client};

type Set = BTreeSet<Network>;

fn set(ranges: &[&str]) -> Set {
    ranges.iter().map(|range| network(range)).collect()
}

fn set_in(array: &Value) -> Set {
    serde_json::from_value(array.clone()).unwrap()
}

async fn snapshot(client: &Client) -> Set {
    set_in(&client.get("/bans").await.data()["bans"])
}

/// A client of the change feed, which holds the server to exact changes.
pub(crate) struct Follower {
    cursor: String,
    pub(crate) held: Set,
}

impl Follower {
    pub(crate) async fn start(client: &Client) -> Self {
        let data = client.get("/bans").await.data();
        Self { cursor: data["cursor"].as_str().unwrap().into(), held: set_in(&data["bans"]) }
    }

    /// Says whether it had to start again.
    pub(crate) async fn poll(&mut self, client: &Client, wait: u32) -> bool {
        let path = format!("/bans/changes?cursor={}&wait={wait}", self.cursor);
        let data = client.get(&path).await.data();
        if data["reset"] == true {
            self.held.clear();
        }
        assert!(set_in(&data["removed"]).iter().all(|range| self.held.remove(range)), "{data}");
        assert!(set_in(&data["added"]).iter().all(|range| self.held.insert(*range)), "{data}");
        self.cursor = data["cursor"].as_str().unwrap().into();
        data["reset"] == true
    }
}

async fn crowdsec(client: &Client, method: Method, path: &str) -> Answer {
    let request = client.raw(method, &format!("/crowdsec/{path}"));
    Answer::to(request.header("X-Api-Key", client.key.as_deref().unwrap_or_default())).await
}

/// Keeps bans as nftables does: each lapses by itself, and adding it again does not extend it.
#[derive(Default)]
pub(crate) struct Bouncer {
    name: &'static str,
    has_started: bool,
    until: BTreeMap<Network, Timestamp>,
}

impl Bouncer {
    fn named(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    /// Returns what it holds afterwards.
    pub(crate) async fn poll(&mut self, app: &App, client: &Client) -> Set {
        let query =
            if std::mem::replace(&mut self.has_started, true) { "" } else { "?startup=true" };
        let path = format!("{}v1/decisions/stream{query}", self.name);
        let answer = crowdsec(client, Method::GET, &path).await;
        assert_eq!(answer.status, 200, "{}", answer.text);

        let (answer, now) = (answer.json(), app.clock.now());
        let value = |decision: &Value| network(decision["value"].as_str().unwrap());
        self.until.retain(|_, until| now < *until);
        for decision in answer["deleted"].as_array().unwrap() {
            self.until.remove(&value(decision));
        }
        for decision in answer["new"].as_array().unwrap() {
            let duration: Period = decision["duration"].as_str().unwrap().parse().unwrap();
            self.until.entry(value(decision)).or_insert(now.plus(duration));
        }
        self.until.keys().copied().collect()
    }
}
