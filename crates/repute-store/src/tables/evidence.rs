//! Testimonies and summaries: the score's inputs, derived from reports.

use std::collections::BTreeSet;

use repute_core::account::Standing;
use repute_core::score::{Summary, Testimony, Witness};
use repute_core::{AccountId, Address, KeyId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sql::{BATCH, Record, Row, Statement};
use crate::{Change, Reader, Result, Transaction};

/// Stands in for a witness without a key of its own, since a primary key takes no NULL.
const NO_KEY: KeyId = KeyId(0);

/// The witness under whom an address's summary is stored. No account has this id.
const EVERYONE: Witness =
    Witness { account: AccountId(0), standing: Standing::New, sensor_key: None, echo: false };

impl Reader {
    /// Up to `most` summaries from the address `first` on, in order.
    pub async fn summaries_from(
        &mut self,
        first: Address,
        most: usize,
    ) -> Result<Vec<(Address, Summary)>> {
        self.sql(
            "SELECT address, record FROM evidence WHERE address >= ? AND account_id = 0
             ORDER BY address LIMIT ?",
        )
        .bind(&first)
        .bind(&most)
        .all(summary)
        .await
    }

    /// The summaries of those addresses that have one.
    pub async fn summaries_of(&mut self, addresses: &[Address]) -> Result<Vec<(Address, Summary)>> {
        let mut found = Vec::new();
        for batch in addresses.chunks(BATCH) {
            let statement = self.sql(
                "SELECT address, record FROM evidence
                 WHERE address IN (VALUES {rows}) AND account_id = 0",
            );
            found.extend(
                statement.rows(batch, |row, address| row.bind(address)).all(summary).await?,
            );
        }
        Ok(found)
    }

    /// What each witness has said about the address paired with it, if anything.
    pub async fn testimonies_of(
        &mut self,
        pairs: &[(Address, Witness)],
    ) -> Result<Vec<((Address, Witness), Testimony)>> {
        let mut found = Vec::new();
        for batch in pairs.chunks(BATCH) {
            let statement = self.sql(
                "WITH wanted (address, account_id, sensor_key, standing, echo) AS (VALUES {rows})
                 SELECT t.* FROM wanted w CROSS JOIN evidence t
                 WHERE (t.address, t.account_id, t.sensor_key, t.standing, t.echo)
                     = (w.address, w.account_id, w.sensor_key, w.standing, w.echo)",
            );
            found.extend(statement.rows(batch, bind_key).all(testimony).await?);
        }
        Ok(found)
    }

    /// What all witnesses have said about these addresses.
    pub async fn testimonies_on(
        &mut self,
        addresses: &[Address],
    ) -> Result<Vec<((Address, Witness), Testimony)>> {
        let mut found = Vec::new();
        for batch in addresses.chunks(BATCH) {
            let statement = self
                .sql("SELECT * FROM evidence WHERE address IN (VALUES {rows}) AND account_id > 0");
            found.extend(
                statement.rows(batch, |row, address| row.bind(address)).all(testimony).await?,
            );
        }
        Ok(found)
    }
}

impl Transaction {
    pub async fn put_testimonies(
        &mut self,
        testimonies: &[((Address, Witness), Testimony)],
    ) -> Result<()> {
        self.announce_reporters(testimonies.iter().map(|((_, witness), _)| witness.account));
        self.put_evidence(testimonies).await
    }

    pub(super) fn announce_reporters(&mut self, accounts: impl IntoIterator<Item = AccountId>) {
        let accounts = BTreeSet::from_iter(accounts);
        if !accounts.is_empty() {
            self.announce(Change::Reporters(accounts.into_iter().collect()));
        }
    }

    async fn put_evidence<T>(&mut self, records: &[((Address, Witness), T)]) -> Result<()>
    where
        T: Copy + Serialize + DeserializeOwned,
    {
        for batch in records.chunks(BATCH) {
            self.sql(
                "INSERT INTO evidence (address, account_id, sensor_key, standing, echo, record)
                 VALUES {rows}
                 ON CONFLICT (address, account_id, sensor_key, standing, echo)
                 DO UPDATE SET record = excluded.record",
            )
            .rows(batch, |row, (key, record)| bind_key(row, key).bind(&Record(*record)))
            .execute()
            .await?;
        }
        Ok(())
    }

    /// Deletes each account's testimonies about the address paired with it.
    pub async fn delete_testimonies(&mut self, pairs: &[(Address, AccountId)]) -> Result<()> {
        self.announce_reporters(pairs.iter().map(|(_, account)| *account));
        for batch in pairs.chunks(BATCH) {
            self.sql(
                "WITH doomed (address, account_id) AS (VALUES {rows})
                 DELETE FROM evidence
                 WHERE (address, account_id) IN (SELECT address, account_id FROM doomed)",
            )
            .rows(batch, |row, (address, account)| row.bind(address).bind(account))
            .execute()
            .await?;
        }
        Ok(())
    }

    /// Stores the summaries of distinct addresses. An empty one deletes its row.
    pub async fn put_summaries(&mut self, summaries: &[(Address, Summary)]) -> Result<()> {
        self.announce(Change::Summaries(summaries.iter().map(|(address, _)| *address).collect()));
        let rows = summaries.iter().map(|(address, summary)| ((*address, EVERYONE), *summary));
        let (empty, filled): (Vec<_>, Vec<_>) = rows.partition(|(_, summary)| summary.is_empty());
        self.put_evidence(&filled).await?;
        for batch in empty.chunks(BATCH) {
            self.sql("DELETE FROM evidence WHERE address IN (VALUES {rows}) AND account_id = 0")
                .rows(batch, |row, ((address, _), _)| row.bind(address))
                .execute()
                .await?;
        }
        Ok(())
    }
}

pub(super) fn bind_key<'c>(
    statement: Statement<'c>,
    (address, witness): &(Address, Witness),
) -> Statement<'c> {
    statement
        .bind(address)
        .bind(&witness.account)
        .bind(&witness.sensor_key.unwrap_or(NO_KEY))
        .bind(&witness.standing)
        .bind(&witness.echo)
}

pub(super) fn testimony<T: Serialize + DeserializeOwned>(
    row: &Row,
) -> Result<((Address, Witness), T)> {
    let witness = Witness::new(
        row.get("account_id")?,
        row.get("standing")?,
        row.get("sensor_key")?,
        row.get("echo")?,
    );
    Ok(((row.get("address")?, witness), row.get::<Record<_>>("record")?.0))
}

pub(super) fn summary(row: &Row) -> Result<(Address, Summary)> {
    Ok((row.get("address")?, row.get::<Record<_>>("record")?.0))
}
