//! What a reporter's record is made from.

use std::ops::RangeInclusive;

use repute_core::account::Account;
use repute_core::earning::Record;
use repute_core::report::Report;
use repute_core::{AccountId, ReportId, Timestamp};

use super::accounts::account;
use super::reports::report;
use crate::sql::{BATCH, Row};
use crate::{Reader, Result, Unordered};

impl Reader {
    /// Up to `most` accounts with ids above `after`, in order, each with the number of leads that
    /// it has sent as a new account from `start` on. Reads no other reports.
    pub async fn count_leads(
        &mut self,
        after: AccountId,
        start: Timestamp,
        most: usize,
    ) -> Result<Vec<(Account, u32)>> {
        self.sql(
            "SELECT a.*, (SELECT COUNT(*) FROM reports
                          WHERE account_id = a.id AND received_at >= ?
                            AND novelty = 'lead' AND standing = 'new') AS leads
             FROM accounts a WHERE a.id > ? ORDER BY a.id LIMIT ?",
        )
        .bind(&start)
        .bind(&after)
        .bind(&most)
        .all(|row| Ok((account(row)?, row.get("leads")?)))
        .await
    }

    /// Those of an account's `most` latest reports that arrived from `start` on.
    pub async fn reports_received(
        &mut self,
        account: AccountId,
        start: Timestamp,
        most: usize,
    ) -> Result<Vec<Report>> {
        self.sql(
            "SELECT * FROM (SELECT * FROM reports WHERE account_id = ? ORDER BY id DESC LIMIT ?) r
             WHERE received_at >= ?",
        )
        .bind(&account)
        .bind(&most)
        .bind(&start)
        .all(report)
        .await
    }

    /// For each lead, the established accounts and sensors with a report on its address that both
    /// happened and arrived in the span paired with it.
    pub async fn followers(
        &mut self,
        leads: &[(&Report, RangeInclusive<Timestamp>)],
    ) -> Result<Vec<(ReportId, AccountId)>> {
        let mut found = Vec::new();
        for batch in leads.chunks(BATCH) {
            // No report happens after its arrival, so two of the four bounds would do. The third
            // ends the walk through the index.
            let statement = self.sql(
                "WITH leads (id, address, opens, closes) AS (VALUES {rows})
                 SELECT DISTINCT l.id, r.account_id FROM leads l CROSS JOIN reports r
                 WHERE r.address = l.address AND r.reported_at BETWEEN l.opens AND l.closes
                   AND r.received_at <= l.closes
                   AND r.standing IN ('established', 'sensor') AND NOT r.echo",
            );
            let statement = statement.rows(batch, |row, (lead, span)| {
                row.bind(&lead.id).bind(&lead.address).bind(span.start()).bind(span.end())
            });
            found.extend(statement.all(|row| Ok((row.get("id")?, row.get("account_id")?))).await?);
        }
        Ok(found)
    }

    /// The record of the reports that an account sent from `day` on and has taken back.
    pub async fn withdrawn_record(&mut self, account: AccountId, day: Timestamp) -> Result<Record> {
        let days = self.sql("SELECT * FROM withdrawn WHERE account_id = ? AND day >= ?");
        let records = days.bind(&account).bind(&day).all(record).await?;
        Ok(records.into_iter().fold(Record::default(), Record::plus))
    }
}

impl Unordered {
    /// `day` is that of the reports' arrival.
    pub async fn add_withdrawn(
        &mut self,
        account: AccountId,
        day: Timestamp,
        record: &Record,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO withdrawn (account_id, day, reports, leads, disputed, protected)
             VALUES (?, ?, ?, ?, ?, ?)
             ON CONFLICT (account_id, day) DO UPDATE
             SET reports = withdrawn.reports + excluded.reports,
                 leads = withdrawn.leads + excluded.leads,
                 disputed = withdrawn.disputed + excluded.disputed,
                 protected = withdrawn.protected + excluded.protected",
        )
        .bind(&account)
        .bind(&day)
        .bind(&record.reports)
        .bind(&record.leads)
        .bind(&record.disputed)
        .bind(&record.protected)
        .execute()
        .await
        .map(drop)
    }

    pub async fn forget_withdrawn(&mut self, before: Timestamp) -> Result<()> {
        self.sql("DELETE FROM withdrawn WHERE day < ?").bind(&before).execute().await.map(drop)
    }
}

fn record(row: &Row) -> Result<Record> {
    Ok(Record {
        reports: row.get("reports")?,
        leads: row.get("leads")?,
        confirmed: 0,
        disputed: row.get("disputed")?,
        protected: row.get("protected")?,
    })
}
