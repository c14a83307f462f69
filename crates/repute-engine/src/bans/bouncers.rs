//! Feeds clients that hold no cursor, and whose bans lapse unless they are sent again.
//!
//! The node remembers what it last sent each of them. One that it does not know is sent every ban,
//! and the removal of all else that the account's bouncers may hold.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use parking_lot::Mutex;
use repute_core::{AccountId, Network, Period, Timestamp};
use tokio::task::spawn_blocking;

use super::lease::due_for_renewal;
use super::{Bans, Changes, Cursor, key_of};
use crate::lists::Slot;
use crate::{Caller, Engine, Error, Result};

/// Changes are repeated for this long. That makes up for an answer that got lost, and serves
/// bouncers that cannot be told apart. They poll every ten seconds by default.
const OVERLAP: Period = Period::seconds(25);
const LARGEST_REPEAT: usize = 1_000;
/// A bouncer that is away for longer may have listened to another node.
pub(super) const LONGEST_ABSENCE: Period = Period::minutes(15);
const FORGET_AFTER: Period = Period::days(2);
const MOST_OF_AN_ACCOUNT: usize = 10_000;

#[derive(Clone, Copy)]
struct Position {
    cursor: Cursor,
    polled_at: Timestamp,
    /// A full update is too large to repeat at every poll, so it is sent once more then.
    repeat_at: Option<Timestamp>,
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
            known.retain(|_, position| now.since(position.polled_at) < FORGET_AFTER);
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
        let known = self.enforcer.bouncers.find(account, bouncer).filter(|_| !starting);
        let renewed = known.map(|known| due_for_renewal(bans.entries(), known.polled_at, now));
        let renewed = renewed.unwrap_or_default().into_iter();
        let recent = known.filter(|known| now.since(known.polled_at) <= LONGEST_ABSENCE);
        let repeats = recent.is_some_and(|known| known.repeat_at.is_some_and(|at| at <= now))
            && !self.follower.is_cut_off();
        let recent = recent.filter(|_| !repeats);
        let mut repeat_at = recent.and_then(|known| known.repeat_at);

        let (removed, added): (Ranges, Ranges) = if starting {
            (Box::new(std::iter::empty()), Box::new(bans.entries()))
        } else if let Some(Changes { added, removed }) =
            recent.and_then(|it| changes_for(it, &bans))
        {
            let added = added.into_iter().merge(renewed.clone()).dedup();
            (Box::new(removed.into_iter().chain(renewed)), Box::new(added))
        } else {
            let recalling = self.unless_cut_off(self.no_longer_banned(account, &bans));
            let (stale, is_final) = match Box::pin(recalling).await {
                // The bans must not wait. The repeat, which waits for the database, has the rest.
                Err(Error::Unavailable(_)) => (known_removals(known, &bans), false),
                stale => (stale?, repeats),
            };
            repeat_at = (!is_final).then(|| now.plus(OVERLAP));
            (Box::new(stale.into_iter().chain(renewed)), Box::new(bans.entries()))
        };

        let position = Position { cursor: bans.cursor(), polled_at: now, repeat_at };
        let engine = Arc::clone(self);
        let confirm = move || {
            engine.enforcer.bouncers.remember(account, bouncer, position);
            drop::<Slot>(slot);
        };
        Ok(Delivery { removed, added, confirm: Box::new(confirm) })
    }

    async fn no_longer_banned(&self, account: AccountId, bans: &Arc<Bans>) -> Result<Vec<Network>> {
        // A fleet asks all at once after a restart, and each reading is several times the set.
        let _turn = self.enforcer.recalling.take(account).await;
        let (handed_out, bans) = (self.handed_out(account).await?, Arc::clone(bans));
        let stale = handed_out.into_iter().filter(move |range| !bans.has(*range));
        Ok(spawn_blocking(|| stale.sorted().dedup().collect()).await?)
    }
}

fn known_removals(known: Option<Position>, bans: &Bans) -> Vec<Network> {
    known.and_then(|known| bans.changes_since(known.cursor)).unwrap_or_default().removed
}

fn changes_for(known: Position, bans: &Bans) -> Option<Changes> {
    let Changes { added, removed } = bans.changes_since(known.cursor)?;
    let repeated = bans.toggled_since(known.polled_at.minus(OVERLAP), LARGEST_REPEAT);
    // What came and went since is no change here, but another node may have sent half of it.
    let passing = bans.toggled_since(known.polled_at.plus(Period::seconds(1)), usize::MAX);
    let touched = added.into_iter().chain(removed).chain(repeated).chain(passing);
    // A bouncer that takes a range for its first address unbans that address along with it.
    let with_first = touched.flat_map(|range| {
        let first = Some(Network::from(range.first())).filter(|first| bans.has(*first));
        std::iter::once(range).chain(first)
    });
    Some(bans.sort_out(with_first))
}
