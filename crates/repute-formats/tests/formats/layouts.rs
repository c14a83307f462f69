//! Each layout of a list is recognised from its content.

use repute_formats::Layout;

use crate::{claims, list, ranges};

#[test]
fn a_plain_list_may_have_any_kind_of_comment() {
    let list = list(
        "# one\n; two\n// three\n\n2001:DB8::1\n 192.0.2.1  # AS64500\n192.0.2.2;x\r\
         198.51.100.0/24 // y, z\r\n\"192.0.2.3\",\n::ffff:192.0.2.4#w",
    );
    assert_eq!(list.layout, Layout::Plain);
    assert_eq!(
        ranges(&list),
        ["192.0.2.1", "192.0.2.2", "192.0.2.3", "192.0.2.4", "198.51.100.0/24", "2001:db8::1"]
    );
    assert_eq!((list.skipped, list.notes), (vec![], vec![]));
}

#[test]
fn a_title_is_no_header() {
    for title in ["Bad IP list", "Comments", "# IP addresses, by score"] {
        let list = list(&format!("{title}\n192.0.2.1 # a\n192.0.2.2\n"));
        assert_eq!(ranges(&list), ["192.0.2.1", "192.0.2.2"], "{title}");
    }
}

#[test]
fn spans_become_ranges() {
    for text in [
        "192.0.2.0-192.0.2.129",
        "192.0.2.0 - 192.0.2.129 # a",
        "# banner\nStart\tEnd\tName\n192.0.2.0\t192.0.2.129\t\n",
        "start_ip end_ip\n192.0.2.0   192.0.2.129",
    ] {
        assert_eq!(ranges(&list(text)), ["192.0.2.0/25", "192.0.2.128/31"], "{text}");
    }
}

#[test]
fn start_and_end_beside_an_address_are_no_span() {
    assert_eq!(ranges(&list("ip,start,end\n192.0.2.1,2026-01-01,2026-01-02")), ["192.0.2.1"]);
}

#[test]
fn a_second_column_is_no_confidence_unless_it_is_named_so() {
    let counted = list("# Feed\n#\n# IP\tnumber of lists\n#\n192.0.2.1\t9\n");
    assert_eq!(claims(&counted), ["192.0.2.1 50 15 2026-12-31"]);
    assert_eq!(counted.notes, ["the column 'number of lists' is a count, not a confidence"]);

    let unnamed = list("192.0.2.1,90\n");
    assert_eq!(unnamed.entries, counted.entries);
    assert_eq!(unnamed.notes.len(), 1);
}

#[test]
fn addresses_are_found_in_any_column_under_any_name() {
    let rows = "\"2026-01-02\",\"192.0.2.1\",\"443\",\"2026-03-04\"\n# END";
    for header in ["first_seen,dst_ip,port,last_online", "# Firstseen,Host,Port,Lastseen"] {
        let list = list(&format!("####\n# Banner, long #\n####\n{header}\n{rows}"));
        assert_eq!(claims(&list), ["192.0.2.1 50 15 2026-03-04"], "{header}");
    }
}

#[test]
fn the_attacker_is_listed_and_not_the_target() {
    assert_eq!(ranges(&list("dst_ip,src_ip\n192.0.2.1,192.0.2.2")), ["192.0.2.2"]);
}

#[test]
fn tables_and_json_carry_their_own_claims() {
    for text in [
        "ip,confidence,categories,last_reported\n192.0.2.1,90,\"18;22\",\"2026-07-02 11:18:40\"",
        "Export;;\n\nLast seen;Confidence (%);Category;IP Address\n2.7.2026;90 %;SSH, 18;192.0.2.1",
        r#"{"meta": {"count": 1}, "data": [{"ip": "192.0.2.1", "categories": [18, 22],
            "abuseConfidencePercentage": 90, "lastReportedAt": "2026-07-02T11:18:40+00:00"}]}"#,
        r#"[{"ipAddress": "192.0.2.1", "confidence": "90", "category": "18,22", "date": 1782991120}]"#,
    ] {
        assert_eq!(claims(&list(text)), ["192.0.2.1 90 18,22 2026-07-02"], "{text}");
    }
}

#[test]
fn json_may_be_bare_addresses_or_one_record_a_line() {
    let array = list("[\"192.0.2.0/25\",\n \"192.0.2.200\",\n 7]");
    assert_eq!(array.skipped[0].examples, ["line 3: '7' is not an IPv4 or IPv6 address"]);

    let lines = list(
        r#"{"cidr":"192.0.2.0/25","id":"A"}
           {"cidr":"192.0.2.200"}
           {"type":"metadata","records":2}"#,
    );
    assert_eq!((array.layout, lines.layout), (Layout::Json, Layout::JsonLines));
    assert_eq!(array.entries, lines.entries);
}

#[test]
fn a_cdn_gives_an_array_for_each_family() {
    for text in [
        r#"{"addresses": ["192.0.2.0/24"], "ipv6_addresses": ["2001:db8::/48"]}"#,
        r#"{"result": {"ipv6_cidrs": ["2001:db8::/48"],
            "ipv4_cidrs": ["192.0.2.0/24"], "etag": "a8"}, "success": true, "errors": []}"#,
    ] {
        assert_eq!(ranges(&list(text)), ["192.0.2.0/24", "2001:db8::/48"], "{text}");
    }
}
