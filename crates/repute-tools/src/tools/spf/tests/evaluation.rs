use hickory_proto::rr::RecordType::{A, AAAA, MX, PTR};
use repute_net::testing::Zone;
use serde_json::json;

use super::{check, zone};
use crate::testing::codes;
use crate::tools::spf::SpfResult::{Fail, Neutral, Pass, Permerror, Softfail, Temperror};
use crate::tools::spf::{SpfEvaluation, SpfResult};
use crate::{Condition, Report, Status};

fn world(terms: &str) -> Zone {
    let others = "yes.example v=spf1 ip4:192.0.2.1 -all
                  no.example v=spf1 -all exp=why.example
                  why.example Not from here
                  twice.example v=spf1 +all
                  twice.example v=spf1 all";
    zone(others)
        .with_text("example.org", &format!("v=spf1 {terms}"))
        .with("example.org", A, "192.0.2.9")
        .with("example.org", MX, "10 mail.example.org.")
        .with("mail.example.org", A, "192.0.2.1")
        .with("six.example", AAAA, "2001:db8::1")
        .with("null.example", MX, "0 .")
        .with("1.2.0.192.in-addr.arpa", PTR, "mail.example.org.")
        .with("2.2.0.192.in-addr.arpa", PTR, "mail.example.org.")
        .with("1.2.0.192.postmaster.allow.example", A, "127.0.0.2")
        .failing("down.example", None)
}

async fn evaluation(terms: &str, ip: &str) -> SpfEvaluation {
    check(world(terms), json!({"ip": ip})).await.evaluation.unwrap()
}

async fn assert_results(ip: &str, cases: &[(&str, SpfResult)]) {
    for (terms, expected) in cases {
        assert_eq!(evaluation(terms, ip).await.result, *expected, "{terms} for {ip}");
    }
}

#[tokio::test]
async fn the_first_mechanism_that_matches_decides() {
    let cases = [
        ("", Neutral),
        ("~ip4:192.0.2.0/31 +all", Softfail),
        ("ip4:192.0.2.2/31 ip6:::/0 -all", Fail),
        ("a -all", Fail),
        ("a/28 -all", Pass),
        ("?mx -all", Neutral),
        ("mx:null.example -all", Fail),
        ("ptr -all", Pass),
        ("ptr:ample.org -all", Fail),
        ("exists:%{ir}.%{l}.allow.example -all", Pass),
        ("include:yes.example -all", Pass),
        ("-include:yes.example +all", Fail),
        ("include:no.example ~all", Softfail),
        ("redirect=no.example mx", Pass),
        ("redirect=no.example a", Fail),
        ("redirect=yes.example ~all", Softfail),
    ];
    assert_results("192.0.2.1", &cases).await;
    assert_results("::ffff:192.0.2.1", &[("ip4:192.0.2.1 -all", Pass)]).await;
    assert_results("192.0.2.2", &[("ptr -all", Fail)]).await;
    let cases = [
        ("a:six.example/0 -all", Fail),
        ("a:six.example//64 -all", Pass),
        ("ip4:0.0.0.0/0 ~ip6:2001:db8::/32", Softfail),
    ];
    assert_results("2001:db8::2", &cases).await;
}

#[tokio::test]
async fn errors_end_an_evaluation_that_gets_to_them() {
    let cases = [
        ("+all nonsense", Permerror),
        ("include:nowhere.example +all", Permerror),
        ("redirect=nowhere.example", Permerror),
        ("include:twice.example", Permerror),
        ("include:example.org", Permerror),
        ("mx include:example.org", Pass),
        ("include:down.example +all", Temperror),
        ("a:down.example +all", Temperror),
        ("mx include:down.example", Pass),
        ("a a a a a a a a a mx", Pass),
        ("a a a a a a a a a a mx", Permerror),
        ("a:x.example mx:x.example mx", Pass),
        ("a:x.example mx:x.example exists:x.example mx", Permerror),
    ];
    assert_results("192.0.2.1", &cases).await;
    // The mail host has no AAAA record, and that is no void look-up. An `a` term's own is one.
    assert_results("2001:db8::2", &[("mx mx mx +all", Pass), ("a a a +all", Permerror)]).await;
}

#[tokio::test]
async fn the_path_leads_to_the_match_or_the_error() {
    let path = |it: &SpfEvaluation| {
        Vec::from_iter(it.path.iter().map(|step| format!("{} {}", step.domain, step.term)))
    };
    let found = evaluation("include:no.example include:yes.example -all", "192.0.2.1").await;
    assert_eq!(path(&found), ["example.org include:yes.example", "yes.example ip4:192.0.2.1"]);
    assert_eq!((found.matched.as_deref(), found.lookups), (Some("ip4:192.0.2.1"), 2));

    let broken = evaluation("a include:x.example -all", "192.0.2.1").await;
    assert_eq!(path(&broken), ["example.org include:x.example"]);
    assert_eq!((broken.matched, broken.reason.as_str()), (None, "x.example has no SPF record"));
}

#[tokio::test]
async fn only_the_deciding_record_explains_a_fail() {
    for (terms, expected) in [
        ("redirect=no.example", Some("Not from here")),
        ("include:no.example -all", None),
        ("~all exp=why.example", None),
        ("-all exp=twice.example", None),
        ("-all exp=down.example", None),
    ] {
        let found = evaluation(terms, "192.0.2.1").await;
        assert_eq!(found.explanation.as_deref(), expected, "{terms}");
    }
}

#[tokio::test]
async fn macros_stand_for_the_message() {
    let text = "%{s} %{L} %{l1r-} %{o} %{d1} %{ir}.%{v} %{c} %{p} %{h} %{r} %{t} %%%_%-";
    let zone = world("-all exp=text.%{d}").with_text("text.example.org", text);
    let message = json!({"ip": "192.0.2.1", "sender": "Al <a-b+c@Example.NET>", "helo": "[pc]"});
    let report = check(zone, message).await;
    assert!(codes(&report.findings).contains(&"spf_sender_elsewhere"));
    assert_eq!(
        report.evaluation.unwrap().explanation.unwrap(),
        "a-b+c@example.net a-b%2Bc a example.net org 1.2.0.192.in-addr 192.0.2.1 \
         mail.example.org [pc] unknown 1780315200 % %20"
    );
}

#[tokio::test]
async fn a_server_that_does_not_pass_is_critical_unless_a_look_up_failed() {
    let outcome = async |zone, ip: &str| {
        let report = check(zone, json!({"ip": ip})).await;
        (report.status, report.condition(), report.evaluation.unwrap().result)
    };
    assert_eq!(outcome(world("mx -all"), "192.0.2.1").await, (Status::Pass, Condition::Ok, Pass));
    assert_eq!(
        outcome(world("mx -all"), "192.0.2.2").await,
        (Status::Pass, Condition::Critical, Fail)
    );
    assert_eq!(
        outcome(world("ptr -all").failing("1.2.0.192.in-addr.arpa", None), "192.0.2.1").await,
        (Status::Error, Condition::Unknown, Fail)
    );
    assert_eq!(
        outcome(Zone::default(), "192.0.2.1").await,
        (Status::Missing, Condition::Critical, SpfResult::None)
    );
}
