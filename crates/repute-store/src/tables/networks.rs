//! The evidence on IPv6 networks, derived from that on their hosts. Only scored ones are stored.

use repute_core::score::{NetworkEvidence, NetworkSummary, NetworkTestimony, Testimony, Witness};
use repute_core::{Address, Network};

use super::evidence::{bind_key, testimony};
use crate::sql::{BATCH, Record, Row};
use crate::{Reader, Result, Transaction};

impl Reader {
    /// Up to `most` summaries from the address `first` on, in order.
    pub async fn networks_from(
        &mut self,
        first: Address,
        most: usize,
    ) -> Result<Vec<(Network, NetworkSummary)>> {
        self.sql("SELECT * FROM networks WHERE address >= ? ORDER BY address LIMIT ?")
            .bind(&first)
            .bind(&most)
            .all(summary)
            .await
    }

    /// The summaries of those networks that are scored.
    pub async fn networks_among(
        &mut self,
        networks: &[Network],
    ) -> Result<Vec<(Network, NetworkSummary)>> {
        let mut found = Vec::new();
        for batch in networks.chunks(BATCH) {
            let statement = self.sql("SELECT * FROM networks WHERE address IN (VALUES {rows})");
            let statement = statement.rows(batch, |row, network| row.bind(&network.first()));
            found.extend(statement.all(summary).await?);
        }
        Ok(found)
    }

    /// What each witness has said about the network that begins at the address paired with it.
    pub async fn network_testimonies_of(
        &mut self,
        pairs: &[(Address, Witness)],
    ) -> Result<Vec<((Address, Witness), NetworkTestimony)>> {
        let mut found = Vec::new();
        for batch in pairs.chunks(BATCH) {
            let statement = self.sql(
                "WITH wanted (address, account_id, sensor_key, standing, echo) AS (VALUES {rows})
                 SELECT t.* FROM wanted w CROSS JOIN network_testimonies t
                 WHERE (t.address, t.account_id, t.sensor_key, t.standing, t.echo)
                     = (w.address, w.account_id, w.sensor_key, w.standing, w.echo)",
            );
            found.extend(statement.rows(batch, bind_key).all(testimony).await?);
        }
        Ok(found)
    }

    /// What all witnesses have said about the hosts of these networks.
    pub async fn testimonies_within(
        &mut self,
        networks: &[Network],
    ) -> Result<Vec<((Address, Witness), Testimony)>> {
        let mut found = Vec::new();
        for batch in networks.chunks(BATCH) {
            let statement = self.sql(
                "WITH wanted (lowest, highest) AS (VALUES {rows})
                 SELECT t.* FROM wanted w CROSS JOIN evidence t
                 WHERE t.address BETWEEN w.lowest AND w.highest AND t.account_id > 0",
            );
            let statement = statement
                .rows(batch, |row, network| row.bind(&network.first()).bind(&network.last()));
            found.extend(statement.all(testimony).await?);
        }
        Ok(found)
    }
}

impl Transaction {
    /// Followers learn of it through the summaries of the hosts, which change with it.
    pub async fn put_networks(&mut self, networks: &[(Network, NetworkEvidence)]) -> Result<()> {
        for batch in networks.chunks(BATCH) {
            self.sql(
                "INSERT INTO networks (address, record) VALUES {rows}
                 ON CONFLICT (address) DO UPDATE SET record = excluded.record",
            )
            .rows(batch, |row, (network, it)| row.bind(&network.first()).bind(&Record(it.summary)))
            .execute()
            .await?;
        }
        let testimonies = networks.iter().flat_map(|(network, it)| {
            it.testimonies.iter().map(|(witness, said)| ((network.first(), *witness), *said))
        });
        for batch in Vec::from_iter(testimonies).chunks(BATCH) {
            self.sql(
                "INSERT INTO network_testimonies
                     (address, account_id, sensor_key, standing, echo, record)
                 VALUES {rows}
                 ON CONFLICT (address, account_id, sensor_key, standing, echo)
                 DO UPDATE SET record = excluded.record",
            )
            .rows(batch, |row, (key, said)| bind_key(row, key).bind(&Record(*said)))
            .execute()
            .await?;
        }
        Ok(())
    }

    /// Their testimonies go with them.
    pub async fn delete_networks(&mut self, networks: &[Network]) -> Result<()> {
        for batch in networks.chunks(BATCH) {
            self.sql("DELETE FROM networks WHERE address IN (VALUES {rows})")
                .rows(batch, |row, network| row.bind(&network.first()))
                .execute()
                .await?;
        }
        Ok(())
    }
}

fn summary(row: &Row) -> Result<(Network, NetworkSummary)> {
    let first: Address = row.get("address")?;
    Ok((first.home().unwrap_or(first.into()), row.get::<Record<_>>("record")?.0))
}
