//! Files that must not replace a source's entries.

use repute_formats::{ListLimits, ListOptions, read_list};

use crate::{options, try_list};

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let message = try_list(bytes).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_file_without_entries_is_refused() {
    assert_refused("\u{feff} \r\n", "is empty");
    assert_refused("# retired\n; 192.0.2.1\n", "only comments");
    assert_refused("ip,confidence\n", "only comments or a header");
    assert_refused(r#"{"meta":{},"data":[]}"#, "no entries");
    assert_refused("10.0.0.1\n", "no usable entry; line 1: '10.0.0.1' is not routed");
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(b"\x1f\x8b\x08\0", "gzip");
    assert_refused(b"PK\x03\x04", "workbook");
    assert_refused((0..=255).collect::<Vec<u8>>(), "binary");
    assert_refused("\n<!DOCTYPE html>\n192.0.2.1\n192.0.2.2", "HTML");
    assert_refused("ExitNode 00AB\nExitAddress 192.0.2.1 2026-01-01 00:00:00", "Tor");
}

#[test]
fn a_notice_never_lists_its_reader() {
    for notice in [
        "Too many requests.",
        "Your IP 192.0.2.1 has been rate limited.",
        "192.0.2.1 has exceeded its limit",
        "Sorry, 192.0.2.1, try again later",
        "Rate limit exceeded for\n192.0.2.1",
        "Your IP\n192.0.2.1\nis blocked",
        "Error: too many requests\nIP:\n192.0.2.1\nRetry in one hour",
    ] {
        assert_refused(notice, "not a list of addresses");
    }
    assert_refused(r#"{"error":"slow down","ip":"192.0.2.1"}"#, "slow down");
}

#[test]
fn json_that_is_cut_short_is_refused() {
    assert_refused(r#"{"data":[{"ip":"192.0.2.1"},"#, "not valid JSON");
    assert_refused(
        "{\"cidr\":\"192.0.2.0/24\"}\n{\"type\":\"metadata\",\"records\":2}",
        "declares 2 records and holds 1",
    );
}

#[test]
fn one_range_that_is_too_wide_refuses_the_file() {
    for (range, cause) in [
        ("203.0.0.0/8", "line 2: 203.0.0.0/8 is wider than the /10 that widest_ipv4 allows"),
        ("0.0.0.0/0", "widest_ipv4"),
        ("0.0.0.0-255.255.255.255", "widest_ipv4"),
        ("::ffff:0:0/96", "widest_ipv4"),
        ("::/0", "widest_ipv6"),
    ] {
        assert_refused(format!("192.0.2.1\n{range}"), cause);
    }
}

#[test]
fn cover_counts_each_address_once() {
    let limits =
        ListLimits { most_ipv4_addresses: 256, most_ipv6_networks: 1, ..ListLimits::default() };
    let options = ListOptions { limits, ..options() };
    let read = |more: &str| {
        let text = format!("192.0.2.7\n192.0.2.0/24\n2001:db8::/32\n2001:db8::1\n{more}");
        read_list(text.as_bytes(), &options, &mut |_| ()).map_err(|error| error.to_string())
    };
    assert!(read("192.0.2.128/25").is_ok());
    assert_eq!(
        read("203.0.113.1").unwrap_err(),
        "the list covers 257 where most_ipv4_addresses allows 256; its widest range is \
         192.0.2.0/24 on line 2"
    );
    assert!(read("3fff::1").unwrap_err().contains("most_ipv6_networks"));
}

#[test]
fn reading_stops_at_too_many_entries() {
    let limits = serde_json::from_str(r#"{"most_entries": 1}"#).unwrap();
    let options = ListOptions { limits, ..options() };
    let error = read_list(b"192.0.2.1\n192.0.2.2\n::/0", &options, &mut |_| ()).unwrap_err();
    assert!(error.to_string().starts_with("line 2: the list has more than"), "{error}");
}
