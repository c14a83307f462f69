use hickory_proto::rr::RecordType::{A, PTR};
use proptest::prelude::*;
use repute_core::Period;
use repute_core::testing::{address, seeded};
use repute_net::testing::Zone;
use serde_json::json;

use super::*;
use crate::testing::{Bench, codes, described};
use crate::tools::address_fixtures::{Site, file, geo};
use crate::{Condition, Domain, Report, Settings};

const CRAWLERS: &str = r#"crawler = [
    { name = "NameBot", operator = "N", tokens = ["NameBot"], reverse_dns = ["bot.example"] },
    { name = "BothBot", operator = "B", tokens = ["BothBot"], reverse_dns = ["both.example"], ranges = ["SITE/both"] },
    { name = "ListBot", operator = "L", tokens = ["ListBot"], ranges = ["SITE/list"] },
    { name = "NetBot", operator = "M", tokens = ["NetBot"], as_numbers = [64500] },
    { name = "ShyBot", operator = "S", tokens = ["ShyBot"] },
]"#;
const LIST: &str =
    r#"{"prefixes": [{"ipv4Prefix": "203.0.113.0/28"}, {"ipv6Prefix": "3fff::/64", "x": 1}]}"#;
const IP: &str = "198.51.100.7";
const REVERSE: &str = "7.100.51.198.in-addr.arpa";

async fn bench(zone: Zone) -> (Bench, Site) {
    let site = Site::start(LIST).await;
    let crawlers = file(&CRAWLERS.replace("SITE", &site.url));
    let mut bench = Bench::with(zone, |settings| {
        settings.crawlers_file = crawlers.path().into();
        settings.asn_zone.clear();
    })
    .await;
    bench.surroundings.geo = geo();
    (bench, site)
}

fn named(host: &str) -> Zone {
    Zone::default().with(REVERSE, PTR, &format!("{host}.")).with(host, A, IP)
}

async fn verify(bench: &Bench, ip: &str, user_agent: &str) -> Result<BotReport, ToolError> {
    bench.run::<BotVerify>(json!({"ip": ip, "user_agent": user_agent})).await
}

/// The verdict and the method, or the error's code.
async fn outcome(bench: &Bench, ip: &str, user_agent: &str) -> String {
    match verify(bench, ip, user_agent).await {
        Ok(report) => format!("{} {}", report.verdict, report.method),
        Err(error) => error.code().into(),
    }
}

#[tokio::test]
async fn a_name_proves_a_crawler_only_if_it_fits_and_leads_back() {
    for (zone, expected) in [
        (named("Crawl.Bot.example"), "confirmed reverse_dns"),
        (named("z.bot.example").with(REVERSE, PTR, "a.bot.example."), "confirmed reverse_dns"),
        (named("crawl.robot.example"), "unconfirmed reverse_dns"),
        (named("bot.example.evil.example"), "unconfirmed reverse_dns"),
        (named("evil.example").with(REVERSE, PTR, "a.bot.example."), "unconfirmed reverse_dns"),
        (named("evil.example").failing("evil.example", None), "unconfirmed reverse_dns"),
        (Zone::default(), "unconfirmed reverse_dns"),
        (named("a.bot.example").failing("a.bot.example", None), "dns_lookup_failed"),
        (Zone::default().failing(REVERSE, None), "dns_lookup_failed"),
    ] {
        let (bench, _site) = bench(zone.clone()).await;
        assert_eq!(outcome(&bench, IP, "x (namebot/1.0)").await, expected, "{zone:?}");
    }
}

#[tokio::test]
async fn each_operator_has_its_method() {
    let (bench, site) =
        bench(named("a.both.example").failing("1.113.0.203.in-addr.arpa", None)).await;
    assert_eq!(outcome(&bench, IP, "BothBot").await, "confirmed reverse_dns");
    assert!(site.requests().is_empty());
    for (ip, user_agent, expected) in [
        ("203.0.113.1", "BothBot", "confirmed published_ranges"),
        ("3fff::1", "ListBot", "confirmed published_ranges"),
        ("203.0.113.16", "ListBot", "unconfirmed published_ranges"),
        ("192.0.2.1", "NetBot", "confirmed as_number"),
        (IP, "NetBot", "unconfirmed as_number"),
        (IP, "ShyBot", "unattributable none"),
        ("10.0.0.1", "NameBot", "rest_invalid_param"),
        (IP, &"é".repeat(513), "rest_invalid_param"),
        (IP, &"é".repeat(512), "confirmed reverse_dns"),
    ] {
        assert_eq!(outcome(&bench, ip, user_agent).await, expected, "{ip} {user_agent}");
    }
    assert_eq!(site.requests(), ["/both", "/list"]);
}

