//! The value that a migration watches for: a whole record, or only the field that matters most,
//! such as the host of an MX record.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hickory_proto::rr::RData;
use repute_core::text::Quoted;

use super::DnsRecordType as Type;
use super::record::value;
use crate::Domain;

/// What someone typed, spelt as [`value`] spells it.
pub(super) fn read(kind: Type, text: &str) -> Result<String, String> {
    whole_record(kind, text)
        .or_else(|| main_field(kind, text))
        .ok_or_else(|| format!("{} is not a value of a record of type {kind}", Quoted::new(text)))
}

/// Whether a record's `value` is the one that [`read`] gave.
pub(super) fn is_met(kind: Type, expected: &str, value: &str) -> bool {
    let mut fields = value.split(' ');
    let main_field = match kind {
        Type::Mx | Type::Srv | Type::Naptr | Type::Ds | Type::Tlsa | Type::Dnskey => {
            fields.next_back()
        }
        Type::Https | Type::Svcb => fields.nth(1),
        Type::Soa => fields.nth(2),
        Type::Caa => value.split(['"', ';']).nth(1).map(str::trim),
        Type::A | Type::Aaaa | Type::Cname | Type::Ns | Type::Ptr | Type::Txt => None,
    };
    value == expected || main_field == Some(expected)
}

fn whole_record(kind: Type, text: &str) -> Option<String> {
    let parsed = || RData::try_from_str(kind.into(), text).ok().map(|data| value(&data));
    match kind {
        // Unquoted, blanks and semicolons are part of the text.
        Type::Txt if !text.starts_with('"') => Some(text.into()),
        Type::A | Type::Aaaa | Type::Cname | Type::Ns | Type::Ptr if text.contains([' ', ',']) => {
            None
        }
        Type::Dnskey => {
            let mut fields = text.split_whitespace();
            let mut number = || fields.next()?.parse::<u16>().ok();
            let (flags, protocol, algorithm) = (number()?, number()?, number()?);
            let key = main_field(kind, &String::from_iter(fields))?;
            Some(format!("{flags} {protocol} {algorithm} {key}"))
        }
        _ => parsed(),
    }
}

fn main_field(kind: Type, text: &str) -> Option<String> {
    let unbroken = String::from_iter(text.split_whitespace());
    match kind {
        Type::Mx | Type::Srv | Type::Naptr | Type::Https | Type::Svcb => {
            text.parse::<Domain>().ok().map(|host| format!("{host}."))
        }
        Type::Soa => text.parse::<u32>().ok().map(|serial| serial.to_string()),
        Type::Caa => (unbroken == text).then(|| text.trim_matches('"').into()),
        Type::Ds | Type::Tlsa => {
            unbroken.bytes().all(|byte| byte.is_ascii_hexdigit()).then(|| unbroken.to_uppercase())
        }
        Type::Dnskey => STANDARD.decode(&unbroken).is_ok().then_some(unbroken),
        Type::A | Type::Aaaa | Type::Cname | Type::Ns | Type::Ptr | Type::Txt => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;

    #[test]
    fn each_type_is_compared_by_what_it_means() {
        let soa = "ns.example. ops.example. 2026060101 1 2 3 4";
        let naptr = r#"1 2 "s" "SIP+D2U" "" _sip._udp.example."#;
        let https = "1 cdn.example. alpn=h3,h2 port=8443";
        let table: &[(Type, &str, &[&str], &str)] = &[
            (Type::A, "192.0.2.10", &["192.0.2.10"], "192.0.2.1"),
            (Type::Aaaa, "2001:db8::1", &["2001:DB8:0:0::0001"], "2001:db8::10"),
            (Type::Cname, "xn--bcher-kva.example.", &["Bücher.example"], "example"),
            (Type::Ns, "ns.example.", &["NS.example", "ns.example."], "s.example"),
            (Type::Mx, "10 mx.example.", &["10  MX.example", "mx.example"], "20 mx.example"),
            (Type::Mx, "0 .", &["0 ."], "mx.example"),
            (Type::Txt, "v=1; p=A b", &["v=1; p=A b", r#""v=1; " "p=A b""#], "v=1; p=a b"),
            (Type::Txt, "v=spf1 -all", &[], "v=spf1"),
            (Type::Soa, soa, &[soa, "2026060101"], "4"),
            (Type::Srv, "1 2 443 a.example.", &["1 2 443 a.example", "a.example"], "b.example"),
            (Type::Caa, r#"0 issue "ca.example""#, &["0 issue ca.example", "ca.example"], "issue"),
            (
                Type::Https,
                https,
                &[r#"1 cdn.example alpn="h3,h2" port=8443"#, "cdn.example"],
                "1 .",
            ),
            (Type::Ds, "7 13 2 ABCD", &["7 13 2 ab cd", "abcd"], "8 13 2 abcd"),
            (Type::Tlsa, "3 1 1 ABCD", &["3 1 1 ab cd", "abcd"], "ab"),
            (Type::Dnskey, "257 3 13 QUJD", &["257 3 13 QU JD", "QUJD"], "qujd"),
            (Type::Naptr, naptr, &[naptr, "_sip._udp.example"], "example"),
        ];
        for &(kind, value, same, other) in table {
            let meets = |text: &str| is_met(kind, &read(kind, text).unwrap(), value);
            same.iter().for_each(|text| assert!(meets(text), "{kind} {text}"));
            assert!(!meets(other), "{kind} {other}");
        }
    }

    #[test]
    fn what_no_record_could_hold_is_refused() {
        for (kind, text) in [
            (Type::A, "2001:db8::1"),
            (Type::A, "192.0.2.1 192.0.2.2"),
            (Type::Mx, "192.0.2.1"),
            (Type::Soa, "yesterday"),
            (Type::Ds, "xyz"),
        ] {
            assert!(read(kind, text).is_err(), "{kind} {text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1_024))]

        #[test]
        fn no_text_makes_it_panic(
            start in r"(1 \. |1 1 1 |0 issue |a\. b\. )?(alpn=|ech=|key7=|mandatory=|ipv4hint=)?",
            rest in r#"([0-9]{1,11}|[aw."\\ (),;=é@$]){0,16}|(?s).{0,20}"#,
        ) {
            let text = start + &rest;
            for &kind in Type::ALL {
                let _ = read(kind, &text).map(|expected| is_met(kind, &expected, &text));
            }
        }
    }
}
