//! Decides which requests are worked on, so that no kind of them can crowd out the others.
//!
//! Each kind has a lane with a share of the connections. The shares add up to seven eighths, so
//! there are always connections that can give way to a check, which needs no place in any lane.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::Limits;
use super::group::Group;
use super::seats::Seat;

/// So much of each body is not counted, so that uploads cannot keep out single reports.
const SMALL_BODY_BYTES: usize = 16 * 1_024;

/// An amount that requests share, and never wait for.
pub(super) struct Budget {
    pub(super) name: &'static str,
    pub(super) most: usize,
    pub(super) used: AtomicUsize,
    pub(super) refusals: AtomicU64,
}

impl Budget {
    fn new(name: &'static str, most: usize) -> Arc<Self> {
        Arc::new(Self { name, most, used: AtomicUsize::new(0), refusals: AtomicU64::new(0) })
    }
}

/// What one request holds of a budget, until this is dropped.
struct Share {
    budget: Arc<Budget>,
    held: AtomicUsize,
}

impl Share {
    fn of(budget: &Arc<Budget>) -> Self {
        Self { budget: Arc::clone(budget), held: AtomicUsize::new(0) }
    }

    /// Says whether it holds `wanted` now. A request that is alone may pass the limit, since
    /// trying again would never help it.
    fn grow_to(&self, wanted: usize) -> bool {
        let (budget, held) = (&self.budget, self.held.load(Relaxed));
        if wanted <= held {
            return true;
        }
        let grown = |used: usize| {
            Some(used - held + wanted).filter(|total| *total <= budget.most || used == held)
        };
        let fits = budget.used.fetch_update(Relaxed, Relaxed, grown).is_ok();
        if fits {
            self.held.store(wanted, Relaxed);
        } else {
            budget.refusals.fetch_add(1, Relaxed);
        }
        fits
    }

    fn give_back(&self) {
        self.budget.used.fetch_sub(self.held.swap(0, Relaxed), Relaxed);
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.give_back();
    }
}

pub(super) struct Admission {
    pub(super) lanes: [Arc<Budget>; 4],
    /// In bytes.
    pub(super) bodies: Arc<Budget>,
}

impl Admission {
    pub(super) fn new(limits: &Limits) -> Self {
        let lane = |(name, part)| Budget::new(name, limits.most_connections / part);
        Self {
            lanes: [("polls", 2), ("reports", 8), ("lists", 8), ("others", 8)].map(lane),
            bodies: Budget::new("bodies", limits.most_buffered_bytes),
        }
    }

    pub(super) fn pass(&self, group: Group, seat: &Arc<Seat>) -> Arc<Pass> {
        let [polls, reports, lists, others] = &self.lanes;
        let lane = match group {
            Group::Check | Group::Probe => None,
            Group::Poll => Some(polls),
            Group::Report => Some(reports),
            Group::List => Some(lists),
            Group::Relay | Group::Tool | Group::Api | Group::Page => Some(others),
        };
        Arc::new(Pass {
            seat: Arc::clone(seat),
            place: lane.map(Share::of),
            bytes: Share::of(&self.bodies),
            is_shed: AtomicBool::new(false),
        })
    }
}

/// One request's claims. While it waits for its body it has no place, and its connection may give
/// way, so a client that trickles holds only the bytes that it has sent.
pub(super) struct Pass {
    seat: Arc<Seat>,
    place: Option<Share>,
    bytes: Share,
    is_shed: AtomicBool,
}

impl Pass {
    /// Says whether work on the request may begin or go on.
    pub(super) fn work(&self) -> bool {
        let enters = |place: &Share| {
            place.held.load(Relaxed) == 1 || (place.grow_to(1) && self.seat.begin_work())
        };
        self.shed_unless(self.place.as_ref().is_none_or(enters))
    }

    pub(super) fn wait_for_client(&self) {
        self.place.iter().for_each(Share::give_back);
        self.seat.end_work();
    }

    /// Says whether the request may hold a body of this size.
    pub(super) fn hold(&self, bytes: usize) -> bool {
        self.shed_unless(self.bytes.grow_to(bytes.saturating_sub(SMALL_BODY_BYTES)))
    }

    pub(super) fn is_shed(&self) -> bool {
        self.is_shed.load(Relaxed)
    }

    fn shed_unless(&self, may_go_on: bool) -> bool {
        self.is_shed.fetch_or(!may_go_on, Relaxed);
        may_go_on
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        self.seat.end_work();
    }
}
