//! Where people reach the service.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::str::FromStr;

use crate::text::Quoted;

/// A scheme, a host and perhaps a port. Links are built on it, never on a request's `Host`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicUrl(String);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not an address such as https://repute.example.org, without a path")]
pub struct PublicUrlError(Quoted);

impl PublicUrl {
    pub fn is_https(&self) -> bool {
        self.0.starts_with("https:")
    }

    /// The same place, over TLS.
    pub fn with_https(&self) -> Self {
        Self(format!("https://{}", self.host()))
    }

    /// With the port, if it has one.
    pub fn host(&self) -> &str {
        self.0.split_once("://").map_or("", |(_, host)| host)
    }
}

/// How the machine itself reaches a server that listens there.
impl From<SocketAddr> for PublicUrl {
    fn from(mut socket: SocketAddr) -> Self {
        if socket.ip().is_unspecified() {
            socket.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Self(format!("http://{socket}"))
    }
}

impl FromStr for PublicUrl {
    type Err = PublicUrlError;

    fn from_str(text: &str) -> Result<Self, PublicUrlError> {
        let url = text.trim().trim_end_matches('/').to_ascii_lowercase();
        let is_host = |host: &str| {
            host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_[]:".contains(&byte))
        };
        match url.split_once("://") {
            Some(("http" | "https", host)) if is_host(host) => Ok(Self(url)),
            _ => Err(PublicUrlError(Quoted::new(text))),
        }
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_scheme_and_a_host_alone() {
        let url: PublicUrl = " HTTPS://Repute.example:8443/".parse().unwrap();
        assert_eq!((url.is_https(), url.host()), (true, "repute.example:8443"));
        for text in ["repute.example", "https://", "ftp://a", "https://a/b", "https://a@b"] {
            assert!(text.parse::<PublicUrl>().is_err(), "{text}");
        }
    }
}
