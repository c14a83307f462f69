//! Reports. Whatever changes a report's share of the totals changes the totals with it.

use repute_core::account::Standing;
use repute_core::report::Report;
use repute_core::score::{Burst, Witness};
use repute_core::totals::Contribution;
use repute_core::{AccountId, Address, CategorySet, Network, ReportId, Timestamp};

use crate::sql::{BATCH, Row};
use crate::{Reader, Result, Transaction};

impl Reader {
    /// Up to `most` reports with ids above `after`, in order.
    #[cfg(feature = "testing")]
    pub async fn reports_after(&mut self, after: ReportId, most: usize) -> Result<Vec<Report>> {
        self.sql("SELECT * FROM reports WHERE id > ? ORDER BY id LIMIT ?")
            .bind(&after)
            .bind(&most)
            .all(report)
            .await
    }

    /// Up to `most` of an account's reports with ids above `after`, in order.
    pub async fn reports_by(
        &mut self,
        account: AccountId,
        after: ReportId,
        most: usize,
    ) -> Result<Vec<Report>> {
        self.sql("SELECT * FROM reports WHERE account_id = ? AND id > ? ORDER BY id LIMIT ?")
            .bind(&account)
            .bind(&after)
            .bind(&most)
            .all(report)
            .await
    }

    /// Up to `most` of an account's reports, the last to arrive first.
    pub async fn latest_reports_by(
        &mut self,
        account: AccountId,
        before: Option<ReportId>,
        most: usize,
    ) -> Result<Vec<Report>> {
        self.sql("SELECT * FROM reports WHERE account_id = ? AND id < ? ORDER BY id DESC LIMIT ?")
            .bind(&account)
            .bind(&before.unwrap_or(ReportId(i64::MAX)))
            .bind(&most)
            .all(report)
            .await
    }

    /// Up to `most` of an account's reports that have weight and happened after `moment`, newest
    /// first.
    pub async fn reports_by_since(
        &mut self,
        account: AccountId,
        moment: Timestamp,
        most: usize,
    ) -> Result<Vec<Report>> {
        self.sql(
            "SELECT * FROM reports WHERE account_id = ? AND reported_at > ? AND NOT echo
               AND standing <> 'suspended' AND set_aside_at IS NULL
             ORDER BY reported_at DESC, id DESC LIMIT ?",
        )
        .bind(&account)
        .bind(&moment)
        .bind(&most)
        .all(report)
        .await
    }

    /// The reports on an address that have weight, newest first.
    pub async fn reports_on(
        &mut self,
        address: Address,
        skip: usize,
        most: usize,
    ) -> Result<Vec<Report>> {
        self.sql(
            "SELECT * FROM reports WHERE address = ? AND NOT echo AND standing <> 'suspended'
               AND set_aside_at IS NULL
             ORDER BY reported_at DESC, id DESC LIMIT ? OFFSET ?",
        )
        .bind(&address)
        .bind(&most)
        .bind(&skip)
        .all(report)
        .await
    }

    /// How many reports with weight an address has from `start` on, and from how many witnesses.
    pub async fn count_reports_on(
        &mut self,
        address: Address,
        start: Timestamp,
    ) -> Result<(u32, u32)> {
        let counts = self.sql(
            "SELECT COUNT(*) AS reports FROM reports
             WHERE address = ? AND reported_at >= ? AND NOT echo AND set_aside_at IS NULL
               AND standing <> 'suspended'
             GROUP BY account_id, CASE WHEN standing = 'sensor' THEN key_id END",
        );
        let counts: Vec<u32> =
            counts.bind(&address).bind(&start).all(|row| row.get("reports")).await?;
        Ok((counts.iter().sum(), counts.len() as u32))
    }

