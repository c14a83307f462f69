//! Which redirects are followed, and where they lead.

use reqwest::header::{HeaderMap, LOCATION};
use reqwest::{StatusCode, Url};

use super::{HttpError, SafeUrl};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Redirects {
    /// A redirect is the final answer.
    Never,
    /// Up to so many, and never from https to http.
    Secure(usize),
    /// Up to so many.
    Any(usize),
}

impl Redirects {
    /// Where the answer of `from` leads after `followed` redirects. `None` if it is the final one.
    pub fn next_hop(
        self,
        from: &Url,
        status: StatusCode,
        headers: &HeaderMap,
        followed: usize,
    ) -> Result<Option<Url>, HttpError> {
        let (Self::Secure(most) | Self::Any(most), 301..=303 | 307 | 308) = (self, status.as_u16())
        else {
            return Ok(None);
        };
        let url = SafeUrl::new(from);
        let location = headers.get(LOCATION).and_then(|it| str::from_utf8(it.as_bytes()).ok());
        let Some(to) = location.and_then(|location| from.join(location).ok()).filter(is_http)
        else {
            return Err(HttpError::InvalidRedirect(url));
        };
        match (self, from.scheme(), to.scheme()) {
            _ if followed >= most => Err(HttpError::TooManyRedirects { url, most }),
            (Self::Secure(_), "https", "http") => Err(HttpError::Downgrade(url)),
            _ => Ok(Some(to)),
        }
    }
}

pub(super) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;

    fn hop(from: &str, location: &str) -> Result<String, HttpError> {
        let headers = HeaderMap::from_iter([(LOCATION, location.as_bytes().try_into().unwrap())]);
        let to =
            Redirects::Secure(1).next_hop(&from.parse().unwrap(), StatusCode::FOUND, &headers, 0);
        Ok(to?.unwrap().into())
    }

    #[test]
    fn a_redirect_never_leaves_https() {
        assert_eq!(hop("http://a.test/x", "https://b.test/y").unwrap(), "https://b.test/y");
        assert_eq!(hop("https://a.test/x", "//b.test/y").unwrap(), "https://b.test/y");
        assert!(matches!(hop("https://a.test", "HTTP://a.test"), Err(HttpError::Downgrade(_))));
        assert!(matches!(
            hop("https://a.test", "ftp://a.test"),
            Err(HttpError::InvalidRedirect(_))
        ));
    }

    #[test]
    fn credentials_do_not_follow_a_redirect_to_another_host() {
        assert_eq!(hop("https://me:secret@a.test/x", "//b.test/y").unwrap(), "https://b.test/y");
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn any_location_leads_to_https_or_nowhere(
            location in r"(https?:|ftp:|//|xn--|\.\.|[/\\@:%#?\[\] .]|[0-9]{1,6}|\PC){0,12}",
        ) {
            if let Ok(to) = hop("https://a.test/x", &location) {
                prop_assert!(to.starts_with("https://"), "{to}");
            }
        }
    }
}
