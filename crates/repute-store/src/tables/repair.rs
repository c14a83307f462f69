//! What the consistency check reads and mends. Nothing here trusts a derived row to be readable.

use std::collections::BTreeSet;

use repute_core::score::{NetworkSummary, NetworkTestimony, Summary, Testimony, Witness};
use repute_core::totals::{Cell, Contribution, Counts, Grain, Route, Totals};
use repute_core::{AccountId, Address, Country, Period, Timestamp};

use super::evidence::{summary, testimony};
use super::reports::report;
use super::statistics::counts;
use super::totals::contributions;
use crate::sql::{BATCH, Record, Row};
use crate::{Change, Reader, Result, Transaction};

/// A row of evidence. Those on a network are under its first address.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    Testimony(Witness, Testimony),
    Summary(Summary),
    NetworkTestimony(Witness, NetworkTestimony),
    Network(NetworkSummary),
    Unreadable,
}

/// The category and the country that a run of totals is for.
pub type Series = (Option<u8>, Option<Country>);

impl Reader {
    /// The last address of a stretch from `first` on that has about `rows` reports, or as many
    /// rows of evidence.
    pub async fn end_of_stretch(&mut self, first: Address, rows: usize) -> Result<Address> {
        let mut last = Address::MAX;
        for select in [
            "SELECT address FROM reports WHERE address >= ? ORDER BY address LIMIT 1 OFFSET ?",
            "SELECT address FROM evidence WHERE address >= ? ORDER BY address LIMIT 1 OFFSET ?",
        ] {
            let found =
                self.sql(select).bind(&first).bind(&rows).optional(|row| row.get("address"));
            last = last.min(found.await?.unwrap_or(last));
        }
        Ok(last)
    }

    /// Each address from `first` to `last` with each account that has reported it, in order.
    pub async fn reporters_between(
        &mut self,
        first: Address,
        last: Address,
    ) -> Result<Vec<(Address, AccountId)>> {
        self.sql(
            "SELECT DISTINCT address, account_id FROM reports WHERE address BETWEEN ? AND ?
             ORDER BY address, account_id",
        )
        .bind(&first)
        .bind(&last)
        .all(|row| Ok((row.get("address")?, row.get("account_id")?)))
        .await
    }

    pub async fn evidence_between(
        &mut self,
        first: Address,
        last: Address,
    ) -> Result<Vec<(Address, Evidence)>> {
        type Read = fn(&Row) -> Result<Evidence>;
        let tables: [(_, Read); 3] = [
            ("SELECT * FROM evidence WHERE address BETWEEN ? AND ?", |row| {
                match row.get("account_id")? {
                    AccountId(0) => summary(row).map(|(_, summary)| Evidence::Summary(summary)),
                    _ => testimony(row).map(|((_, by), said)| Evidence::Testimony(by, said)),
                }
            }),
            ("SELECT * FROM networks WHERE address BETWEEN ? AND ?", |row| {
                Ok(Evidence::Network(row.get::<Record<_>>("record")?.0))
            }),
            ("SELECT * FROM network_testimonies WHERE address BETWEEN ? AND ?", |row| {
                testimony(row).map(|((_, by), said)| Evidence::NetworkTestimony(by, said))
            }),
        ];
        let mut found = Vec::new();
        for (select, read) in tables {
            let read =
                |row: &Row| Ok((row.get("address")?, read(row).unwrap_or(Evidence::Unreadable)));
            found.extend(self.sql(select).bind(&first).bind(&last).all(read).await?);
        }
        Ok(found)
    }

    /// Every day that has a report or a total. It reads both tables through.
    pub async fn days_with_figures(&mut self) -> Result<BTreeSet<Timestamp>> {
        let select = self.sql(
            "SELECT DISTINCT reported_at / 86400 * 86400 AS day FROM reports
             UNION SELECT DISTINCT starts_at / 86400 * 86400 FROM totals WHERE grain <> 'all'
             UNION SELECT DISTINCT starts_at / 86400 * 86400 FROM routes",
        );
        let mut days = BTreeSet::new();
        select.each(|row| row.get("day").map(|day| _ = days.insert(day))).await?;
        Ok(days)
    }

    /// It reads all totals.
    pub async fn series_of_totals(&mut self) -> Result<BTreeSet<Series>> {
        let mut found = BTreeSet::new();
        let select = self.sql("SELECT DISTINCT category, NULLIF(country, '') AS place FROM totals");
        select.each(|row| series(row).map(|series| _ = found.insert(series))).await?;
        Ok(found)
    }

