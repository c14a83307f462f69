//! The reports that joined a burst. They are deleted with it.

use repute_core::report::{Novelty, Repeat, Report};
use repute_core::{AccountId, Address, KeyId, ReportId};

use super::reports::report;
use crate::sql::{BATCH, Row};
use crate::{Reader, Result, Transaction};

/// A statement that reads each repeat `p` beside its burst `r`.
macro_rules! select_repeats {
    ($rest:literal) => {
        concat!(
            "SELECT r.*, p.id AS own_id, p.key_id AS own_key, p.categories AS own_categories,
                    p.added, p.comment AS own_comment, p.reported_at AS own_reported_at,
                    p.received_at AS own_received_at, p.reporter_country AS own_reporter_country
             FROM reports r JOIN repeats p ON p.report_id = r.id ",
            $rest
        )
    };
}

impl Reader {
    /// An account's repeats about an address, with ids of `from` or above.
    pub async fn repeats_since(
        &mut self,
        address: Address,
        account: AccountId,
        from: ReportId,
    ) -> Result<Vec<Repeat>> {
        self.sql(select_repeats!("WHERE r.address = ? AND r.account_id + 0 = ? AND p.id + 0 >= ?"))
            .bind(&address)
            .bind(&account)
            .bind(&from)
            .all(repeat)
            .await
    }

    /// The repeats that gave a report on this address more weight or more categories.
    pub async fn repeats_that_added(&mut self, address: Address) -> Result<Vec<Repeat>> {
        self.sql(select_repeats!(
            "WHERE r.address = ? AND NOT r.echo AND r.standing <> 'suspended' AND p.added <> 0
               AND r.set_aside_at IS NULL"
        ))
        .bind(&address)
        .all(repeat)
        .await
    }

    /// Up to `most` of a key's repeats with ids below `before`, the last to arrive first.
    pub(super) async fn latest_repeats_by(
        &mut self,
        account: AccountId,
        key: KeyId,
        before: ReportId,
        most: usize,
    ) -> Result<Vec<Repeat>> {
        self.sql(select_repeats!(
            "WHERE p.account_id = ? AND p.key_id = ? AND p.id < ? ORDER BY p.id DESC LIMIT ?"
        ))
        .bind(&account)
        .bind(&key)
        .bind(&before)
        .bind(&most)
        .all(repeat)
        .await
    }
}

impl Transaction {
    /// Their bursts must be stored, and have the added categories.
    pub async fn insert_repeats(&mut self, repeats: &[Repeat]) -> Result<()> {
        for batch in repeats.chunks(BATCH) {
            self.sql(
                "INSERT INTO repeats (id, report_id, account_id, key_id, categories, added, comment,
                                      reported_at, received_at, reporter_country)
                 VALUES {rows}",
            )
            .rows(batch, |row, Repeat { report, joined, added }| {
                row.bind(&report.id)
                    .bind(joined)
                    .bind(&report.account)
                    .bind(&report.key)
                    .bind(&report.categories)
                    .bind(added)
                    .bind(&report.comment)
                    .bind(&report.reported_at)
                    .bind(&report.received_at)
                    .bind(&report.reporter_country)
            })
            .execute()
            .await?;
        }
        self.use_report_ids(repeats.iter().map(|repeat| repeat.report.id)).await
    }

    /// Leaves their bursts as they are.
    pub async fn delete_repeats(&mut self, repeats: &[Repeat]) -> Result<()> {
        for batch in repeats.chunks(BATCH) {
            self.sql("DELETE FROM repeats WHERE id IN (VALUES {rows})")
                .rows(batch, |row, repeat| row.bind(&repeat.report.id))
                .execute()
                .await?;
        }
        Ok(())
    }
}

fn repeat(row: &Row) -> Result<Repeat> {
    let burst = report(row)?;
    Ok(Repeat {
        joined: burst.id,
        added: row.get("added")?,
        report: Report {
            id: row.get("own_id")?,
            key: row.get("own_key")?,
            categories: row.get("own_categories")?,
            comment: row.get("own_comment")?,
            reported_at: row.get("own_reported_at")?,
            received_at: row.get("own_received_at")?,
            reporter_country: row.get("own_reporter_country")?,
            first: false,
            novelty: match burst.novelty {
                Novelty::Lead => Novelty::Known,
                same => same,
            },
            ..burst
        },
    })
}
