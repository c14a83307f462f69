//! Fetching a file that a record points to, and deciding whose fault it is when that fails.

use repute_net::http::{ChosenBy, Fetch, HttpError, Redirects, SafeUrl, StatusCode};

use super::excerpt;
use crate::{Probe, ToolError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Document {
    /// In lower case and without parameters. Empty if the server gave none.
    pub(crate) media_type: String,
    pub(crate) body: Vec<u8>,
}

/// The file, or what the domain has done to make it unavailable.
pub(crate) type Fetched = Result<Document, String>;

/// The outer error means that nothing is known.
pub(crate) async fn retrieve(
    probe: &Probe,
    url: &str,
    redirects: Redirects,
    most_bytes: u64,
) -> Result<Fetched, ToolError> {
    match download(probe, url, redirects, most_bytes).await {
        Ok(document) => Ok(Ok(document)),
        Err(ToolError::Http(error)) if is_domains_fault(&error) => {
            Ok(Err(excerpt(&error.to_string())))
        }
        Err(error) => Err(error),
    }
}

async fn download(
    probe: &Probe,
    url: &str,
    redirects: Redirects,
    most_bytes: u64,
) -> Result<Document, ToolError> {
    let url = url.parse().map_err(|_| HttpError::InvalidUrl)?;
    let fetch = Fetch { url, chosen_by: ChosenBy::Stranger, redirects, accept: "*/*" };
    let response = probe.fetch(&fetch).await?;
    if response.status() != StatusCode::OK {
        let (url, status) = (SafeUrl::new(response.url()), response.status());
        return Err(HttpError::Status { url, status }.into());
    }
    let content_type = response.headers().get("content-type").and_then(|value| value.to_str().ok());
    let media_type = media_type(content_type.unwrap_or_default());
    Ok(Document { media_type, body: probe.read(response, most_bytes).await? })
}

fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

fn is_domains_fault(error: &HttpError) -> bool {
    match error {
        // The cause may be our own network, or how often we have asked.
        HttpError::Dns { .. }
        | HttpError::Transport { .. }
        | HttpError::Status { status: StatusCode::TOO_MANY_REQUESTS, .. } => false,
        HttpError::InvalidUrl
        | HttpError::Refused { .. }
        | HttpError::NoAddress(_)
        | HttpError::Tls { .. }
        | HttpError::Status { .. }
        | HttpError::InvalidRedirect(_)
        | HttpError::Downgrade(_)
        | HttpError::TooManyRedirects { .. }
        | HttpError::TooLarge { .. } => true,
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use repute_net::http::{Refusal, TransportFault};

    use super::*;

    #[test]
    fn a_host_is_blamed_for_what_it_does_and_not_for_silence() {
        let url = || SafeUrl::new(&"https://a.example/".parse().unwrap());
        let status = |status| HttpError::Status { url: url(), status };
        for fault in [
            HttpError::Refused { url: url(), refusal: Refusal::Address("private") },
            HttpError::Tls { url: url(), cause: "expired".into() },
            status(StatusCode::NOT_FOUND),
            status(StatusCode::MOVED_PERMANENTLY),
        ] {
            assert!(is_domains_fault(&fault), "{fault}");
        }
        let cause = TransportFault { kind: ErrorKind::TimedOut, message: "timed out".into() };
        assert!(!is_domains_fault(&HttpError::Transport { url: url(), cause }));
        assert!(!is_domains_fault(&status(StatusCode::TOO_MANY_REQUESTS)));
    }

    #[test]
    fn a_charset_does_not_change_the_type() {
        assert_eq!(media_type("Text/Plain ; charset=utf-8"), "text/plain");
    }
}