    /// What the reports of a day add up to.
    pub async fn sum_of_reports(&mut self, day: Timestamp) -> Result<Totals> {
        let mut totals = Totals::default();
        self.sql("SELECT * FROM reports WHERE reported_at >= ? AND reported_at < ?")
            .bind(&day)
            .bind(&day.plus(Period::DAY))
            .each(|row| report(row).map(|report| totals.extend(Contribution::of(&report))))
            .await?;
        Ok(totals)
    }

    /// The routes of a day, and its hourly and daily totals in these series, as far as settled.
    pub async fn settled_on(&mut self, day: Timestamp, series: &[Series]) -> Result<Totals> {
        let (mut totals, next) = (Totals::default(), day.plus(Period::DAY));
        for batch in series.chunks(BATCH) {
            let select = self.sql(
                "WITH wanted (category, country) AS (VALUES {rows})
                 SELECT t.*, NULLIF(t.country, '') AS place FROM wanted w CROSS JOIN totals t
                 WHERE t.grain IN ('hour', 'day') AND t.category = w.category
                   AND t.country = w.country AND t.starts_at >= ? AND t.starts_at < ?",
            );
            let select = select.rows(batch, |row, (category, country)| {
                let country = country.map(|country| country.to_string()).unwrap_or_default();
                row.bind(&category.unwrap_or(0)).bind(&country)
            });
            let read = |row: &Row| {
                let ((category, country), start) = (self::series(row)?, row.get("starts_at")?);
                Ok((Cell { grain: row.get("grain")?, category, country, start }, counts(row)?))
            };
            totals.cells.extend(select.bind(&day).bind(&next).all(read).await?);
        }
        let read = |row: &Row| {
            let (source, target) = (row.get("source")?, row.get("target")?);
            Ok((Route { hour: row.get("starts_at")?, source, target }, counts(row)?))
        };
        let select = self.sql("SELECT * FROM routes WHERE starts_at >= ? AND starts_at < ?");
        totals.routes.extend(select.bind(&day).bind(&next).all(read).await?);
        Ok(totals)
    }

    /// The settled totals of one grain, summed over all time. It reads them all.
    pub async fn settled_sums(&mut self, grain: Grain) -> Result<Vec<(Series, Counts)>> {
        let mut sums = Vec::new();
        self.sql(
            "SELECT category, NULLIF(country, '') AS place, CAST(SUM(reports) AS BIGINT) AS reports,
                    CAST(SUM(new_addresses) AS BIGINT) AS new_addresses,
                    CAST(SUM(score_sum) AS BIGINT) AS score_sum
             FROM totals WHERE grain = ? GROUP BY category, country",
        )
        .bind(&grain)
        .each(|row| { sums.push((series(row)?, counts(row)?)); Ok(()) })
        .await?;
        Ok(sums)
    }

    /// The contributions of each unsettled row, by its id. `None` if they cannot be read.
    pub async fn unsettled(&mut self) -> Result<Vec<(i64, Option<Vec<Contribution>>)>> {
        let select = self.sql("SELECT id, contributions FROM unsettled_totals");
        select.all(|row| Ok((row.get("id")?, contributions(row).ok()))).await
    }

    /// How often totals have been corrected.
    pub async fn corrections(&mut self) -> Result<u64> {
        self.sql("SELECT corrections FROM installation").one(|row| row.get("corrections")).await
    }
}

impl Transaction {
    /// Deletes all testimonies about an address, and its summary.
    pub async fn delete_evidence(&mut self, address: Address) -> Result<()> {
        let delete = self.sql("DELETE FROM evidence WHERE address = ? RETURNING account_id");
        let accounts = delete.bind(&address).all(|row| row.get("account_id")).await?;
        self.announce_reporters(accounts);
        self.announce(Change::Summaries(vec![address]));
        Ok(())
    }

    pub async fn delete_unsettled(&mut self, id: i64) -> Result<()> {
        self.sql("DELETE FROM unsettled_totals WHERE id = ?").bind(&id).execute().await.map(drop)
    }

    /// Adds to the totals what they were found to lack. Says no, and does nothing, if there have
    /// been further [corrections](Reader::corrections) since, which may have been this very one.
    pub async fn correct_totals(&mut self, lack: Totals, corrections: u64) -> Result<bool> {
        let is_next = self
            .sql("UPDATE installation SET corrections = corrections + 1 WHERE corrections = ?")
            .bind(&corrections)
            .changes_a_row()
            .await?;
        if is_next {
            self.announce(Change::Totals);
            self.add_to_totals(lack).await?;
        }
        Ok(is_next)
    }
}

fn series(row: &Row) -> Result<Series> {
    Ok((Some(row.get("category")?).filter(|id| *id != 0), row.get("place")?))
}
