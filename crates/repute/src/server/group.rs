//! Sorts requests into a few kinds by their path, for admission and for metrics.

use axum::http::Uri;
use repute_api::Routes;

repute_core::words! {
    pub(super) enum Group {
        Check = "check",
        Report = "report",
        List = "list",
        /// The change feed, whose requests may wait for most of a minute.
        Poll = "poll",
        Relay = "relay",
        Tool = "tool",
        Probe = "probe",
        /// The rest of what programs call, and whatever they call in vain.
        Api = "api",
        Page = "page",
    }
}

impl Group {
    pub(super) fn of(uri: &Uri) -> Self {
        let path = uri.path();
        if let Some(endpoint) = path.strip_prefix("/abuseipdb").unwrap_or(path).strip_prefix(V2) {
            return Self::of_endpoint(endpoint);
        }
        match path.split('/').nth(1).unwrap_or_default() {
            "healthz" | "readyz" => Self::Probe,
            _ if path == super::caller::PATH => Self::Probe,
            "crowdsec" if path.ends_with("/v1/decisions") => Self::Check,
            "crowdsec" if path.ends_with("/v1/decisions/stream") => Self::List,
            top if top.eq_ignore_ascii_case("wp-json") => Self::Tool,
            _ if Routes::claims(uri) => Self::Api,
            _ => Self::Page,
        }
    }

    fn of_endpoint(endpoint: &str) -> Self {
        match endpoint {
            "check" | "check-public" | "bulk-check" => Self::Check,
            "report" | "bulk-report" => Self::Report,
            "bans/changes" => Self::Poll,
            "bans" | "group-list" | "tor-exits" => Self::List,
            _ if endpoint.starts_with("blacklist") => Self::List,
            _ if endpoint.starts_with("relay-") => Self::Relay,
            _ => Self::Api,
        }
    }
}

const V2: &str = "/api/v2/";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dialect_is_sorted_by_what_is_asked() {
        for (path, group) in [
            ("/api/v2/check?ip=192.0.2.1", Group::Check),
            ("/abuseipdb/api/v2/check", Group::Check),
            ("/crowdsec/web-1/v1/decisions?ip=192.0.2.1", Group::Check),
            ("/abuseipdb/api/v2/bulk-report", Group::Report),
            ("/api/v2/blacklist-export/git", Group::List),
            ("/crowdsec/v1/decisions/stream", Group::List),
            ("/api/v2/bans/changes", Group::Poll),
            ("/api/v2/relay-sms", Group::Relay),
            ("/WP-JSON/tools/v1/dns", Group::Tool),
            ("/readyz", Group::Probe),
            ("/api/v2/reports/192.0.2.1", Group::Api),
            ("/api/v1/check", Group::Api),
            ("/check", Group::Page),
            ("*", Group::Page),
        ] {
            assert_eq!(Group::of(&path.parse().unwrap()), group, "{path}");
        }
    }
}
