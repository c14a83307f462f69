//! What a key enforces now, as a snapshot, as changes since a cursor, and for bouncers.
//!
//! All three read one [`Bans`], so they cannot disagree. The keys of an account that have the same
//! policy share it.

mod allowlists;
mod bouncers;
mod compose;
mod handouts;
mod lease;
mod roaming;
mod set;
mod turns;
mod view;

use std::sync::Arc;
use std::time::Duration;

use repute_core::account::Key;
use repute_core::{Address, Network};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use self::allowlists::Allowlists;
use self::bouncers::Bouncers;
pub use self::bouncers::Delivery;
use self::handouts::Handouts;
pub(crate) use self::handouts::KEEP_HANDOUTS;
pub use self::lease::LEASE;
pub use self::set::{Bans, Changes, Cursor, CursorError};
use self::turns::Turns;
use self::view::Views;
use crate::lists::{Downloads, Slot};
use crate::{Caller, Engine, Error, Member, Metered, Result};

/// How often a long poll looks. A look that finds nothing compares a few numbers.
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Enforcer {
    pub(crate) views: Views,
    pub(crate) allowlists: Allowlists,
    bouncers: Bouncers,
    handouts: Handouts,
    recalling: Turns,
    /// Polls that wait or are being answered. Each can keep an old set in memory.
    polls: Downloads,
    closing: CancellationToken,
}

/// The answer to a poll of the change feed.
pub struct Feed {
    pub bans: Arc<Bans>,
    /// `None` without a cursor that this node knows: the client has to start again from `bans`.
    pub changes: Option<Changes>,
    _slot: Slot,
}

impl Engine {
    /// Waits up to `patience` for the bans to differ from those at `cursor`. Costs no quota.
    pub async fn ban_feed(
        self: &Arc<Self>,
        caller: &Caller,
        cursor: Option<Cursor>,
        patience: Duration,
    ) -> Result<Feed> {
        let (key, deadline) = (key_of(caller.member()?)?, Instant::now() + patience);
        let slot = self.begin_poll(key)?;
        loop {
            // The key may be revoked, or get another policy, while it waits.
            let member = self.directory.find(&key.hash).ok_or(Error::Unauthorized)?;
            let view = self.view_of(&member)?;
            let bans = self.current_bans(&view).await?;
            let is_over = Instant::now() >= deadline || self.enforcer.closing.is_cancelled();
            if is_over || Some(bans.cursor()) != cursor {
                let changes = cursor.and_then(|cursor| bans.changes_since(cursor));
                return Ok(Feed { bans, changes, _slot: slot });
            }
            sleep(LOOK_EVERY).await;
        }
    }

    /// The key's bans that hold the address. Costs one check.
    pub async fn bans_on(
        self: &Arc<Self>,
        caller: &Caller,
        address: Address,
    ) -> Result<Metered<Vec<Network>>> {
        let view = self.view_of(caller.member()?)?;
        let bans = self.current_bans(&view).await?;
        let allowance = self.charge_checks(caller, 1).await?;
        let mut answer = bans.covering(address);
        // A key without the list has paid for a check, and gets what a check would tell it.
        if answer.is_empty() && !view.scope.with_list && self.scores_a_ban(&view, address) {
            answer.push(address.into());
        }
        Ok(Metered { answer, allowance })
    }

    /// Answers the long polls, which would otherwise hold up a shutdown.
    pub fn end_long_polls(&self) {
        self.enforcer.closing.cancel();
    }

    /// Saves what bouncers were handed, and frees the memory of those who no longer poll.
    pub(crate) async fn tend_bans(&self) -> Result<()> {
        self.enforcer.views.trim(self.now(), self.settings.lists.most_bans_in_memory);
        self.enforcer.bouncers.forget_absent(self.now());
        self.save_handouts().await
    }

    /// Gives up as soon as the node finds that it has lost the database.
    pub(crate) async fn unless_cut_off<T>(
        &self,
        reading: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let cut_off = async {
            while !self.follower.is_cut_off() {
                sleep(LOOK_EVERY).await;
            }
        };
        tokio::select! {
            biased;
            () = cut_off => Err(Error::Unavailable("the change log cannot be read".into())),
            outcome = reading => outcome,
        }
    }

    fn begin_poll(&self, key: &Key) -> Result<Slot> {
        self.enforcer.polls.begin(key.account, self.settings.lists.most_polls)
    }
}

fn key_of(member: &Member) -> Result<&Key> {
    member.key.as_ref().ok_or(Error::Unauthorized)
}
