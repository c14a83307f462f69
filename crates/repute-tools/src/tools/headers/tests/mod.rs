//! The guard lets no test fetch from loopback, so the replies here are made up.

mod ratings;
mod target;

use std::io::ErrorKind;

use proptest::prelude::*;
use repute_core::testing::seeded;
use repute_net::http::{HeaderMap, HttpError, Redirect, SafeUrl, StatusCode, TransportFault, Url};
use repute_net::testing::Zone;

use super::HeadersReport;
use super::grade::{grade, letter, score};
use super::meta::Meta;
use super::page::Page;
use super::visit::{PlainRoute, Reply, Visit, follow_plain};
use crate::testing::{Bench, codes, described};
use crate::{Condition, Report, Status, ToolError};

const CSP: &str = "content-security-policy";
const HSTS: &str = "strict-transport-security";
const SOUND: [(&str, &str); 3] = [
    (CSP, "default-src 'none'; frame-ancestors 'none'"),
    (HSTS, "max-age=31536000"),
    ("x-content-type-options", "nosniff"),
];

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn header_map(headers: &[(&'static str, &str)]) -> HeaderMap {
    let mut map = HeaderMap::new();
    for (name, value) in headers {
        map.append(*name, value.as_bytes().try_into().unwrap());
    }
    map
}

/// A site that redirects plain http as it should.
fn visit(headers: &[(&'static str, &str)]) -> Visit {
    let from = url("http://example.org/");
    let reply = Reply {
        url: url("https://example.org/"),
        status: StatusCode::OK,
        headers: header_map(headers),
        redirects: vec![Redirect { from, status: StatusCode::FOUND, headers: HeaderMap::new() }],
        html: String::new(),
        broke_off: false,
    };
    Visit::over_http(reply, None)
}

fn points(report: &HeadersReport, name: &str) -> i8 {
    report.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name)).unwrap().rating.points
}

#[test]
fn a_report_reads_well() {
    let report = grade(&visit(&[
        (CSP, "default-src 'self'; script-src 'self' 'unsafe-eval'"),
        (HSTS, "max-age=86400"),
        ("x-frame-options", "DENY"),
        ("set-cookie", "theme=dark; Path=/; Secure"),
        ("permissions-policy", "camera=()"),
    ]));
    insta::assert_snapshot!(described(&report.unwrap()));
}

#[test]
fn bonuses_count_only_from_ninety() {
    assert_eq!(score([-10, 5, 10].into_iter()), (105, true));
    assert_eq!(score([-10, -5, 10].into_iter()), (85, false));
    assert_eq!(score([-40, -40, -25].into_iter()), (0, false));
    assert_eq!([100, 99, 85, 84, 45, 25, 24].map(letter), ["A+", "A", "A-", "B+", "C-", "D-", "F"]);

    let outcome = |report: HeadersReport| (report.score, report.grade, report.condition());
    assert_eq!(outcome(grade(&visit(&SOUND)).unwrap()), (115, "A+", Condition::Ok));
    assert_eq!(outcome(grade(&visit(&[])).unwrap()), (30, "D", Condition::Critical));
}

#[test]
fn an_error_page_is_not_graded() {
    for (status, is_graded) in [(304, true), (401, true), (403, true), (404, false), (503, false)] {
        let mut visit = visit(&SOUND);
        visit.reply.status = StatusCode::from_u16(status).unwrap();
        assert_eq!(grade(&visit).is_ok(), is_graded, "{status}");
    }
}

#[test]
fn no_cookie_value_is_echoed() {
    let mut visit = visit(&[("set-cookie", "id=secret; Note=secret"), ("set-cookie", "secret")]);
    visit.reply.url = url("https://example.org/home;jsessionid=secret?id=secret");
    visit.reply.redirects.push(Redirect {
        from: url("https://example.org/"),
        status: StatusCode::FOUND,
        headers: header_map(&[("set-cookie", "JSESSIONID=secret; Secure")]),
    });
    let report = grade(&visit).unwrap();
    let json = serde_json::to_string(&report).unwrap();
    assert!(
        json.contains("JSESSIONID; Secure, id, (unnamed)") && !json.contains("secret"),
        "{json}"
    );
    assert_eq!(points(&report, "set-cookie"), -30);
}

#[test]
fn the_first_hop_from_plain_http_must_be_to_https_on_the_same_host() {
    for (route, expected) in [
        ("https://example.org/x", 0),
        ("https://www.example.org/", -5),
        ("http://www.example.org/ https://www.example.org/", -10),
        ("http://www.example.org/", -20),
        ("", -20),
    ] {
        let urls = ["http://example.org/"].into_iter().chain(route.split_whitespace()).map(url);
        let plain = PlainRoute { urls: urls.collect(), failure: None };
        let report = grade(&Visit { plain, ..visit(&SOUND) }).unwrap();
        assert_eq!(report.plain_http.rating.points, expected, "{route}");
    }
}

#[tokio::test]
async fn plain_http_that_goes_astray_is_a_finding_and_the_page_is_graded() {
    let (bench, start) = (Bench::new(Zone::default()).await, url("http://none.example:8080/"));
    let other_port = follow_plain(&bench.probe(), &start).await;
    let endless = HttpError::TooManyRedirects { url: SafeUrl::new(&start), most: 3 };
    for plain in [other_port, PlainRoute { urls: vec![start; 4], failure: Some(endless.into()) }] {
        let report = grade(&Visit { plain, ..visit(&SOUND) }).unwrap();
        assert_eq!(
            (codes(&report.findings), report.score),
            (vec!["headers_plain_http_astray"], 80)
        );
    }
}

fn failure(at: &str, kind: ErrorKind) -> HttpError {
    let cause = TransportFault { kind, message: "refused".into() };
    HttpError::Transport { url: SafeUrl::new(&url(at)), cause }
}

#[test]
fn a_closed_port_80_is_fine_and_a_silent_one_unknown() {
    for (cause, expected) in [
        (ErrorKind::ConnectionRefused, (Status::Pass, Condition::Ok)),
        (ErrorKind::TimedOut, (Status::Error, Condition::Unknown)),
    ] {
        let start = "http://example.org/";
        let failure = Some(ToolError::Http(failure(start, cause)));
        let plain = PlainRoute { urls: vec![url(start)], failure };
        let report = grade(&Visit { plain, ..visit(&SOUND) }).unwrap();
        assert_eq!((report.plain_http.rating.status, report.condition()), expected);
    }
}

#[test]
fn hsts_counts_only_over_https() {
    let reply = Reply { url: url("http://example.org/"), redirects: vec![], ..visit(&SOUND).reply };
    let cause = failure("https://example.org/", ErrorKind::ConnectionRefused);
    let report = grade(&Visit::over_http(reply, Some(cause))).unwrap();
    assert_eq!((points(&report, HSTS), report.plain_http.rating.points), (-20, -20));
    assert_eq!(codes(&report.findings), ["headers_https_failed"]);
}

#[test]
fn policies_in_the_head_of_the_page_count() {
    let html = r#"<!doctype html><head><!-- <meta name=referrer content=origin> -->
        <META content="default-src &#39;self&#39;; frame-ancestors 'none'"
              HTTP-EQUIV = Content-Security-Policy /><meta name='referrer' content=no-referrer>
        <script>if (a<b) write("<meta name=referrer content=origin>")</script>
        <body><meta name=referrer content=origin>"#;
    let mut visit = visit(&[("referrer-policy", "unsafe-url")]);
    visit.reply.html = html.into();
    let report = grade(&visit).unwrap();
    let names = [CSP, "referrer-policy", "x-frame-options"];
    assert_eq!(names.map(|name| points(&report, name)), [5, 5, -20]);
    assert_eq!(Meta::parse("<meta name=referrer content='no-ref"), Meta::default());
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_reply_can_be_graded(
        value in r#"(max-age|default-src|'none'|Secure|[=;, "é]|[0-9]{1,30}|\PC){0,12}"#,
        html in r#"(<meta |<script|<!--|name=referrer|content|[<>='"/ é]|(?s:.)){0,16}"#,
    ) {
        let _ = value.parse::<Page>();
        let names = [CSP, HSTS, "x-frame-options", "x-content-type-options", "referrer-policy",
            "set-cookie", "cross-origin-opener-policy"];
        let mut visit = visit(&names.map(|name| (name, value.as_str())));
        visit.reply.html = html;
        let report = grade(&visit).unwrap();
        prop_assert!(report.headers.iter().all(|it| it.rating.points >= 0 || it.rating.fix.is_some()));
    }
}
