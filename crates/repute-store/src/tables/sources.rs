//! Imported lists. An import is staged in chunks that nothing reads, then switched on by one row.

use repute_core::source::{Source, SourceEntry};
use repute_core::{ImportId, Name, Timestamp};

use crate::sql::Entries;
use crate::{Change, Reader, Result, Transaction, Unordered};

impl Reader {
    /// In the order of their names, expired ones too.
    pub async fn sources(&mut self) -> Result<Vec<Source>> {
        let mut sources = self
            .sql("SELECT * FROM sources")
            .all(|row| {
                Ok(Source {
                    name: row.get("name")?,
                    label: row.get("label")?,
                    import: row.get("import_id")?,
                    entries: row.get("entries")?,
                    imported_at: row.get("imported_at")?,
                    expires_at: row.get("expires_at")?,
                })
            })
            .await?;
        sources.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(sources)
    }

    /// Chunks are numbered from 0.
    pub async fn import_chunk(
        &mut self,
        import: ImportId,
        number: usize,
    ) -> Result<Option<Vec<SourceEntry>>> {
        self.sql("SELECT entries FROM import_chunks WHERE import_id = ? AND number = ?")
            .bind(&import)
            .bind(&number)
            .optional(|row| Ok(row.get::<Entries>("entries")?.0))
            .await
    }

    /// An import that no source points to, now or as a difference, and that began before `started_before`.
    pub async fn unused_import(&mut self, started_before: Timestamp) -> Result<Option<ImportId>> {
        self.sql(
            "SELECT id FROM imports
             WHERE started_at < ? AND id NOT IN (SELECT import_id FROM sources)
               AND id NOT IN (SELECT difference FROM former_imports WHERE difference IS NOT NULL)
             LIMIT 1",
        )
        .bind(&started_before)
        .optional(|row| row.get("id"))
        .await
    }
}

impl Unordered {
    pub async fn begin_import(&mut self, now: Timestamp) -> Result<ImportId> {
        self.sql("INSERT INTO imports (started_at) VALUES (?) RETURNING id")
            .bind(&now)
            .one(|row| row.get("id"))
            .await
    }

    pub async fn stage_chunk(
        &mut self,
        import: ImportId,
        number: usize,
        entries: &[SourceEntry],
    ) -> Result<()> {
        self.sql("INSERT INTO import_chunks (import_id, number, entries) VALUES (?, ?, ?)")
            .bind(&import)
            .bind(&number)
            .bind(&Entries(entries.to_vec()))
            .execute()
            .await
            .map(drop)
    }

    /// Deletes one chunk of an unused import, or the import once it has none. Says whether it is gone.
    pub async fn shrink_import(&mut self, import: ImportId) -> Result<bool> {
        let deleted = self
            .sql(
                "DELETE FROM import_chunks WHERE import_id = ?
                 AND number = (SELECT MAX(number) FROM import_chunks WHERE import_id = ?)",
            )
            .bind(&import)
            .bind(&import)
            .execute()
            .await?;
        if deleted == 0 {
            self.sql("DELETE FROM imports WHERE id = ?").bind(&import).execute().await?;
        }
        Ok(deleted == 0)
    }
}

impl Transaction {
    pub async fn insert_source(&mut self, source: &Source) -> Result<()> {
        self.announce(Change::Sources);
        self.sql(
            "INSERT INTO sources (name, label, import_id, entries, imported_at, expires_at)
             VALUES (?, ?, ?, ?, ?, ?)",
        )
        .bind(&source.name)
        .bind(&source.label)
        .bind(&source.import)
        .bind(&source.entries)
        .bind(&source.imported_at)
        .bind(&source.expires_at)
        .execute()
        .await
        .map(drop)
    }

    /// Returns the import that the source pointed to, if there was such a source.
    pub async fn delete_source(&mut self, name: &Name) -> Result<Option<ImportId>> {
        self.announce(Change::Sources);
        self.sql("DELETE FROM sources WHERE name = ? RETURNING import_id")
            .bind(name)
            .optional(|row| row.get("import_id"))
            .await
    }
}
