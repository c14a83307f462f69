use repute_core::AccountId;
use repute_core::brand::Brand;

use crate::{Reader, Result, Unordered};

impl Reader {
    pub async fn brand_of(&mut self, account: AccountId) -> Result<Option<Brand>> {
        self.sql("SELECT * FROM brands WHERE account_id = ?")
            .bind(&account)
            .optional(|row| {
                Ok(Brand {
                    name: row.get("name")?,
                    sender: row.get("sender")?,
                    colour: row.get("colour")?,
                    logo: row.get("logo")?,
                })
            })
            .await
    }
}

impl Unordered {
    pub async fn set_brand(&mut self, account: AccountId, brand: Option<&Brand>) -> Result<()> {
        self.sql("DELETE FROM brands WHERE account_id = ?").bind(&account).execute().await?;
        let Some(brand) = brand else { return Ok(()) };
        self.sql(
            "INSERT INTO brands (account_id, name, sender, colour, logo) VALUES (?, ?, ?, ?, ?)",
        )
        .bind(&account)
        .bind(&brand.name)
        .bind(&brand.sender)
        .bind(&brand.colour)
        .bind(&brand.logo)
        .execute()
        .await
        .map(drop)
    }
}
