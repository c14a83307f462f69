//! The changes in watched ranges, and which of them are still to be mailed or posted.

use repute_core::watch::Notice;
use repute_core::{AccountId, NoticeId, Timestamp};

use crate::sql::Row;
use crate::{Reader, Result, Transaction, Unordered};

#[derive(Debug, Clone)]
pub struct StoredNotice {
    pub id: NoticeId,
    pub at: Timestamp,
    pub notice: Notice,
    pub awaits_webhook: bool,
}

impl Reader {
    /// The newest first.
    pub async fn notices_of(
        &mut self,
        account: AccountId,
        most: usize,
    ) -> Result<Vec<StoredNotice>> {
        let select =
            self.sql("SELECT * FROM notices WHERE account_id = ? ORDER BY id DESC LIMIT ?");
        select.bind(&account).bind(&most).all(stored_notice).await
    }

    /// The accounts that have notices to be mailed, and have had no digest after `moment`.
    pub async fn awaiting_digest(&mut self, moment: Timestamp) -> Result<Vec<AccountId>> {
        self.sql(
            "SELECT account_id FROM (SELECT DISTINCT account_id FROM notices WHERE awaits_mail) w
             WHERE NOT EXISTS (SELECT 1 FROM notices n
                               WHERE n.account_id = w.account_id AND n.mailed_at > ?)",
        )
        .bind(&moment)
        .all(|row| row.get("account_id"))
        .await
    }
}

impl Transaction {
    pub async fn add_notice(
        &mut self,
        account: AccountId,
        notice: &Notice,
        mail: bool,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO notices (account_id, noticed_at, notice, awaits_mail, awaits_webhook)
             VALUES (?, ?, ?, ?, EXISTS (SELECT 1 FROM webhooks WHERE account_id = ?))",
        )
        .bind(&account)
        .bind(&now)
        .bind(notice)
        .bind(&mail)
        .bind(&account)
        .execute()
        .await
        .map(drop)
    }

    /// Marks an account's notices as mailed, and returns them in order. There are none if it has
    /// had a digest after `moment`.
    pub async fn take_digest(
        &mut self,
        account: AccountId,
        moment: Timestamp,
        now: Timestamp,
    ) -> Result<Vec<StoredNotice>> {
        let mut notices = self
            .sql(
                "UPDATE notices SET awaits_mail = FALSE, mailed_at = ?
                 WHERE account_id = ? AND awaits_mail
                   AND NOT EXISTS (SELECT 1 FROM notices n WHERE n.account_id = ? AND n.mailed_at > ?)
                 RETURNING *",
            )
            .bind(&now)
            .bind(&account)
            .bind(&account)
            .bind(&moment)
            .all(stored_notice)
            .await?;
        notices.sort_by_key(|notice| notice.id);
        Ok(notices)
    }
}

impl Unordered {
    /// Deletes up to `most` notices from before `moment`, and says how many.
    pub async fn forget_notices(&mut self, moment: Timestamp, most: usize) -> Result<u64> {
        self.sql(
            "DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE noticed_at < ? LIMIT ?)",
        )
        .bind(&moment)
        .bind(&most)
        .execute()
        .await
    }
}

pub(super) fn stored_notice(row: &Row) -> Result<StoredNotice> {
    Ok(StoredNotice {
        id: row.get("id")?,
        at: row.get("noticed_at")?,
        notice: row.get("notice")?,
        awaits_webhook: row.get("awaits_webhook")?,
    })
}
