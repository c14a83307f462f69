//! Whether `public_url` leads to the service, and whether that then knows who is calling.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use repute_core::PublicUrl;
use repute_net::http::{client_builder, root_cause};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::{Finding, PATIENCE};
use crate::server::caller::{self, Caller, Forwarding};
use crate::settings::Settings;

/// An address that is set aside for documentation, so no real caller has it.
const FORGED: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 255));
const MOST_BYTES: usize = 4_096;
const APPEND: &str = "Have the proxy append its caller to X-Forwarded-For. In nginx: \
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;";

pub(super) async fn examine(settings: &Settings) -> Vec<Finding> {
    if !is_listening(settings.listen).await {
        return vec![Finding::warning(
            format!("nothing listens on {}", settings.listen),
            "Start the service and run this again, to have public_url and the proxy checked.",
        )];
    }
    let Ok(url) = settings.public_url(settings.listen) else { return Vec::new() };
    let caller = match ask(&url, None).await {
        Ok(caller) => caller,
        Err(cause) => {
            let remedy = "Check public_url, its DNS record and certificate, and the proxy.";
            return vec![Finding::problem(format!("{url} {cause}"), remedy)];
        }
    };

    let mut findings = vec![version(&url, &caller), forwarding(settings, &url, &caller)];
    // From a trusted address, any header is rightly believed.
    let is_trusted = settings.trusted_proxies.iter().any(|proxy| proxy.contains(caller.address));
    if !is_trusted
        && ask(&url, Some(FORGED)).await.is_ok_and(|posing| posing.address.ip() == FORGED)
    {
        findings.push(Finding::problem("a forged X-Forwarded-For is believed", APPEND));
    }
    findings
}

async fn is_listening(mut socket: SocketAddr) -> bool {
    if socket.ip().is_unspecified() {
        let is_ipv4 = socket.is_ipv4();
        socket.set_ip(if is_ipv4 {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    matches!(timeout(PATIENCE, TcpStream::connect(socket)).await, Ok(Ok(_)))
}

/// The error is a clause to put after the URL.
async fn ask(url: &PublicUrl, posing_as: Option<IpAddr>) -> Result<Caller, String> {
    let unreachable = |error| format!("cannot be reached: {}", root_cause(error));
    let client = client_builder().timeout(PATIENCE).build().map_err(unreachable)?;
    let mut request = client.get(format!("{url}{}", caller::PATH));
    if let Some(address) = posing_as {
        request = request.header("x-forwarded-for", address.to_string());
    }
    let mut response = request.send().await.map_err(unreachable)?;
    let stranger = format!("answers {}, and not as Repute does", response.status());
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)?
        && body.len() < MOST_BYTES
    {
        body.extend(chunk);
    }
    serde_json::from_slice(&body).map_err(|_| stranger)
}

fn version(url: &PublicUrl, caller: &Caller) -> Finding {
    let (ours, fact) = (env!("CARGO_PKG_VERSION"), format!("{url} runs Repute {}", caller.version));
    if caller.version == ours {
        Finding::fine(fact)
    } else {
        Finding::warning(fact, format!("This program is {ours}. Restart or upgrade that server."))
    }
}

fn forwarding(settings: &Settings, url: &PublicUrl, caller: &Caller) -> Finding {
    let address = caller.address;
    let expects_a_proxy =
        !settings.trusted_proxies.is_empty() || (url.is_https() && !settings.tls.is_on());
    match caller.forwarding {
        Forwarding::Believed => {
            Finding::fine(format!("through the proxy, it sees this caller as {address}"))
        }
        Forwarding::Ignored => Finding::problem(
            format!("it takes every caller for the proxy at {address}, with one quota for all"),
            format!("Add \"{address}\" to trusted_proxies, and restart the service."),
        ),
        Forwarding::Absent if !expects_a_proxy => {
            Finding::fine(format!("no proxy shows itself, and it sees this caller as {address}"))
        }
        Forwarding::Absent if settings.has_public_url() => Finding::problem(
            format!("no proxy tells it who is calling, so it sees {address}"),
            APPEND,
        ),
        Forwarding::Absent => Finding::warning(
            "the proxy was not checked, as its address is unknown",
            "Set public_url to the proxy's address.",
        ),
    }
}
