//! The page that a caller names.

use std::fmt;
use std::str::FromStr;

use repute_core::text::{Quoted, cut};
use repute_net::http::{SafeUrl, Url, vet_url};

use crate::Domain;

const MOST_URL_BYTES: usize = 1_024;

/// A URL that the fetch rules allow, as far as can be told without the DNS.
#[derive(Debug)]
pub(super) struct Page {
    pub(super) url: Url,
    /// The caller named no scheme, so plain http will do if https does not.
    pub(super) any_scheme: bool,
}

impl FromStr for Page {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
        let any_scheme = !authority.ends_with(':');
        let url = match text.parse::<Domain>() {
            _ if !any_scheme => Url::parse(text),
            Ok(domain) if authority.contains('@') => Url::parse(&format!("https://{domain}")),
            _ => Url::parse(&format!("https://{text}")),
        };
        let mut url = url.map_err(|_| format!("{} is not a domain or a URL", Quoted::new(text)))?;
        vet_url(&url).map_err(|refusal| refusal.to_string())?;
        url.set_fragment(None);
        Ok(Self { url, any_scheme })
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url.as_str();
        f.write_str(url.strip_prefix("https://").filter(|_| self.any_scheme).unwrap_or(url))
    }
}

repute_core::serde_as_text!(Page);

pub(super) fn is_https(url: &Url) -> bool {
    url.scheme() == "https"
}

/// The same page over plain http.
pub(super) fn plain(url: &Url) -> Url {
    let mut url = url.clone();
    // Neither can fail on a URL that has a host and one of the two schemes.
    let _ = (url.set_scheme("http"), url.set_port(None));
    url
}

/// A URL for a report: without its query and path parameters, where servers put session ids.
pub(super) fn shown(url: &Url) -> String {
    cut(SafeUrl::new(url).to_string().split(';').next().unwrap_or_default(), MOST_URL_BYTES).into()
}
