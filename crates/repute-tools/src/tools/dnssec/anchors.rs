//! The keys that are trusted without proof. A DNSKEY is kept as its DS, so that the first link of
//! a chain is checked like any other.

use std::collections::BTreeMap;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hickory_proto::dnssec::rdata::{DNSKEY, DS};
use hickory_proto::dnssec::{Algorithm, DigestType, PublicKeyBuf};
use hickory_proto::rr::{Name, RData, RecordData, RecordType};

use super::keys::Key;

pub const BUILT_IN: &str = include_str!("../../../data/trust-anchor.txt");

#[derive(Debug)]
pub(crate) struct TrustAnchors(BTreeMap<Name, Vec<DS>>);

impl TrustAnchors {
    /// The closest zone at or above `name` that has an anchor.
    pub(super) fn above(&self, name: &Name) -> Option<(&Name, &Vec<DS>)> {
        // Names sort after their ancestors.
        self.0.iter().rfind(|(zone, _)| zone.zone_of(name))
    }
}

impl FromStr for TrustAnchors {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut anchors, mut entry) = (BTreeMap::<_, Vec<_>>::new(), String::new());
        let mut previous = None;
        for (number, line) in (1..).zip(text.lines()) {
            entry.extend([line.split(';').next().unwrap_or_default(), " "]);
            if entry.contains('(') && !entry.contains(')') {
                continue;
            }
            let whole = std::mem::take(&mut entry).replace(['(', ')'], " ");
            if whole.trim().is_empty() || whole.starts_with("$TTL") {
                continue;
            }
            let (zone, ds) = anchor(&whole, previous.take())
                .ok_or_else(|| format!("line {number} is not a DS or DNSKEY record"))?;
            anchors.entry(zone.clone()).or_default().push(ds);
            previous = Some(zone);
        }
        if !entry.is_empty() {
            return Err("a parenthesis is not closed".into());
        }
        if anchors.is_empty() {
            return Err("it holds no DS or DNSKEY record".into());
        }
        Ok(Self(anchors))
    }
}

/// An entry that starts with a blank belongs to the `previous` zone.
fn anchor(entry: &str, previous: Option<Name>) -> Option<(Name, DS)> {
    let mut fields = entry.split_whitespace();
    let mut zone = match previous {
        Some(zone) if entry.starts_with(char::is_whitespace) => zone,
        _ => Name::from_ascii(fields.next()?).ok()?,
    };
    zone.set_fqdn(true);
    let is_ttl_or_class = |it: &str| it.eq_ignore_ascii_case("IN") || it.parse::<u32>().is_ok();
    let ds = match fields.find(|field| !is_ttl_or_class(field))?.to_ascii_uppercase().as_str() {
        "DS" => {
            let data =
                RData::try_from_str(RecordType::DS, &Vec::from_iter(fields).join(" ")).ok()?;
            DS::try_borrow(&data).filter(|ds| has_whole_digest(ds))?.clone()
        }
        "DNSKEY" => {
            let (flags, _protocol) = (fields.next()?.parse().ok()?, fields.next()?);
            let algorithm = Algorithm::from_u8(fields.next()?.parse().ok()?);
            let key =
                STANDARD.decode(String::from_iter(fields)).ok().filter(|it| !it.is_empty())?;
            Key::new(&DNSKEY::with_flags(flags, PublicKeyBuf::new(key, algorithm))).ds(&zone)?
        }
        _ => return None,
    };
    Some((zone, ds))
}

fn has_whole_digest(ds: &DS) -> bool {
    matches!(
        (ds.digest_type(), ds.digest().len()),
        (DigestType::SHA1, 20) | (DigestType::SHA256, 32) | (DigestType::SHA384, 48)
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use repute_core::testing::seeded;

    use super::*;

    #[test]
    fn the_built_in_anchors_are_the_root_keys_that_hickory_knows() {
        let (known, root) = (hickory_proto::dnssec::TrustAnchors::default(), Name::root());
        let keys = (0..known.len()).map(|index| DNSKEY::from_key(known.get(index).unwrap()));
        let expected = Vec::from_iter(keys.map(|key| Key::new(&key).ds(&root).unwrap()));
        assert_eq!(BUILT_IN.parse::<TrustAnchors>().unwrap().0[&root], expected);
    }

    #[test]
    fn records_are_read_as_zone_files_write_them_and_the_closest_zone_counts() {
        let digest = "ab".repeat(16);
        let anchors: TrustAnchors = format!(
            "$TTL 60\n.\tIN\tDNSKEY\t257 3 15 QUJD ;{{id = 1 (ksk), size = 256b}}\r\n\n\
             Corp.example 3600 IN DS 7 13 2 ( {digest} ; half\n {digest} )\n\
             \tin dnskey 257 3 13 QU JD"
        )
        .parse()
        .unwrap();
        for (name, zone, count) in [("a.corp.example.", "Corp.example.", 2), ("example.", ".", 1)] {
            let (found, ds) = anchors.above(&Name::from_ascii(name).unwrap()).unwrap();
            assert_eq!((found.to_ascii().as_str(), ds.len()), (zone, count));
        }
    }

    #[test]
    fn a_file_that_anchors_nothing_is_refused() {
        for text in ["; empty", ". IN A 192.0.2.1", ". DS 7 13 2 abcd", ". DNSKEY 257 3 13", ". ("]
        {
            assert!(text.parse::<TrustAnchors>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn no_text_makes_it_panic(
            text in r#"(\. DS |a DNSKEY )?([0-9]{1,3} |[Qa=é;()"\\\n. ])*|(?s).{0,30}"#
        ) {
            let _ = text.parse::<TrustAnchors>();
        }
    }
}