#[tokio::test]
async fn a_missing_list_accuses_nobody_and_the_last_good_one_survives() {
    let (mut bench, site) = bench(Zone::default()).await;
    let confirmed = "confirmed published_ranges";
    for (status, body, expected) in [
        (503, LIST, "fetch_failed"),
        (200, r#"{"prefixes": []}"#, "upstream_failed"),
        (200, LIST, confirmed),
        (503, "", confirmed),
        (200, r#"{"prefixes": []}"#, confirmed),
        (200, &LIST.replace("113.0", "113.16"), "unconfirmed reverse_dns"),
    ] {
        site.answer(status, body);
        bench.surroundings.now = bench.surroundings.now.plus(Period::DAY);
        assert_eq!(outcome(&bench, "203.0.113.1", "BothBot").await, expected, "{status} {body}");
    }
}

#[tokio::test]
async fn without_a_claim_the_crawler_is_found() {
    let (bench, site) =
        bench(named("a.bot.example").failing("99.113.0.203.in-addr.arpa", None)).await;
    site.answer(503, "");
    let report = verify(&bench, "203.0.113.1", "").await.unwrap();
    assert_eq!(
        (codes(&report.findings), report.condition()),
        (vec!["could_not_check"], Condition::Unknown)
    );

    site.answer(200, LIST);
    for (ip, name) in [(IP, "NameBot"), ("203.0.113.1", "ListBot"), ("192.0.2.1", "NetBot")] {
        let report = verify(&bench, ip, "").await.unwrap();
        assert_eq!(
            (report.verdict, report.crawler.unwrap().name),
            (BotVerdict::Confirmed, name.into())
        );
    }
    assert_eq!(outcome(&bench, "203.0.113.98", "Firefox").await, "unattributable none");
    assert_eq!(outcome(&bench, "203.0.113.99", "").await, "dns_lookup_failed");
}

#[tokio::test]
async fn a_forged_name_is_explained() {
    let (bench, _site) = bench(Zone::default().with(REVERSE, PTR, "crawl.bot.example.")).await;
    insta::assert_snapshot!(described(&verify(&bench, IP, "NameBot").await.unwrap()));
}

#[test]
fn the_built_in_crawlers_avoid_the_known_traps() {
    let crawlers = Crawlers::load("".as_ref()).unwrap();
    let claimed = |text| crawlers.claimed_by(text).map(|crawler| crawler.name.as_str());
    assert_eq!(claimed("(KHTML, like Gecko; compatible; Googlebot-Image/1.0)"), Some("Googlebot"));
    assert_eq!(claimed("Google-Extended"), Some("Googlebot"));
    assert_eq!(claimed("(YandexImages/3.0; +http://yandex.com/bots)"), Some("YandexBot"));
    assert_eq!(claimed("Reader/1.0 (like FeedFetcher-Google)"), None);

    let first_with = |host| {
        let host = Domain::exact(host).unwrap();
        let fits =
            |crawler: &&Crawler| crawler.reverse_dns.iter().any(|pattern| pattern.covers(&host));
        crawlers.all.iter().find(fits).map(|crawler| crawler.name.as_str())
    };
    assert_eq!(first_with("1.2.0.192.bc.googleusercontent.com"), None);
    assert_eq!(first_with("mail-a.google.com"), None);
    assert_eq!(first_with("a.gae.googleusercontent.com"), Some("Google's user-triggered fetchers"));
    assert_eq!(
        first_with("rate-limited-proxy-192-0-2-1.google.com"),
        Some("Google's special crawlers")
    );

    let proofs = crawlers.all.iter().flat_map(identifying_proofs);
    let fetches = proofs.filter(|(_, proof)| matches!(proof, Proof::List(_))).count();
    assert!(fetches <= Settings::default().most_fetches as usize);
}

#[test]
fn a_list_is_found_inside_a_page_and_cannot_cover_everyone() {
    let page = r#"<p>See "prefixes".</p><pre>{&quot;prefixes&quot; : [
        {&quot;ipv4Prefix&quot;: &quot;192.0.2.7&quot;}, {"ipv4Prefix": "0.0.0.0/0"}, 7]}</pre>"#;
    let ranges = ranges::read(page.as_bytes()).unwrap();
    assert_eq!(["192.0.2.7", "192.0.2.8"].map(|ip| ranges.covers(address(ip))), [true, false]);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_list_causes_a_panic(
        text in r#"("prefixes":\[|\{"ipv4Prefix":"|192\.0\.2\.0|::|/24|"\}|\]|,|&quot;|(?s).){0,12}"#
    ) {
        let _ = ranges::read(text.as_bytes());
    }
}
