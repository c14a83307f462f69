//! The one client through which the service fetches anything.
//!
//! On every hop it resolves the host itself, vets each address, and connects to those very
//! addresses, so a name that changes its answer gains nothing. Only the host of a URL that the
//! operator configured is exempt.

mod error;
mod guard;
mod response;
mod transport;

use std::net::SocketAddr;
use std::time::Duration;

use hickory_proto::rr::Name;
pub use reqwest::header::HeaderMap;
use reqwest::header::{ACCEPT, LOCATION};
pub use reqwest::{StatusCode, Url};

pub use self::error::{HttpError, SafeUrl, root_cause};
pub use self::guard::{Refusal, vet_address, vet_url};
pub use self::response::{Redirect, Response};
pub use self::transport::client_builder;
use crate::dns::Resolver;

#[derive(Debug, Clone)]
pub struct HttpClient {
    resolver: Resolver,
}

/// A GET request.
#[derive(Debug, Clone)]
pub struct Fetch {
    pub url: Url,
    pub chosen_by: ChosenBy,
    pub redirects: Redirects,
    pub accept: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    /// The URL comes from the settings.
    Operator,
    /// A caller, a DNS record or another server had a say in the URL.
    Stranger,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Redirects {
    /// A redirect is the final answer.
    Never,
    /// Up to so many, and never from https to http.
    Secure(usize),
    /// Up to so many.
    Any(usize),
}

impl Default for HttpClient {
    fn default() -> Self {
        Self::new(Resolver::system(Duration::from_secs(5)))
    }
}

impl HttpClient {
    pub fn new(resolver: Resolver) -> Self {
        Self { resolver }
    }

    /// Fetches a URL from the settings. Any final status but 2xx is an error.
    pub async fn get(&self, url: &str) -> Result<Response, HttpError> {
        let url = Url::parse(url).ok().filter(is_http).ok_or(HttpError::InvalidUrl)?;
        self.fetch(&Fetch {
            url,
            chosen_by: ChosenBy::Operator,
            redirects: Redirects::Secure(5),
            accept: "*/*",
        })
        .await?
        .successful()
    }

    /// Returns the final answer, whatever its status.
    pub async fn fetch(&self, fetch: &Fetch) -> Result<Response, HttpError> {
        let (mut url, mut redirects) = (fetch.url.clone(), Vec::new());
        loop {
            let exempt = fetch.chosen_by == ChosenBy::Operator && url.host() == fetch.url.host();
            let client =
                if exempt { client_builder() } else { self.pinned_to_vetted(&url).await? };
            let sent = async {
                client.build()?.get(url.clone()).header(ACCEPT, fetch.accept).send().await
            };
            let response = sent.await.map_err(|error| HttpError::transport(&url, error))?;

            let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
            if !is_redirect || fetch.redirects == Redirects::Never {
                return Ok(Response::new(response, redirects));
            }
            let location = response
                .headers()
                .get(LOCATION)
                .and_then(|location| str::from_utf8(location.as_bytes()).ok());
            let to = next_hop(&url, location, fetch.redirects, redirects.len())?;
            redirects.push(Redirect {
                from: std::mem::replace(&mut url, to),
                status: response.status(),
                headers: response.headers().clone(),
            });
        }
    }

    /// A client that can reach the URL's host only at addresses that passed the guard.
    async fn pinned_to_vetted(&self, url: &Url) -> Result<reqwest::ClientBuilder, HttpError> {
        let refused = |refusal| HttpError::Refused { url: SafeUrl::new(url), refusal };
        let Some(host) = vet_url(url).map_err(refused)? else { return Ok(client_builder()) };

        let unknown = || HttpError::NoAddress(host.to_owned());
        let addresses =
            self.resolver.addresses(&Name::from_ascii(host).map_err(|_| unknown())?).await;
        let addresses =
            addresses.map_err(|cause| HttpError::Dns { host: host.to_owned(), cause })?;
        if addresses.is_empty() {
            return Err(unknown());
        }
        addresses.iter().copied().try_for_each(vet_address).map_err(refused)?;
        let sockets =
            Vec::from_iter(addresses.iter().map(|address| SocketAddr::new(address.ip(), 0)));
        Ok(client_builder().resolve_to_addrs(host, &sockets))
    }
}

fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn next_hop(
    from: &Url,
    location: Option<&str>,
    rule: Redirects,
    followed: usize,
) -> Result<Url, HttpError> {
    let url = SafeUrl::new(from);
    let Some(to) = location.and_then(|location| from.join(location).ok()).filter(is_http) else {
        return Err(HttpError::InvalidRedirect(url));
    };
    match rule {
        Redirects::Secure(most) | Redirects::Any(most) if followed >= most => {
            Err(HttpError::TooManyRedirects { url, most })
        }
        Redirects::Secure(_) if (from.scheme(), to.scheme()) == ("https", "http") => {
            Err(HttpError::Downgrade(url))
        }
        _ => Ok(to),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hop(from: &str, location: &str) -> Result<String, HttpError> {
        next_hop(&from.parse().unwrap(), Some(location), Redirects::Secure(1), 0).map(String::from)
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
}
