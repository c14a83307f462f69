//! Keeps the bans of one account and policy current, and only while somebody asks for them.

use std::sync::atomic::{AtomicI64, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use parking_lot::Mutex;
use repute_core::account::Feature;
use repute_core::policy::Policy;
use repute_core::{AccountId, Address, Period, Timestamp};
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use super::compose::{OwnWord, compose};
use super::{Bans, Cursor, key_of};
use crate::index::Rules;
use crate::ranking::Ranking;
use crate::{Engine, Error, ListQuery, Member, Result};

/// Up to this weight a set is composed so quickly that it may follow every change.
const SMALL: usize = 2_000;
/// How long a larger one may lag the ranking.
const LIST_LAG: Duration = Duration::from_secs(5);
const LONGEST_UNUSED: Period = Period::days(2);
/// Without the database, a set that lacks some of the account's reports is still served if it was
/// in use until this long ago. One that was not may lack any number of them.
const LONGEST_LAG: Period = Period::minutes(1);
const MOST_OF_AN_ACCOUNT: usize = 32;
/// What a view weighs besides its ranges, so that empty ones are bounded too.
const OVERHEAD: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    policy: Policy,
    /// Whether the account's role may have the list. If not, only its own reports ban.
    pub(super) with_list: bool,
}

pub(super) struct View {
    pub(super) account: AccountId,
    pub(super) scope: Scope,
    /// Counts up whenever the account's reports or allowlist may have changed.
    revision: AtomicU64,
    used_at: AtomicI64,
    weight: AtomicUsize,
    latest: tokio::sync::Mutex<Option<Composed>>,
    /// The last set that the handouts hold all of, and when they were last given a whole one.
    pub(super) noted: Mutex<Option<(Cursor, Timestamp)>>,
}

/// A set, and what it was made from. The weak references only tell whether that is still current.
struct Composed {
    bans: Arc<Bans>,
    own: Arc<OwnWord>,
    revision: u64,
    rules: Weak<Rules>,
    ranking: Weak<Ranking>,
    next_expiry: Timestamp,
    served_at: Timestamp,
    own_word_due: Instant,
    list_due: Instant,
}

#[derive(Default)]
pub(crate) struct Views(Mutex<HashMap<AccountId, HashMap<Scope, Arc<View>>>>);

impl Views {
    /// Call it once the index has the change.
    pub(crate) fn outdate(&self, accounts: &[AccountId]) {
        let views = self.0.lock();
        for view in accounts.iter().filter_map(|id| views.get(id)).flat_map(HashMap::values) {
            view.revision.fetch_add(1, Ordering::AcqRel);
        }
    }

    pub(crate) fn outdate_all(&self) {
        let accounts = self.0.lock().keys().copied().collect_vec();
        self.outdate(&accounts);
    }

    pub(super) fn used_since(&self, moment: Timestamp) -> Vec<Arc<View>> {
        let is_recent = |view: &&Arc<View>| view.used_at.load(Ordering::Relaxed) >= moment.unix();
        self.0.lock().values().flat_map(HashMap::values).filter(is_recent).cloned().collect()
    }

    /// Keeps the views that were used last, up to a total weight.
    pub(super) fn trim(&self, now: Timestamp, most_weight: usize) {
        let mut views = self.0.lock();
        let all = views.values().flat_map(HashMap::values);
        let all = all.map(|view| (view.used_at.load(Ordering::Relaxed), Arc::clone(view)));
        let mut total = 0;
        for (used_at, view) in all.sorted_by_key(|(used_at, _)| -used_at) {
            total += view.weight.load(Ordering::Relaxed);
            if total > most_weight || used_at < now.minus(LONGEST_UNUSED).unix() {
                views.entry(view.account).or_default().remove(&view.scope);
            }
        }
        views.retain(|_, of_account| !of_account.is_empty());
    }
}

impl Engine {
    pub(super) fn view_of(&self, member: &Member) -> Result<Arc<View>> {
        let account = member.account.id;
        let with_list = member.account.terms.role.has(Feature::Blacklist);
        let scope = Scope { policy: key_of(member)?.policy, with_list };
        let mut views = self.enforcer.views.0.lock();
        let theirs = views.entry(account).or_default();
        // An account that tries policy after policy must not push out the views of others.
        if theirs.len() >= MOST_OF_AN_ACCOUNT && !theirs.contains_key(&scope) {
            let idlest = theirs.values().min_by_key(|view| view.used_at.load(Ordering::Relaxed));
            idlest.map(|view| view.scope).and_then(|scope| theirs.remove(&scope));
        }
        let view = theirs.entry(scope).or_insert_with(|| {
            Arc::new(View {
                account,
                scope,
                revision: AtomicU64::default(),
                used_at: AtomicI64::default(),
                weight: OVERHEAD.into(),
                latest: Default::default(),
                noted: Mutex::default(),
            })
        });
        view.used_at.store(self.now().unix(), Ordering::Relaxed);
        Ok(Arc::clone(view))
    }

    pub(super) async fn current_bans(self: &Arc<Self>, view: &View) -> Result<Arc<Bans>> {
        let mut latest = view.latest.lock().await;
        if let Some(composed) = latest.as_mut()
            && !self.is_due(view, composed).await?
        {
            composed.served_at = self.now();
            return Ok(Arc::clone(&composed.bans));
        }
        let composed = Box::pin(self.compose_again(view, latest.as_ref())).await?;
        Ok(Arc::clone(&latest.insert(composed).bans))
    }

