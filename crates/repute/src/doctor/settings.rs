//! Settings that are valid each by itself, and unwise as they stand.

use std::path::Path;

use repute_core::Network;
use repute_tools::Toolbox;

use super::Finding;
use super::files::is_readable_by_all;
use crate::settings::Settings;

pub(super) fn examine(settings: &Settings, file: Option<&Path>) -> Vec<Finding> {
    let mut findings = vec![Finding::fine(match file {
        Some(file) => format!("{} is valid", file.display()),
        None => "valid, with no settings file".into(),
    })];
    if let Some(file) = file.filter(|file| is_readable_by_all(file) && holds_a_secret(file)) {
        findings.push(Finding::warning(
            format!("{} holds a password or token, and every user can read it", file.display()),
            format!("Run: chmod o-r {}", file.display()),
        ));
    }
    if let Err(error) = Toolbox::new(settings.tools.clone()) {
        findings.push(Finding::problem(
            format!("{:#}", anyhow::Error::from(error)),
            "Mend that file, or leave its setting empty to use the built-in data.",
        ));
    }
    if let Ok(Some(socket)) = settings.metrics.address()
        && !socket.ip().is_loopback()
    {
        findings.push(Finding::warning(
            format!("whoever reaches {socket} can read the metrics"),
            "Let only Prometheus through your firewall, or set metrics.listen to a loopback address.",
        ));
    }
    findings.extend(public_url(settings));
    findings.extend(settings.trusted_proxies.iter().copied().filter_map(trusted_proxy));
    findings
}

fn holds_a_secret(file: &Path) -> bool {
    let text = repute_formats::decode(&std::fs::read(file).unwrap_or_default()).to_string();
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.any(|line| {
        let (key, value) = line.split_once('=').unwrap_or_default();
        let value = value.split(['"', '\'']).nth(1).unwrap_or_default();
        let has_password =
            |url: url::Url| url.password().is_some() || url.as_str().contains("password=");
        value.parse().is_ok_and(has_password)
            || (key.trim().ends_with("token") && !value.is_empty())
    })
}

fn public_url(settings: &Settings) -> Option<Finding> {
    let url = settings.public_url(settings.listen).ok()?;
    let is_reached_from_outside =
        !settings.listen.ip().is_loopback() || !settings.trusted_proxies.is_empty();
    if !settings.has_public_url() {
        return is_reached_from_outside.then(|| {
            Finding::warning(
                format!("public_url is not set, so links in mail begin with {url}"),
                "Set public_url to the address at which people reach the service.",
            )
        });
    }
    (is_reached_from_outside && !url.is_https()).then(|| {
        Finding::warning(
            format!("{url} is plain HTTP, so keys and passwords cross the network unencrypted"),
            "Serve HTTPS, by itself or through a proxy, and begin public_url with https://.",
        )
    })
}

/// No CDN announces a range this wide, and a private one holds no stranger.
fn trusted_proxy(range: Network) -> Option<Finding> {
    (range.is_vast() && !range.routable_parts().is_empty()).then(|| {
        Finding::problem(
            format!("trusted_proxies holds {range}, so strangers can pose as any address"),
            "List only the addresses of your proxies.",
        )
    })
}

#[cfg(test)]
mod tests {
    use repute_core::testing::network;

    use super::*;

    #[test]
    fn a_proxy_range_may_be_wide_only_if_it_is_private() {
        let is_refused = |range| trusted_proxy(network(range)).is_some();
        assert!(["0.0.0.0/0", "128.0.0.0/1", "::/0", "2000::/3"].into_iter().all(is_refused));
        assert!(!["10.0.0.0/8", "fc00::/7", "203.0.113.0/24", "::1"].into_iter().any(is_refused));
    }
}
