use hickory_proto::dnssec::rdata::{DNSKEY, DS, RRSIG};
use hickory_proto::dnssec::{Algorithm, DigestType, PublicKeyBuf};
use hickory_proto::op::{Message, Query, ResponseCode};
use hickory_proto::rr::rdata::NULL;
use hickory_proto::rr::{RData, Record, RecordData, RecordType};
use hickory_proto::serialize::binary::BinEncodable;

use super::signer::{Style, TestZone, name, subject};
use super::{NSEC3, OPT_OUT, World, example, summary};
use crate::testing::{codes, described};
use crate::tools::dnssec::DnssecProof;
use crate::{Status, ToolError};

const APEX: &str = "example.org";

async fn meddled(
    world: &World,
    domain: &str,
    meddle: impl Fn(&Query, &mut Message) + Send + Sync + 'static,
) -> String {
    summary(&world.check_through(domain, meddle).await.unwrap())
}

fn is_signature(record: &Record) -> bool {
    record.record_type() == RecordType::RRSIG
}

#[tokio::test]
async fn a_signed_zone_is_secure_and_so_is_every_name_in_it() {
    for style in [Style::Nsec, NSEC3, OPT_OUT] {
        let world = World::around(example(style));
        for domain in [APEX, "host.deep.example.org", "deep.example.org"] {
            let report = world.check(domain).await;
            assert_eq!(summary(&report), "secure pass", "{style:?} {domain}");
            assert_eq!((report.zone.as_str(), report.score, report.chain.len()), (APEX, 100, 3));
        }
        assert_eq!(summary(&world.check("no.such.example.org").await), "no_such_name missing");
    }
}

#[tokio::test]
async fn a_zone_is_unsigned_only_if_its_parent_proves_it() {
    let delegation = DnssecProof::UnsignedDelegation;
    for (org, proof) in
        [(Style::Nsec, delegation), (NSEC3, delegation), (OPT_OUT, DnssecProof::OptOut)]
    {
        let world = World::new(org, vec![(example(Style::Unsigned), vec![])]);
        let report = world.check("host.deep.example.org").await;
        assert_eq!((summary(&report).as_str(), report.score), ("unsigned missing", 0));
        assert_eq!((report.zone.as_str(), report.chain[2].no_ds_proof), (APEX, Some(proof)));
        assert_eq!(summary(&world.check("unregistered.org").await), "no_such_name missing");

        // The parent's own records say that there is a DS.
        let world = World::new(org, vec![(example(Style::Nsec), vec![example(Style::Nsec).ds()])]);
        let proofs = world.zones[1].records.clone();
        let hide_ds = move |query: &Query, response: &mut Message| {
            if (query.query_type, &query.name) == (RecordType::DS, &name(APEX)) {
                (response.answers, response.authorities) = (vec![], proofs.clone());
            }
        };
        assert_eq!(
            meddled(&world, APEX, hide_ds).await,
            "bogus fail: unproven DS example.org in org"
        );
    }
}

#[tokio::test]
async fn a_delegation_without_a_soa_is_still_one() {
    let mut balancer = example(Style::Unsigned);
    balancer.records.retain(|record| record.record_type() != RecordType::SOA);
    let report = World::new(NSEC3, vec![(balancer, vec![])]).check(APEX).await;
    assert_eq!(summary(&report), "unsigned missing");
}

#[tokio::test]
async fn keys_without_a_ds_are_given_the_one_to_publish() {
    let zone = example(Style::Nsec);
    let report = World::new(OPT_OUT, vec![(zone.clone(), vec![])]).check(APEX).await;
    assert_eq!(summary(&report), "insecure fail: no_ds DS example.org in example.org");
    assert!(described(&report).contains(&format!("Publish DS {} at", zone.ds())));

    let stale = TestZone { valid: ["2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"], ..zone };
    let report = World::new(OPT_OUT, vec![(stale, vec![])]).check(APEX).await;
    assert_eq!(codes(&report.findings), ["dnssec_no_ds", "dnssec_expired"]);
}

