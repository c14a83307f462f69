//! Downloading a blacklist or the addresses with a label, and counting entries.

use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::account::Feature;
use repute_core::source::Label;
use repute_core::{AccountId, Address, Network, RangeMap, Timestamp};
use tokio::task::spawn_blocking;
use xxhash_rust::xxh3::xxh3_128;

use crate::ranking::{Ranking, Selection};
use crate::{Caller, Census, Engine, Entry, Error, ListQuery, Result};

/// A list that is ready to be described, and to be downloaded if the caller lacks it.
pub struct Blacklist {
    ranking: Arc<Ranking>,
    selection: Arc<Selection>,
    slot: Arc<Slot>,
    /// What is cut out of the entries as they are sent.
    spared: Vec<Network>,
}

impl Blacklist {
    pub fn generated_at(&self) -> Timestamp {
        self.ranking.built_at
    }

    pub fn count(&self) -> usize {
        self.selection.count
    }

    /// The count that the list would have without its limit.
    pub fn total(&self) -> usize {
        self.selection.total
    }

    /// Depends only on the addresses and their order, so it is the same on every node.
    pub fn members_digest(&self) -> u128 {
        let spare = |digest, range: &Network| digest ^ xxh3_128(range.to_string().as_bytes());
        self.spared.iter().fold(self.selection.members_digest, spare)
    }

    /// The same for the whole entries.
    pub fn entries_digest(&self) -> u128 {
        self.selection.entries_digest
    }

    /// One pass over the entries. However many there are, they count as one download.
    pub fn download(&self) -> Download {
        let entries = Arc::clone(&self.selection).entries(&self.ranking);
        if self.spared.is_empty() {
            return Download { entries: Box::new(entries), _slot: Arc::clone(&self.slot) };
        }
        let lookup: RangeMap<()> = self.spared.iter().map(|range| (*range, ())).collect();
        let rest = entries.flat_map(move |entry| {
            lookup.cut_out_of(entry.range).into_iter().map(move |range| Entry { range, ..entry })
        });
        Download { entries: Box::new(rest), _slot: Arc::clone(&self.slot) }
    }
}

/// A list's entries, read from the shared ranking as they are sent.
pub struct Download {
    entries: Box<dyn Iterator<Item = Entry> + Send>,
    _slot: Arc<Slot>,
}

impl Iterator for Download {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        self.entries.next()
    }
}

/// How many entries score 25 or more.
#[derive(Debug, Clone, Copy)]
pub struct ListCensus {
    pub all: Census,
    /// In the order of [`Self::BANDS`].
    pub by_band: [Census; 4],
}

impl ListCensus {
    pub const BANDS: [RangeInclusive<u8>; 4] = [90..=100, 75..=89, 50..=74, 25..=49];
}

impl Engine {
    /// Needs any key, and costs no quota.
    pub async fn list_census(self: &Arc<Self>, caller: &Caller) -> Result<ListCensus> {
        caller.member()?;
        let ranking = self.ranking_at_hand().await?;
        let by_band = ListCensus::BANDS.map(|scores| ranking.census(scores));
        Ok(ListCensus { all: by_band.into_iter().sum(), by_band })
    }

    /// The addresses with this label, in order. Needs any key, and costs no quota.
    pub fn labelled(&self, caller: &Caller, label: Label) -> Result<Vec<Address>> {
        caller.member()?;
        Ok(self.index.rules().labelled(label, self.now()))
    }

    /// Costs no quota.
    pub async fn blacklist(
        self: &Arc<Self>,
        caller: &Caller,
        query: ListQuery,
    ) -> Result<Blacklist> {
        let account = caller.member_with(Feature::Blacklist)?.account.id;
        let slot = self.downloads.begin(account, self.settings.lists.most_downloads)?;
        let ranking = self.ranking_to_enforce().await?;
        let selection = match ranking.selected(query) {
            Some(selection) => selection,
            None => {
                let ranking = Arc::clone(&ranking);
                spawn_blocking(move || ranking.select(query)).await?
            }
        };
        Ok(Blacklist { ranking, selection, slot: slot.into(), spared: Vec::new() })
    }

    /// The same, less the account's allowlist. Its counts stay as they are.
    pub async fn blacklist_to_enforce(
        self: &Arc<Self>,
        caller: &Caller,
        query: ListQuery,
    ) -> Result<Blacklist> {
        let allowed = self.enforcer.allowlists.of(caller.member()?.account.id, self.now());
        let spared = allowed.into_iter().map(|entry| entry.range).collect();
        Ok(Blacklist { spared, ..self.blacklist(caller, query).await? })
    }
}

/// The downloads under way, by account. Each can keep an old ranking in memory.
#[derive(Clone, Default)]
pub(crate) struct Downloads(Arc<Mutex<HashMap<AccountId, usize>>>);

pub(crate) struct Slot(Downloads, AccountId);

impl Downloads {
    pub(crate) fn begin(&self, account: AccountId, most: usize) -> Result<Slot> {
        let mut under_way = self.0.lock();
        let count = under_way.entry(account).or_default();
        if *count >= most {
            return Err(Error::TooManyDownloads);
        }
        *count += 1;
        Ok(Slot(self.clone(), account))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.0.lock().entry(self.1).and_modify(|count| *count -= 1);
    }
}
