//! How long a bouncer keeps a ban, and when it is told again.
//!
//! nftables extends a ban only if it is removed and added, and its bouncer can take a minute to add
//! a whole set. So bans are renewed a few at a time, each in a slot of the week that follows from
//! its address. That needs no memory, and is the same on every node.

use repute_core::{Network, Period, Timestamp};
use xxhash_rust::xxh3::xxh3_64;

/// Just under the most that an ipset takes. A ban can miss two renewals.
pub const LEASE: Period = Period::days(24);

const SLOT: Period = Period::minutes(15);
const SLOTS: u64 = (Period::days(7).as_seconds() / SLOT.as_seconds()) as u64;

/// Those of the `bans` whose slot began after `since`.
pub(super) fn due_for_renewal(
    bans: impl Iterator<Item = Network>,
    since: Timestamp,
    now: Timestamp,
) -> Vec<Network> {
    let slot = |moment: Timestamp| moment.unix().unsigned_abs() / u64::from(SLOT.as_seconds());
    let begun = slot(now).saturating_sub(slot(since));
    if begun == 0 {
        return Vec::new();
    }
    let own_slot = |range: &Network| xxh3_64(&range.first().to_bytes()) % SLOTS;
    bans.filter(|range| (slot(now) + SLOTS - own_slot(range)) % SLOTS < begun).collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use repute_core::Address;
    use repute_core::testing::time;

    use super::*;

    #[test]
    fn a_week_of_polls_renews_each_ban_once_and_few_at_a_time() {
        let bans = (0..500).map(|number| Network::from(Address::from_bits(number))).collect_vec();
        let start = time("2026-06-01T12:03:00Z");
        let polls = (0..=7 * 144).map(|poll| start.plus(Period::minutes(10 * poll)));
        let renewals = polls
            .tuple_windows()
            .map(|(since, now)| due_for_renewal(bans.iter().copied(), since, now));
        let renewals = renewals.collect_vec();
        assert!(renewals.iter().all(|renewed| renewed.len() < 10));
        assert_eq!(renewals.concat().into_iter().sorted().collect_vec(), bans);
    }
}
