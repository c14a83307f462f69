//! What the operator can set about the API. `docs/settings.md` explains each.

use repute_core::Period;
use repute_core::account::Role;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Roles are named `<prefix>_free` and so on. One client in the field knows only its own
    /// prefix, and takes any other role for Free.
    pub role_prefix: String,
    pub most_body_bytes: usize,
    pub most_bulk_report_bytes: usize,
    pub most_relay_bytes: usize,
    pub most_bulk_reports: usize,
    pub most_bulk_checks: usize,
    /// Reports on one page.
    pub most_per_page: usize,
    pub default_per_page: usize,
    pub default_search_results: usize,
    pub default_trend_days: u32,
    /// How long a client may take to send a body.
    pub body_timeout: Period,
    /// How long a client may take to read a list.
    pub download_timeout: Period,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            role_prefix: "service".into(),
            most_body_bytes: 128 * 1_024,
            most_bulk_report_bytes: 16 * 1_024 * 1_024,
            most_relay_bytes: 1_024 * 1_024,
            most_bulk_reports: 10_000,
            most_bulk_checks: 1_000,
            most_per_page: 100,
            default_per_page: 25,
            default_search_results: 20,
            default_trend_days: 30,
            body_timeout: Period::seconds(30),
            download_timeout: Period::minutes(10),
        }
    }
}

impl Settings {
    pub(crate) fn role_name(&self, role: Role) -> String {
        format!("{}_{role}", self.role_prefix)
    }
}
