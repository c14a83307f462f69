//! The one client through which Repute fetches anything.
//!
//! It connects to whatever address a URL names, so every URL must come from the operator.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use reqwest::header::LOCATION;
use reqwest::{StatusCode, Url, redirect};

const USER_AGENT: &str = concat!("repute/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Silence is limited rather than the whole transfer, so that a slow line gets a large file.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 5;

/// Clones share their connections.
#[derive(Clone)]
pub struct HttpClient(reqwest::Client);

/// A successful answer whose body is still to be read.
pub struct Response(reqwest::Response);

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("cannot set up the HTTP client: {0}")]
    Setup(String),
    #[error("the URL is not valid; it must be complete and start with http:// or https://")]
    InvalidUrl,
    #[error("cannot fetch {url}: {cause}")]
    Transport { url: SafeUrl, cause: String },
    #[error("{url} answered {status}")]
    Status { url: SafeUrl, status: StatusCode },
    #[error("{0} redirects without a valid http or https target")]
    InvalidRedirect(SafeUrl),
    #[error("{0} redirects from https to http")]
    Downgrade(SafeUrl),
    #[error("{0} is reached through more than {MOST_REDIRECTS} redirects")]
    TooManyRedirects(SafeUrl),
    #[error("{url} is larger than {most_bytes} bytes")]
    TooLarge { url: SafeUrl, most_bytes: u64 },
}

/// A URL fit for a log: without its credentials or its query, where tokens go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SafeUrl(String);

/// What every client of ours starts from: no proxy, no redirects, and limits on waiting.
pub fn client_builder() -> reqwest::ClientBuilder {
    // This fails only when a provider is installed already.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is our one provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder()
        .user_agent(USER_AGENT)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(STALL_TIMEOUT)
}

impl HttpClient {
    /// Trusts the system's certificate authorities, and fails if there are none.
    pub fn new() -> Result<Self, HttpError> {
        client_builder().build().map(Self).map_err(|error| HttpError::Setup(root_cause(error)))
    }

    /// Follows redirects. Any final status but 2xx is an error.
    pub async fn get(&self, url: &str) -> Result<Response, HttpError> {
        let mut url = Url::parse(url).ok().filter(is_http).ok_or(HttpError::InvalidUrl)?;
        for _ in 0..=MOST_REDIRECTS {
            let sent = self.0.get(url.clone()).send().await;
            let response = sent.map_err(|error| HttpError::transport(&url, error))?;
            match response.status() {
                status if status.is_success() => return Ok(Response(response)),
                status if status.is_redirection() => {
                    let location = response.headers().get(LOCATION);
                    url = next_hop(&url, location.and_then(|location| location.to_str().ok()))?;
                }
                status => return Err(HttpError::Status { url: SafeUrl::new(&url), status }),
            }
        }
        Err(HttpError::TooManyRedirects(SafeUrl::new(&url)))
    }
}

impl Response {
    /// Reads the body, and gives up as soon as it is known to exceed `most_bytes`.
    ///
    /// `progress` is told the bytes received so far, and the total if the server gave one.
    pub async fn read(
        mut self,
        most_bytes: u64,
        progress: &mut (dyn FnMut(u64, Option<u64>) + Send),
    ) -> Result<Vec<u8>, HttpError> {
        let (url, total) = (self.0.url().clone(), self.0.content_length());
        let mut body = Vec::new();
        loop {
            let received = body.len() as u64;
            if total.unwrap_or(received) > most_bytes {
                return Err(HttpError::TooLarge { url: SafeUrl::new(&url), most_bytes });
            }
            progress(received, total);
            match self.0.chunk().await.map_err(|error| HttpError::transport(&url, error))? {
                Some(chunk) => body.extend_from_slice(&chunk),
                None => return Ok(body),
            }
        }
    }
}

impl HttpError {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::NOT_FOUND, .. })
    }

    fn transport(url: &Url, error: reqwest::Error) -> Self {
        Self::Transport { url: SafeUrl::new(url), cause: root_cause(error) }
    }
}

impl SafeUrl {
    fn new(url: &Url) -> Self {
        Self(format!("{}{}", url.origin().ascii_serialization(), url.path()))
    }
}

impl fmt::Display for SafeUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn next_hop(from: &Url, location: Option<&str>) -> Result<Url, HttpError> {
    match location.and_then(|location| from.join(location).ok()).filter(is_http) {
        None => Err(HttpError::InvalidRedirect(SafeUrl::new(from))),
        Some(to) if (from.scheme(), to.scheme()) == ("https", "http") => {
            Err(HttpError::Downgrade(SafeUrl::new(from)))
        }
        Some(to) => Ok(to),
    }
}

/// The outer errors only say that a request failed. The innermost says why.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hop(from: &str, location: &str) -> Result<String, HttpError> {
        next_hop(&from.parse().unwrap(), Some(location)).map(String::from)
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
