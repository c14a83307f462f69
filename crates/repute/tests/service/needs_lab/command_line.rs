//! `repute tool`, with no server.

use serde_json::{Value, json};

use super::lab::program;
use super::reports::assert_holds;

const OK: i32 = 0;
const WARNING: i32 = 1;
const CRITICAL: i32 = 2;
const UNKNOWN: i32 = 3;

/// Runs each command as text and as JSON. Both must end with `code` and hold the words.
async fn assert_all_end_with(code: i32, commands: &[(&str, &str)]) {
    let program = program().await;
    for (command, words) in commands {
        let [text, json] =
            ["", "--json"].map(|form| program.run(&format!("tool {command} {form}")));
        for outcome in [&text, &json] {
            assert_eq!(outcome.code, Some(code), "{command}: {outcome:?}");
            assert!(outcome.stdout.contains(words), "{command}: no {words:?} in {outcome:?}");
        }
        let is_json = |output: &str| serde_json::from_str::<Value>(output).is_ok();
        assert!(is_json(&json.stdout) && !is_json(&text.stdout), "{command}: {text:?} {json:?}");
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn every_diagnostic_ends_with_0_when_all_is_well() {
    let commands = [
        ("dns records.lab --record-type MX --servers honest,stale", "mx.perfect.lab"),
        ("dns-all records.lab", "sip.records.lab"),
        ("dnsbl 198.51.100.25", "zen.spamhaus.org"),
        ("reverse-dns 198.51.100.25", "mx.perfect.lab"),
        ("bot 198.51.100.40 --user-agent SearchBot", "crawl-40.searchbot.hosts.lab"),
        ("abuse 198.51.100.40", "abuse@hosting.example"),
        ("asn AS64496", "EXAMPLE-HOSTING"),
        ("whoami 198.51.100.25", "mx.perfect.lab"),
        ("validate perfect.lab", "100"),
        ("spf perfect.lab --ip 2001:db8:5::1", "ip6:2001:db8:5::/48"),
        ("dkim perfect.lab", "selector1"),
        ("dmarc perfect.lab", "dmarc@perfect.lab"),
        ("dnssec ed25519.lab", "secure"),
        ("mta-sts perfect.lab", "enforce"),
        ("tls-rpt perfect.lab", "tls@perfect.lab"),
        ("bimi perfect.lab", "logo.svg"),
        ("headers good.web.lab", "A+"),
    ];
    assert_all_end_with(OK, &commands).await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_warning_ends_with_1() {
    let commands = [
        ("dns moved.records.lab --expected-value 198.51.100.2", "198.51.100.1"),
        ("dnsbl 198.51.100.67", "127.255.255.254"),
        ("abuse 198.51.100.130", "AFRINIC"),
        ("dkim rsa1024.dkim.lab", "1024"),
        ("dmarc monitoring.dmarc.lab", "p=none"),
        ("dnssec sha1.lab", "SHA-1"),
        ("mta-sts testing.sts.lab", "testing"),
        ("bimi uncertified.bimi.lab", "certificate"),
    ];
    assert_all_end_with(WARNING, &commands).await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_failure_or_a_missing_record_ends_with_2() {
    let commands = [
        ("dns malware.records.lab --mode security", "blocked"),
        ("dns-all nothing.records.lab", "does not exist"),
        ("dnsbl 198.51.100.66", "Listed for the lab's sake"),
        ("reverse-dns 198.51.100.26", "mx.perfect.lab"),
        ("bot 198.51.100.41 --user-agent SearchBot", "unconfirmed"),
        ("validate unsigned.lab", "missing"),
        ("spf perfect.lab --ip 198.51.100.66", "-all"),
        ("dkim rsa512.dkim.lab", "512"),
        ("dmarc twice.dmarc.lab", "p=none"),
        ("dnssec expired.lab", "2020-02-01"),
        ("mta-sts expired.sts.lab", "expired"),
        ("tls-rpt unsigned.lab", "missing"),
        ("bimi scripted.bimi.lab", "script"),
        ("headers bad.web.lab", "unsafe-inline"),
    ];
    assert_all_end_with(CRITICAL, &commands).await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_report_with_a_gap_ends_with_3() {
    let commands = [
        ("whoami 203.0.113.5", "SERVFAIL"),
        ("spf unreachable.spf.lab", "SERVFAIL"),
        ("spf unreachable.spf.lab --ip 198.51.100.66", "temperror"),
        ("validate www.lame.lab", "SERVFAIL"),
        ("validate unreachable.tls-rpt.lab --checks spf,tls-rpt", "SERVFAIL"),
    ];
    assert_all_end_with(UNKNOWN, &commands).await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_check_that_cannot_be_made_ends_with_3_and_says_why() {
    let program = program().await;
    let of_names =
        "dns dns-all dnsbl reverse-dns abuse spf dkim dmarc dnssec mta-sts tls-rpt bimi headers";
    let of_names = of_names.split(' ').map(|name| format!("tool {name} www.lame.lab"));
    let of_addresses = ["bot", "asn"].map(|name| format!("tool {name} 203.0.113.5"));
    for command in of_names.chain(of_addresses) {
        let text = program.run(&command);
        assert_eq!((text.code, text.stdout.as_str()), (Some(UNKNOWN), ""), "{command}");
        assert!(text.stderr.contains("SERVFAIL"), "{command}: {text:?}");

        let json = program.run(&format!("{command} --json"));
        assert_eq!(json.code, Some(UNKNOWN), "{command}");
        let expected = json!({"error": {"code": "dns_lookup_failed"}});
        assert_holds(&serde_json::from_str(&json.stdout).unwrap(), &expected);
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_mistyped_command_is_unknown_to_a_monitor_and_not_critical() {
    let program = program().await;
    for command in ["tool spf", "tool spf perfect.lab --colour", "tool spf not..a.domain"] {
        assert_eq!(program.run(command).code, Some(UNKNOWN), "{command}");
    }
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn an_alias_is_named_once_and_not_for_every_type() {
    let text = program().await.ok("tool dns-all alias.records.lab");
    assert_eq!(text.matches("via records.lab").count(), 1, "{text}");
}
