//! Subscribing to a list, and refreshing it.
//!
//! A refresh claims the subscription, fetches with no transaction open, and commits the new copy
//! together with the end of its claim. So a refresh that was overtaken changes nothing.

use repute_core::audit::Action;
use repute_core::source::{Source, SourceEntry};
use repute_core::subscription::{Content, Feed, Subscription};
use repute_core::{Name, Period, Timestamp};
use repute_formats::ListLimits;
use repute_store::Unordered;

use super::download::{Download, Shrink, download};
use super::succession::succeed;
use super::{Admin, AdminError, Result};

/// How long a claim holds if its process is never heard of again.
const LEASE: Period = Period::minutes(10);

struct Claim {
    feed: Feed,
    token: i64,
}

impl Claim {
    async fn release(&self, transaction: &mut Unordered) -> Result<()> {
        let still_ours = transaction.release_feed(&self.feed, self.token).await?;
        let overtaken = || AdminError::RefreshOvertaken(self.feed.subscription.name.clone());
        still_ours.then_some(()).ok_or_else(overtaken)
    }
}

impl Admin {
    pub async fn feeds(&self) -> Result<Vec<Feed>> {
        Ok(self.store.read().await?.feeds().await?)
    }

    /// Subscribes, or changes the subscription of that name, and fetches the list. The
    /// subscription stays if that fails; the feed says why.
    pub async fn subscribe(&self, wanted: &Subscription, limits: &ListLimits) -> Result<Feed> {
        wanted.check_interval()?;
        let Subscription { name, url, content, every, .. } = wanted;
        let mut transaction = self.store.write().await?;
        let is_taken = match transaction.feed(name).await? {
            Some(feed) => feed.subscription.content != *content && feed.state.changed_at.is_some(),
            None => transaction.sources().await?.iter().any(|source| source.name == *name),
        };
        if is_taken {
            return Err(AdminError::SourceNameTaken(name.clone()));
        }
        // Not due yet, or a server would fetch it at the same time.
        transaction.put_subscription(wanted, self.clock.now().plus(LEASE)).await?;
        let detail = format!("{name}; {content} from {url} every {every}");
        self.conclude(transaction, None, Action::SourceSubscribed, detail).await?;
        self.refresh(name, limits, Shrink::Hold).await
    }

    /// Fetches a list now, whether it is due or not.
    pub async fn refresh(&self, name: &Name, limits: &ListLimits, shrink: Shrink) -> Result<Feed> {
        let claim = self.claim(name, Timestamp::MAX).await?;
        let claim = claim.ok_or_else(|| AdminError::NoSuchSubscription(name.clone()))?;
        self.refresh_claimed(claim, limits, shrink).await
    }

    /// Fetches one list that is due, unless another process gets there first.
    pub(crate) async fn refresh_due(&self, limits: &ListLimits) -> Result<()> {
        let now = self.clock.now();
        let Some(name) = self.store.read().await?.due_feed(now).await? else { return Ok(()) };
        let Some(claim) = self.claim(&name, now).await? else { return Ok(()) };
        if let Some(cause) = self.refresh_claimed(claim, limits, Shrink::Hold).await?.state.problem
        {
            tracing::warn!(%name, cause, "a subscribed list was not refreshed");
        }
        Ok(())
    }

    async fn claim(&self, name: &Name, due_by: Timestamp) -> Result<Option<Claim>> {
        let (token, until) = (getrandom::u64()?.cast_signed(), self.clock.now().plus(LEASE));
        let mut transaction = self.store.write_unordered().await?;
        let feed = transaction.claim_feed(name, token, due_by, until).await?;
        transaction.commit().await?;
        Ok(feed.map(|feed| Claim { feed, token }))
    }

    async fn refresh_claimed(
        &self,
        mut claim: Claim,
        limits: &ListLimits,
        shrink: Shrink,
    ) -> Result<Feed> {
        let (feed, now) = (&mut claim.feed, self.clock.now());
        let mut protected = self.subscribed_ranges().await?;
        protected.retain(|it| it.reason == feed.subscription.name);
        let protected = Vec::from_iter(protected.into_iter().map(|it| it.range));
        match download(feed, &protected, limits, shrink, now).await {
            Ok(None) => feed.note_success(now),
            Ok(Some(Download { entries, digest, validators })) => {
                feed.note_success(now);
                feed.state.validators = validators;
                if feed.state.digest.replace(digest) != Some(digest) {
                    (feed.state.changed_at, feed.state.entries) = (Some(now), entries.len());
                    self.replace_copy(&claim, &entries, now).await?;
                    return Ok(claim.feed);
                }
            }
            Err(fault) => {
                feed.note_failure(fault.to_string(), fault.is_a_shrink(), now);
            }
        }
        let mut transaction = self.store.write_unordered().await?;
        claim.release(&mut transaction).await?;
        transaction.commit().await?;
        Ok(claim.feed)
    }

    async fn replace_copy(
        &self,
        claim: &Claim,
        entries: &[SourceEntry],
        now: Timestamp,
    ) -> Result<()> {
        let Subscription { name, content, lifetime, .. } = &claim.feed.subscription;
        let source = match content {
            Content::Protected => None,
            Content::Abuse | Content::Tor => Some(Source {
                name: name.clone(),
                label: content.label(),
                import: self.stage(entries, drop).await?,
                entries: entries.len(),
                imported_at: now,
                expires_at: now.plus(*lifetime),
            }),
        };
        let succession = self.stage_succession(name, content.label(), entries).await?;

        let mut transaction = self.store.write().await?;
        claim.release(&mut transaction).await?;
        let mut replaced = None;
        if let Some(source) = source {
            replaced = succeed(&mut transaction, &source, succession).await?;
        } else {
            let ranges = Vec::from_iter(entries.iter().map(|(range, _)| *range));
            transaction.replace_subscribed_ranges(name, &ranges).await?;
        }
        let detail = format!("{name}; entries: {}", entries.len());
        self.conclude(transaction, None, Action::SourceImported, detail).await?;
        if let Some(replaced) = replaced {
            self.discard(replaced).await;
        }
        Ok(())
    }
}
