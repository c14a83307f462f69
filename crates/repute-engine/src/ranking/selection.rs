//! One list, cut from a ranking: worst first, in a stable order, and without overlaps.
//!
//! A selection holds no entries. It knows where to stop and what to leave out, and reads the
//! ranking again for each download.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;
use repute_core::{CategorySet, Family, RangeMap};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Entry, Ranking, Shelf};

const MOST_CACHED: usize = 64;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ListQuery {
    pub minimum_score: u8,
    /// An entry needs any one of these.
    pub categories: Option<CategorySet>,
    pub family: Option<Family>,
    /// Whether ranges are listed too. A range then stands for the entries in it.
    pub ranges: bool,
    pub limit: usize,
}

pub(crate) struct Selection {
    query: ListQuery,
    /// The position of each range among the candidates.
    ranges: RangeMap<usize>,
    /// How many candidates the limit lets in.
    end: usize,
    pub(crate) count: usize,
    /// The count without a limit.
    pub(crate) total: usize,
    /// A hash of the addresses and ranges, in order.
    pub(crate) members_digest: u128,
    /// A hash of the whole entries, in order.
    pub(crate) entries_digest: u128,
}

/// The selections made from one ranking. Pollers that ask the same share the work.
#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<ListQuery, Arc<OnceLock<Arc<Selection>>>>>);

impl Ranking {
    /// The selection, if it has been made already.
    pub(crate) fn selected(&self, query: ListQuery) -> Option<Arc<Selection>> {
        self.selections.0.lock().get(&query)?.get().cloned()
    }

    /// Takes time in proportion to the list, so call it off the runtime's threads.
    pub(crate) fn select(&self, query: ListQuery) -> Arc<Selection> {
        let mut cache = self.selections.0.lock();
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        let slot = Arc::clone(cache.entry(query).or_default());
        drop(cache);
        Arc::clone(slot.get_or_init(|| Arc::new(Selection::new(self, query))))
    }

    /// What matches the query, before overlaps and the limit. Keeps only the shelves alive
    /// that it has yet to read.
    pub(crate) fn candidates(
        &self,
        query: ListQuery,
    ) -> impl Iterator<Item = Entry> + Send + use<> {
        let shelves = Vec::from_iter(
            self.worst_first(query.minimum_score).map(|(score, shelf)| (score, shelf.clone())),
        );
        shelves
            .into_iter()
            .flat_map(move |(score, Shelf { ranges, rows, .. })| {
                let singles =
                    rows.into_shared_iter().filter(|row| !row.protected).map(move |row| Entry {
                        range: row.address.into(),
                        score,
                        categories: row.categories,
                        last_reported: row.last_reported,
                    });
                let ranges = (0..).map_while(move |position| {
                    ranges.get(position).copied().filter(|_| query.ranges)
                });
                ranges.chain(singles)
            })
            .filter(move |entry| {
                query.categories.is_none_or(|wanted| wanted.intersects(entry.categories))
                    && query.family.is_none_or(|wanted| wanted == entry.range.family())
            })
    }
}

impl Selection {
    fn new(ranking: &Ranking, query: ListQuery) -> Self {
        let mut selection = Self {
            query,
            ranges: RangeMap::default(),
            end: usize::MAX,
            count: 0,
            total: 0,
            members_digest: 0,
            entries_digest: 0,
        };
        if query.ranges {
            // Cutting a range can leave a single address, which may have a row of its own too.
            let claimed = ranking.shelves.iter().flat_map(|shelf| shelf.ranges.iter());
            let claimed = HashSet::from_iter(claimed.map(|entry| entry.range));
            let mut seen = HashSet::default();
            for (position, entry) in ranking.candidates(query).enumerate() {
                if claimed.contains(&entry.range) && seen.insert(entry.range) {
                    selection.ranges.insert(entry.range, position);
                }
            }
        }

        // An entry gives way to a range around it only if that range gets in too. Otherwise the
        // limit could cut a mild range and take a severe address inside it along.
        let mut replaced_by: HashMap<usize, usize> = HashMap::default();
        for (position, entry) in ranking.candidates(query).enumerate() {
            match selection.first_range_around(position, &entry) {
                Some(range) if range < position => continue,
                Some(range) => *replaced_by.entry(range).or_default() += 1,
                None => {}
            }
            selection.total = selection.total + 1 - replaced_by.remove(&position).unwrap_or(0);
            if selection.total > query.limit {
                selection.end = selection.end.min(position);
            }
        }

        let (mut members, mut entries, mut count) = (Xxh3Default::new(), Xxh3Default::new(), 0);
        for (position, entry) in ranking.candidates(query).enumerate().take(selection.end) {
            if selection.keeps(position, &entry) {
                members.update(&entry.range.first().to_bytes());
                members.update(&[entry.range.prefix_len()]);
                entries.update(&[entry.score]);
                entries.update(&entry.categories.to_bits().to_le_bytes());
                entries.update(&entry.last_reported.unix().to_le_bytes());
                count += 1;
            }
        }
        let members_digest = members.digest128();
        entries.update(&members_digest.to_le_bytes());
        Self { count, members_digest, entries_digest: entries.digest128(), ..selection }
    }

    pub(crate) fn entries(
        self: Arc<Self>,
        ranking: &Ranking,
    ) -> impl Iterator<Item = Entry> + Send + use<> {
        let candidates = ranking.candidates(self.query).enumerate().take(self.end);
        candidates
            .filter(move |(position, entry)| self.keeps(*position, entry))
            .map(|(_, entry)| entry)
    }

    fn keeps(&self, position: usize, entry: &Entry) -> bool {
        self.first_range_around(position, entry).is_none_or(|range| range >= self.end)
    }

    fn first_range_around(&self, position: usize, entry: &Entry) -> Option<usize> {
        if self.ranges.is_empty() {
            return None;
        }
        self.ranges
            .covering(entry.range)
            .map(|(_, range)| *range)
            .filter(|range| *range != position)
            .min()
    }
}
