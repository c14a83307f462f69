//! What is known of each open connection, and which of them give way when there is no room.
//!
//! Only a connection that waits for its client can be closed: for a handshake, a request, the rest
//! of a body, or for an answer to be read. One whose request is being worked on is left alone.
//!
//! Waiting is measured in *arrivals*, the listener's count of accepted connections, so that serving
//! a request reads no clock.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::{Duration, Instant};

use repute_core::Address;

/// A newcomer gets this long to be heard.
const GRACE: Duration = Duration::from_millis(100);

const WAITING: u8 = 0;
const WORKING: u8 = 1;
const EVICTED: u8 = 2;

pub(super) struct Seat {
    pub(super) peer: Address,
    opened: Instant,
    /// The arrivals when it opened, or when its last answer was ready. Trickling does not move it.
    served: AtomicU64,
    state: AtomicU8,
}

impl Seat {
    pub(super) fn new(peer: Address, opened: Instant, arrivals: u64) -> Self {
        Self { peer, opened, served: AtomicU64::new(arrivals), state: AtomicU8::new(WAITING) }
    }

    pub(super) fn note_served(&self, arrivals: u64) {
        self.served.store(arrivals, Relaxed);
    }

    /// Says whether the connection is safe now. If not, it is about to be closed.
    pub(super) fn begin_work(&self) -> bool {
        self.shift(WAITING, WORKING)
    }

    pub(super) fn end_work(&self) {
        self.shift(WORKING, WAITING);
    }

    /// Says whether the connection may be closed. If so, no work begins on it any more.
    pub(super) fn evict(&self) -> bool {
        self.shift(WAITING, EVICTED)
    }

    fn shift(&self, from: u8, to: u8) -> bool {
        self.state.compare_exchange(from, to, Relaxed, Relaxed).is_ok()
    }
}

/// The seats that may give way, best first: by how long each has waited, times how many of them
/// its subscriber holds. So a hoarder loses its own before anyone else loses one.
pub(super) fn in_order_of_eviction<'s, T>(
    seats: impl Iterator<Item = (&'s Seat, T)>,
    now: Instant,
    arrivals: u64,
) -> Vec<(&'s Seat, T)> {
    let mut waiting = Vec::from_iter(seats.filter(|(seat, _)| seat.state.load(Relaxed) == WAITING));
    let mut crowds = HashMap::<Address, u64>::new();
    for (seat, _) in &waiting {
        *crowds.entry(seat.peer.subscriber()).or_default() += 1;
    }
    waiting.retain(|(seat, _)| now.duration_since(seat.opened) >= GRACE);
    waiting.sort_by_cached_key(|(seat, _)| {
        let waited = arrivals.saturating_sub(seat.served.load(Relaxed));
        Reverse((waited + 1) * crowds.get(&seat.peer.subscriber()).unwrap_or(&1))
    });
    waiting
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes each seat's peer and the second at which it opened, and gives positions at second 10.
    /// One connection arrives each second.
    fn order(seats: &[(&str, u64)], change: impl FnOnce(&[Seat])) -> Vec<usize> {
        let start = Instant::now();
        let at = |second| start + Duration::from_secs(second);
        let seat =
            |&(peer, second): &(&str, u64)| Seat::new(peer.parse().unwrap(), at(second), second);
        let seats = Vec::from_iter(seats.iter().map(seat));
        change(&seats);
        in_order_of_eviction(seats.iter().zip(0..), at(10), 10).into_iter().map(|it| it.1).collect()
    }

    #[test]
    fn a_hoarder_gives_way_before_an_older_loner() {
        let seats = [("192.0.2.1", 0), ("2001:db8::1", 5), ("2001:db8::2", 4), ("2001:db8::3", 6)];
        assert_eq!(order(&seats, |_| {}), [2, 1, 3, 0]);
    }

    #[test]
    fn work_and_newcomers_are_spared_and_the_served_come_last() {
        let seats = [("192.0.2.1", 0), ("192.0.2.2", 0), ("192.0.2.3", 9), ("192.0.2.4", 10)];
        let found = order(&seats, |seats| {
            assert!(seats[0].begin_work());
            seats[1].note_served(10);
        });
        assert_eq!(found, [2, 1]);
    }

    #[test]
    fn work_and_eviction_exclude_each_other() {
        let seat = Seat::new(Address::MIN, Instant::now(), 0);
        assert!(seat.begin_work() && !seat.evict());
        seat.end_work();
        assert!(seat.evict() && !seat.begin_work());
    }
}
