//! Disputes, from the owner's form to every list. `needs_lab` has the registry's part.

mod evidence;
mod exports;
mod links;
mod proof;
mod queue;
mod sources;

use repute_core::dispute::Decision;

use crate::harness::{Answer, App};

const LISTED: &str = "203.0.113.7";

fn form_of(address: &str) -> String {
    format!("/ip/{address}/dispute")
}

impl App {
    /// Sends the form from the address itself.
    async fn dispute(&self, address: &str) -> Answer {
        self.browser_at(address).post(&form_of(address), &[("statement", "It is mended.")]).await
    }

    /// Disputes the address, and has the operator decide.
    async fn settle_dispute(&self, address: &str, decision: Decision) {
        self.dispute(address).await.assert_leads_to("/dispute");
        let (admin, settings) = (self.admin(), &self.server.engine.settings().disputes);
        let id = admin.dispute_queue(100).await.unwrap().0.pop().unwrap().dispute.id;
        admin.decide_dispute(id, decision, Default::default(), settings).await.unwrap();
        self.settle().await;
    }

    async fn clear(&self, address: &str) {
        self.settle_dispute(address, Decision::Granted).await;
    }

    async fn waiting_disputes(&self) -> usize {
        self.admin().dispute_queue(0).await.unwrap().1
    }
}
