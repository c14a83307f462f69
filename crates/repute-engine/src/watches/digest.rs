//! The mail that sums up an account's notices.

use itertools::Itertools;
use repute_store::StoredNotice;

use crate::accounts::letters::Letter;
use crate::{Engine, Result};

const MOST_LINES: usize = 200;

impl Engine {
    pub(super) async fn mail_digests(&self) -> Result<()> {
        let now = self.now();
        let quiet_since = now.minus(self.settings.watches.digest_every);
        let awaiting = self.store.read().await?.awaiting_digest(quiet_since).await?;
        for account in awaiting {
            let mut transaction = self.store.write().await?;
            let notices = transaction.take_digest(account, quiet_since, now).await?;
            let owner = transaction.account(account).await?;
            if let Some(owner) = owner.filter(|_| !notices.is_empty()) {
                let letter = Letter::Digest(lines(&notices));
                letter.post(&mut transaction, &owner.email, &self.settings.public_url, now).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }
}

fn lines(notices: &[StoredNotice]) -> String {
    let mut lines = notices.iter().flat_map(|StoredNotice { at, notice, .. }| {
        let listed =
            notice.listed.iter().map(|it| format!("listed  {} (score {})", it.ip, it.score));
        let clear = notice.clear.iter().map(|ip| format!("clear   {ip}"));
        listed.chain(clear).map(|change| format!("{}  {change}", at.format("%-d %b %H:%M")))
    });
    let shown = lines.by_ref().take(MOST_LINES).join("\n");
    match lines.count() {
        0 => shown,
        more => format!("{shown}\nand {more} later changes"),
    }
}
