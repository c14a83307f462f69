use super::{CSP, HSTS, grade, points, visit};

/// Each case is the header's lines, separated by `|`, and its points.
fn assert_points(name: &'static str, beside: &[(&'static str, &str)], cases: &[(&str, i8)]) {
    for (lines, expected) in cases {
        let lines = lines.split('|').filter(|line| !line.is_empty());
        let headers = Vec::from_iter(lines.map(|line| (name, line)).chain(beside.iter().copied()));
        assert_eq!(points(&grade(&visit(&headers)).unwrap(), name), *expected, "{headers:?}");
    }
}

#[test]
fn a_content_security_policy_is_as_good_as_its_worst_weakness() {
    let cases = [
        ("", -25),
        ("nonsense", -25),
        ("upgrade-insecure-requests", -20),
        ("default-src 'self' 'unsafe-inline' 'unsafe-eval'", -20),
        ("default-src 'self'; script-src-attr 'unsafe-inline'", -20),
        ("default-src 'none'; script-src https:", -20),
        ("default-src 'self' http://cdn.example", -20),
        ("default-src 'self' 'unsafe-eval'", -10),
        ("default-src 'self'; style-src 'unsafe-inline'", 0),
        ("Default-Src 'SELF'; default-src *", 5),
        ("default-src 'self' 'unsafe-inline' 'nonce-abc'", 5),
        ("default-src 'self' 'unsafe-inline' 'sha256-abc='", 5),
        ("default-src 'self'; script-src 'nonce-a' 'strict-dynamic' https: http:", 5),
        ("default-src 'none'; script-src 'self'", 10),
        ("default-src * 'unsafe-inline'|default-src 'self'", 5),
        ("frame-ancestors 'none', default-src 'self' 'unsafe-eval'", -10),
    ];
    assert_points(CSP, &[], &cases);
    let report_only = ("content-security-policy-report-only", "default-src 'none'");
    assert_points(CSP, &[report_only], &[("", -25), ("default-src 'self'", 5)]);
}

#[test]
fn hsts_must_be_single_and_last_half_a_year() {
    let cases = [
        ("", -20),
        ("includeSubDomains", -20),
        ("max-age=soon", -20),
        ("max-age=31536000; max-age=31536000", -20),
        ("max-age=31536000; preload|max-age=31536000", -20),
        ("max-age=0", -10),
        ("max-age=15551999", -10),
        ("Max-Age=\"15552000\";", 0),
        ("max-age=99999999999999999999999; preload", 0),
        ("max-age=31536000; includeSubDomains; preload", 5),
    ];
    assert_points(HSTS, &[], &cases);
}

#[test]
fn frame_ancestors_overrides_x_frame_options() {
    let name = "x-frame-options";
    let cases = [
        ("", -20),
        ("ALLOWALL", -20),
        ("DENY|ALLOWALL", -20),
        ("ALLOW-FROM https://a.example", 0),
        ("deny", 5),
        ("SAMEORIGIN|sameorigin", 5),
    ];
    assert_points(name, &[], &cases);
    assert_points(name, &[(CSP, "frame-ancestors 'self'")], &[("", 5), ("ALLOWALL", 5)]);
    assert_points(name, &[(CSP, "frame-ancestors *")], &[("DENY", 0)]);
}

#[test]
fn the_last_known_referrer_policy_wins() {
    let cases = [
        ("", 0),
        ("unsafe-url, same-origin, future", 5),
        ("no-referrer|origin", -5),
        ("future", -5),
    ];
    assert_points("referrer-policy", &[], &cases);
}

#[test]
fn one_word_headers_need_their_word() {
    assert_points("x-content-type-options", &[], &[("", -5), ("sniff", -5), ("NoSniff", 0)]);
    let cases = [("", 0), ("unsafe-none", 0), ("same-origin; report-to=\"a\"", 10), ("yes", -5)];
    assert_points("cross-origin-opener-policy", &[], &cases);
    assert_points("cross-origin-embedder-policy", &[], &[("credentialless", 10), ("yes", -5)]);
    assert_points("cross-origin-resource-policy", &[], &[("same-site", 10), ("cross-origin", 0)]);
    assert_points("x-xss-protection", &[], &[("1; mode=block", 0)]);
}

#[test]
fn the_worst_cookie_counts_and_hsts_softens_it() {
    let cases = [
        ("", 0),
        ("a=1; secure|PHPSESSID=1; Secure; HttpOnly", 0),
        ("a=Secure; Path=/secure", -20),
        ("a=1|session=1; Secure", -30),
        ("login=1", -40),
    ];
    assert_points("set-cookie", &[], &cases);
    let cases = [("a=1", -5), ("session=1; HttpOnly", -10), ("session=1", -30)];
    assert_points("set-cookie", &[(HSTS, "max-age=31536000")], &cases);
}
