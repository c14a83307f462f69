//! When each key was last used. A busy key takes a lock and a write once a minute, not once a call.

use std::sync::atomic::Ordering;

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::{KeyId, Timestamp};

use crate::{Engine, Member, Result};

const EXACT_TO_SECONDS: i64 = 60;

/// The uses that the database has not heard of.
#[derive(Default)]
pub(crate) struct KeyUses(Mutex<HashMap<KeyId, Timestamp>>);

impl KeyUses {
    pub(crate) fn note(&self, member: &Member, now: Timestamp) {
        if now.unix() - member.use_noted_at.load(Ordering::Relaxed) >= EXACT_TO_SECONDS {
            member.use_noted_at.store(now.unix(), Ordering::Relaxed);
            self.0.lock().extend(member.key.as_ref().map(|key| (key.id, now)));
        }
    }
}

impl Engine {
    pub(crate) async fn save_key_uses(&self) -> Result<()> {
        let uses = self.key_uses.0.lock().clone();
        if uses.is_empty() {
            return Ok(());
        }
        let mut transaction = self.store.write_unordered().await?;
        // Nodes that lock rows in one order cannot deadlock.
        for (key, at) in std::collections::BTreeMap::from_iter(&uses) {
            transaction.note_key_use(*key, *at).await?;
        }
        transaction.commit().await?;
        self.key_uses.0.lock().retain(|key, at| uses.get(key) != Some(at));
        Ok(())
    }
}
