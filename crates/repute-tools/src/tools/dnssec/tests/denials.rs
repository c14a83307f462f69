use hickory_proto::dnssec::rdata::{DNSKEY, NSEC, RRSIG, SigInput};
use hickory_proto::dnssec::{Algorithm, Nsec3HashAlgorithm, PublicKeyBuf};
use hickory_proto::rr::RecordType::{A, DS, MX};
use hickory_proto::rr::{Name, Record, RecordData, RecordType};
use proptest::prelude::*;
use repute_core::Timestamp;
use repute_core::testing::seeded;

use super::signer::{Style, TestZone, name};
use super::{NSEC3, example};
use crate::tools::dnssec::denial::{Denial, base32};
use crate::tools::dnssec::keys::Key;
use crate::tools::dnssec::record_set::RecordSet;
use crate::tools::dnssec::verifier::{Signer, Verifier};
use crate::tools::dnssec::{DnssecKey, DnssecProof};

#[test]
fn names_hash_as_in_rfc_5155() {
    let hash = Nsec3HashAlgorithm::SHA1.hash(&[0xaa, 0xbb, 0xcc, 0xdd], &name("example"), 12);
    assert_eq!(base32(hash.unwrap().as_ref()), b"0p9mhaveqvm6t7vbl5lop2u3t2rp3tom");
}

#[test]
fn each_side_of_a_delegation_speaks_only_for_itself() {
    for style in [Style::Nsec, NSEC3] {
        let zone = example(style).delegating(&name("sub.example.org"), &[]).signed();
        let denial = Denial::new(&zone.records).unwrap();
        assert_eq!(denial.of(&name("sub.example.org"), DS), Some(DnssecProof::UnsignedDelegation));
        for (owner, kind) in
            [("sub.example.org", A), ("a.sub.example.org", DS), ("example.org", DS)]
        {
            assert_eq!(denial.of(&name(owner), kind), None, "{style:?} {owner}");
        }
    }
}

#[test]
fn an_online_signers_mark_means_that_the_name_does_not_exist() {
    let next = name("a.example").prepend_label(&[0][..]).unwrap();
    let nsec = NSEC::new_cover_self(next, [RecordType::from(128)]).into_rdata();
    let records = [Record::from_rdata(name("a.example"), 300, nsec)];
    assert_eq!(
        Denial::new(&records).unwrap().of(&name("a.example"), A),
        Some(DnssecProof::NoSuchName)
    );
}

/// What a zone of these names, each with only an address, has to say about `asked`.
fn truth(owners: &[Name], asked: &Name, kind: RecordType) -> Option<DnssecProof> {
    let exists = |name: &Name| *name == self::name("z") || owners.iter().any(|it| name.zone_of(it));
    let closest =
        (1..=asked.iter().count()).rev().map(|it| asked.trim_to(it)).find(exists).unwrap();
    let source = if closest == *asked { closest } else { closest.prepend_label("*").unwrap() };
    if kind == A && owners.contains(&source) {
        None
    } else if exists(&source) {
        Some(DnssecProof::NoRecords)
    } else {
        Some(DnssecProof::NoSuchName)
    }
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn a_whole_zone_proves_the_truth_and_no_part_of_it_proves_anything_else(
        owners in prop::collection::vec(r"([ab*]\.){1,3}z", 0..5),
        asked in r"([abc]\.){1,3}z",
        kind in prop::sample::select(vec![A, MX]),
        style in prop::sample::select(vec![Style::Nsec, NSEC3]),
        kept: u64,
    ) {
        let zone = TestZone::new("z", style);
        let zone = owners.iter().fold(zone, |zone, owner| zone.with(owner, A, "192.0.2.1"));
        let (records, asked) = (zone.denials(), name(&asked));
        let truth = truth(&Vec::from_iter(owners.iter().map(|it| name(it))), &asked, kind);
        prop_assert_eq!(Denial::new(&records).unwrap().of(&asked, kind), truth);

        let part = (0..).zip(&records).filter(|(at, _)| kept >> at & 1 == 1).map(|(_, it)| it);
        let proof = Denial::new(part).unwrap().of(&asked, kind);
        prop_assert!(proof.is_none() || proof == truth);
    }

    #[test]
    fn no_key_or_signature_makes_it_panic_or_passes(
        algorithm in 0..18u8,
        key in prop::collection::vec(prop_oneof![0..4u8, any::<u8>()], 0..200),
        signature in prop::collection::vec(any::<u8>(), 0..100),
        num_labels in 0..4u8,
        now: u32,
    ) {
        let (zone, algorithm) = (example(Style::Unsigned), Algorithm::from_u8(algorithm));
        let keys = [Key::new(&DNSKEY::with_flags(256, PublicKeyBuf::new(key, algorithm)))];
        let input = SigInput {
            type_covered: MX,
            algorithm,
            num_labels,
            original_ttl: 0,
            sig_expiration: now.wrapping_add(9).into(),
            sig_inception: now.wrapping_sub(9).into(),
            key_tag: DnssecKey::from(&keys[0]).key_tag,
            signer_name: zone.apex.clone(),
        };
        let signature = RRSIG::from_sig(input, signature);
        let mut set = RecordSet::find(&zone.records, &zone.apex, MX);
        set.signatures.push(&signature);
        let mut verifier = Verifier::new(Timestamp::from_unix(now.into()));
        let signer = Signer { zone: &zone.apex, keys: &keys };
        prop_assert!(verifier.verify(&set, signer).is_err());
    }
}