#[tokio::test]
async fn a_break_above_the_domain_is_named() {
    let child = TestZone::new("sub.example.org", Style::Nsec);
    let parent = example(Style::Unsigned).delegating(&child.apex, &[child.ds()]);
    let mut world = World::new(Style::Nsec, vec![(parent, vec![])]);
    world.zones.push(child.clone().signed());
    let report = world.check("sub.example.org").await;
    assert_eq!(summary(&report), "insecure fail: no_ds DS example.org in example.org");
    assert_eq!(codes(&report.findings), ["dnssec_parent_unsigned"]);

    world.anchor += &format!("\nsub.example.org. DS {}", child.ds());
    assert_eq!(summary(&world.check("sub.example.org").await), "secure pass");
}

#[tokio::test]
async fn a_ds_must_name_a_key_that_signs_the_key_set() {
    let zone = example(Style::Nsec);
    let [absent, idle] = [259, 256].map(|flags| zone.ds_of(flags, DigestType::SHA256));
    let garbled = DS::new(zone.ds().key_tag(), zone.algorithm, DigestType::SHA256, vec![0; 32]);
    let sha1 = zone.ds_of(257, DigestType::SHA1);
    let check = async |ds| World::new(Style::Nsec, vec![(zone.clone(), ds)]).check(APEX).await;

    for ds in [vec![absent.clone()], vec![idle], vec![garbled, sha1.clone()]] {
        assert_eq!(summary(&check(ds).await), "bogus fail: wrong_ds DS example.org in example.org");
    }
    insta::assert_snapshot!(described(&check(vec![absent.clone()]).await));
    assert_eq!(codes(&check(vec![absent, zone.ds()]).await.findings), ["dnssec_spare_ds"]);
    let report = check(vec![sha1]).await;
    assert_eq!(
        (report.status, codes(&report.findings)),
        (Status::Warn, vec!["dnssec_sha1_digest"])
    );

    let report = World::around(example(Style::Unsigned)).check(APEX).await;
    assert_eq!(summary(&report), "bogus fail: no_keys DNSKEY example.org in example.org");
}

#[tokio::test]
async fn signatures_must_be_in_date_and_short_lived_ones_are_no_worry() {
    for (valid, expected) in [
        (["2026-05-01T00:00:00Z", "2026-06-01T11:59:59Z"], &["dnssec_expired"][..]),
        (["2026-06-01T12:00:01Z", "2026-07-01T00:00:00Z"], &["dnssec_not_yet_valid"]),
        (["2026-05-03T00:00:00Z", "2026-06-03T00:00:00Z"], &["dnssec_expires_soon"]),
        (["2026-06-01T11:00:00Z", "2026-06-01T14:00:00Z"], &[]),
    ] {
        let report = World::around(TestZone { valid, ..example(Style::Nsec) }).check(APEX).await;
        assert_eq!(codes(&report.findings), expected);
    }
}

#[tokio::test]
async fn valid_keys_do_not_excuse_the_data() {
    let world = World::around(example(Style::Nsec));
    let edit = |_: &Query, response: &mut Message| {
        for record in response.answers.iter_mut().filter(|it| it.record_type() == RecordType::A) {
            record.data = RData::try_from_str(RecordType::A, "192.0.2.66").unwrap();
        }
    };
    assert_eq!(
        meddled(&world, APEX, edit).await,
        "bogus fail: tampered A example.org in example.org"
    );

    let unsign = |_: &Query, response: &mut Message| {
        response.answers.retain(|it| !(is_signature(it) && subject(it) == RecordType::MX));
    };
    assert_eq!(
        meddled(&world, APEX, unsign).await,
        "bogus fail: no_signature MX example.org in example.org"
    );

    let hide = |_: &Query, it: &mut Message| it.answers.retain(|it| subject(it) != RecordType::MX);
    assert_eq!(
        meddled(&world, APEX, hide).await,
        "bogus fail: unproven MX example.org in example.org"
    );

    let deny = |query: &Query, response: &mut Message| {
        if query.name == name("deep.example.org") {
            response.metadata.response_code = ResponseCode::NXDomain;
        }
    };
    assert!(meddled(&world, "deep.example.org", deny).await.starts_with("bogus fail: unproven"));
}

