//! Finds the reports that a withdrawal is about.

use std::cmp::Reverse;

use repute_core::report::Report;
use repute_core::{AccountId, Address, Period, ReportId, Withdrawal};

use super::reports::report;
use crate::{Reader, Result};

/// Ids follow the order of arrival, as far as the clocks of the nodes agree.
const CLOCKS_DIFFER_BY: Period = Period::minutes(5);

impl Reader {
    pub async fn count_withdrawable(
        &mut self,
        account: AccountId,
        what: Withdrawal,
    ) -> Result<u64> {
        let statement = match what {
            Withdrawal::Report(id) => self
                .sql("SELECT COUNT(*) AS found FROM reports WHERE id = ? AND account_id = ?")
                .bind(&id),
            Withdrawal::Address(address) => self
                .sql("SELECT COUNT(*) AS found FROM reports WHERE address = ? AND account_id + 0 = ?")
                .bind(&address),
            Withdrawal::Sent { key, since } => self
                .sql(
                    "SELECT COUNT(*) + (SELECT COUNT(*) FROM repeats
                                        WHERE account_id = ? AND key_id = ? AND received_at >= ?) AS found
                     FROM reports
                     WHERE id > COALESCE((SELECT id FROM reports WHERE account_id = ? AND received_at < ?
                                          ORDER BY id DESC LIMIT 1), 0)
                       AND key_id = ? AND received_at >= ? AND account_id = ?",
                )
                .bind(&account)
                .bind(&key)
                .bind(&since)
                .bind(&account)
                .bind(&since.minus(CLOCKS_DIFFER_BY))
                .bind(&key)
                .bind(&since),
        };
        statement.bind(&account).one(|row| row.get("found")).await
    }

    /// Looks at up to `most` reports with ids below `before`, the highest first. Returns those to
    /// withdraw, and the `before` of the next call if there may be more. What a key sent includes
    /// its repeats, each under its own id.
    pub async fn withdrawable(
        &mut self,
        account: AccountId,
        what: Withdrawal,
        before: ReportId,
        most: usize,
    ) -> Result<(Vec<Report>, Option<ReportId>)> {
        let mut page = match what {
            Withdrawal::Report(id) => {
                let one = self.sql("SELECT * FROM reports WHERE id = ? AND account_id = ?");
                one.bind(&id).bind(&account).all(report).await?
            }
            // Each "+ 0" keeps the planners on the index by address.
            Withdrawal::Address(address) => {
                self.sql(
                    "SELECT * FROM reports WHERE address = ? AND account_id + 0 = ? AND id + 0 < ?
                     ORDER BY id + 0 DESC LIMIT ?",
                )
                .bind(&address)
                .bind(&account)
                .bind(&before)
                .bind(&most)
                .all(report)
                .await?
            }
            Withdrawal::Sent { key, .. } => {
                let mut page = self.latest_reports_by(account, Some(before), most).await?;
                let repeats = self.latest_repeats_by(account, key, before, most).await?;
                page.extend(repeats.into_iter().map(|repeat| repeat.report));
                page.sort_by_key(|report| Reverse(report.id));
                page.truncate(most);
                page
            }
        };

        let mut last = page.last().filter(|_| page.len() == most).cloned();
        if let Withdrawal::Sent { key, since } = what {
            last = last.filter(|last| last.received_at >= since.minus(CLOCKS_DIFFER_BY));
            page.retain(|report| report.key == key && report.received_at >= since);
        }
        Ok((page, last.map(|last| last.id)))
    }

    /// All of an account's reports on an address, echoes too.
    pub async fn reports_by_on(
        &mut self,
        account: AccountId,
        address: Address,
    ) -> Result<Vec<Report>> {
        let select = self.sql("SELECT * FROM reports WHERE address = ? AND account_id + 0 = ?");
        select.bind(&address).bind(&account).all(report).await
    }
}
