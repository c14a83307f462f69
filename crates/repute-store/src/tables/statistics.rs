//! Reads the running totals. No statement here depends on the size of the database.

use std::collections::BTreeMap;

use repute_core::totals::{Cell, Contribution, Counts, Grain};
use repute_core::{Address, CATEGORIES, CategorySet, Country, Period, Timestamp};

use super::totals::{bind_cell, contributions};
use crate::sql::Row;
use crate::{Reader, Result, Store};

/// The totals at one commit, settled or not.
pub struct Statistics {
    snapshot: Reader,
    unsettled: Vec<Contribution>,
}

impl Store {
    pub async fn statistics(&self) -> Result<Statistics> {
        let mut snapshot = self.snapshot().await?;
        let unsettled =
            snapshot.sql("SELECT contributions FROM unsettled_totals").all(contributions).await?;
        Ok(Statistics { snapshot, unsettled: unsettled.concat() })
    }
}

impl Reader {
    /// Like [`Statistics::series`], for one address. It reads that address's reports.
    pub async fn series_on(
        &mut self,
        address: Address,
        first: Cell,
        step: Period,
    ) -> Result<BTreeMap<Timestamp, Counts>> {
        let categories = CategorySet::from_bits(
            first.category.map_or(u64::MAX, |id| CategorySet::of(&[id]).to_bits()),
        );
        let series = self
            .sql(
                "SELECT reported_at - reported_at % ? AS starts_at, COUNT(*) AS reports,
                        COUNT(*) FILTER (WHERE is_first) AS new_addresses,
                        CAST(SUM(score) AS BIGINT) AS score_sum
                 FROM reports
                 WHERE address = ? AND reported_at >= ? AND NOT echo AND categories & ? <> 0
                   AND standing <> 'suspended'
                   AND COALESCE(country, '') = COALESCE(?, country, '') AND set_aside_at IS NULL
                 GROUP BY 1",
            )
            .bind(&i64::from(step.as_seconds()))
            .bind(&address)
            .bind(&first.start)
            .bind(&categories)
            .bind(&first.country)
            .all(|row| Ok((row.get("starts_at")?, counts(row)?)))
            .await?;
        Ok(series.into_iter().collect())
    }

    /// When an address was reported from `start` on, newest first, and whether without weight.
    /// Those count towards `most`, so that no more rows than that are ever read.
    pub async fn report_times(
        &mut self,
        address: Address,
        start: Timestamp,
        most: usize,
    ) -> Result<Vec<(Timestamp, bool)>> {
        self.sql(
            "SELECT reported_at,
                    echo OR standing = 'suspended' OR set_aside_at IS NOT NULL AS weightless
             FROM reports WHERE address = ? AND reported_at >= ?
             ORDER BY reported_at DESC LIMIT ?",
        )
        .bind(&address)
        .bind(&start)
        .bind(&most)
        .all(|row| Ok((row.get("reported_at")?, row.get("weightless")?)))
        .await
    }
}

impl Statistics {
    /// About how many reports came in the last second.
    pub fn recent_reports(&self) -> usize {
        self.unsettled.len()
    }

    /// The cells that differ from `first` only by a later start, and `first` itself, by their start.
    pub async fn series(&mut self, first: Cell) -> Result<BTreeMap<Timestamp, Counts>> {
        let statement = self.snapshot.sql(
            "SELECT * FROM totals WHERE grain = ? AND category = ? AND country = ? AND starts_at >= ?",
        );
        let settled = bind_cell(statement, &first)
            .all(|row| Ok((row.get("starts_at")?, counts(row)?)))
            .await?;
        Ok(self.with_unsettled(settled, |cell| {
            (Cell { start: first.start, ..cell } == first && cell.start >= first.start)
                .then_some(cell.start)
        }))
    }

    /// The totals of all time for each category.
    pub async fn by_category(&mut self) -> Result<BTreeMap<u8, Counts>> {
        let settled = self
            .snapshot
            .sql("SELECT * FROM totals WHERE grain = 'all' AND category IN (VALUES {rows}) AND country = ''")
            .rows(&CATEGORIES, |row, category| row.bind(&category.id))
            .all(|row| Ok((row.get("category")?, counts(row)?)))
            .await?;
        Ok(self.with_unsettled(settled, |cell| {
            cell.category.filter(|_| cell.grain == Grain::AllTime && cell.country.is_none())
        }))
    }

    /// The totals of all time for each country.
    pub async fn by_country(&mut self) -> Result<BTreeMap<Country, Counts>> {
        let settled = self
            .snapshot
            .sql("SELECT * FROM totals WHERE grain = 'all' AND category = 0 AND country <> ''")
            .all(|row| Ok((row.get("country")?, counts(row)?)))
            .await?;
        Ok(self.with_unsettled(settled, |cell| {
            cell.country.filter(|_| cell.grain == Grain::AllTime && cell.category.is_none())
        }))
    }

    /// The totals from one country to another, over the hours from `first_hour` on.
    pub async fn routes(
        &mut self,
        first_hour: Timestamp,
    ) -> Result<BTreeMap<(Country, Country), Counts>> {
        let settled = self
            .snapshot
            .sql(
                "SELECT source, target, CAST(SUM(reports) AS BIGINT) AS reports,
                        CAST(SUM(new_addresses) AS BIGINT) AS new_addresses,
                        CAST(SUM(score_sum) AS BIGINT) AS score_sum
                 FROM routes WHERE starts_at >= ? GROUP BY source, target",
            )
            .bind(&first_hour)
            .all(|row| Ok(((row.get("source")?, row.get("target")?), counts(row)?)))
            .await?;
        let unsettled = self.unsettled.iter().filter_map(|contribution| {
            let route = contribution.route().filter(|route| route.hour >= first_hour)?;
            Some(((route.source, route.target), contribution.counts()))
        });
        Ok(sum(settled.into_iter().chain(unsettled)))
    }

    /// `key` says where a cell belongs, if it is wanted.
    fn with_unsettled<K: Ord>(
        &self,
        settled: Vec<(K, Counts)>,
        key: impl Fn(Cell) -> Option<K>,
    ) -> BTreeMap<K, Counts> {
        let unsettled = self.unsettled.iter().flat_map(|contribution| {
            contribution.cells().filter_map(&key).map(|key| (key, contribution.counts()))
        });
        sum(settled.into_iter().chain(unsettled))
    }
}

/// Leaves out what has come to nothing.
fn sum<K: Ord>(parts: impl Iterator<Item = (K, Counts)>) -> BTreeMap<K, Counts> {
    let mut sums = BTreeMap::<K, Counts>::new();
    parts.for_each(|(key, counts)| *sums.entry(key).or_default() += counts);
    sums.retain(|_, counts| counts.reports != 0);
    sums
}

pub(super) fn counts(row: &Row) -> Result<Counts> {
    Ok(Counts {
        reports: row.get("reports")?,
        new_addresses: row.get("new_addresses")?,
        score_sum: row.get("score_sum")?,
    })
}
