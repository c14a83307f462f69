//! The websites that use an account.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Role, Terms};
use crate::quota::Limit;
use crate::text::Quoted;

/// A site's host in lower case, without `www.`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a site's URL")]
pub struct SiteError(Quoted);

impl FromStr for Site {
    type Err = SiteError;

    /// Takes a URL or a bare host.
    fn from_str(text: &str) -> Result<Self, SiteError> {
        let rest = text.split_once("://").map_or(text, |(_, rest)| rest).trim();
        let authority = rest
            .split(['/', '?', '#'])
            .next()
            .and_then(|part| part.rsplit('@').next())
            .unwrap_or_default();
        let host = authority
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(authority, |(host, _)| host);
        let host = host.trim_end_matches('.').to_lowercase();
        let is_valid = (1..=253).contains(&host.len())
            && host.chars().all(|c| c.is_alphanumeric() || ".-_[]:".contains(c));
        if is_valid {
            Ok(Self(host.strip_prefix("www.").unwrap_or(&host).into()))
        } else {
            Err(SiteError(Quoted::new(text)))
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// How many sites each role may have. Higher roles have no limit.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteLimits {
    pub free: Limit,
    pub contributor: Limit,
    pub professional: Limit,
    /// For each licence.
    pub business: Limit,
}

impl Default for SiteLimits {
    fn default() -> Self {
        Self {
            free: Limit::Of(1),
            contributor: Limit::Of(1),
            professional: Limit::Of(3),
            business: Limit::Of(15),
        }
    }
}

impl SiteLimits {
    pub fn of(&self, terms: &Terms) -> Limit {
        match terms.role {
            Role::Free => self.free,
            Role::Contributor => self.contributor,
            Role::Professional => self.professional,
            Role::Business => self.business.times(terms.licences),
            Role::Enterprise | Role::Honeypot => Limit::Unlimited,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_site_is_one_host_however_it_is_reached() {
        for text in
            ["https://WWW.Example.org/blog?p=1", "http://me:pw@example.org:8080", "example.org."]
        {
            assert_eq!(text.parse::<Site>().unwrap().to_string(), "example.org");
        }
        assert!("https://<b>".parse::<Site>().is_err());
    }
}
