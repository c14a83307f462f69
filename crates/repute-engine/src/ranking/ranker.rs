//! Decides when a new ranking is due, and who waits for it.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use repute_core::Timestamp;
use repute_core::search::Place;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use super::{HeadCount, Ranking};
use crate::index::Rules;
use crate::{Engine, Result};

/// Up to this size a ranking is amended so quickly that its readers may as well wait for that.
const SMALL: usize = 20_000;

#[derive(Default)]
pub(crate) struct Ranker {
    current: RwLock<Arc<Ranking>>,
    turn: Arc<Mutex<()>>,
}

impl Ranker {
    /// However old it is.
    pub(crate) fn latest(&self) -> Arc<Ranking> {
        Arc::clone(&self.current.read())
    }
}

impl Engine {
    /// It may lag reports by a few seconds.
    pub fn head_count(&self, place: Place) -> HeadCount {
        self.ranker.current.read().boards.head_count(place)
    }

    /// The ranking for a list. It may lag reports by a few seconds, but never a change of
    /// protection or sources.
    pub(crate) async fn ranking_to_enforce(self: &Arc<Self>) -> Result<Arc<Ranking>> {
        let current = self.ranker.latest();
        let rules = self.index.rules();
        if Arc::ptr_eq(&current.rules, &rules) && is_large(&current, &rules) {
            Ok(current)
        } else {
            self.refresh_ranking().await
        }
    }

    /// The ranking for figures and searches, which never wait for a large one to be built.
    pub(crate) async fn ranking_at_hand(self: &Arc<Self>) -> Result<Arc<Ranking>> {
        let current = self.ranker.latest();
        if is_large(&current, &self.index.rules()) {
            Ok(current)
        } else {
            self.refresh_ranking().await
        }
    }

    /// Refreshes the ranking and says how long to rest: long enough to leave checks nineteen
    /// twentieths of a core, short enough for lists to be fresh within ten seconds.
    pub(crate) async fn rank_and_rest(self: &Arc<Self>) -> Result<Duration> {
        let began = Instant::now();
        self.refresh_ranking().await?;
        Ok((began.elapsed() * 20).clamp(Duration::from_secs(1), Duration::from_secs(4)))
    }

    /// Returns a ranking with everything that the index held before the call.
    pub(crate) async fn refresh_ranking(self: &Arc<Self>) -> Result<Arc<Ranking>> {
        let turn = Arc::clone(&self.ranker.turn).lock_owned().await;
        let (current, rules, now) = (self.ranker.latest(), self.index.rules(), self.now());
        let (tick, geo) = (self.tick(&rules, now), self.geo.current());
        let amendable = Arc::ptr_eq(&current.rules, &rules)
            && Arc::ptr_eq(&current.boards.geo, &geo)
            && current.scored_at == tick;
        if amendable && !self.index.has_changes() {
            return Ok(current);
        }

        // The thread holds the turn and publishes, so a caller that leaves loses no changes.
        let engine = Arc::clone(self);
        let ranking = spawn_blocking(move || {
            let changed = engine.index.take_changes();
            let ranking = Arc::new(if amendable {
                current.amend(&engine.index, &changed, now)
            } else {
                Ranking::build(&engine.index, rules, tick, now)
                    .with_boards(geo, engine.settings.lists.most_search_results)
            });
            *engine.ranker.current.write() = Arc::clone(&ranking);
            drop(turn);
            ranking
        });
        Ok(ranking.await?)
    }

    /// The moment to score at: the last regular tick, or a source's expiry since then.
    fn tick(&self, rules: &Rules, now: Timestamp) -> Timestamp {
        let expiries = rules
            .sources
            .iter()
            .map(|listed| listed.source.expires_at)
            .filter(|expiry| *expiry <= now);
        expiries.fold(now.floor(self.settings.lists.rescore_every), Timestamp::max)
    }
}

/// Counts the sources as they are now, with their ranges, which the next ranking has to take in.
fn is_large(ranking: &Ranking, rules: &Rules) -> bool {
    ranking.len().max(rules.sources.iter().map(|listed| listed.source.entries).sum()) > SMALL
}
