//! Replacing a source's copy, while remembering enough for a back-test to restore the old one.

use itertools::{EitherOrBoth, Itertools};
use repute_core::source::{Label, Source, SourceEntry};
use repute_core::{ImportId, Name};
use repute_store::Transaction;

use super::{Admin, Result};

/// The copy that an import is about to replace, and how the two differ.
pub(super) struct Succession {
    replaced: Source,
    difference: Option<ImportId>,
}

impl Admin {
    /// Stages the entries that only the new copy or only the present one has. Nothing is
    /// remembered of labels, which no back-test judges.
    pub(super) async fn stage_succession(
        &self,
        name: &Name,
        label: Option<Label>,
        mut entries: &[SourceEntry],
    ) -> Result<Option<Succession>> {
        let mut snapshot = self.store.snapshot().await?;
        let present = snapshot.sources().await?.into_iter().find(|source| source.name == *name);
        let Some(replaced) = present.filter(|it| it.label.or(label).is_none()) else {
            return Ok(None);
        };
        let mut changed = Vec::new();
        for number in 0.. {
            let Some(old) = snapshot.import_chunk(replaced.import, number).await? else { break };
            let last = old.last().map(|(range, _)| *range);
            let new;
            (new, entries) = entries.split_at(entries.partition_point(|it| Some(it.0) <= last));
            let paired = old.iter().merge_join_by(new, |old, new| old.0.cmp(&new.0));
            changed.extend(paired.filter_map(|pair| match pair {
                EitherOrBoth::Left(entry) | EitherOrBoth::Right(entry) => Some(*entry),
                EitherOrBoth::Both(..) => None,
            }));
        }
        drop(snapshot);
        changed.extend(entries);
        let difference =
            if changed.is_empty() { None } else { Some(self.stage(&changed, drop).await?) };
        Ok(Some(Succession { replaced, difference }))
    }
}

/// Switches a staged copy on, and returns the import that it replaces.
pub(super) async fn succeed(
    transaction: &mut Transaction,
    source: &Source,
    succession: Option<Succession>,
) -> Result<Option<ImportId>> {
    let replaced = transaction.delete_source(&source.name).await?;
    transaction.insert_source(source).await?;
    // If another import got in between, the chain of differences is broken and starts anew.
    let follows = |it: &Succession| Some(it.replaced.import) == replaced;
    match succession.filter(|it| follows(it) && it.replaced.import < source.import) {
        Some(it) => transaction.end_import(&it.replaced, it.difference, source.imported_at).await?,
        None => transaction.forget_imports_of(&source.name).await?,
    }
    Ok(replaced)
}
