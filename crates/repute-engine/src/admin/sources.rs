//! Importing a list. It is staged in short transactions while reports keep flowing, and takes
//! effect by one log entry: all of it, or nothing.

use repute_core::audit::Action;
use repute_core::score::BLOCKING_THRESHOLD;
use repute_core::source::{Label, Source, SourceEntry};
use repute_core::{ImportId, Name, Period, RangeMap};
use tokio::time::{Instant, sleep};

use super::succession::succeed;
use super::{Admin, AdminError, Result};

const CHUNK: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Imported {
    pub source: Source,
    /// The entries that are protected, and so in no list.
    pub protected: usize,
    /// Of the others, those that a firewall blocks by default.
    pub blocking: usize,
    /// Of those, the ranges.
    pub blocking_ranges: usize,
}

impl Admin {
    pub async fn sources(&self) -> Result<Vec<Source>> {
        Ok(self.store.read().await?.sources().await?)
    }

    /// Replaces a source's entries with these, which must be in order and distinct. `progress`
    /// hears how many are staged.
    pub async fn import(
        &self,
        name: &Name,
        label: Option<Label>,
        entries: &[SourceEntry],
        lifetime: Period,
        progress: impl FnMut(usize),
    ) -> Result<Imported> {
        if entries.is_empty() {
            return Err(AdminError::EmptyImport);
        }
        let protection = self.store.read().await?.all_protection().await?;
        let protection: RangeMap<()> = protection.iter().map(|it| (it.range, ())).collect();
        let import = self.stage(entries, progress).await?;
        let succession = self.stage_succession(name, label, entries).await?;

        let now = self.clock.now();
        let source = Source {
            name: name.clone(),
            label,
            import,
            entries: entries.len(),
            imported_at: now,
            expires_at: now.plus(lifetime),
        };
        let mut transaction = self.store.write().await?;
        if transaction.feed(name).await?.is_some() {
            return Err(AdminError::SourceNameTaken(name.clone()));
        }
        let replaced = succeed(&mut transaction, &source, succession).await?;
        let labelled = label.map(|label| format!("; label: {label}")).unwrap_or_default();
        let detail = format!("{name}; entries: {}{labelled}", entries.len());
        self.conclude(transaction, None, Action::SourceImported, detail).await?;
        if let Some(replaced) = replaced {
            self.discard(replaced).await;
        }

        let listed = || entries.iter().filter(|(range, _)| !protection.covers(*range));
        let blocking = || {
            listed().filter(|(_, claim)| label.is_none() && claim.confidence >= BLOCKING_THRESHOLD)
        };
        Ok(Imported {
            source,
            protected: entries.len() - listed().count(),
            blocking: blocking().count(),
            blocking_ranges: blocking().filter(|(range, _)| range.single().is_none()).count(),
        })
    }

    /// Ends the subscription of that name too.
    pub async fn remove_source(&self, name: &Name) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let was_subscribed = transaction.delete_subscription(name).await?;
        let import = transaction.delete_source(name).await?;
        if import.is_none() && !was_subscribed {
            return Err(AdminError::NoSuchSource(name.clone()));
        }
        transaction.forget_imports_of(name).await?;
        self.conclude(transaction, None, Action::SourceRemoved, name).await?;
        if let Some(import) = import {
            self.discard(import).await;
        }
        Ok(())
    }

    /// Stores entries where nothing reads them yet.
    pub(super) async fn stage(
        &self,
        entries: &[SourceEntry],
        mut progress: impl FnMut(usize),
    ) -> Result<ImportId> {
        let mut transaction = self.store.write_unordered().await?;
        let import = transaction.begin_import(self.clock.now()).await?;
        transaction.commit().await?;

        for (number, chunk) in entries.chunks(CHUNK).enumerate() {
            let mut transaction = self.store.write_unordered().await?;
            let began = Instant::now();
            transaction.stage_chunk(import, number, chunk).await?;
            transaction.commit().await?;
            progress(number * CHUNK + chunk.len());
            make_way(began).await;
        }
        Ok(import)
    }

    /// Frees an import's space. Whatever a failure leaves behind, a node tidies up later.
    pub(super) async fn discard(&self, import: ImportId) {
        let shrink = async || {
            let mut transaction = self.store.write_unordered().await?;
            let began = Instant::now();
            let gone = transaction.shrink_import(import).await?;
            transaction.commit().await?;
            make_way(began).await;
            Result::Ok(gone)
        };
        while let Ok(false) = shrink().await {}
    }
}

/// SQLite's lock has no queue, so a server gets it only if this process leaves it alone for a while.
async fn make_way(held_since: Instant) {
    sleep(held_since.elapsed()).await;
}
