//! Every setting. `docs/settings.md` explains each.

mod layers;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use repute_core::account::SiteLimits;
use repute_core::earning::Earning;
use repute_core::quota::Quotas;
use repute_core::{Network, Period, PublicUrl};
use repute_engine::Transports;
use repute_engine::settings::{
    Accounts, Disputes, Lists, Relay, Reports, Score, Statistics, Watches,
};
use repute_formats::ListLimits;
use repute_net::geo::DBIP_URL;
use repute_net::post::{MailFolder, MailSettings, Mailer, SetupError, SmsSettings, Texter};
use repute_store::{Location, PostgresSettings};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::layers::Layers;
use crate::{logging, server};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub database: Location,
    /// Empty for the folder of the SQLite file, or else the working folder.
    data_folder: PathBuf,
    #[serde(deserialize_with = "address_and_port")]
    pub listen: SocketAddr,
    /// Empty for the address that the server listens on.
    public_url: String,
    /// The peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<Network>,

    pub accounts: Accounts,
    pub api: repute_api::Settings,
    pub disputes: Disputes,
    pub watches: Watches,
    pub geo: Geo,
    pub http: server::Limits,
    pub import: ListLimits,
    pub lists: Lists,
    pub log: logging::Settings,
    pub mail: MailSettings,
    pub metrics: server::MetricsSettings,
    pub postgres: PostgresSettings,
    pub quotas: Quotas,
    pub relay: Relay,
    pub reports: Reports,
    pub score: Score,
    pub sites: SiteLimits,
    pub sms: SmsSettings,
    pub standing: Earning,
    pub statistics: Statistics,
    pub tls: server::TlsSettings,
    pub tools: repute_tools::Settings,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Geo {
    pub paths: Vec<PathBuf>,
    pub download_url: String,
}

fn address_and_port<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    SocketAddr::deserialize(deserializer).map_err(|_| {
        Error::custom("write an IP address and a port, such as 127.0.0.1:8080 or [::]:8080")
    })
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            database: Location::Sqlite("repute.db".into()),
            data_folder: PathBuf::new(),
            listen: (Ipv4Addr::LOCALHOST, 8080).into(),
            public_url: String::new(),
            trusted_proxies: Vec::new(),
            accounts: Default::default(),
            api: Default::default(),
            disputes: Default::default(),
            watches: Default::default(),
            geo: Default::default(),
            http: Default::default(),
            import: Default::default(),
            lists: Default::default(),
            log: Default::default(),
            mail: Default::default(),
            metrics: Default::default(),
            postgres: Default::default(),
            quotas: Default::default(),
            relay: Default::default(),
            reports: Default::default(),
            score: Default::default(),
            sites: Default::default(),
            sms: Default::default(),
            standing: Default::default(),
            statistics: Default::default(),
            tls: Default::default(),
            tools: Default::default(),
        }
    }
}

impl Default for Geo {
    fn default() -> Self {
        Self { paths: Vec::new(), download_url: DBIP_URL.into() }
    }
}

impl Settings {
    /// Where files other than the database are kept.
    pub fn data_folder(&self) -> &Path {
        let candidates =
            [Some(self.data_folder.as_path()), self.database.file().and_then(Path::parent)];
        candidates
            .into_iter()
            .flatten()
            .find(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    }

    pub fn geo_folder(&self) -> PathBuf {
        self.data_folder().join("geo")
    }

    pub fn mail_folder(&self) -> PathBuf {
        self.data_folder().join("mail")
    }

    /// The operator's own files win over the downloaded ones.
    pub fn geo(&self) -> repute_net::geo::Geo {
        repute_net::geo::Geo::new(
            self.geo.paths.iter().cloned().chain([self.geo_folder()]).collect(),
        )
    }

    pub fn transports(&self) -> Result<Transports, SetupError> {
        let folder = MailFolder(self.mail_folder());
        Ok(Transports::new(Mailer::new(&self.mail)?, Texter::new(&self.sms)?, folder))
    }

    pub(crate) fn has_public_url(&self) -> bool {
        !self.public_url.is_empty()
    }

    pub fn public_url(&self, listening: SocketAddr) -> anyhow::Result<PublicUrl> {
        if self.public_url.is_empty() {
            let plain = PublicUrl::from(listening);
            return Ok(if self.tls.is_on() { plain.with_https() } else { plain });
        }
        self.public_url.parse().context("the setting public_url is not valid")
    }

    /// Only with a name that the operator gave: a browser would hold `localhost` to it as well.
    pub(crate) fn sends_hsts(&self) -> bool {
        self.tls.hsts && self.public_url.parse().is_ok_and(|url: PublicUrl| url.is_https())
    }

    pub fn website(&self) -> repute_web::Settings {
        repute_web::Settings {
            body_timeout: self.api.body_timeout,
            most_bulk_report_bytes: self.api.most_bulk_report_bytes,
            most_bulk_reports: self.api.most_bulk_reports,
            import: self.import.clone(),
            trusted_proxies: self.trusted_proxies.clone(),
        }
    }

    pub fn engine(&self, public_url: PublicUrl) -> repute_engine::Settings {
        repute_engine::Settings {
            public_url,
            accounts: self.accounts.clone(),
            disputes: self.disputes.clone(),
            watches: self.watches.clone(),
            quotas: self.quotas.clone(),
            score: self.score.clone(),
            standing: self.standing,
            reports: self.reports.clone(),
            lists: self.lists.clone(),
            import: self.import.clone(),
            statistics: self.statistics.clone(),
            relay: self.relay.clone(),
            sites: self.sites.clone(),
        }
    }

    /// Refuses values that are well-formed, and would leave the service unable to do its job.
    fn check(&self) -> anyhow::Result<()> {
        for (key, value) in self.flattened() {
            let zero_has_a_meaning = ["quotas.", "import.", "relay.", "sites."]
                .iter()
                .any(|section| key.starts_with(section))
                || key == "standing.automatic_a_week"
                || key == "tools.cache_bytes"
                || key == "reports.most_comment_bytes";
            ensure!(value != 0 || zero_has_a_meaning, "the setting {key} must be at least 1");
        }
        ensure!(
            self.lists.rescore_every <= Period::minutes(15),
            "the setting lists.rescore_every must be 15m or less"
        );
        let fewest = PostgresSettings::FEWEST_CONNECTIONS;
        ensure!(
            self.postgres.connections >= fewest,
            "the setting postgres.connections must be at least {fewest}"
        );
        ensure!(
            self.standing.least_percent <= 100,
            "the setting standing.least_percent must be 100 or less"
        );
        self.http.check()?;
        self.tls.check()?;
        ensure!(
            self.public_url(self.listen)?.is_https() || !self.tls.is_on(),
            "with tls.certificate set, public_url must begin with https://"
        );
        self.metrics.address()?;
        self.transports()?;
        Ok(())
    }

    /// Every setting by its dotted key, with its value.
    pub fn flattened(&self) -> Vec<(String, serde_json::Value)> {
        fn flatten(key: String, value: serde_json::Value) -> Vec<(String, serde_json::Value)> {
            match value {
                serde_json::Value::Object(section) => {
                    let dot = if key.is_empty() { "" } else { "." };
                    section
                        .into_iter()
                        .flat_map(|(name, value)| flatten(format!("{key}{dot}{name}"), value))
                        .collect()
                }
                value => vec![(key, value)],
            }
        }
        flatten(String::new(), serde_json::to_value(self).unwrap_or_default())
    }
}
