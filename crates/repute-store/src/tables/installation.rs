//! Facts about the installation as a whole.

use repute_core::Timestamp;
use repute_core::account::Pseudonyms;
use repute_core::score::HalfLife;

use crate::{Change, Reader, Result, Transaction};

impl Reader {
    /// The half-life that all processes score with.
    pub async fn half_life(&mut self) -> Result<HalfLife> {
        self.sql("SELECT half_life FROM installation").one(|row| row.get("half_life")).await
    }

    pub async fn pseudonyms(&mut self) -> Result<Pseudonyms> {
        self.sql("SELECT pseudonyms FROM installation").one(|row| row.get("pseudonyms")).await
    }
}

impl Transaction {
    pub async fn set_half_life(&mut self, half_life: HalfLife) -> Result<()> {
        self.announce(Change::HalfLife);
        self.sql("UPDATE installation SET half_life = ?").bind(&half_life).execute().await.map(drop)
    }

    /// Notes that a server has started, and says whether it is the first ever.
    pub async fn note_serving(&mut self, now: Timestamp) -> Result<bool> {
        let noted = self
            .sql("UPDATE installation SET first_served = ? WHERE first_served IS NULL")
            .bind(&now)
            .execute()
            .await?;
        Ok(noted == 1)
    }
}
