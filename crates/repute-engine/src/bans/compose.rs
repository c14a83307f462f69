//! The one function that decides what a policy bans.

use foldhash::HashSet;
use repute_core::policy::{Allowed, Policy};
use repute_core::{Address, Name, Network, RangeMap, Timestamp};

use super::Bans;

/// What an account itself has said, as far as it bears on one policy.
#[derive(Default)]
pub(super) struct OwnWord {
    /// The addresses that it reported, each with the end of its ban. Newest first.
    pub(super) banned: Vec<(Address, Timestamp)>,
    pub(super) allowed: Vec<Allowed>,
}

impl OwnWord {
    pub(super) fn banned_at(&self, now: Timestamp) -> impl Iterator<Item = Address> {
        self.banned.iter().filter(move |(_, end)| now < *end).map(|(address, _)| *address)
    }

    pub(super) fn allowed_at(&self, now: Timestamp) -> impl Iterator<Item = Network> {
        self.allowed.iter().filter(move |entry| entry.holds_at(now)).map(|entry| entry.range)
    }

    /// When the next ban or entry of the allowlist runs out.
    pub(super) fn next_expiry(&self, now: Timestamp) -> Timestamp {
        let bans = self.banned.iter().map(|(_, end)| *end);
        let expiries = bans.chain(self.allowed.iter().filter_map(|entry| entry.expires_at));
        expiries.filter(|expiry| now < *expiry).min().unwrap_or(Timestamp::MAX)
    }
}

/// Takes what is `listed` worst first, with protection already cut out. Own bans come before it,
/// so the limit never drops one in favour of the list.
pub(super) fn compose(
    policy: Policy,
    own: &OwnWord,
    listed: impl Iterator<Item = Network>,
    protected: &RangeMap<Name>,
    now: Timestamp,
) -> Bans {
    let allowed: RangeMap<()> = own.allowed_at(now).map(|range| (range, ())).collect();
    let own_bans = || own.banned_at(now).filter(|it| !protected.covers(*it)).map(Network::from);
    let is_own = HashSet::from_iter(own_bans());
    let mut wanted = own_bans()
        .chain(listed.filter(|range| !is_own.contains(range)))
        .flat_map(|range| allowed.cut_out_of(range));

    let mut entries = Vec::from_iter(wanted.by_ref().take(policy.most_entries));
    entries.sort();
    entries.dedup();
    // A single address stays beside a range that holds it: some bouncers cannot ban ranges.
    let mut around: Option<Network> = None;
    entries.retain(|entry| {
        if entry.single().is_some() {
            return true;
        }
        let is_outermost = around.is_none_or(|range| !range.contains(*entry));
        if is_outermost {
            around = Some(*entry);
        }
        is_outermost
    });
    Bans::new(entries, wanted.next().is_some())
}
