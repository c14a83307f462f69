//! From what a visit saw to a report, with its score and grade.

use itertools::Itertools;
use repute_core::text::cut;

use super::cookies::{self, Cookie};
use super::csp::{self, Policy, Sent};
use super::meta::Meta;
use super::page::{is_https, shown};
use super::visit::{Reply, Visit};
use super::{HeadersHeader, HeadersPlainHttp, HeadersRating, HeadersRedirect, HeadersReport};
use super::{policies, transport};
use crate::{Findings, Status, ToolError};

const MOST_VALUE_BYTES: usize = 4_096;

/// Bonuses count only if the penalties leave this much.
const BONUS_FLOOR: i32 = 90;

/// The least score for each grade above F.
const GRADES: [(u8, &str); 12] = [
    (100, "A+"),
    (90, "A"),
    (85, "A-"),
    (80, "B+"),
    (70, "B"),
    (65, "B-"),
    (60, "C+"),
    (50, "C"),
    (45, "C-"),
    (40, "D+"),
    (30, "D"),
    (25, "D-"),
];

pub(super) fn grade(visit: &Visit) -> Result<HeadersReport, ToolError> {
    let Visit { reply, plain, https_failure } = visit;
    if !matches!(reply.status.as_u16(), 200..=399 | 401 | 403) {
        let first = https_failure.as_ref().map(|it| format!("{it}; ")).unwrap_or_default();
        return Err(ToolError::Upstream(format!(
            "{first}{} answered {}, and an error page is not graded",
            shown(&reply.url),
            reply.status
        )));
    }
    let headers = rate_headers(reply);
    let plain_http = HeadersPlainHttp {
        route: plain.urls.iter().map(shown).collect(),
        rating: transport::rate_plain(plain, is_https(&reply.url)),
    };
    let ratings = headers.iter().map(|header| &header.rating).chain([&plain_http.rating]);
    let (score, bonuses_count) = score(ratings.map(|rating| rating.points));

    let targets = reply.redirects.iter().map(|hop| &hop.from).chain([&reply.url]).skip(1);
    let redirects = reply.redirects.iter().zip(targets).map(|(hop, to)| HeadersRedirect {
        from: shown(&hop.from),
        status_code: hop.status.as_u16(),
        to: shown(to),
    });
    Ok(HeadersReport {
        url: shown(reply.redirects.first().map_or(&reply.url, |hop| &hop.from)),
        final_url: shown(&reply.url),
        status_code: reply.status.as_u16(),
        grade: letter(score),
        score,
        bonuses_count,
        redirects: redirects.collect(),
        headers,
        plain_http,
        findings: caveats(visit),
    })
}

/// Also says whether the bonuses count.
pub(super) fn score(points: impl Iterator<Item = i8>) -> (u8, bool) {
    let (penalties, bonuses) = points.map(i32::from).partition::<Vec<_>, _>(|it| *it < 0);
    let base = 100 + penalties.iter().sum::<i32>();
    let bonuses_count = base >= BONUS_FLOOR;
    let score = if bonuses_count { base + bonuses.iter().sum::<i32>() } else { base };
    (u8::try_from(score).unwrap_or(0), bonuses_count)
}

pub(super) fn letter(score: u8) -> &'static str {
    GRADES.iter().find(|(least, _)| score >= *least).map_or("F", |(_, letter)| letter)
}

fn rate_headers(reply: &Reply) -> Vec<HeadersHeader> {
    let over_https = is_https(&reply.url);
    let meta = Meta::parse(&reply.html);
    let row = |name, value: Option<String>, rate: &dyn Fn(Option<&str>) -> HeadersRating| {
        let rating = rate(value.as_deref());
        HeadersHeader { name, value: value.map(|it| cut(&it, MOST_VALUE_BYTES).into()), rating }
    };
    let plain_row = |name, rate: &dyn Fn(Option<&str>) -> _| row(name, reply.header(name), rate);
    let row_with_meta = |name, meta: &[String], rate: &dyn Fn(Option<&str>) -> _| {
        let values = reply.header(name).into_iter().chain(meta.iter().cloned());
        row(name, values.reduce(|joined, value| format!("{joined}, {value}")), rate)
    };

    let report_only = reply.header("Content-Security-Policy-Report-Only").is_some();
    let policies_in = |value: Option<&str>| Policy::parse_all(value.unwrap_or_default());
    // Browsers ignore `frame-ancestors` in a `<meta>` element.
    let framing = policies_in(reply.header("Content-Security-Policy").as_deref());
    let hsts = plain_row("Strict-Transport-Security", &|it| transport::rate_hsts(it, over_https));
    let has_hsts = hsts.rating.status == Status::Pass;
    let cookies = Vec::from_iter(reply.cookies().map(|line| Cookie::parse(&line)));
    let cookie_names = (!cookies.is_empty()).then(|| cookies.iter().join(", "));

    let mut rows = vec![
        row_with_meta("Content-Security-Policy", &meta.security_policies, &|it| {
            csp::rate(&policies_in(it), Sent { enforcing: it.is_some(), report_only }, over_https)
        }),
        hsts,
        plain_row("X-Frame-Options", &|it| policies::rate_framing(it, &framing)),
        plain_row("X-Content-Type-Options", &policies::rate_sniffing),
        row_with_meta("Referrer-Policy", meta.referrer.as_slice(), &policies::rate_referrer),
        row("Set-Cookie", cookie_names, &|_| cookies::rate(&cookies, has_hsts)),
    ];
    rows.extend(policies::ISOLATION.map(|header| plain_row(header.name, &|it| header.rate(it))));
    let unscored = ["Permissions-Policy", "X-XSS-Protection"]
        .map(|name| plain_row(name, &|_| HeadersRating::pass(0, "The header is not scored.")));
    rows.extend(unscored.into_iter().filter(|row| row.value.is_some()));
    rows
}

/// What the reader must know about the reply that was graded.
fn caveats(Visit { reply, plain, https_failure }: &Visit) -> Findings {
    let mut findings = Findings::default();
    if let Some(failure) = https_failure {
        findings.warn(
            "headers_https_failed",
            format!("The check began with plain http, because https failed: {failure}."),
            "Serve the site on port 443, with a valid certificate.",
        );
    }
    if let Some(rule) = plain.broken_rule() {
        findings.warn(
            "headers_plain_http_astray",
            format!("Plain http was not followed to its end: {rule}."),
            "Let port 80 redirect straight to https.",
        );
    }
    if reply.status.is_client_error() {
        let message = format!("The answer was {}. Visitors may get other headers.", reply.status);
        findings.info("headers_access_denied", message);
    }
    if reply.broke_off {
        let message = "The page broke off, so a policy in a <meta> element may have been missed.";
        findings.info("headers_body_broke_off", message);
    }
    findings
}
