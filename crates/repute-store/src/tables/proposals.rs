//! Proposals to make an account established. No node holds them in memory, but they are written in
//! ordered transactions, so that the week's promotions are counted exactly.

use repute_core::account::Account;
use repute_core::earning::Proposal;
use repute_core::{AccountId, Timestamp};

use super::accounts::account;
use crate::{Reader, Result, Transaction};

impl Reader {
    /// Those of the accounts from `first` to `last`.
    pub async fn proposals(
        &mut self,
        first: AccountId,
        last: AccountId,
    ) -> Result<Vec<(AccountId, Proposal)>> {
        self.sql("SELECT * FROM proposals WHERE account_id BETWEEN ? AND ?")
            .bind(&first)
            .bind(&last)
            .all(|row| Ok((row.get("account_id")?, row.get("state")?)))
            .await
    }

    pub async fn proposal(&mut self, account: AccountId) -> Result<Option<Proposal>> {
        Ok(self.proposals(account, account).await?.pop().map(|(_, state)| state))
    }

    /// Up to `most` accounts with an open proposal, the longest waiting first.
    pub async fn proposed_accounts(&mut self, most: usize) -> Result<Vec<Account>> {
        self.sql(
            "SELECT a.* FROM proposals p JOIN accounts a ON a.id = p.account_id
             WHERE p.state = ? ORDER BY p.changed_at, a.id LIMIT ?",
        )
        .bind(&Proposal::Open)
        .bind(&most)
        .all(account)
        .await
    }

    /// How many proposals came into this state after `moment`.
    pub async fn count_proposals(&mut self, state: Proposal, moment: Timestamp) -> Result<u32> {
        self.sql("SELECT COUNT(*) AS found FROM proposals WHERE state = ? AND changed_at > ?")
            .bind(&state)
            .bind(&moment)
            .one(|row| row.get("found"))
            .await
    }
}

impl Transaction {
    pub async fn put_proposal(
        &mut self,
        account: AccountId,
        state: Proposal,
        now: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO proposals (account_id, state, changed_at) VALUES (?, ?, ?)
             ON CONFLICT (account_id) DO UPDATE
             SET state = excluded.state, changed_at = excluded.changed_at",
        )
        .bind(&account)
        .bind(&state)
        .bind(&now)
        .execute()
        .await
        .map(drop)
    }

    /// Deletes the account's proposal, if that is still open.
    pub async fn drop_proposal(&mut self, account: AccountId) -> Result<()> {
        self.sql("DELETE FROM proposals WHERE account_id = ? AND state = ?")
            .bind(&account)
            .bind(&Proposal::Open)
            .execute()
            .await
            .map(drop)
    }
}