    /// Whether a check of the address alone would ban it.
    pub(super) fn scores_a_ban(&self, view: &View, address: Address) -> bool {
        let (policy, check) = (view.scope.policy, self.look_up(address));
        let allowed = self.enforcer.allowlists.of(view.account, self.now());
        check.assessment.score >= policy.threshold
            && policy.categories.is_none_or(|wanted| wanted.intersects(check.categories))
            && !allowed.iter().any(|entry| entry.range.contains(address))
    }

    async fn is_due(self: &Arc<Self>, view: &View, composed: &Composed) -> Result<bool> {
        if composed.rules.as_ptr() != Arc::as_ptr(&self.index.rules()) {
            return Ok(true);
        }
        let moment = Instant::now();
        let has_news = composed.revision != view.revision.load(Ordering::Acquire);
        if (has_news || composed.next_expiry <= self.now()) && composed.own_word_due <= moment {
            return Ok(true);
        }
        if !view.scope.with_list || moment < composed.list_due {
            return Ok(false);
        }
        let ranking = self.ranking_to_enforce().await?;
        Ok(composed.ranking.as_ptr() != Arc::as_ptr(&ranking))
    }

    async fn compose_again(
        self: &Arc<Self>,
        view: &View,
        earlier: Option<&Composed>,
    ) -> Result<Composed> {
        let (began, now, rules) = (Instant::now(), self.now(), self.index.rules());
        let (own, revision) = self.own_word(view, earlier, now).await?;
        // A ranking that lags would keep an address banned by the report that was just withdrawn.
        let has_withdrawn = earlier.filter(|it| it.revision != revision).is_some_and(|it| {
            let banned = HashSet::from_iter(own.banned_at(now));
            it.own.banned_at(now).any(|address| !banned.contains(&address))
        });
        let ranking = match view.scope.with_list {
            true if has_withdrawn => self.refresh_ranking().await?,
            true => self.ranking_to_enforce().await?,
            false => Arc::default(),
        };

        let (policy, before) = (view.scope.policy, earlier.map(|it| Arc::clone(&it.bans)));
        let listed = ranking.candidates(ListQuery {
            minimum_score: policy.threshold,
            categories: policy.categories,
            family: None,
            ranges: true,
            limit: usize::MAX,
        });
        let (word, protected) = (Arc::clone(&own), Arc::clone(&rules.protected));
        let composing = spawn_blocking(move || {
            let bans = compose(policy, &word, listed.map(|entry| entry.range), &protected, now);
            match before {
                Some(before) => bans.after(&before, now),
                None => bans,
            }
        });
        let bans = composing.await?;

        let weight = OVERHEAD + bans.weight() + own.banned.len() + own.allowed.len();
        view.weight.store(weight, Ordering::Relaxed);
        // An account that reports without pause must not keep a core busy.
        let rest = (began.elapsed() * 10).min(Duration::from_secs(1));
        let due_after = |rest| if weight > SMALL { Instant::now() + rest } else { began };
        Ok(Composed {
            bans: bans.into(),
            next_expiry: own.next_expiry(now),
            served_at: now,
            own,
            revision,
            rules: Arc::downgrade(&rules),
            ranking: Arc::downgrade(&ranking),
            own_word_due: due_after(rest),
            list_due: due_after(LIST_LAG),
        })
    }

    /// Also returns the revision that the word is complete for.
    async fn own_word(
        &self,
        view: &View,
        earlier: Option<&Composed>,
        now: Timestamp,
    ) -> Result<(Arc<OwnWord>, u64)> {
        let latest = view.revision.load(Ordering::Acquire);
        if let Some(it) = earlier.filter(|it| it.revision == latest) {
            return Ok((Arc::clone(&it.own), latest));
        }
        let in_use = earlier.filter(|it| now.since(it.served_at) <= LONGEST_LAG);
        let (banned, revision) = match (self.read_own_bans(view, now).await, in_use) {
            // A report that could not be read may have prolonged any ban, so none ends for now.
            (Err(Error::Unavailable(_)), Some(it)) => {
                let lasting = it.own.banned_at(it.served_at).map(|ban| (ban, Timestamp::MAX));
                (lasting.collect(), it.revision)
            }
            (banned, _) => (banned?, latest),
        };
        let allowed = self.enforcer.allowlists.of(view.account, now);
        Ok((Arc::new(OwnWord { banned, allowed }), revision))
    }

    async fn read_own_bans(
        &self,
        view: &View,
        now: Timestamp,
    ) -> Result<Vec<(Address, Timestamp)>> {
        let Policy { own_reports, own_ban_duration, categories, .. } = view.scope.policy;
        if !own_reports {
            return Ok(Vec::new());
        }
        let (since, most) = (now.minus(own_ban_duration), self.settings.lists.most_own_reports);
        let reading = async {
            Ok(self.store.read().await?.accused_by(view.account, since, categories, most).await?)
        };
        let accused = self.unless_cut_off(reading).await?;
        Ok(accused.into_iter().map(|(address, at)| (address, at.plus(own_ban_duration))).collect())
    }
}
