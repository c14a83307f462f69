//! Where a site is, and the name that binds a signed request to it.

use std::str::FromStr;

use url::{Host, Position, Url};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Site(Url);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum SiteError {
    #[error("not a URL: {0}")]
    Malformed(#[from] url::ParseError),
    #[error("use https://; plain http:// is only for loopback addresses and *.localhost")]
    Insecure,
    #[error("give the site's home URL, without a user, a query or a fragment")]
    NotHome,
}

impl Site {
    /// The host, a port unless it is the default, and the path without a final slash.
    pub(super) fn name(&self) -> &str {
        self.0[Position::BeforeHost..Position::AfterPath].trim_end_matches('/')
    }

    /// The form of a REST route that works whatever the site's permalinks are.
    pub(super) fn endpoint(&self, action: &str) -> String {
        format!("{}://{}/?rest_route=/repute/v1/fleet/{action}", self.0.scheme(), self.name())
    }

    /// The host, if it is a name that RFC 6761 reserves for this machine.
    pub(super) fn local_name(&self) -> Option<&str> {
        self.0.domain().filter(|name| *name == "localhost" || name.ends_with(".localhost"))
    }

    fn is_local(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            _ => self.local_name().is_some(),
        }
    }
}

impl FromStr for Site {
    type Err = SiteError;

    /// Without a scheme it is `https`.
    fn from_str(text: &str) -> Result<Self, SiteError> {
        let scheme = if text.contains("://") { "" } else { "https://" };
        let site = Self(format!("{scheme}{text}").parse()?);
        let Self(url) = &site;
        if !(url.scheme() == "https" || url.scheme() == "http" && site.is_local()) {
            return Err(SiteError::Insecure);
        }
        if url.authority().contains('@') || url.query().or(url.fragment()).is_some() {
            return Err(SiteError::NotHome);
        }
        Ok(site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_the_host_an_unusual_port_and_the_path() {
        for (text, name) in [
            ("Blog.Example.org", "blog.example.org"),
            ("https://example.org:443/", "example.org"),
            ("example.org:8443/Shop/", "example.org:8443/Shop"),
            ("bücher.example", "xn--bcher-kva.example"),
            ("http://a.localhost:80", "a.localhost"),
            ("http://[::1]:8080", "[::1]:8080"),
        ] {
            assert_eq!(text.parse::<Site>().unwrap().name(), name);
        }
    }

    #[test]
    fn only_a_home_url_on_a_safe_channel_is_a_site() {
        for text in [
            "http://example.org",
            "http://localhost.example",
            "http://192.0.2.1",
            "ftp://localhost",
        ] {
            assert_eq!(text.parse::<Site>(), Err(SiteError::Insecure), "{text}");
        }
        for text in ["me@example.org", "example.org/?p=1", "example.org/#top"] {
            assert_eq!(text.parse::<Site>(), Err(SiteError::NotHome), "{text}");
        }
    }
}
