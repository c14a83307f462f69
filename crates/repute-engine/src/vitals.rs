//! What a node can tell a monitor about itself. Checks count nothing here.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::iproduct;
use parking_lot::Mutex;
use repute_core::relay::Channel;
use repute_core::source::Source;
use repute_core::subscription::Health as FeedHealth;
use repute_core::{Name, Period};
use repute_store::Line;

use crate::{Engine, Health, Result};

repute_core::words! {
    /// What became of one try to hand over a message.
    pub enum DeliveryOutcome {
        Sent = "sent",
        Postponed = "postponed",
        GivenUp = "given_up",
    }
}

/// What has happened on this node since it started.
#[derive(Default)]
pub(crate) struct Events {
    pub(crate) stored_reports: AtomicU64,
    pub(crate) shed_submissions: AtomicU64,
    pub(crate) shed_diagnostics: AtomicU64,
    failures: Mutex<BTreeMap<&'static str, u64>>,
    deliveries: Mutex<BTreeMap<(Channel, DeliveryOutcome), u64>>,
}

impl Events {
    pub(crate) fn note_round<T>(&self, work: &'static str, outcome: &Result<T>) {
        *self.failures.lock().entry(work).or_default() += u64::from(outcome.is_err());
    }

    pub(crate) fn note_delivery(&self, channel: Channel, outcome: DeliveryOutcome) {
        *self.deliveries.lock().entry((channel, outcome)).or_default() += 1;
    }
}

/// What memory knows. The counts are since the start.
#[derive(Debug)]
pub struct Vitals {
    pub health: Health,
    pub stored_reports: u64,
    pub queued_reports: usize,
    pub most_queued_reports: u32,
    /// Calls that were refused, by the bound that they met.
    pub shed: [(&'static str, u64); 3],
    /// By kind of recurring work.
    pub failures: BTreeMap<&'static str, u64>,
    pub deliveries: BTreeMap<(Channel, DeliveryOutcome), u64>,
    pub known_addresses: usize,
    /// Some scores, each with the number of entries that reach it.
    pub listed: [(u8, usize); 4],
    pub list_age: Period,
    pub sources: Vec<Source>,
}

/// What only the database knows. It is the same on every node.
#[derive(Debug)]
pub struct Backlog {
    pub jobs: Line,
    pub outbox: Vec<(Channel, Line)>,
    pub subscriptions: Vec<(Name, FeedHealth)>,
}

impl Engine {
    /// Waits for nothing.
    pub fn vitals(&self) -> Vitals {
        let (events, ranking) = (&self.events, self.ranker.latest());
        let mut deliveries = events.deliveries.lock().clone();
        for (&channel, &outcome) in iproduct!(Channel::ALL, DeliveryOutcome::ALL) {
            deliveries.entry((channel, outcome)).or_default();
        }
        Vitals {
            health: self.health(),
            stored_reports: events.stored_reports.load(Relaxed),
            queued_reports: self.queue.depth(),
            most_queued_reports: self.settings.reports.queue,
            shed: [
                ("queue", events.shed_submissions.load(Relaxed)),
                ("passwords", self.passwords.refusals()),
                ("diagnostics", events.shed_diagnostics.load(Relaxed)),
            ],
            failures: events.failures.lock().clone(),
            deliveries,
            known_addresses: ranking.len(),
            listed: [25, 50, 75, 90].map(|least| (least, ranking.census(least..=100).entries)),
            list_age: self.now().since(ranking.built_at),
            sources: self.index.rules().sources.iter().map(|it| it.source.clone()).collect(),
        }
    }

    pub async fn backlog(&self) -> Result<Backlog> {
        let (mut reader, now) = (self.store.read().await?, self.now());
        let mut outbox = Vec::new();
        for &channel in Channel::ALL {
            outbox.push((channel, reader.waiting_messages(channel, now).await?));
        }
        let feeds = reader.feeds().await?;
        let states = feeds.iter().map(|feed| (feed.subscription.name.clone(), feed.health(now)));
        Ok(Backlog { jobs: reader.due_jobs(now).await?, outbox, subscriptions: states.collect() })
    }
}
