//! Fetches a subscribed list, and judges whether it may replace the copy in force.

use std::time::Duration;

use repute_core::Timestamp;
use repute_core::source::SourceEntry;
use repute_core::subscription::{Content, Feed, Validators};
use repute_formats::{ListError, ListLimits, ListOptions, read_list};
use repute_net::http::{HttpClient, HttpError};
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::timeout;
use xxhash_rust::xxh3::Xxh3Default;

const MOST_BYTES: u64 = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(120);

/// Whatever is protected can attack unlisted. These leave room for Cloudflare, whose widest ranges
/// are a /13 and a /29 and which has 1.5 million IPv4 addresses.
const PROTECTION_LIMITS: ListLimits = ListLimits {
    widest_ipv4: 12,
    widest_ipv6: 28,
    most_ipv4_addresses: 1 << 22,
    most_ipv6_networks: 64,
    most_entries: 10_000,
};

/// What becomes of a download that has lost more than half of the entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shrink {
    Hold,
    Accept,
}

/// A list that is fit for use.
pub(super) struct Download {
    pub(super) entries: Vec<SourceEntry>,
    pub(super) digest: i64,
    pub(super) validators: Validators,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Http(#[from] HttpError),
    #[error("the download took more than {} seconds", PATIENCE.as_secs())]
    TooSlow,
    #[error(transparent)]
    List(#[from] ListError),
    #[error("the list shrank from {before} entries to {after}")]
    Shrunk { before: usize, after: usize },
    #[error("reading the list was interrupted: {0}")]
    Interrupted(#[from] JoinError),
}

/// `None` if the server says that nothing has changed.
pub(super) async fn download(
    feed: &Feed,
    limits: &ListLimits,
    shrink: Shrink,
    now: Timestamp,
) -> Result<Option<Download>, Fault> {
    let Feed { subscription, state } = feed;
    let client = HttpClient::default();
    let fetch = client.get_if_changed(&subscription.url, &state.validators, MOST_BYTES);
    let Some((body, validators)) = timeout(PATIENCE, fetch).await.map_err(|_| Fault::TooSlow)??
    else {
        return Ok(None);
    };

    let options = ListOptions {
        label: subscription.content.label(),
        confidence: subscription.confidence,
        categories: subscription.categories,
        now,
        date_order: None,
        limits: match subscription.content {
            Content::Protected => PROTECTION_LIMITS,
            Content::Abuse | Content::Tor => limits.clone(),
        },
    };
    let read = move || {
        let entries = read_list(&body, &options, &mut drop)?.entries;
        Ok::<_, ListError>(Download { digest: digest(&entries, now), entries, validators })
    };
    let download = spawn_blocking(read).await??;

    let (before, after) = (state.entries, download.entries.len());
    if shrink == Shrink::Hold && feed.would_shrink(after, now) {
        return Err(Fault::Shrunk { before, after });
    }
    Ok(Some(download))
}

/// Leaves out the date that rows without one were given, so an abandoned list never looks new.
fn digest(entries: &[SourceEntry], now: Timestamp) -> i64 {
    let mut hash = Xxh3Default::new();
    for (range, claim) in entries {
        hash.update(&range.first().to_bytes());
        hash.update(&[range.prefix_len(), claim.confidence]);
        hash.update(&claim.categories.to_bits().to_le_bytes());
        if claim.seen_at != now {
            hash.update(&claim.seen_at.unix().to_le_bytes());
        }
    }
    hash.digest().cast_signed()
}
