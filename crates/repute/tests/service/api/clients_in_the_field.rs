//! The requests of three existing clients, as they put them on the wire, and what each reads of
//! the answer. Full and Light are WordPress plugins, and Honeypot is a PHP application.

use repute_core::account::Role;
use serde_json::json;

use super::{ATTACKER, assert_fields};
use crate::harness::{Answer, App, Client, wire};

const FORM: &str = "Content-Type: application/x-www-form-urlencoded";

struct Site {
    app: App,
    member: Client,
}

impl Site {
    async fn new(role: Role, flags: &[(&str, &str)]) -> Self {
        let app = App::start_with(flags).await;
        Self { member: app.member(role).await, app }
    }

    async fn send(&self, call: &str, headers: &[&str], body: &str) -> Answer {
        let key = format!("X-Key: {}", self.member.key.as_deref().unwrap());
        wire::exchange(&self.app, call, &[&[key.as_str()], headers].concat(), body).await
    }

    async fn full(&self, call: &str, form: &str) -> Answer {
        let mut headers = vec![
            "User-Agent: full/2.1.45 (WordPress/6.8; https://shop.example)",
            "Accept: application/json",
            "X-Rip-Site: https://shop.example",
        ];
        headers.extend((!form.is_empty()).then_some(FORM));
        self.send(call, &headers, form).await
    }

    /// Light names a content type even where there is no body.
    async fn light(&self, call: &str, json: &str) -> Answer {
        let headers = [
            "User-Agent: light/1.3.5",
            "Accept: application/json",
            "Content-Type: application/json",
        ];
        self.send(call, &headers, json).await
    }

    async fn honeypot(&self, call: &str, form: &str) -> Answer {
        let headers =
            ["User-Agent: honeypot/1.3.1", "Accept: */*", "X-Honeypot-Version: 1.3.1", FORM];
        self.send(call, &headers, form).await
    }
}

#[tokio::test]
async fn full_checks_an_address_and_finds_every_field_in_the_type_it_reads() {
    let site = Site::new(Role::Free, &[]).await;
    site.app.accuse("2001:db8::7", 5).await;
    for (verbose, left) in [("false", "999"), ("true", "998")] {
        let call = format!("GET /check?ip=2001%3Adb8%3A%3A7&verbose={verbose}");
        let answer = site.full(&call, "").await;
        let read = json!({
            "abuseConfidencePercentage": 77,
            "isWhitelisted": false,
            "isTor": false,
            "countryCode": "JP",
            "asn": 64501,
            "totalReports": 5,
            "numDistinctUsers": 5,
            "isp": "Example Net JP",
            "lastReportedAt": "2026-06-01T12:00:00Z",
        });
        assert_fields(&answer.data(), read);
        assert_eq!(answer.rate(), ["1000", left]);
        // Full would replay a tagged answer, even to another key.
        assert!(!answer.headers.contains_key("ETag"));
    }
}

#[tokio::test]
async fn full_reports_with_a_form_and_gets_200_and_the_report_counter_also_for_a_repeat() {
    let site = Site::new(Role::Free, &[]).await;
    let form = "ip=203.0.113.7&categories=31%2C18&comment=Shop+%28https%3A%2F%2Fshop.example%29";
    for left in ["49", "48"] {
        let answer = site.full("POST /report", form).await;
        assert_eq!(answer.data()["categories"], json!([18, 31]));
        assert_eq!(answer.rate(), ["50", left]);
    }
    assert_eq!(site.app.stored_reports().await[0].comment, "Shop (https://shop.example)");
    site.full("POST /report", "ip=192.0.2.1&categories=18&comment=").await.data();
}

#[tokio::test]
async fn full_verifies_its_key_and_finds_that_it_may_report() {
    for (role, name, limit) in
        [(Role::Free, "ns_free", 50), (Role::Enterprise, "ns_enterprise", -1)]
    {
        let site = Site::new(role, &[("api.role_prefix", "ns")]).await;
        let key = site.full("GET /verify-key", "").await.data();
        assert_fields(&key, json!({"valid": true, "userRole": name, "keyName": "default"}));
        let limits = json!({
            "dailyReportLimit": limit,
            "remainingReports": limit,
            "dailyReportUsage": 0,
            "resetTime": "2026-06-02T00:00:00Z",
        });
        assert_fields(&key["limits"], limits);
        assert_fields(&key["features"], json!({"canCheck": true, "canReport": true}));
    }
}