    /// How many reports with weight each address in a range has from `start` on.
    pub async fn count_reports_in(
        &mut self,
        range: Network,
        start: Timestamp,
    ) -> Result<Vec<(Address, u32)>> {
        self.sql(
            "SELECT address, COUNT(*) AS reports FROM reports
             WHERE address BETWEEN ? AND ? AND reported_at + 0 >= ? AND NOT echo
               AND standing <> 'suspended' AND set_aside_at IS NULL GROUP BY address",
        )
        .bind(&range.first())
        .bind(&range.last())
        .bind(&start)
        .all(|row| Ok((row.get("address")?, row.get("reports")?)))
        .await
    }

    /// All that each account has reported about the address paired with it, unless it is set aside.
    pub async fn histories(
        &mut self,
        pairs: &[(Address, AccountId)],
    ) -> Result<Vec<(Address, Witness, Burst)>> {
        self.bursts(pairs, false).await
    }

    /// What [`Self::histories`] leaves out.
    pub async fn histories_set_aside(
        &mut self,
        pairs: &[(Address, AccountId)],
    ) -> Result<Vec<(Address, Witness, Burst)>> {
        self.bursts(pairs, true).await
    }

    async fn bursts(
        &mut self,
        pairs: &[(Address, AccountId)],
        set_aside: bool,
    ) -> Result<Vec<(Address, Witness, Burst)>> {
        let mut found = Vec::new();
        for batch in pairs.chunks(BATCH) {
            // The "+ 0" keeps both planners off the index by account, which can be huge.
            let statement = self.sql(
                "WITH wanted (address, account_id) AS (VALUES {rows})
                 SELECT r.id, r.address, r.account_id, r.key_id, r.standing, r.echo,
                        r.categories, r.reported_at
                 FROM wanted w CROSS JOIN reports r
                 WHERE r.address = w.address AND r.account_id + 0 = w.account_id
                   AND (r.set_aside_at IS NOT NULL) = ?",
            );
            let statement =
                statement.rows(batch, |row, (address, account)| row.bind(address).bind(account));
            found.extend(statement.bind(&set_aside).all(witnessed_burst).await?);
        }
        Ok(found)
    }
}

impl Transaction {
    /// The next report's id is one more than this.
    pub fn last_report_id(&self) -> ReportId {
        self.last_report_id
    }

