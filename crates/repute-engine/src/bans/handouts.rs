//! Remembers, across restarts and nodes, every range that an account's bouncers may hold.
//!
//! A poll only notes them in memory. They are saved each second, and at shutdown.

use std::collections::BTreeSet;

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::{AccountId, Network, Period, Timestamp};
use tokio::task::spawn_blocking;

use super::turns::Turns;
use super::view::View;
use super::{Bans, LEASE};
use crate::{Engine, Result};

/// In between, only additions are noted.
const NOTE_ALL_AFTER: Period = Period::days(7);

/// A range may be handed out for that long without being noted again, is then held for a lease,
/// and is filed under the start of its day.
pub(crate) const KEEP_HANDOUTS: Period =
    Period::seconds(NOTE_ALL_AFTER.as_seconds() + LEASE.as_seconds() + Period::DAY.as_seconds());

#[derive(Default)]
pub(super) struct Handouts {
    unsaved: Mutex<HashMap<AccountId, Vec<Network>>>,
    /// Held while saving or reading, so that a reader misses nothing that is on its way.
    turns: Turns,
}

impl Handouts {
    pub(super) fn note(&self, view: &View, bans: &Bans, now: Timestamp) {
        let mut noted = view.noted.lock();
        let recent = noted.filter(|(_, whole_at)| now.since(*whole_at) < NOTE_ALL_AFTER);
        let (ranges, whole_at) = recent
            .and_then(|(cursor, whole_at)| Some((bans.changes_since(cursor)?.added, whole_at)))
            .unwrap_or_else(|| (bans.entries().collect(), now));
        *noted = Some((bans.cursor(), whole_at));
        if !ranges.is_empty() {
            self.unsaved.lock().entry(view.account).or_default().extend(ranges);
        }
    }
}

impl Engine {
    /// In no order, and with repeats.
    pub(super) async fn handed_out(&self, account: AccountId) -> Result<Vec<Network>> {
        let handouts = &self.enforcer.handouts;
        let _turn = handouts.turns.take(account).await;
        let mut ranges = self.store.read().await?.handouts(account).await?;
        ranges.extend(handouts.unsaved.lock().get(&account).into_iter().flatten());
        Ok(ranges)
    }

    pub(crate) async fn save_handouts(&self) -> Result<()> {
        let handouts = &self.enforcer.handouts;
        let accounts = Vec::from_iter(handouts.unsaved.lock().keys().copied());
        for account in accounts {
            let _turn = handouts.turns.take(account).await;
            let Some(ranges) = handouts.unsaved.lock().remove(&account) else { continue };
            let ranges = spawn_blocking(|| BTreeSet::from_iter(ranges)).await?;
            let save = async {
                let mut transaction = self.store.write_unordered().await?;
                transaction.add_handouts(account, self.now().day(), ranges.clone()).await?;
                transaction.commit().await
            };
            save.await.inspect_err(|_| {
                handouts.unsaved.lock().entry(account).or_default().extend(&ranges)
            })?;
        }
        Ok(())
    }
}
