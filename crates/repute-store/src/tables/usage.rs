//! The daily counters.

use repute_core::quota::Counter;
use repute_core::{AccountId, Timestamp};

use crate::sql::{BATCH, Row, Statement};
use crate::{Reader, Result, StoreError, Unordered};

const WANTED: &str = "WITH wanted (day, counter, subject) AS (VALUES {rows})
    SELECT u.* FROM wanted w CROSS JOIN usage u
    WHERE (u.day, u.counter, u.subject) = (w.day, w.counter, w.subject)";

impl Reader {
    /// The `most` highest counters of a day, those of accounts first.
    pub async fn usage_on(&mut self, day: Timestamp, most: usize) -> Result<Vec<(Counter, u64)>> {
        self.sql(
            "SELECT * FROM usage WHERE day = ?
             ORDER BY counter IN ('checks', 'reports') DESC, used DESC LIMIT ?",
        )
        .bind(&day)
        .bind(&most)
        .all(usage)
        .await
    }

    /// Those of the counters that were used on a day.
    pub async fn usage_of(
        &mut self,
        day: Timestamp,
        counters: &[Counter],
    ) -> Result<Vec<(Counter, u64)>> {
        let mut found = Vec::new();
        for batch in counters.chunks(BATCH) {
            found.extend(
                self.sql(WANTED)
                    .rows(batch, |row, counter| bind_key(row, day, *counter))
                    .all(usage)
                    .await?,
            );
        }
        Ok(found)
    }

    /// What a counter reached on each of these days on which it was used.
    pub async fn usage_over(
        &mut self,
        days: &[Timestamp],
        counter: Counter,
    ) -> Result<Vec<(Timestamp, u64)>> {
        let mut found = Vec::new();
        for batch in days.chunks(BATCH) {
            let statement = self.sql(WANTED).rows(batch, |row, day| bind_key(row, *day, counter));
            found.extend(statement.all(|row| Ok((row.get("day")?, row.get("used")?))).await?);
        }
        Ok(found)
    }
}

impl Unordered {
    /// Adds to distinct counters, and returns where they stand.
    pub async fn add_usage(
        &mut self,
        day: Timestamp,
        mut uses: Vec<(Counter, u64)>,
    ) -> Result<Vec<(Counter, u64)>> {
        // Nodes that lock rows in one order cannot deadlock.
        uses.sort_unstable();
        let mut totals = Vec::new();
        for batch in uses.chunks(BATCH) {
            let statement = self.sql(
                "INSERT INTO usage (day, counter, subject, used) VALUES {rows}
                 ON CONFLICT (day, counter, subject) DO UPDATE SET used = usage.used + excluded.used
                 RETURNING *",
            );
            let statement = statement
                .rows(batch, |row, (counter, used)| bind_key(row, day, *counter).bind(used));
            totals.extend(statement.all(usage).await?);
        }
        Ok(totals)
    }

    /// Deletes up to `most` counters of callers without a key from before `day`, and says how many.
    pub async fn forget_callers(&mut self, day: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "WITH doomed AS MATERIALIZED
                 (SELECT day, counter, subject FROM usage
                  WHERE day < ? AND counter NOT IN ('checks', 'reports') LIMIT ?)
             DELETE FROM usage
             WHERE (day, counter, subject) IN (SELECT day, counter, subject FROM doomed)",
        )
        .bind(&day)
        .bind(&most)
        .execute()
        .await
    }
}

fn bind_key(statement: Statement<'_>, day: Timestamp, counter: Counter) -> Statement<'_> {
    let (name, subject) = match counter {
        Counter::Checks(account) => ("checks", account.to_string()),
        Counter::Reports(account) => ("reports", account.to_string()),
        Counter::Public(caller) => ("public", caller.to_string()),
        Counter::Tools(caller) => ("tools", caller.to_string()),
    };
    statement.bind(&day).bind(&name.to_owned()).bind(&subject)
}

fn usage(row: &Row) -> Result<(Counter, u64)> {
    let subject: String = row.get("subject")?;
    let account = || subject.parse().ok().map(AccountId);
    let counter = match row.get::<String>("counter")?.as_str() {
        "checks" => account().map(Counter::Checks),
        "reports" => account().map(Counter::Reports),
        "public" => subject.parse().ok().map(Counter::Public),
        "tools" => subject.parse().ok().map(Counter::Tools),
        _ => None,
    };
    Ok((counter.ok_or(StoreError::Unreadable { column: "counter" })?, row.get("used")?))
}
