//! One source's entries. They never change: a new import replaces them whole.

use std::ops::RangeInclusive;
use std::sync::Arc;

use repute_core::source::{Claim, Source, SourceEntry};
use repute_core::{Address, Network, RangeMap};

#[derive(Debug, Clone)]
pub(crate) struct ListedSource {
    pub(crate) source: Source,
    pub(crate) claims: Arc<Claims>,
}

#[derive(Debug, Default)]
pub(crate) struct Claims {
    /// In address order.
    singles: Vec<(Address, Claim)>,
    ranges: RangeMap<Claim>,
}

impl Claims {
    pub(crate) fn with_capacity(entries: usize) -> Self {
        Self { singles: Vec::with_capacity(entries), ranges: RangeMap::default() }
    }

    /// Adds entries that are in order and follow all earlier ones.
    pub(crate) fn append(&mut self, entries: Vec<SourceEntry>) {
        for (range, claim) in entries {
            match range.single() {
                Some(address) => self.singles.push((address, claim)),
                None => self.ranges.insert(range, claim),
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.singles.is_empty() && self.ranges.is_empty()
    }

    /// All entries that hold the whole of `range`, as one claim.
    pub(crate) fn about(&self, range: Network) -> Option<Claim> {
        let single = range.single().and_then(|address| {
            let position =
                self.singles.binary_search_by_key(&address, |(listed, _)| *listed).ok()?;
            self.singles.get(position).map(|(_, claim)| claim)
        });
        self.ranges
            .covering(range)
            .map(|(_, claim)| claim)
            .chain(single)
            .copied()
            .reduce(Claim::merge)
    }

    pub(crate) fn singles(&self) -> impl Iterator<Item = Address> {
        self.singles.iter().map(|(address, _)| *address)
    }

    pub(crate) fn singles_in(
        &self,
        span: RangeInclusive<Address>,
    ) -> impl Iterator<Item = Address> {
        let start = self.singles.partition_point(|(address, _)| address < span.start());
        self.singles
            .iter()
            .skip(start)
            .map(|(address, _)| *address)
            .take_while(move |address| address <= span.end())
    }

    pub(crate) fn ranges(&self) -> impl Iterator<Item = Network> {
        self.ranges.iter().map(|(range, _)| range)
    }
}
