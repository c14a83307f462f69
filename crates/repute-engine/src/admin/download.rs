//! Fetches a subscribed list, and judges whether it may replace the copy in force.

use std::time::Duration;

use repute_core::source::SourceEntry;
use repute_core::subscription::{Content, Feed, Validators};
use repute_core::{Family, Network, Timestamp};
use repute_formats::{List, ListError, ListLimits, ListOptions, SkipReason, read_list};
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

/// What becomes of a download that has lost much of the copy in force.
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
    List(ListError),
    /// It is not quoted, since an error page may repeat the URL's token.
    #[error("the answer is a message, and not a list of addresses")]
    Message,
    #[error("the list is of Tor's exits; subscribe again with the content tor")]
    TorExits,
    #[error("the list has lines that are no address, and may be cut short")]
    Damaged,
    #[error("the list would protect less than half of the {0} addresses that it did")]
    Narrowed(Family),
    #[error("the list shrank from {before} entries to {after}")]
    Shrunk { before: usize, after: usize },
    #[error("reading the list was interrupted: {0}")]
    Interrupted(#[from] JoinError),
}

impl Fault {
    /// Whether the list may be right, which the operator can say.
    pub(super) fn is_a_shrink(&self) -> bool {
        matches!(self, Self::Shrunk { .. } | Self::Narrowed(_) | Self::Damaged)
    }
}

impl From<ListError> for Fault {
    fn from(error: ListError) -> Self {
        match error {
            ListError::Prose(_) | ListError::JsonMessage(_) | ListError::NothingUsable(_) => {
                Self::Message
            }
            ListError::TorExits => Self::TorExits,
            error => Self::List(error),
        }
    }
}

/// `None` if the server says that nothing has changed. `protected` is what the feed protects now.
pub(super) async fn download(
    feed: &Feed,
    protected: &[Network],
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
        read_list(&body, &options, &mut drop).map(|list| (digest(&list.entries, now), list))
    };
    let (digest, List { entries, skipped, .. }) = spawn_blocking(read).await??;

    if shrink == Shrink::Hold {
        if feed.would_shrink(entries.len(), now) {
            return Err(Fault::Shrunk { before: state.entries, after: entries.len() });
        }
        // Whatever loses its protection can be blocked at once.
        if !protected.is_empty() && skipped.iter().any(|it| it.reason == SkipReason::NoAddress) {
            return Err(Fault::Damaged);
        }
        for family in [Family::Ipv4, Family::Ipv6] {
            let after = size(entries.iter().map(|(range, _)| *range), family);
            if after * 2.0 < size(protected.iter().copied(), family) {
                return Err(Fault::Narrowed(family));
            }
        }
    }
    Ok(Some(Download { entries, digest, validators }))
}

fn size(ranges: impl Iterator<Item = Network>, family: Family) -> f64 {
    let ranges = ranges.filter(|range| range.family() == family);
    ranges.map(|range| f64::from(range.host_bits()).exp2()).sum()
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
