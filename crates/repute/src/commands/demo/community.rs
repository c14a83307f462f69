//! Invented members, who report through the same use cases as real ones.

use std::sync::Arc;

use anyhow::{Context, Result};
use fastrand::Rng;
use repute_core::account::{Email, PlainKey, Role, Terms};
use repute_core::report::Draft;
use repute_core::source::Claim;
use repute_core::{Address, Network, Period, Timestamp};
use repute_engine::{Admin, Caller, Engine};
use tokio::task::JoinSet;

use super::attackers::Attackers;
use super::places::Provider;

/// The same seed gives every demo the same story.
const SEED: u64 = 75;

/// The names of the operator's keys, and the countries that they report from.
const OPERATORS_KEYS: [(&str, &str); 2] = [("Web server", "DE"), ("Mail gateway", "US")];

const MEMBERS: [(&str, Role, &str); 11] = [
    ("blog@example.org", Role::Contributor, "GB"),
    ("forum@example.org", Role::Contributor, "FR"),
    ("wiki@example.org", Role::Contributor, "SE"),
    ("club@example.org", Role::Contributor, "AU"),
    ("shop@example.com", Role::Professional, "US"),
    ("studio@example.com", Role::Professional, "JP"),
    ("school@example.org", Role::Professional, "ZA"),
    ("news@example.com", Role::Professional, "ES"),
    ("agency@example.net", Role::Business, "CA"),
    ("hosting@example.net", Role::Enterprise, "DE"),
    ("trap@example.net", Role::Honeypot, "US"),
];

pub(super) struct Community {
    rng: Rng,
    reporters: Vec<Arc<Reporter>>,
    attackers: Attackers,
    today: u32,
}

struct Reporter {
    address: Address,
    key: PlainKey,
}

impl Reporter {
    /// Shows the key each time, as a real one does, so that it has a last use.
    async fn call(&self, engine: &Engine) -> Result<Caller> {
        Ok(engine.identify(self.address, Some(self.key.expose())).await?)
    }
}

impl Community {
    /// Makes the accounts and keys. The operator's account must exist.
    pub(super) async fn found(engine: &Engine, today: u32) -> Result<Self> {
        let admin = engine.admin();
        let mut keys = Vec::from(OPERATORS_KEYS.map(|(name, at)| (Email::operator(), name, at)));
        for (email, role, country) in MEMBERS {
            let account = admin.add_account(&email.parse()?, Terms::new(role)).await?;
            keys.push((account.email, "Website", country));
        }

        let mut reporters = Vec::new();
        for (email, name, country) in keys {
            let (_, key) = admin.create_key(&email, &name.parse()?).await?;
            let provider = Provider::in_country(country).context("a reporter has no provider")?;
            reporters.push(Arc::new(Reporter { address: provider.ipv6(0), key }));
        }
        engine.catch_up().await?;
        let mut rng = Rng::with_seed(SEED);
        Ok(Self { attackers: Attackers::invent(&mut rng, today), rng, reporters, today })
    }

    /// Makes the operator's checks and everyone's reports of the 24 hours up to the engine's present.
    pub(super) async fn live_through(&mut self, engine: &Arc<Engine>, day: u32) -> Result<()> {
        for operator in self.reporters.iter().take(OPERATORS_KEYS.len()) {
            let operator = operator.call(engine).await?;
            for visitor in 0..self.rng.u16(60..160) {
                engine.check(&operator, Provider(0).ipv6(visitor)).await?;
            }
        }

        let mut filing = JoinSet::new();
        for _ in 0..15 + day / 2 + self.rng.u32(..25) {
            let age = Period::seconds(self.rng.u32(..Period::DAY.as_seconds()));
            let Some((reporter, draft)) = self.attack(day, engine.now().minus(age)) else { break };
            let engine = Arc::clone(engine);
            filing.spawn(async move { file(&engine, &reporter, &draft).await });
        }
        filing.join_all().await.into_iter().collect()
    }

    pub(super) async fn report_once(&mut self, engine: &Engine) {
        if let Some((reporter, draft)) = self.attack(self.today, engine.now())
            // The visitor may have disabled that account, or its quota may be spent.
            && let Err(error) = file(engine, &reporter, &draft).await
        {
            tracing::debug!(%error, "an invented report was refused");
        }
    }

    /// Lists some of the attackers, as somebody else's feed would.
    pub(super) async fn import_source(
        &self,
        admin: &Admin,
        day: u32,
        now: Timestamp,
    ) -> Result<()> {
        let mut entries = Vec::from_iter(self.attackers.known_elsewhere(day).map(|attacker| {
            let claim = Claim { confidence: 60, categories: attacker.categories, seen_at: now };
            (Network::from(attacker.address), claim)
        }));
        entries.sort_by_key(|(network, _)| *network);
        admin.import(&"example-feed".parse()?, None, &entries, Period::days(14), drop).await?;
        Ok(())
    }

    fn attack(&mut self, day: u32, at: Timestamp) -> Option<(Arc<Reporter>, Draft)> {
        let attacker = self.attackers.pick(&mut self.rng, day)?;
        let draft = Draft {
            address: attacker.address,
            categories: attacker.categories,
            comment: attacker.comment.into(),
            timestamp: Some(at),
        };
        Some((self.rng.choice(&self.reporters)?.clone(), draft))
    }
}

async fn file(engine: &Engine, reporter: &Reporter, draft: &Draft) -> Result<()> {
    engine.report(&reporter.call(engine).await?, engine.vet(draft)?).await?;
    Ok(())
}
