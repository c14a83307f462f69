//! What all pages of diagnostics share: the form, the budget and the cache. The lab tests their
//! results.

use repute_net::testing::{DnsServer, Zone};
use repute_tools::DIAGNOSTICS;
use reqwest::Method;
use serde_json::{Value, json};

use super::{assert_shows, open};
use crate::harness::{Answer, App};

async fn start() -> (App, DnsServer) {
    let record = "v=TLSRPTv1; rua=mailto:tls@example.org";
    let dns = Zone::default().with_text("_smtp._tls.example.org", record).serve().await;
    let resolver = dns.address.to_string();
    let flags = [
        ("tools.resolver", resolver.as_str()),
        ("tools.dns_timeout", "10m"),
        ("tools.timeout", "10m"),
        ("quotas.tools", "3"),
    ];
    (App::start_with(&flags).await, dns)
}

async fn ask_api(app: &App, domain: &str) -> Answer {
    let request = app.anonymous().raw(Method::POST, "/wp-json/tools/v1/security/tls-rpt");
    Answer::to(request.json(&json!({"domain": domain}))).await
}

#[tokio::test]
async fn every_diagnostic_has_a_form_with_all_its_parameters_that_costs_nothing_to_open() {
    let (app, dns) = start().await;
    let index = open(&app, "/tools").await;
    for diagnostic in &DIAGNOSTICS {
        let path = format!("/tools/{}", diagnostic.name);
        assert_shows(&index, 200, &[&format!("href=\"{path}")]);
        let page = open(&app, &format!("{path}?domain=+&utm_source=mail")).await;
        assert_shows(&page, 200, &["3 of 3", &format!("/wp-json/tools/v1{}", diagnostic.path)]);
        if !diagnostic.is_about_the_caller() {
            for field in (diagnostic.parameters)().fields() {
                assert_shows(&page, 200, &[&format!("name=\"{field}\"")]);
            }
        }
    }
    assert!(dns.questions().is_empty());
    for path in ["/tools/nothing", "/tools/%ff"] {
        assert_shows(&open(&app, path).await, 404, &["There is no such page"]);
    }
}

#[tokio::test]
async fn the_pages_and_the_api_share_one_budget_and_one_cache() {
    let (app, dns) = start().await;
    let page = "/tools/tls-rpt?domain=Example.ORG.";
    assert_shows(&open(&app, page).await, 200, &["mailto:tls@example.org", "2 of 3"]);
    let asked = dns.questions().len();
    assert_eq!(ask_api(&app, "example.org").await.rate(), ["3", "2"]);
    assert_eq!(dns.questions().len(), asked);

    assert_eq!(ask_api(&app, "other.example").await.rate(), ["3", "1"]);
    assert_shows(&open(&app, "/tools/tls-rpt?domain=other.example").await, 200, &["1 of 3"]);
    assert_shows(&open(&app, "/tools/tls-rpt?domain=a..b").await, 400, &["0 of 3"]);

    let refused = open(&app, "/tools/tls-rpt?domain=third.example").await;
    assert_shows(&refused, 429, &["You have used today", "value=\"third.example\""]);
    let from_api = ask_api(&app, "third.example").await;
    assert_eq!(refused.header("retry-after"), from_api.header("retry-after"));
    assert_shows(&open(&app, page).await, 200, &["mailto:tls@example.org"]);
}

#[tokio::test]
async fn a_bad_option_is_unfolded_with_its_cause_and_nothing_typed_is_lost() {
    let (app, _dns) = start().await;
    let page = open(&app, "/tools/validate?domain=example.org&checks=spf&selectors=%3Cb%3E").await;
    let kept = ["value=\"example.org\"", "value=\"spf\" checked", "value=\"&#60;b&#62;\""];
    assert_shows(&page, 400, &kept);
    assert_shows(&page, 400, &["<details open>", "name=\"selectors\" aria-invalid"]);
    assert!(!page.text.contains("<b>"));
}

#[tokio::test]
async fn nothing_in_a_link_breaks_out_of_the_quotes_of_the_curl_command() {
    let (app, _dns) = start().await;
    let page = open(&app, "/tools/dkim?domain=a'%0Ab%3Ci%3E&selectors=x&selectors=y&z=1").await;
    let command = page.text.split_once("curl ").unwrap().1.split_once("</code>").unwrap().0;
    let [_, _, _, body, ""] = Vec::from_iter(command.split("&#39;"))[..] else {
        panic!("{command}")
    };
    let body = body.replace("&#34;", "\"").replace("&#60;i&#62;", "[i]");
    assert_eq!(
        serde_json::from_str::<Value>(&body).unwrap(),
        json!({"domain": "a'\nb[i]", "selectors": ["x", "y"]})
    );
}
