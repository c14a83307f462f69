//! Which URLs and addresses a stranger may make this service fetch. These are pure functions.

use std::net::Ipv4Addr;

use repute_core::{Address, NotRoutable, PublicAddress};
use reqwest::Url;
use url::Host;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("only http and https are fetched")]
    Scheme,
    #[error("only the ports 80 and 443 are fetched")]
    Port,
    #[error("a URL with a user name or password is not fetched")]
    Credentials,
    /// The address is left out, since it may be the internal one behind a name.
    #[error("its host has an address that is not public ({0} range)")]
    Address(&'static str),
}

/// Judges the parsed URL, in which every spelling of a number has become an address. Returns the
/// host if it is a name, whose addresses are then still to be vetted.
pub fn vet_url(url: &Url) -> Result<Option<&str>, Refusal> {
    if !super::is_http(url) {
        return Err(Refusal::Scheme);
    }
    if !matches!(url.port_or_known_default(), Some(80 | 443)) {
        return Err(Refusal::Port);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Refusal::Credentials);
    }
    match url.host().ok_or(Refusal::Scheme)? {
        Host::Domain(name)
            if name.trim_end_matches('.').rsplit('.').next() == Some("localhost") =>
        {
            Err(Refusal::Address("loopback"))
        }
        Host::Domain(name) => Ok(Some(name)),
        Host::Ipv4(ip) => vet_address(ip.into()).map(|()| None),
        Host::Ipv6(ip) => vet_address(ip.into()).map(|()| None),
    }
}

pub fn vet_address(address: Address) -> Result<(), Refusal> {
    let destination = carried_ipv4(address).map_or(address, Address::from);
    PublicAddress::try_from(destination)
        .map(drop)
        .map_err(|NotRoutable { kind, .. }| Refusal::Address(kind))
}

/// Where a packet to a NAT64, 6to4 or Teredo address ends up.
fn carried_ipv4(address: Address) -> Option<Ipv4Addr> {
    let bits = address.to_bits();
    let carried = if bits >> 32 == 0x64_ff9b << 64 {
        bits
    } else if bits >> 112 == 0x2002 {
        bits >> 80
    } else if bits >> 96 == 0x2001_0000 {
        !bits
    } else {
        return None;
    };
    Some(Ipv4Addr::from_bits(carried as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vet(url: &str) -> Result<Option<String>, Refusal> {
        vet_url(&url.parse().unwrap()).map(|name| name.map(str::to_owned))
    }

    #[test]
    fn every_range_that_is_not_public_is_refused() {
        let hosts = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.169.254 172.31.255.255 \
            192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255 \
            [::] [::1] [fc00::1] [fd00:ec2::254] [fe80::1] [fec0::1] [ff02::1] localhost a.LOCALHOST.";
        for host in hosts.split_whitespace() {
            assert!(matches!(vet(&format!("http://{host}/")), Err(Refusal::Address(_))), "{host}");
        }
    }

    #[test]
    fn no_spelling_of_a_number_gets_past() {
        let hosts = "2130706433 0x7f000001 0177.0.0.1 127.1 0x7f.1 127.0.0.1. %31%32%37.0.0.1 １２７。0。0。1 \
            [::ffff:127.0.0.1] [::ffff:7f00:1] [64:ff9b::7f00:1] [2002:7f00:1::] [2001:0:1:2:3:4:80ff:fffe]";
        for host in hosts.split_whitespace() {
            assert_eq!(
                vet(&format!("http://{host}/")),
                Err(Refusal::Address("loopback")),
                "{host}"
            );
        }
    }

    #[test]
    fn only_plain_web_urls_pass() {
        assert_eq!(vet("ftp://example.org/"), Err(Refusal::Scheme));
        assert_eq!(vet("file:///etc/passwd"), Err(Refusal::Scheme));
        assert_eq!(vet("https://example.org:8443/"), Err(Refusal::Port));
        assert_eq!(vet("http://example.org@192.0.2.1/"), Err(Refusal::Credentials));

        assert_eq!(vet("https://Example.org:443/a"), Ok(Some("example.org".into())));
        for host in ["192.0.2.1", "[2001:db8::1]", "[64:ff9b::192.0.2.1]", "[2002:c000:201::1]"] {
            assert_eq!(vet(&format!("http://{host}:443/")), Ok(None), "{host}");
        }
    }
}
