//! The two kinds of URI that mail records hold.

use repute_net::http::Url;

use crate::Domain;

/// The domain of a `mailto:` URI with one address.
pub(crate) fn mailbox_domain(uri: &str) -> Option<Domain> {
    let url = strict_url(uri).filter(|url| url.scheme() == "mailto" && url.cannot_be_a_base())?;
    let (local, host) = url.path().split_once('@')?;
    let is_plain = !local.is_empty() && !local.contains([':', '<', '>']);
    Domain::exact(host).filter(|domain| is_plain && domain.parent().is_some())
}

pub(crate) fn https_url(uri: &str) -> Option<Url> {
    strict_url(uri).filter(|url| url.scheme() == "https" && uri.get(5..8) == Some("://"))
}

/// The URL parser repairs blanks as a browser does. A mail server will not.
fn strict_url(uri: &str) -> Option<Url> {
    uri.parse().ok().filter(|_| uri.bytes().all(|byte| byte.is_ascii_graphic()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_uri_counts() {
        assert_eq!(mailbox_domain("MAILTO:a+b@A.example?subject=x"), Domain::exact("a.example"));
        for uri in [
            "r@a.example",
            "mailto: r@a.example",
            "mailto://r@a.example",
            "mailto:mailto:r@a.example",
            "mailto:@a.example",
            "mailto:r@s@a.example",
            "mailto:r@example",
        ] {
            assert_eq!(mailbox_domain(uri), None, "{uri}");
        }
        assert!(https_url("https://a.example/x").is_some());
        for uri in ["http://a.example/", "https:a.example", "https://", "https://a.example/a b"] {
            assert_eq!(https_url(uri), None, "{uri}");
        }
    }
}
