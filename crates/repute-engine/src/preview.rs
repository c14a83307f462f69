//! Whom a threshold would block among the clients of a log. It asks what a check asks, and charges
//! nobody.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use itertools::Itertools;
use repute_core::{Address, Network, protected};
use repute_formats::Request;

use crate::{Check, Engine};

/// How many clients are told apart. Beyond that, requests are still counted exactly.
const MOST_CLIENTS: usize = 900_000;

/// How many blocked clients are described.
const MOST_BLOCKED: usize = 100_000;

const EXAMPLES: usize = 3;

/// From this many requests on, one client that sent most of them looks like a proxy.
const TELLING_REQUESTS: u64 = 100;

pub struct Preview<'e> {
    engine: &'e Engine,
    threshold: u8,
    proxies: &'e [Network],
    clients: HashMap<Address, Client>,
    blocked: HashMap<Address, Blocked>,
    by_score: BTreeMap<u8, Toll>,
    by_middleman: BTreeMap<Middleman, u64>,
    is_partial: bool,
}

#[derive(Clone, Copy)]
struct Client {
    score: u8,
    requests: u32,
}

/// So many clients with so many requests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
pub struct Toll {
    pub clients: u64,
    pub requests: u64,
}

pub struct Blocked {
    pub check: Box<Check>,
    pub requests: u64,
    /// Those that were answered with a status below 400.
    pub served: u64,
    /// Its first few different requests.
    pub examples: Vec<String>,
}

/// A sign that a log names whoever passed a request on, instead of the visitor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Middleman {
    Cdn(&'static str),
    TrustedProxy,
    PrivateAddress,
    /// It sent most of all requests.
    Dominant(Address),
}

impl<'e> Preview<'e> {
    pub fn new(engine: &'e Engine, threshold: u8, trusted_proxies: &'e [Network]) -> Self {
        Self {
            engine,
            threshold,
            proxies: trusted_proxies,
            clients: HashMap::default(),
            blocked: HashMap::default(),
            by_score: BTreeMap::new(),
            by_middleman: BTreeMap::new(),
            is_partial: false,
        }
    }

    /// Takes a client from a list, or with its request from a log.
    pub fn add(&mut self, address: Address, request: Option<&Request>) {
        let known = self.clients.get(&address).copied();
        let is_new = known.is_none() && !self.blocked.contains_key(&address);
        let mut client = known.unwrap_or_else(|| Client { score: self.meet(address), requests: 0 });
        client.requests = client.requests.saturating_add(request.is_some().into());
        let has_room = known.is_some() || self.clients.len() < MOST_CLIENTS;
        if has_room {
            self.clients.insert(address, client);
        }
        let is_told_apart = has_room || self.blocked.contains_key(&address);
        self.is_partial |= !is_told_apart;

        let toll = self.by_score.entry(client.score).or_default();
        toll.clients += u64::from(is_new && is_told_apart);
        let Some(request) = request else { return };
        toll.requests += 1;
        if let Some(middleman) = self.middleman(address) {
            *self.by_middleman.entry(middleman).or_default() += 1;
        }
        if let Some(blocked) = self.blocked.get_mut(&address) {
            blocked.note(request);
        }
    }

    /// Whom a threshold blocks. That of 0 takes in everyone.
    pub fn toll_at(&self, threshold: u8) -> Toll {
        self.by_score.range(threshold..).fold(Toll::default(), |sum, (_, toll)| Toll {
            clients: sum.clients + toll.clients,
            requests: sum.requests + toll.requests,
        })
    }

    /// Those that were served most come first: they are the likeliest to be real users.
    pub fn blocked(&self) -> Vec<&Blocked> {
        let order = |it: &&Blocked| {
            (Reverse((it.served, it.requests, it.check.assessment.score)), it.check.address)
        };
        self.blocked.values().sorted_by_key(order).collect()
    }

    /// Each with its number of requests.
    pub fn middlemen(&self) -> Vec<(Middleman, u64)> {
        let all = self.toll_at(0).requests;
        let dominant = self.clients.iter().find_map(|(&address, client)| {
            let requests = u64::from(client.requests);
            (all >= TELLING_REQUESTS && 2 * requests > all && self.middleman(address).is_none())
                .then_some((Middleman::Dominant(address), requests))
        });
        self.by_middleman.clone().into_iter().chain(dominant).collect()
    }

    /// Whether there were too many clients to count them all.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Scores a client, and starts its record if it is blocked.
    fn meet(&mut self, address: Address) -> u8 {
        let check = self.engine.look_up(address);
        let score = check.assessment.score;
        if score >= self.threshold && self.blocked.len() < MOST_BLOCKED {
            let record =
                || Blocked { check: check.into(), requests: 0, served: 0, examples: vec![] };
            self.blocked.entry(address).or_insert_with(record);
        }
        score
    }

    fn middleman(&self, address: Address) -> Option<Middleman> {
        if self.proxies.iter().any(|proxy| proxy.contains(address)) {
            Some(Middleman::TrustedProxy)
        } else if address.is_routable() {
            protected::cdn_at(address).map(Middleman::Cdn)
        } else {
            Some(Middleman::PrivateAddress)
        }
    }
}

impl Blocked {
    fn note(&mut self, request: &Request) {
        self.requests += 1;
        self.served += u64::from(request.status.is_some_and(|status| status < 400));
        if self.examples.len() < EXAMPLES {
            let example = request.to_string();
            if !self.examples.contains(&example) {
                self.examples.push(example);
            }
        }
    }
}
