//! Feeds clients that hold no cursor, and whose bans lapse unless they are sent again.
//!
//! The node remembers what it last sent each of them. One that it does not know is sent every ban,
//! and the removal of all else that the account's bouncers may hold.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;
use repute_core::{AccountId, Network, Period, Timestamp};
use tokio::task::spawn_blocking;

use super::{Bans, Changes, Cursor, key_of};
use crate::lists::Slot;
use crate::{Caller, Engine, Result};

/// How long a bouncer keeps a ban without further word. It outlasts a weekend's outage.
pub const LEASE: Period = Period::days(4);
pub(super) const RENEW_AFTER: Period = Period::DAY;

/// Changes are repeated for this long. That makes up for an answer that got lost, and serves
/// bouncers that cannot be told apart. They poll every ten seconds by default.
const OVERLAP: Period = Period::seconds(25);
const LARGEST_REPEAT: usize = 1_000;
/// A bouncer that is away for longer may have listened to another node.
const LONGEST_ABSENCE: Period = Period::minutes(15);
const MOST_OF_AN_ACCOUNT: usize = 10_000;

#[derive(Clone, Copy)]
struct Position {
    cursor: Cursor,
    polled_at: Timestamp,
    /// None of its bans has an older lease.
    renewed_at: Timestamp,
}

impl Position {
    fn is_recent(&self, now: Timestamp) -> bool {
        now.since(self.polled_at) <= LONGEST_ABSENCE
    }
}

#[derive(Default)]
pub(super) struct Bouncers(Mutex<HashMap<AccountId, HashMap<u64, Position>>>);

impl Bouncers {
    fn find(&self, account: AccountId, bouncer: u64) -> Option<Position> {
        self.0.lock().get(&account)?.get(&bouncer).copied()
    }

    fn remember(&self, account: AccountId, bouncer: u64, position: Position) {
        let mut all = self.0.lock();
        let known = all.entry(account).or_default();
        if known.len() < MOST_OF_AN_ACCOUNT || known.contains_key(&bouncer) {
            known.insert(bouncer, position);
        }
    }

    pub(super) fn forget_absent(&self, now: Timestamp) {
        self.0.lock().retain(|_, known| {
            known.retain(|_, position| position.is_recent(now));
            !known.is_empty()
        });
    }
}

type Ranges = Box<dyn Iterator<Item = Network> + Send>;

/// One answer to a bouncer, which applies the removals first.
pub struct Delivery {
    pub removed: Ranges,
    pub added: Ranges,
    /// Call it once all is sent. Otherwise the next answer has it all again.
    pub confirm: Box<dyn FnOnce() + Send>,
}

impl Engine {
    /// A bouncer is known by its key, its address and whatever else it `shows` of itself. One that
    /// is `starting` holds nothing. Costs no quota.
    pub async fn feed_bouncer(
        self: &Arc<Self>,
        caller: &Caller,
        shows: impl Hash,
        starting: bool,
    ) -> Result<Delivery> {
        let member = caller.member()?;
        let (key, view) = (key_of(member)?, self.view_of(member)?);
        let mut hasher = DefaultHasher::new();
        (key.id, caller.address, shows).hash(&mut hasher);
        let (account, bouncer, slot) = (key.account, hasher.finish(), self.begin_poll(key)?);

        let (now, bans) = (self.now(), self.current_bans(&view).await?);
        self.enforcer.handouts.note(&view, &bans, now);
        let known = self.enforcer.bouncers.find(account, bouncer);
        let known = known
            .filter(|it| !starting && it.is_recent(now) && now.since(it.renewed_at) < RENEW_AFTER);

        let (removed, added): (Ranges, Ranges) = if starting {
            (Box::new(std::iter::empty()), Box::new(bans.entries()))
        } else if let Some(changes) = known.and_then(|known| changes_for(known, &bans)) {
            (Box::new(changes.removed.into_iter()), Box::new(changes.added.into_iter()))
        } else {
            let stale = Box::pin(self.no_longer_banned(account, &bans)).await?.into_iter();
            // nftables gives an address a new lease only if it is removed first.
            let renewed = known.is_none().then(|| bans.entries()).into_iter().flatten();
            (Box::new(stale.chain(renewed)), Box::new(bans.entries()))
        };

        let renewed_at = known.map_or(now, |known| known.renewed_at);
        let position = Position { cursor: bans.cursor(), polled_at: now, renewed_at };
        let engine = Arc::clone(self);
        let confirm = move || {
            engine.enforcer.bouncers.remember(account, bouncer, position);
            drop::<Slot>(slot);
        };
        Ok(Delivery { removed, added, confirm: Box::new(confirm) })
    }

    async fn no_longer_banned(&self, account: AccountId, bans: &Arc<Bans>) -> Result<Vec<Network>> {
        // A fleet asks all at once after a restart, and each reading is several times the set.
        let _turn = self.enforcer.recalling.lock().await;
        let (handed_out, bans) = (self.handed_out(account).await?, Arc::clone(bans));
        Ok(spawn_blocking(move || bans.sort_out(handed_out.into_iter()).removed).await?)
    }
}

fn changes_for(known: Position, bans: &Bans) -> Option<Changes> {
    let Changes { added, removed } = bans.changes_since(known.cursor)?;
    let repeated = bans.toggled_since(known.polled_at.minus(OVERLAP), LARGEST_REPEAT);
    let touched = added.into_iter().chain(removed).chain(repeated);
    // A bouncer that takes a range for its first address unbans that address along with it.
    let with_first = touched.flat_map(|range| {
        let first = Some(Network::from(range.first())).filter(|first| bans.has(*first));
        std::iter::once(range).chain(first)
    });
    Some(bans.sort_out(with_first))
}
