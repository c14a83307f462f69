//! All that a check needs, in memory.

mod claims;
mod cleared;
mod rules;
mod sorted_map;
mod summaries;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, RwLock};
use repute_core::dispute::Clearance;
use repute_core::protected::ProtectedRange;
use repute_core::score::{HalfLife, NetworkSummary, Summary};
use repute_core::{Address, Network};

pub(crate) use self::claims::{Claims, ListedSource};
pub(crate) use self::rules::Rules;
pub(crate) use self::summaries::Summaries;

/// The evidence on some addresses, as the database has it.
#[derive(Default)]
pub(crate) struct News {
    pub(crate) summaries: Vec<(Address, Summary)>,
    /// Those of the addresses' networks that are scored.
    pub(crate) networks: Vec<(Network, NetworkSummary)>,
}

#[derive(Default)]
pub(crate) struct Index {
    summaries: RwLock<Summaries>,
    /// Replaced whenever any address may score differently, which tells the ranker to start over.
    rules: RwLock<Arc<Rules>>,
    /// The addresses whose summaries changed since the ranker last asked.
    changed: Mutex<Vec<Address>>,
    generation: AtomicU64,
}

impl Index {
    /// Empty for an address without reports.
    pub(crate) fn summary(&self, address: Address) -> Summary {
        self.summaries.read().get(address)
    }

    /// The summary of the address's network, if that is scored.
    pub(crate) fn network(&self, host: Address) -> Option<NetworkSummary> {
        let home = host.home()?;
        self.summaries.read().networks.get(&home).copied()
    }

    /// All scored networks, in order.
    pub(crate) fn networks(&self) -> Vec<Network> {
        self.summaries.read().networks.keys().copied().collect()
    }

    /// Up to `most` summaries from `first` on. Long walks go by pages, so that reports get in between.
    pub(crate) fn summaries_from(&self, first: Address, most: usize) -> Vec<(Address, Summary)> {
        self.summaries.read().starting_at(first).take(most).collect()
    }

    pub(crate) fn rules(&self) -> Arc<Rules> {
        Arc::clone(&self.rules.read())
    }

    pub(crate) fn learn(&self, News { summaries, networks }: &News) {
        let scored = foldhash::HashMap::from_iter(networks.iter().copied());
        for home in summaries.iter().filter_map(|(address, _)| address.home()) {
            let held = &mut self.summaries.write().networks;
            match scored.get(&home) {
                Some(summary) => held.insert(home, *summary),
                None => held.remove(&home),
            };
        }
        self.update(summaries);
    }

    pub(crate) fn update(&self, summaries: &[(Address, Summary)]) {
        // Checks wait for this lock, so a bulk report takes it in turns.
        for some in summaries.chunks(256) {
            self.summaries.write().update(some);
        }
        self.changed.lock().extend(summaries.iter().map(|(address, _)| *address));
        self.generation.fetch_add(1, Ordering::AcqRel);
    }

    /// Counts up whenever reports may have come or gone.
    pub(crate) fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    pub(crate) fn outdate_figures(&self) {
        self.generation.fetch_add(1, Ordering::AcqRel);
    }

    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.lock().is_empty()
    }

    /// In order, each once.
    pub(crate) fn take_changes(&self) -> Vec<Address> {
        let mut changed = std::mem::take(&mut *self.changed.lock());
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    pub(crate) fn replace_summaries(&self, summaries: Summaries) {
        let _old = std::mem::replace(&mut *self.summaries.write(), summaries);
        self.generation.fetch_add(1, Ordering::AcqRel);
        self.change_rules(|_| {});
    }

    pub(crate) fn set_protected(&self, ranges: Vec<ProtectedRange>) {
        let protected = Arc::new(ranges.into_iter().map(|it| (it.range, it.reason)).collect());
        self.change_rules(|rules| rules.protected = protected);
    }

    pub(crate) fn set_cleared(&self, clearances: Vec<(Network, Clearance)>) {
        let cleared = Arc::new(clearances.into_iter().collect());
        self.change_rules(|rules| rules.cleared = cleared);
    }

    pub(crate) fn set_half_life(&self, half_life: HalfLife) {
        self.change_rules(|rules| rules.half_life = half_life);
    }

    pub(crate) fn set_sources(&self, sources: Vec<ListedSource>) {
        self.change_rules(|rules| rules.sources = sources);
    }

    fn change_rules(&self, change: impl FnOnce(&mut Rules)) {
        let mut current = self.rules.write();
        let mut rules = Rules::clone(&current);
        change(&mut rules);
        *current = Arc::new(rules);
    }
}
