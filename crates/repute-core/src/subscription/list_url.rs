//! Where a list is fetched from.

use std::fmt;
use std::str::FromStr;

use url::Url;

/// An http or https URL. It prints without its credentials and its query, where tokens go.
#[derive(Clone, PartialEq, Eq)]
pub struct ListUrl(Url);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "write a whole URL that starts with https:// or http://, of up to {} bytes",
    ListUrl::MOST_BYTES
)]
pub struct ListUrlError;

impl ListUrl {
    const MOST_BYTES: usize = 2_048;

    pub fn expose(&self) -> &Url {
        &self.0
    }
}

impl FromStr for ListUrl {
    type Err = ListUrlError;

    fn from_str(text: &str) -> Result<Self, ListUrlError> {
        let fits = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.as_str().len() <= Self::MOST_BYTES
        };
        Url::parse(text).ok().filter(fits).map(Self).ok_or(ListUrlError)
    }
}

impl fmt::Display for ListUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}

impl fmt::Debug for ListUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
