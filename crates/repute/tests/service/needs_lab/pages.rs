//! The website's page for each diagnostic.

use reqwest::Method;

use super::lab::{assert_no_trespass, program};
use crate::harness::{Answer, Client};

async fn open(visitor: &Client, page: &str) -> String {
    let answer = Answer::to(visitor.raw(Method::GET, &format!("/tools/{page}"))).await;
    assert_eq!(answer.status, 200, "{page}");
    answer.text
}

/// What a reader sees, on one line.
fn words(html: &str) -> String {
    let texts = html.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    Vec::from_iter(String::from_iter(texts).split_whitespace()).join(" ")
}

async fn assert_pages_show(pages: &[(&str, &[&str])]) {
    let program = program().await;
    let server = program.serve_with("--set trusted_proxies=127.0.0.1").await;
    for (page, facts) in pages {
        let shown = words(&open(&server.anonymous().from("198.51.100.25"), page).await);
        for fact in *facts {
            assert!(shown.contains(fact), "{page} lacks {fact:?}: {shown}");
        }
    }
    assert_no_trespass();
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_mail_pages_show_verdict_evidence_and_fixes() {
    assert_pages_show(&[
        ("validate?domain=perfect.lab", &["100 Mail security of perfect.lab Passes"]),
        (
            "validate?domain=unsigned.lab&checks=spf&checks=dmarc",
            &["DMARC 0 Missing", "Fix Publish"],
        ),
        (
            "spf?domain=perfect.lab&ip=198.51.100.130",
            &["198.51.100.130 may send", "DNS look-ups 3 of 10", "ip6:2001:db8:5::/48"],
        ),
        ("spf?domain=eleven.spf.lab", &["Fails", "DNS look-ups 11 of 10", "What to fix"]),
        ("dkim?domain=perfect.lab", &["selector1 RSA, 2048 bits"]),
        ("dkim?domain=custom.dkim.lab&selectors=autumn", &["autumn Ed25519"]),
        ("dmarc?domain=perfect.lab", &["Forged mail is refused", "Daily reports mailto:dmarc@"]),
        ("mta-sts?domain=uncovered.sts.lab", &["mx.perfect.lab Not in the policy"]),
        ("tls-rpt?domain=two-ways.tls-rpt.lab", &["Reports go to mailto:tls@perfect.lab"]),
        ("bimi?domain=perfect.lab", &["Passes", "https://brand.web.lab/logo.svg Its title"]),
        ("validate?domain=nothing.lab", &["nothing.lab does not exist. Fix Check the spelling"]),
        ("dmarc?domain=lame.lab", &["The check could not be made", "SERVFAIL"]),
    ])
    .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_dns_and_web_pages_show_verdict_evidence_and_fixes() {
    assert_pages_show(&[
        ("dns?domain=moved.records.lab", &["2 different answers", "stale Answer 2"]),
        (
            "dns?domain=moved.records.lab&mode=&expected_value=198.51.100.2",
            &["66% The new value is at 2 of 3 resolvers", "stale Pending"],
        ),
        ("dns?domain=malware.records.lab&mode=security", &["Blocked by 1 resolver"]),
        ("dns-all?domain=records.lab", &["none of type CNAME.", "MX 10 mx.perfect.lab."]),
        ("dnssec?domain=ecdsa.lab", &["The root Trusted", "ecdsa.lab Trusted"]),
        ("dnssec?domain=wrong-ds.lab", &["wrong-ds.lab At fault", "Matches no key"]),
        ("headers?url=good.web.lab", &["Grade A+", "Cross-Origin-Opener-Policy Not sent"]),
        ("headers?url=redirects.web.lab/1", &["Redirects", "→ https://good.web.lab/"]),
        ("headers?url=bad.web.lab", &["Grade F", "unsafe-url Fix"]),
    ])
    .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn the_address_pages_show_verdict_evidence_and_fixes() {
    assert_pages_show(&[
        ("dnsbl?ip=198.51.100.66", &["of 12 lists", "Listed for the lab", "Ask for removal"]),
        ("dnsbl?ip=198.51.100.25&lists=zen.spamhaus.org", &["is clean on 1 of 1 list "]),
        ("reverse-dns?query=pair.hosts.lab", &["100.25 Confirmed", "100.29 No name"]),
        ("bot?ip=198.51.100.40", &["SearchBot at 198.51.100.40 Confirmed"]),
        ("bot?ip=198.51.100.41&user_agent=SearchBot", &["Not confirmed", "Does not hold"]),
        ("abuse?query=198.51.100.66", &["Write to abuse@outback.example", "198.51.100.64/27"]),
        ("asn?query=198.51.100.25", &["AS64496: EXAMPLE-HOSTING", "198.51.100.0/24"]),
        ("whoami?show=1&ip=198.51.100.40", &["You connect from 198.51.100.25", "mx.perfect.lab"]),
    ])
    .await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn markup_in_the_answers_of_other_servers_stays_text() {
    let program = program().await;
    let server = program.serve().await;
    let of_domain = ["dns-all", "validate", "spf", "dkim", "dmarc", "mta-sts", "tls-rpt", "bimi"];
    let others = [
        "dns?domain=markup.records.lab&record_type=TXT",
        "headers?url=markup.web.lab",
        "dnsbl?ip=198.51.100.70",
        "abuse?query=198.51.100.70",
        "asn?query=AS64500",
    ];
    let of_domain = of_domain.map(|name| format!("{name}?domain=markup.records.lab"));
    for page in of_domain.iter().map(String::as_str).chain(others) {
        let html = open(&server.anonymous(), page).await;
        assert!(html.contains("&#60;lab-markup&#62;") && !html.contains("<lab-markup"), "{page}");
    }
}
