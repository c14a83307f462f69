//! The one client through which the service fetches anything.
//!
//! On every hop it resolves the host itself, vets each address, and connects to those very
//! addresses, so a name that changes its answer gains nothing. Only the host of a URL that the
//! operator configured is exempt.

mod conditional;
mod error;
mod guard;
mod redirects;
mod response;
mod transport;
mod webhook;

use std::net::SocketAddr;
use std::time::Duration;

use hickory_proto::rr::Name;
use reqwest::header::ACCEPT;
pub use reqwest::header::HeaderMap;
pub use reqwest::{StatusCode, Url};

pub use self::error::{HttpError, SafeUrl, TransportFault, root_cause};
pub use self::guard::{Refusal, vet_address, vet_url};
pub use self::redirects::Redirects;
use self::redirects::is_http;
pub use self::response::{Redirect, Response};
pub use self::transport::{client_builder, crypto_provider};
pub use self::webhook::{Signed, expose_secret};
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

impl Fetch {
    fn by_operator(url: Url) -> Self {
        Self { url, chosen_by: ChosenBy::Operator, redirects: Redirects::Secure(5), accept: "*/*" }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChosenBy {
    /// The URL comes from the settings or a subscription.
    Operator,
    /// A caller, a DNS record or another server had a say in the URL.
    Stranger,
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
        self.fetch(&Fetch::by_operator(url)).await?.successful()
    }

    /// Returns the final answer, whatever its status.
    pub async fn fetch(&self, fetch: &Fetch) -> Result<Response, HttpError> {
        self.fetch_with(fetch, &HeaderMap::new()).await
    }

    async fn fetch_with(&self, fetch: &Fetch, headers: &HeaderMap) -> Result<Response, HttpError> {
        let (mut url, mut redirects) = (fetch.url.clone(), Vec::new());
        loop {
            let exempt = fetch.chosen_by == ChosenBy::Operator && url.host() == fetch.url.host();
            let client =
                if exempt { client_builder() } else { self.pinned_to_vetted(&url).await? };
            let sent = async {
                let request = client.build()?.get(url.clone()).headers(headers.clone());
                request.header(ACCEPT, fetch.accept).send().await
            };
            let response = sent.await.map_err(|error| HttpError::transport(&url, error))?;

            let (status, headers) = (response.status(), response.headers());
            let Some(to) = fetch.redirects.next_hop(&url, status, headers, redirects.len())? else {
                return Ok(Response::new(response, redirects));
            };
            redirects.push(Redirect {
                from: std::mem::replace(&mut url, to),
                status,
                headers: headers.clone(),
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
