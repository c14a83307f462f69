//! What each source listed at the cut-off, and since when.
//!
//! Only a source's latest copy is stored whole. Earlier ones follow from it, a difference at a time.

use foldhash::HashMap;
use repute_core::backtest::PastSource;
use repute_core::source::Source;
use repute_core::{ImportId, Network, Timestamp};
use repute_store::{Reader, Result};

/// The sources that accused their entries at that moment.
pub(super) async fn as_of(reader: &mut Reader, moment: Timestamp) -> Result<Vec<PastSource>> {
    let mut sources = Vec::new();
    for source in reader.sources().await?.into_iter().filter(|source| source.label.is_none()) {
        sources.extend(recall(reader, source, moment).await?);
    }
    Ok(sources)
}

async fn recall(
    reader: &mut Reader,
    source: Source,
    moment: Timestamp,
) -> Result<Option<PastSource>> {
    let mut former = reader.former_imports(&source.name).await?.into_iter();
    let (mut imported_at, mut expires_at) = (source.imported_at, source.expires_at);
    let mut to_undo = Vec::new();
    while imported_at > moment {
        let Some(copy) = former.next() else { return Ok(None) };
        to_undo.extend(copy.difference);
        (imported_at, expires_at) = (copy.imported_at, copy.expires_at);
    }
    if expires_at <= moment {
        return Ok(None);
    }

    let mut listed_since = HashMap::<Network, Option<Timestamp>>::default();
    for import in [source.import].into_iter().chain(to_undo) {
        each_range(reader, import, |range| {
            if listed_since.remove(&range).is_none() {
                listed_since.insert(range, None);
            }
        })
        .await?;
    }

    // Further back, an entry's first difference is the import that brought it.
    for copy in former {
        if copy.expires_at < imported_at {
            break;
        }
        if let Some(difference) = copy.difference {
            each_range(reader, difference, |range| {
                if let Some(since) = listed_since.get_mut(&range) {
                    since.get_or_insert(imported_at);
                }
            })
            .await?;
        }
        imported_at = copy.imported_at;
    }
    let entries =
        listed_since.into_iter().map(|(range, since)| (range, since.unwrap_or(imported_at)));
    Ok(Some(PastSource::new(source.name, entries)))
}

async fn each_range(
    reader: &mut Reader,
    import: ImportId,
    mut take: impl FnMut(Network),
) -> Result<()> {
    for number in 0.. {
        let Some(entries) = reader.import_chunk(import, number).await? else { break };
        entries.into_iter().for_each(|(range, _)| take(range));
    }
    Ok(())
}
