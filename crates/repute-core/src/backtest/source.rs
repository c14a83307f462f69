//! What a source listed at the cut-off, held against the reports of the week.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{SourceRecord, share};
use crate::{Address, Name, Network, Period, Timestamp};

pub struct PastSource {
    name: Name,
    entries: HashMap<Network, Entry>,
    prefix_lengths: BTreeSet<u8>,
    /// How many newcomers it had listed for so many hours.
    leads: BTreeMap<u32, u64>,
}

struct Entry {
    since: Timestamp,
    is_hit: bool,
}

impl PastSource {
    /// Takes each entry with the time since which it had been listed without a break.
    pub fn new(name: Name, entries: impl IntoIterator<Item = (Network, Timestamp)>) -> Self {
        let entry = |(range, since)| (range, Entry { since, is_hit: false });
        let entries: HashMap<_, _> = entries.into_iter().map(entry).collect();
        let prefix_lengths = entries.keys().map(|range| range.prefix_len()).collect();
        Self { name, entries, prefix_lengths, leads: BTreeMap::new() }
    }

    /// Notes an address of the week, and for a newcomer the time of its first report.
    pub(super) fn note(&mut self, address: Address, first_reported: Option<Timestamp>) {
        let mut since = Timestamp::MAX;
        for range in self.prefix_lengths.iter().filter_map(|&bits| Network::new(address, bits)) {
            if let Some(entry) = self.entries.get_mut(&range) {
                entry.is_hit = true;
                since = since.min(entry.since);
            }
        }
        if let Some(reported) = first_reported.filter(|reported| *reported > since) {
            let hours = reported.since(since).as_seconds() / Period::HOUR.as_seconds();
            *self.leads.entry(hours).or_default() += 1;
        }
    }

    pub(super) fn record(self) -> SourceRecord {
        let entries = self.entries.len() as u64;
        let hits = self.entries.values().filter(|entry| entry.is_hit).count() as u64;
        let (ahead, mut passed) = (self.leads.values().sum(), 0);
        let lead_hours = self.leads.into_iter().find_map(|(hours, newcomers)| {
            passed += newcomers;
            (2 * passed >= ahead).then_some(hours)
        });
        let hit_rate = share(hits, entries);
        SourceRecord { name: self.name, entries, hits, hit_rate, ahead, lead_hours }
    }
}
