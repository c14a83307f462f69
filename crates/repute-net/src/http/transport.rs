//! What every HTTP client of ours starts from.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use reqwest::redirect;
use rustls::crypto::CryptoProvider;
use rustls::{ClientConfig, RootCertStore};

const USER_AGENT: &str = concat!("repute/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Silence is limited rather than the whole transfer, so that a slow line gets a large file.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

/// Trusts the system's certificate authorities, or those in `SSL_CERT_FILE`.
static TLS: LazyLock<Option<ClientConfig>> = LazyLock::new(|| {
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let versions = ClientConfig::builder_with_provider(crypto_provider())
        .with_safe_default_protocol_versions();
    Some(versions.ok()?.with_root_certificates(authorities).with_no_client_auth())
});

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is our one provider")]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// No proxy, no redirects, and limits on waiting. It vets nothing.
pub fn client_builder() -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder()
        .user_agent(USER_AGENT)
        .no_proxy()
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(STALL_TIMEOUT);
    TLS.iter().cloned().fold(builder, reqwest::ClientBuilder::tls_backend_preconfigured)
}
