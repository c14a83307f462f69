//! Running totals.
//!
//! One report counts in about twenty totals. Updating them all would double the cost of storing
//! it, so a transaction only appends its contributions, and those are settled in bulk a moment
//! later. Readers add the unsettled ones themselves, so a total is exact at every commit.

use repute_core::totals::{Cell, Contribution, Counts, Totals};

use crate::sql::{BATCH, Record, Row, Statement};
use crate::{Reader, Result, Transaction};

impl Reader {
    pub async fn has_unsettled_totals(&mut self) -> Result<bool> {
        Ok(self
            .sql("SELECT id FROM unsettled_totals LIMIT 1")
            .optional(|_| Ok(()))
            .await?
            .is_some())
    }
}

impl Transaction {
    pub(crate) async fn contribute(&mut self, mut contributions: Vec<Contribution>) -> Result<()> {
        contributions.retain(|contribution| contribution.at() >= self.sealed_before);
        if !contributions.is_empty() {
            self.sql("INSERT INTO unsettled_totals (contributions) VALUES (?)")
                .bind(&Record(contributions))
                .execute()
                .await?;
        }
        Ok(())
    }

    pub async fn settle_totals(&mut self) -> Result<()> {
        let unsettled = self
            .sql("DELETE FROM unsettled_totals RETURNING contributions")
            .all(contributions)
            .await?;
        self.add_to_totals(unsettled.into_iter().flatten().collect()).await
    }

    pub(super) async fn add_to_totals(&mut self, Totals { cells, routes }: Totals) -> Result<()> {
        for batch in Vec::from_iter(cells).chunks(BATCH) {
            self.sql(
                "INSERT INTO totals (grain, category, country, starts_at, reports, new_addresses, score_sum)
                 VALUES {rows}
                 ON CONFLICT (grain, category, country, starts_at) DO UPDATE
                 SET reports = totals.reports + excluded.reports,
                     new_addresses = totals.new_addresses + excluded.new_addresses,
                     score_sum = totals.score_sum + excluded.score_sum",
            )
            .rows(batch, |row, (cell, counts)| bind_counts(bind_cell(row, cell), counts))
            .execute()
            .await?;
        }
        for batch in Vec::from_iter(routes).chunks(BATCH) {
            self.sql(
                "INSERT INTO routes (starts_at, source, target, reports, new_addresses, score_sum)
                 VALUES {rows}
                 ON CONFLICT (starts_at, source, target) DO UPDATE
                 SET reports = routes.reports + excluded.reports,
                     new_addresses = routes.new_addresses + excluded.new_addresses,
                     score_sum = routes.score_sum + excluded.score_sum",
            )
            .rows(batch, |row, (route, counts)| {
                bind_counts(row.bind(&route.hour).bind(&route.source).bind(&route.target), counts)
            })
            .execute()
            .await?;
        }
        Ok(())
    }
}

pub(super) fn bind_cell<'c>(statement: Statement<'c>, cell: &Cell) -> Statement<'c> {
    let country = cell.country.map(|country| country.to_string()).unwrap_or_default();
    statement.bind(&cell.grain).bind(&cell.category.unwrap_or(0)).bind(&country).bind(&cell.start)
}

fn bind_counts<'c>(statement: Statement<'c>, counts: &Counts) -> Statement<'c> {
    statement.bind(&counts.reports).bind(&counts.new_addresses).bind(&counts.score_sum)
}

pub(super) fn contributions(row: &Row) -> Result<Vec<Contribution>> {
    Ok(row.get::<Record<_>>("contributions")?.0)
}