    pub async fn insert_reports(&mut self, reports: &[Report]) -> Result<()> {
        for batch in reports.chunks(BATCH) {
            self.sql(
                "INSERT INTO reports (id, address, account_id, key_id, standing, echo, categories,
                                      comment, reported_at, received_at, country,
                                      reporter_country, is_first, novelty, score, set_aside_at)
                 VALUES {rows}",
            )
            .rows(batch, |row, report| {
                row.bind(&report.id)
                    .bind(&report.address)
                    .bind(&report.account)
                    .bind(&report.key)
                    .bind(&report.standing)
                    .bind(&report.echo)
                    .bind(&report.categories)
                    .bind(&report.comment)
                    .bind(&report.reported_at)
                    .bind(&report.received_at)
                    .bind(&report.country)
                    .bind(&report.reporter_country)
                    .bind(&report.first)
                    .bind(&report.novelty)
                    .bind(&report.score)
                    .bind(&report.set_aside_at)
            })
            .execute()
            .await?;
        }
        self.use_report_ids(reports.iter().map(|report| report.id)).await?;
        self.contribute(reports.iter().filter_map(Contribution::of).collect()).await
    }

    pub(super) async fn use_report_ids(
        &mut self,
        ids: impl Iterator<Item = ReportId>,
    ) -> Result<()> {
        if let Some(last) = ids.max().filter(|last| *last > self.last_report_id) {
            self.last_report_id = last;
            self.sql("UPDATE installation SET last_report_id = ?").bind(&last).execute().await?;
        }
        Ok(())
    }

    /// Takes each report as it is stored, and as it is to be. Only its categories and its notes
    /// for the totals may differ.
    pub async fn revise_reports(&mut self, revisions: &[(Report, Report)]) -> Result<()> {
        for (_, after) in revisions {
            self.sql("UPDATE reports SET categories = ?, is_first = ?, score = ? WHERE id = ?")
                .bind(&after.categories)
                .bind(&after.first)
                .bind(&after.score)
                .bind(&after.id)
                .execute()
                .await?;
        }
        let moves = revisions.iter().flat_map(|(before, after)| {
            [Contribution::of(before).map(Contribution::taken_back), Contribution::of(after)]
        });
        self.contribute(moves.flatten().collect()).await
    }

    /// Gives a report categories that it does not have yet.
    pub async fn add_categories(&mut self, id: ReportId, added: CategorySet) -> Result<()> {
        let after = self
            .sql("UPDATE reports SET categories = categories | ? WHERE id = ? RETURNING *")
            .bind(&added)
            .bind(&id)
            .one(report)
            .await?;
        self.announce_reporters([after.account]);
        let before = Report { categories: after.categories.without(added), ..after.clone() };
        let taken_back = Contribution::of(&before).map(Contribution::taken_back);
        self.contribute(taken_back.into_iter().chain(Contribution::of(&after)).collect()).await
    }

    /// Sets the standing on each account's reports about the address paired with it.
    pub async fn set_standing(
        &mut self,
        pairs: &[(Address, AccountId)],
        standing: Standing,
    ) -> Result<()> {
        let mut moves = Vec::new();
        for (address, account) in pairs {
            // A report leaves the totals with a suspension, and returns when that is lifted.
            let crossing = self.sql(
                "SELECT * FROM reports
                 WHERE address = ? AND account_id + 0 = ? AND (standing = 'suspended') <> ?",
            );
            let crossing = crossing.bind(address).bind(account);
            for before in crossing.bind(&(standing == Standing::Suspended)).all(report).await? {
                moves.extend(Contribution::of(&before).map(Contribution::taken_back));
                moves.extend(Contribution::of(&Report { standing, ..before }));
            }
            self.sql("UPDATE reports SET standing = ? WHERE address = ? AND account_id + 0 = ?")
                .bind(&standing)
                .bind(address)
                .bind(account)
                .execute()
                .await?;
        }
        self.contribute(moves).await
    }

    /// Erases what could identify a reporter: the comment, the reporter's country and the repeats.
    pub async fn erase_reporter_details(&mut self, reports: &[Report]) -> Result<()> {
        for batch in reports.chunks(BATCH) {
            self.sql("UPDATE reports SET comment = '', reporter_country = NULL WHERE id IN (VALUES {rows})")
                .rows(batch, |row, report| row.bind(&report.id))
                .execute()
                .await?;
            self.sql("DELETE FROM repeats WHERE report_id IN (VALUES {rows})")
                .rows(batch, |row, report| row.bind(&report.id))
                .execute()
                .await?;
        }
        let moves =
            reports.iter().filter(|report| report.reporter_country.is_some()).flat_map(|report| {
                let erased = Report { reporter_country: None, ..report.clone() };
                [Contribution::of(report).map(Contribution::taken_back), Contribution::of(&erased)]
            });
        self.contribute(moves.flatten().collect()).await
    }
}

fn witnessed_burst(row: &Row) -> Result<(Address, Witness, Burst)> {
    let witness = Witness::new(
        row.get("account_id")?,
        row.get("standing")?,
        row.get("key_id")?,
        row.get("echo")?,
    );
    let burst = Burst {
        id: row.get("id")?,
        at: row.get("reported_at")?,
        categories: row.get("categories")?,
    };
    Ok((row.get("address")?, witness, burst))
}

pub(super) fn report(row: &Row) -> Result<Report> {
    Ok(Report {
        id: row.get("id")?,
        address: row.get("address")?,
        account: row.get("account_id")?,
        key: row.get("key_id")?,
        standing: row.get("standing")?,
        echo: row.get("echo")?,
        categories: row.get("categories")?,
        comment: row.get("comment")?,
        reported_at: row.get("reported_at")?,
        received_at: row.get("received_at")?,
        country: row.get("country")?,
        reporter_country: row.get("reporter_country")?,
        first: row.get("is_first")?,
        novelty: row.get("novelty")?,
        score: row.get("score")?,
        set_aside_at: row.get("set_aside_at")?,
    })
}