#[tokio::test]
async fn what_is_validated_decides_whether_a_name_exists() {
    for style in [Style::Nsec, NSEC3] {
        let world = World::around(example(style));
        for (domain, code, expected) in [
            ("host.deep.example.org", ResponseCode::NXDomain, "secure pass"),
            ("deep.example.org", ResponseCode::NXDomain, "secure pass"),
            ("no.example.org", ResponseCode::NoError, "no_such_name missing"),
        ] {
            let lie = move |query: &Query, response: &mut Message| {
                if (query.query_type, &query.name) == (RecordType::SOA, &name(domain)) {
                    response.metadata.response_code = code;
                }
            };
            assert_eq!(meddled(&world, domain, lie).await, expected, "{style:?} {domain}");
        }
    }
}

#[tokio::test]
async fn case_order_ttl_and_repeats_are_not_tampering() {
    let shuffle = |_: &Query, response: &mut Message| {
        for record in &mut response.answers {
            record.ttl = 17;
            if let RData::MX(mx) = &mut record.data {
                mx.exchange = name(&mx.exchange.to_ascii().replace("mx2", "MX2"));
            }
        }
        response.answers.extend(response.answers.first().cloned());
        response.answers.reverse();
    };
    assert_eq!(meddled(&World::around(example(Style::Nsec)), APEX, shuffle).await, "secure pass");
}

#[tokio::test]
async fn a_wildcard_needs_proof_that_no_closer_name_exists() {
    for style in [Style::Nsec, NSEC3] {
        let world = World::around(example(style).with("*.example.org", RecordType::A, "192.0.2.3"));
        let report = world.check("a.b.example.org").await;
        assert_eq!((summary(&report).as_str(), report.records[2].wildcard), ("secure pass", true));

        let zone = world.zones[2].records.clone();
        let replay = move |query: &Query, response: &mut Message| {
            if (query.query_type, &query.name) == (RecordType::A, &name("host.deep.example.org")) {
                let of_wildcard =
                    |it: &&Record| it.name.is_wildcard() && subject(it) == RecordType::A;
                response.answers = zone.iter().filter(of_wildcard).cloned().collect();
                response.answers.iter_mut().for_each(|it| it.name = query.name.clone());
                response.authorities.clone_from(&zone);
            }
        };
        assert_eq!(
            meddled(&world, "host.deep.example.org", replay).await,
            "bogus fail: unproven A host.deep.example.org in example.org"
        );
    }
}

#[tokio::test]
async fn a_wildcard_under_opt_out_is_not_secure() {
    let zone = example(OPT_OUT).with("*.example.org", RecordType::A, "192.0.2.3");
    let report = World::around(zone).check("a.example.org").await;
    assert_eq!(summary(&report), "insecure warn");
    assert_eq!(codes(&report.findings), ["dnssec_opt_out"]);
}

#[tokio::test]
async fn an_alias_is_as_secure_as_where_it_leads() {
    let mut zone = example(Style::Nsec);
    for target in ["good", "plain", "broken", "gone"] {
        zone = zone.with(&format!("{target}.{APEX}"), RecordType::CNAME, &format!("{target}.org."));
    }
    zone = zone.with("loop.example.org", RecordType::CNAME, "loop.example.org.");
    let good = TestZone::new("good.org", NSEC3).with("good.org", RecordType::A, "192.0.2.4");
    let world = World::new(
        Style::Nsec,
        vec![
            (zone.clone(), vec![zone.ds()]),
            (good.clone(), vec![good.ds()]),
            (TestZone::new("plain.org", Style::Unsigned), vec![]),
            (TestZone::new("broken.org", Style::Nsec), vec![good.ds()]),
        ],
    );
    insta::assert_snapshot!(described(&world.check("good.example.org").await));
    for (domain, expected) in [
        ("plain.example.org", "insecure warn: no_ds DS plain.org in plain.org"),
        ("broken.example.org", "bogus fail: wrong_ds DS broken.org in broken.org"),
        ("gone.example.org", "secure warn"),
    ] {
        assert_eq!(summary(&world.check(domain).await), expected);
    }
    let endless = world.check_through("loop.example.org", |_, _| ()).await;
    assert_eq!(endless.unwrap_err(), ToolError::Exhausted("8 aliases".into()));
}

