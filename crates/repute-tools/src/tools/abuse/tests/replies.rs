//! Invented replies, in the manner of each registry.

use proptest::prelude::*;
use repute_core::Timestamp;
use repute_core::testing::seeded;
use serde_json::{Value, json};

use super::{entity, read, reply, summary};
use crate::testing::codes;
use crate::tools::abuse::bootstrap::Bootstrap;
use crate::tools::abuse::judge;
use crate::tools::abuse::registries::read_retry_after;

fn findings(body: &[u8]) -> Vec<&'static str> {
    let found = read(body).unwrap();
    codes(&judge(found.block.start, Some(&found)))
}

#[test]
fn arin_nests_the_abuse_desk_and_pads_its_addresses() {
    let mut holder = entity("EX", &["registrant"], "Example Inc.", &[]);
    holder["entities"] =
        json!([entity("AB", &["abuse"], "Desk", &[(json!({}), "Desk@Example.net")])]);
    let general = entity("NO", &["noc", "abuse"], "NOC", &[(json!({}), "noc@example.net")]);
    let body = reply(json!({
        "port43": "whois.arin.net", "startAddress": "192.000.002.000", "entities": [general, holder],
    }));
    assert_eq!(summary(&body), "ARIN | 192.0.2.0/24 | Example Inc. | desk@example.net");
    assert_eq!(
        json!(read(&body).unwrap().other_contacts),
        json!([{"email": "noc@example.net", "roles": ["abuse", "noc"]}])
    );
}

#[test]
fn ripe_marks_the_mailbox_and_its_maintainers_hold_nothing() {
    let emails = [(json!({}), "abuse@old.example"), (json!({"type": "abuse"}), "desk@example.net")];
    let mut entities = vec![
        entity("EX-MNT", &["registrant"], "Maintainer", &[]),
        json!({"handle": "ORG-EX0-RIPE", "roles": ["registrant"]}),
        entity("AR1-RIPE", &["abuse"], "Desk", &emails),
    ];
    let ripe = |entities: &[Value]| {
        summary(&reply(
            json!({"port43": "whois.ripe.net", "endAddress": "192.0.2.191/32", "entities": entities}),
        ))
    };
    assert_eq!(ripe(&entities), "RIPE NCC | 192.0.2.0/25 192.0.2.128/26 | NET | desk@example.net");
    entities.push(entity("P1-RIPE", &["registrant"], "A Person", &[]));
    entities.push(entity("ORG-EX1-RIPE", &["registrant"], "Example BV", &[]));
    assert!(ripe(&entities).contains("| Example BV |"));
}

#[test]
fn apnic_prefers_a_mailbox_and_may_name_only_a_national_registry() {
    let emails = [(json!({}), "info@nic.example"), (json!({"pref": "1"}), "irt@nic.example")];
    let body = reply(json!({
        "port43": "whois.apnic.net",
        "remarks": [{"title": "description", "description": ["Example Corp.", "Seoul"]}],
        "entities": [entity("IRT-KRNIC-KR", &["abuse"], "IRT", &emails)],
    }));
    assert_eq!(summary(&body), "APNIC | 192.0.2.0/24 | Example Corp. | irt@nic.example");
    assert_eq!(findings(&body), ["abuse_national_registry"]);
}

#[test]
fn a_mailbox_from_remarks_is_labelled_and_another_contact_is_no_abuse_mailbox() {
    let entities =
        [entity("ORG-EX1-AFRINIC", &[], "Example Ltd", &[(json!({}), "it@example.net")])];
    let with_remark =
        |line| reply(json!({"entities": entities, "remarks": [{"description": [line]}]}));
    let body = with_remark("Report spam to <desk@example.net>.");
    assert_eq!(summary(&body), "rdap.example | 192.0.2.0/24 | Example Ltd | desk@example.net");
    assert_eq!(findings(&body), ["abuse_from_remarks"]);
    assert_eq!(findings(&with_remark("Peering: peer@example.net")), ["abuse_no_mailbox"]);
}

#[test]
fn a_value_may_be_an_array_and_a_mailbox_must_be_plain() {
    let card =
        json!([["email", {}, "text", ["a?bcc=b@example.net", "<b>@example.net", "c@example.net"]]]);
    let body = reply(json!({"entities": [{"roles": ["abuse"], "vcardArray": ["vcard", card]}]}));
    assert!(summary(&body).ends_with("| c@example.net"));
}

#[test]
fn a_block_may_come_as_prefixes_alone_and_without_one_there_is_no_network() {
    let cidrs = json!([{"v6prefix": "2001:db8::", "length": 32}]);
    assert!(
        summary(&reply(json!({"startAddress": null, "cidr0_cidrs": cidrs})))
            .contains("2001:db8::/32")
    );
    for body in
        [&reply(json!({"startAddress": "192.0.3.0"}))[..], b"<html>", br#"{"errorCode": 501}"#]
    {
        assert_eq!(read(body), None);
    }
}

/// JSON of any shape, made of the words that the readers look for.
fn any_json() -> impl Strategy<Value = Value> {
    let key =
        "entities|roles|vcardArray|remarks|description|handle|cidr0_cidrs|v4prefix|length|services";
    let word =
        r"abuse|registrant|email|fn|a@b\.example|192\.0\.2\.0(/24)?|https://a\.example|(?s).{0,4}";
    let leaf = prop_oneof![word.prop_map(Value::from), any::<i16>().prop_map(Value::from)];
    leaf.prop_recursive(6, 48, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((key, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn no_reply_causes_a_panic(value in any_json(), text in "(?s).{0,30}", ends: [u128; 2]) {
        let card = json!({"roles": ["abuse"], "vcardArray": ["vcard", [["email", value, "text", text], value]]});
        let remarks = json!([value, {"description": [format!("abuse {text}")]}]);
        prop_assert!(read(&reply(json!({"entities": [card, value], "remarks": remarks}))).is_some(), "lost");
        let [start, end] = ends.map(repute_core::Address::from_bits);
        read(&reply(json!({"startAddress": start, "endAddress": end})));
        read(&reply(json!({"startAddress": text, "cidr0_cidrs": value})));
        Bootstrap::read(json!({"services": [[[text], [text]]]}).to_string().as_bytes());
        Bootstrap::read(value.to_string().as_bytes());
        read_retry_after(&text, Timestamp::MAX);
    }
}

#[test]
fn the_widest_blocks_can_be_read() {
    let ipv6_end = "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff";
    for (start, end, cidr) in
        [("0.0.0.0", "255.255.255.255", "0.0.0.0/0"), ("::", ipv6_end, "::/0")]
    {
        let summary = summary(&reply(json!({"startAddress": start, "endAddress": end})));
        assert!(summary.contains(&format!("| {cidr} |")), "{summary}");
    }
}
