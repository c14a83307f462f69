//! Tells the diagnostics what the service knows, which is no more than its public endpoints give.

use std::sync::Arc;

use repute_core::Address;
use repute_core::search::Place;
use repute_engine::Engine;
use repute_tools::{Community, NetworkReputation, Reputation};

pub(super) struct Reputations(pub(super) Arc<Engine>);

impl Community for Reputations {
    fn reputation(&self, address: Address) -> Reputation {
        let check = self.0.look_up(address);
        Reputation {
            score: check.assessment.score,
            total_reports: check.summary.reports(),
            last_reported_at: check.last_reported,
            categories: check.categories,
        }
    }

    fn network_reputation(&self, asn: u32) -> NetworkReputation {
        let count = self.0.head_count(Place::AutonomousSystem(asn));
        NetworkReputation { known_addresses: count.known, listed_addresses: count.blocked }
    }
}
