use std::error::Error;
use std::{fmt, io};

use repute_core::Timestamp;
use reqwest::{StatusCode, Url};
use rustls::CertificateError;
use rustls::pki_types::UnixTime;

use super::Refusal;
use crate::dns::DnsError;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HttpError {
    #[error("the URL is not valid; it must be complete and start with http:// or https://")]
    InvalidUrl,
    #[error("{url} is refused: {refusal}")]
    Refused { url: SafeUrl, refusal: Refusal },
    /// The look-up worked, and found nothing.
    #[error("{0} has no address")]
    NoAddress(String),
    #[error("cannot look up {host}: {cause}")]
    Dns { host: String, cause: DnsError },
    /// The host answered, and its certificate or its TLS is at fault.
    #[error("{url} has no valid TLS: {cause}")]
    Tls { url: SafeUrl, cause: String },
    #[error("cannot fetch {url}: {cause}")]
    Transport { url: SafeUrl, cause: TransportFault },
    #[error("{url} answered {status}")]
    Status { url: SafeUrl, status: StatusCode },
    #[error("{0} redirects without a valid http or https target")]
    InvalidRedirect(SafeUrl),
    #[error("{0} redirects from https to http")]
    Downgrade(SafeUrl),
    #[error("{url} redirects again, and only {most} redirects are followed")]
    TooManyRedirects { url: SafeUrl, most: usize },
    #[error("{url} is larger than {most_bytes} bytes")]
    TooLarge { url: SafeUrl, most_bytes: u64 },
}

impl HttpError {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Status { status: StatusCode::NOT_FOUND, .. })
    }

    pub(super) fn transport(url: &Url, error: reqwest::Error) -> Self {
        let url = SafeUrl::new(url);
        let root = innermost(&error);
        if let Some(fault) = root.downcast_ref() {
            return Self::Tls { url, cause: tls_fault(fault) };
        }
        let kind = root.downcast_ref().map_or(io::ErrorKind::Other, io::Error::kind);
        Self::Transport { url, cause: TransportFault { kind, message: root_cause(error) } }
    }
}

/// What went wrong with a connection: a kind to decide by, and words to show.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TransportFault {
    pub kind: io::ErrorKind,
    pub message: String,
}

/// A URL fit for a log: without its credentials or its query, where tokens go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SafeUrl(String);

impl SafeUrl {
    pub fn new(url: &Url) -> Self {
        Self(format!("{}{}", url.origin().ascii_serialization(), url.path()))
    }
}

impl fmt::Display for SafeUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The usual faults of a certificate, in its owner's words rather than those of rustls.
fn tls_fault(error: &rustls::Error) -> String {
    let rustls::Error::InvalidCertificate(fault) = error else { return error.to_string() };
    let date = |time: &UnixTime| Timestamp::from_unix(time.as_secs().cast_signed());
    match fault {
        CertificateError::ExpiredContext { not_after, .. } => {
            format!("its certificate expired at {}", date(not_after))
        }
        CertificateError::NotValidYetContext { not_before, .. } => {
            format!("its certificate is not valid before {}", date(not_before))
        }
        CertificateError::NotValidForNameContext { presented, .. } => {
            // rustls gives each name as `DnsName("example.org")`.
            let first = presented.iter().find_map(|name| name.split('"').nth(1));
            let example = first.map(|name| format!(", such as {name}")).unwrap_or_default();
            format!("its certificate is for other names{example}")
        }
        CertificateError::UnknownIssuer => {
            "its certificate is not issued by a trusted authority, or lacks an intermediate".into()
        }
        // rustls passes this fault on from its verifier, in a type that it does not export.
        CertificateError::Other(fault) if fault.to_string().contains("CaUsedAsEndEntity") => {
            "its certificate is an authority's own; serve one that the authority has issued".into()
        }
        _ => error.to_string(),
    }
}

/// The outer errors only say that a request failed. The innermost says why.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let cause = innermost(&error);
    match cause.downcast_ref() {
        Some(fault @ rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
            format!("{}; SSL_CERT_FILE can name a private authority", tls_fault(fault))
        }
        Some(fault) => tls_fault(fault),
        None => cause.to_string(),
    }
}

fn innermost<'e>(error: &'e (dyn Error + 'static)) -> &'e (dyn Error + 'static) {
    // An I/O error's source skips the error that it wraps.
    let wrapped = error
        .downcast_ref()
        .and_then(io::Error::get_ref)
        .map(|inner| inner as &(dyn Error + 'static));
    wrapped.or_else(|| error.source()).map_or(error, innermost)
}