#[tokio::test]
async fn full_finds_every_category_that_it_sends() {
    let site = Site::new(Role::Free, &[]).await;
    let categories = site.full("GET /categories", "").await.data();
    for id in [4, 12, 15, 18, 21, 31, 34, 55, 56, 57, 58] {
        assert!(categories.as_array().unwrap().iter().any(|category| category["id"] == id), "{id}");
    }
}

#[tokio::test]
async fn full_can_tell_a_spent_quota_from_a_bad_report() {
    let site = Site::new(Role::Free, &[("quotas.free.reports", "1")]).await;
    let seems_throttled = |answer: &Answer| {
        let message = answer.json()["message"].as_str().unwrap().to_lowercase();
        message.contains("rate limit") || message.contains("too many requests")
    };
    let bad = site.full("POST /report", "ip=10.0.0.1&categories=18&comment=").await;
    assert_eq!((bad.status, seems_throttled(&bad)), (400, false));

    site.full("POST /report", "ip=192.0.2.1&categories=18&comment=").await.data();
    let spent = site.full("POST /report", "ip=192.0.2.2&categories=18&comment=").await;
    assert_eq!((spent.status, seems_throttled(&spent)), (429, true));
    assert_eq!(spent.header("Retry-After"), "43200");
}

#[tokio::test]
async fn light_checks_with_bare_colons_and_lets_a_protected_address_in_by_its_score_alone() {
    let site = Site::new(Role::Free, &[]).await;
    site.app.accuse("2001:db8::7", 5).await;
    let score = async || {
        site.light("GET /check?ip=2001:db8::7", "").await.data()["abuseConfidencePercentage"].take()
    };
    assert_eq!(score().await, 77);
    site.app.protect("2001:db8::/64").await;
    assert_eq!(score().await, 0);
}

#[tokio::test]
async fn light_reports_with_a_comma_string_inside_json() {
    let site = Site::new(Role::Free, &[]).await;
    for (body, categories) in [
        (r#"{"ip":"203.0.113.7","categories":"18"}"#, json!([18])),
        (r#"{"ip":"192.0.2.1","categories":"31,18","comment":"\/wp-login.php"}"#, json!([18, 31])),
    ] {
        assert_eq!(site.light("POST /report", body).await.data()["categories"], categories);
    }
}

#[tokio::test]
async fn light_tells_a_key_by_the_status_alone() {
    let mut site = Site::new(Role::Free, &[]).await;
    assert_eq!(site.light("GET /verify-key", "").await.status, 200);
    site.member = site.member.with_key(&"0123456789abcdef".repeat(4));
    assert_eq!(site.light("GET /verify-key", "").await.status, 401);
}

#[tokio::test]
async fn the_echoes_of_both_plugins_succeed_and_weigh_nothing() {
    let site = Site::new(Role::Free, &[]).await;
    let form = "ip=203.0.113.7&categories=15%2C4&comment=Shop%3A+reputation_threat";
    site.full("POST /report", form).await.data();
    let json = r#"{"ip":"203.0.113.7","categories":"18","comment":"community confidence 87%"}"#;
    site.light("POST /report", json).await.data();

    let untouched = json!({"abuseConfidencePercentage": 0, "totalReports": 0});
    assert_fields(&site.member.check(ATTACKER).await, untouched);
}

#[tokio::test]
async fn honeypot_reports_its_joined_findings_without_limit() {
    let site = Site::new(Role::Honeypot, &[]).await;
    let form = "ip=203.0.113.7&categories=16%2C44%2C57\
        &comment=%5BSqlInjection%5D+UNION+SELECT+%7C+%5BXss%5D+%3Cscript%3E";
    let answer = site.honeypot("POST /report", form).await;
    assert_eq!((answer.status, answer.rate()), (200, ["unlimited"; 2]));
    let stored = site.app.stored_reports().await.remove(0);
    assert_eq!(stored.comment, "[SqlInjection] UNION SELECT | [Xss] <script>");
}

#[tokio::test]
async fn honeypots_self_test_gets_a_status_that_it_accepts() {
    let site = Site::new(Role::Honeypot, &[]).await;
    let answer = site.honeypot("HEAD /report", "").await;
    assert_eq!((answer.status, answer.text.as_str()), (405, ""));
}