#[tokio::test]
async fn an_alias_made_from_a_dname_must_follow_from_it() {
    let rdata = NULL::with(name("deep.example.org").to_bytes().unwrap());
    let dname = RData::Unknown { code: RecordType::DNAME, rdata };
    let world = World::around(example(Style::Nsec).with_data(name("old.example.org"), dname));
    for (target, expected) in [("host.deep.example.org.", "secure"), ("example.org.", "bogus")] {
        let mut answers = world.zones[2].records.clone();
        answers.retain(|record| subject(record) == RecordType::DNAME);
        let alias = RData::try_from_str(RecordType::CNAME, target).unwrap();
        answers.push(Record::from_rdata(name("host.old.example.org"), 300, alias));
        let redirect = move |query: &Query, response: &mut Message| {
            if query.name == name("host.old.example.org") {
                response.metadata.response_code = ResponseCode::NoError;
                response.answers.clone_from(&answers);
            }
        };
        assert!(meddled(&world, "host.old.example.org", redirect).await.starts_with(expected));
    }
}

#[tokio::test]
async fn what_we_cannot_check_is_neither_secure_nor_unsigned_nor_broken() {
    let ed448 = TestZone { algorithm: Algorithm::from_u8(16), ..example(Style::Nsec) };
    let report = World::around(ed448).check(APEX).await;
    assert_eq!(
        summary(&report),
        "unverifiable error: unsupported_algorithm DNSKEY example.org in example.org"
    );
    assert_eq!(report.chain[2].keys[0].algorithm_name, "ED448");

    let slow = example(Style::Nsec3 { iterations: 151, opt_out: false });
    assert!(
        summary(&World::around(slow).check(APEX).await)
            .starts_with("unverifiable error: too_costly")
    );
}

#[tokio::test]
async fn sha1_and_short_rsa_keys_are_pointed_out() {
    let rsa = PublicKeyBuf::new([&[1, 3][..], &[0xff; 128]].concat(), Algorithm::from_u8(7));
    let zone = example(Style::Nsec).with_data(name(APEX), DNSKEY::with_flags(256, rsa).into());
    let report = World::around(zone).check(APEX).await;
    assert_eq!(codes(&report.findings), ["dnssec_sha1_algorithm", "dnssec_short_key"]);
}

#[tokio::test]
async fn a_flood_of_signatures_is_not_worked_through() {
    let flood = |query: &Query, response: &mut Message| {
        if query.query_type == RecordType::MX {
            let valid = response.answers.pop().unwrap();
            let input = RRSIG::try_borrow(&valid.data).unwrap().input();
            let forged = RRSIG::from_sig(input.clone(), vec![0; 8]).into_rdata();
            response.answers.extend(vec![Record::from_rdata(name(APEX), 300, forged); 200]);
            response.answers.push(valid);
        }
    };
    assert_eq!(
        meddled(&World::around(example(Style::Nsec)), APEX, flood).await,
        "unverifiable error: too_costly MX example.org in example.org"
    );
}

#[tokio::test]
async fn trouble_on_our_side_is_an_error_and_no_fault_of_the_domain() {
    let mut world = World::around(example(Style::Nsec));
    type Meddler = fn(&Query, &mut Message);
    let meddlers: [(Meddler, &str); 3] = [
        (|_, it| it.answers.retain(|record| !is_signature(record)), "strips DNSSEC signatures"),
        (|_, it| it.authorities.clear(), "strips DNSSEC signatures"),
        (
            |query, it| {
                if query.query_type == RecordType::TXT {
                    it.metadata.response_code = ResponseCode::ServFail;
                }
            },
            "cannot look up TXT at example.org",
        ),
    ];
    for (meddle, complaint) in meddlers {
        let error = world.check_through(APEX, meddle).await.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
    for (zone, complaint) in
        [(".", "do not validate from the trust anchor"), ("net.", "no trust anchor")]
    {
        world.anchor = format!("{zone} DS {}", example(Style::Nsec).ds());
        let error = world.check_through(APEX, |_, _| ()).await.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
