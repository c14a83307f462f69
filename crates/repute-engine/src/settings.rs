//! What the operator can set about the engine. `docs/settings.md` explains each.

use repute_core::account::{Registration, Role, SiteLimits};
use repute_core::earning::Earning;
use repute_core::quota::{Limit, Quotas};
use repute_core::relay::{Backoff, Channel, Volumes};
use repute_core::score::HalfLife;
use repute_core::{Network, Period, PublicUrl};
use repute_formats::ListLimits;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct Settings {
    pub public_url: PublicUrl,
    pub accounts: Accounts,
    pub disputes: Disputes,
    pub quotas: Quotas,
    pub score: Score,
    pub standing: Earning,
    pub reports: Reports,
    pub lists: Lists,
    pub import: ListLimits,
    pub statistics: Statistics,
    pub relay: Relay,
    pub sites: SiteLimits,
    pub watches: Watches,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Accounts {
    pub registration: Registration,
    /// How long a sign-in holds.
    pub session: Period,
    /// How many valid keys an account can give itself.
    pub most_keys: usize,
    pub most_licences: u8,
    pub keep_audit: Period,
    pub sign_ins_per_address: Rate,
    pub wrong_passwords: Rate,
    pub wrong_passwords_in_all: Rate,
    pub wrong_codes: Rate,
    pub mails_per_address: Rate,
    pub mails_per_recipient: Rate,
    pub new_keys: Rate,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rate {
    pub most: Limit,
    pub per: Period,
}

/// The shortest prefix of each family.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Widths {
    pub ipv4: u8,
    pub ipv6: u8,
}

impl Widths {
    /// The limit, if `range` is wider.
    pub(crate) fn exceeded_by(self, range: Network) -> Option<u8> {
        Some(if range.is_ipv4() { self.ipv4 } else { self.ipv6 })
            .filter(|it| range.prefix_len() < *it)
    }
}

impl Default for Accounts {
    fn default() -> Self {
        let rate = |most, per| Rate { most: Limit::Of(most), per };
        Self {
            registration: Registration::Open,
            session: Period::days(14),
            most_keys: 25,
            most_licences: 20,
            keep_audit: Period::days(730),
            sign_ins_per_address: rate(30, Period::minutes(15)),
            wrong_passwords: rate(10, Period::minutes(15)),
            wrong_passwords_in_all: rate(30, Period::minutes(15)),
            wrong_codes: rate(5, Period::HOUR),
            mails_per_address: rate(10, Period::HOUR),
            mails_per_recipient: rate(3, Period::HOUR),
            new_keys: rate(100, Period::DAY),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Disputes {
    /// Whether the first dispute of an address is granted without the operator.
    pub grant_first: bool,
    pub automatic_grants: Rate,
    /// From the first ruling to the next dispute. It doubles with each.
    pub wait: Period,
    /// For how long after a grant a new import cannot list the address again.
    pub overrule_sources: Period,
    pub link_lifetime: Period,
    /// Disputes by request, from one IPv4 /24 or IPv6 /48.
    pub per_network: Rate,
    pub mails_per_address: Rate,
    pub mails_per_recipient: Rate,
    pub mails_in_all: Rate,
}

impl Default for Disputes {
    fn default() -> Self {
        let daily = |most| Rate { most: Limit::Of(most), per: Period::DAY };
        Self {
            grant_first: false,
            automatic_grants: daily(50),
            wait: Period::days(7),
            overrule_sources: Period::days(30),
            link_lifetime: Period::days(3),
            per_network: daily(20),
            mails_per_address: daily(5),
            mails_per_recipient: daily(3),
            mails_in_all: daily(100),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Watches {
    /// For one account.
    pub most_ranges: usize,
    pub new_ranges: Rate,
    pub widest: Widths,
    pub survey_every: Period,
    /// The least time between two digests to one account.
    pub digest_every: Period,
    /// The waits between a webhook's tries. The last repeats.
    pub retries: Vec<Period>,
    /// How long a notice is kept, and so tried.
    pub keep: Period,
    pub tests: Rate,
    /// Receivers to which the fetch rules do not apply, such as `http://alerts.internal:9000`.
    pub trusted_origins: Vec<String>,
}

impl Default for Watches {
    fn default() -> Self {
        Self {
            most_ranges: 10,
            new_ranges: Rate { most: Limit::Of(20), per: Period::DAY },
            widest: Widths { ipv4: 20, ipv6: 48 },
            survey_every: Period::seconds(30),
            digest_every: Period::HOUR,
            retries: [1, 2, 5, 15, 60].map(Period::minutes).into(),
            keep: Period::days(14),
            tests: Rate { most: Limit::Of(10), per: Period::HOUR },
            trusted_origins: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Score {
    pub half_life: HalfLife,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reports {
    /// No setting: `repute demo` turns it on, and every page then says so.
    #[serde(skip)]
    pub are_invented: bool,
    /// How far a report may be backdated.
    pub oldest: Period,
    /// How long a report is kept.
    pub keep: Period,
    /// How long after a witness's report its repeats join it.
    pub burst: Period,
    pub most_comment_bytes: usize,
    /// Whether members who may read reports see the comments of others.
    pub share_comments: bool,
    /// How many reports a check includes on request.
    pub in_a_check: usize,
    /// How many reports may wait for the database.
    pub queue: u32,
    /// How long a report waits before its sender is told to try again.
    pub timeout: Period,
}

impl Default for Reports {
    fn default() -> Self {
        Self {
            are_invented: false,
            oldest: Period::days(60),
            keep: Period::days(365),
            burst: Period::minutes(5),
            most_comment_bytes: 1_024,
            share_comments: false,
            in_a_check: 10,
            queue: 30_000,
            timeout: Period::seconds(4),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lists {
    /// How often every address is scored again, so that lists follow the fading.
    pub rescore_every: Period,
    pub default_entries: usize,
    pub most_entries: usize,
    /// How many downloads one account may have under way.
    pub most_downloads: usize,
    /// How many of an account's newest reports make its group list.
    pub most_group_reports: usize,
    pub most_search_results: usize,
    /// The widest network that `check-block` takes, without and with the plan for bulk checks.
    pub widest_block: Widths,
    pub widest_bulk_block: Widths,
    /// How many of an account's newest reports can ban at once.
    pub most_own_reports: usize,
    /// Entries in one account's allowlist.
    pub most_allowed: usize,
    /// How many polls for bans one account may have waiting or under way.
    pub most_polls: usize,
    /// For all accounts and policies together.
    pub most_bans_in_memory: usize,
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            rescore_every: Period::minutes(5),
            default_entries: 10_000,
            most_entries: 1_000_000,
            most_downloads: 64,
            most_group_reports: 10_000,
            most_search_results: 50,
            widest_block: Widths { ipv4: 24, ipv6: 64 },
            widest_bulk_block: Widths { ipv4: 16, ipv6: 48 },
            most_own_reports: 100_000,
            most_allowed: 1_000,
            most_polls: 1_000,
            most_bans_in_memory: 10_000_000,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Statistics {
    pub attack_map_cache: Period,
    pub attack_map_countries: usize,
    pub attack_map_routes: usize,
    pub most_trend_days: u32,
}

impl Default for Statistics {
    fn default() -> Self {
        Self {
            attack_map_cache: Period::minutes(30),
            attack_map_countries: 50,
            attack_map_routes: 30,
            most_trend_days: 365,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Relay {
    pub professional: Volumes,
    pub business: Volumes,
    pub enterprise: Volumes,
    pub mail_backoff: Backoff,
    pub sms_backoff: Backoff,
    /// The waits between tries. After the last, a message is given up.
    pub retries: Vec<Period>,
}

impl Default for Relay {
    fn default() -> Self {
        let volumes = |mail, sms| Volumes { mail: Limit::Of(mail), sms: Limit::Of(sms) };
        let minutes = |waits: &[u32]| waits.iter().copied().map(Period::minutes).collect();
        Self {
            professional: volumes(500, 25),
            business: volumes(2_500, 75),
            enterprise: volumes(25_000, 750),
            mail_backoff: Backoff { after: 10, waits: minutes(&[1, 2, 5, 15]) },
            sms_backoff: Backoff { after: 1, waits: minutes(&[2, 5, 15, 30, 60]) },
            retries: minutes(&[1, 2, 5, 15, 60, 240]),
        }
    }
}

impl Relay {
    pub(crate) fn volumes(&self, role: Role) -> Option<Volumes> {
        match role {
            Role::Professional => Some(self.professional),
            Role::Business => Some(self.business),
            Role::Enterprise => Some(self.enterprise),
            Role::Free | Role::Contributor | Role::Honeypot => None,
        }
    }

    pub(crate) fn backoff(&self, channel: Channel) -> &Backoff {
        match channel {
            Channel::Mail => &self.mail_backoff,
            Channel::Sms => &self.sms_backoff,
        }
    }
}
