//! The one rule that decides a client's address.

use std::net::SocketAddr;

use crate::{Address, Network};

/// The client behind `peer`, given the hops of its forwarding header from left to right.
///
/// Anyone can write the header, so a hop counts only if the one to its right is a trusted proxy.
/// A hop that cannot be read ends the walk at the proxy that wrote it.
pub fn client_address<'a>(
    peer: Address,
    hops: impl DoubleEndedIterator<Item = &'a str>,
    trusted_proxies: &[Network],
) -> Address {
    let mut hops = hops.rev().map(read_hop);
    let mut client = peer;
    while trusted_proxies.iter().any(|proxy| proxy.contains(client)) {
        match hops.next().flatten() {
            Some(hop) => client = hop,
            None => break,
        }
    }
    client
}

/// Whether a request comes from `client` itself, given every address that its headers name.
///
/// If they name a stranger, the client is forging them or is a proxy that is not trusted, and
/// anyone may be behind it. So may anyone be behind a trusted proxy that names nobody.
pub fn is_first_hand<'a>(
    client: Address,
    mut named: impl Iterator<Item = &'a str>,
    trusted_proxies: &[Network],
) -> bool {
    let is_trusted = |hop| trusted_proxies.iter().any(|proxy| proxy.contains(hop));
    let is_known = |hop| hop == client || is_trusted(hop);
    !is_trusted(client) && named.all(|hop| read_hop(hop).is_some_and(is_known))
}

fn read_hop(hop: &str) -> Option<Address> {
    let hop = hop.trim();
    let with_port = || hop.parse::<SocketAddr>().ok().map(|socket| socket.ip().into());
    hop.trim_matches(['[', ']']).parse().ok().or_else(with_port)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{address, network};

    fn client(peer: &str, header: &str) -> String {
        client_address(address(peer), header.split(','), &[network("10.0.0.0/8")]).to_string()
    }

    #[test]
    fn a_stranger_cannot_name_another_address() {
        assert_eq!(client("203.0.113.7", "198.51.100.9"), "203.0.113.7");
    }

    #[test]
    fn the_chain_is_read_from_the_right() {
        assert_eq!(client("10.0.0.1", "198.51.100.9, 203.0.113.7, 10.0.0.2"), "203.0.113.7");
        assert_eq!(client("::ffff:10.0.0.1", "[2001:db8::7]:443"), "2001:db8::7");
        assert_eq!(client("10.0.0.1", "203.0.113.7:5100"), "203.0.113.7");
    }

    #[test]
    fn a_request_that_names_a_stranger_is_not_first_hand() {
        let judge = |client, named: &[&str]| {
            is_first_hand(address(client), named.iter().copied(), &[network("10.0.0.0/8")])
        };
        assert!(judge("203.0.113.7", &[]) && judge("203.0.113.7", &["203.0.113.7:80", "10.0.0.2"]));
        assert!(!judge("203.0.113.7", &["203.0.113.7", "198.51.100.9"]));
        assert!(!judge("203.0.113.7", &["unknown"]) && !judge("10.0.0.1", &[]));
    }

    #[test]
    fn an_unreadable_hop_ends_the_walk() {
        assert_eq!(client("10.0.0.1", "198.51.100.9, unknown"), "10.0.0.1");
    }
}
