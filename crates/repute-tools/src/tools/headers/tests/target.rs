use repute_net::http::{HttpError, Refusal, SafeUrl};
use repute_net::testing::Zone;
use serde_json::json;

use super::url;
use crate::testing::Bench;
use crate::tools::headers::HeadersCheck;
use crate::tools::headers::page::{Page, plain};
use crate::tools::headers::visit::blame;

#[test]
fn a_page_is_found_in_whatever_was_pasted() {
    for (pasted, canonical, over_http) in [
        ("Example.org", "example.org/", "http://example.org/"),
        ("ops@example.org", "example.org/", "http://example.org/"),
        ("bücher.example:80", "xn--bcher-kva.example:80/", "http://xn--bcher-kva.example/"),
        ("example.org/?to=http://a", "example.org/?to=http://a", "http://example.org/?to=http://a"),
        ("HTTPS://example.org:443/A#b", "https://example.org/A", "http://example.org/A"),
    ] {
        let page: Page = pasted.parse().unwrap();
        assert_eq!((page.to_string().as_str(), plain(&page.url).as_str()), (canonical, over_http));
    }
}

#[test]
fn what_the_rules_refuse_is_no_page() {
    let texts = "ftp://example.org example.org:8443 https://me:pw@example.org http://10.0.0.1/ \
        127.1 [::1] localhost https:// javascript:alert(1)";
    for text in texts.split_whitespace() {
        assert!(text.parse::<Page>().is_err(), "{text}");
    }
}

#[test]
fn a_refusal_on_any_hop_is_the_fault_of_the_parameter() {
    let url = || SafeUrl::new(&url("https://example.org/"));
    for (error, code) in [
        (HttpError::Refused { url: url(), refusal: Refusal::Port }, "rest_invalid_param"),
        (HttpError::TooManyRedirects { url: url(), most: 3 }, "rest_invalid_param"),
        (HttpError::InvalidRedirect(url()), "rest_invalid_param"),
        (HttpError::Tls { url: url(), cause: "expired".into() }, "fetch_failed"),
    ] {
        assert_eq!(blame(error.into()).code(), code);
    }
}

#[tokio::test]
async fn a_host_without_an_address_is_a_bad_parameter_and_a_failed_look_up_is_not() {
    let bench = Bench::new(Zone::default().failing("down.example", None)).await;
    let error = async |url: &str| bench.run::<HeadersCheck>(json!({"url": url})).await.unwrap_err();
    for url in ["none.example", "http://none.example"] {
        let message = error(url).await.to_string();
        assert_eq!(message, "Invalid parameter 'url': none.example has no address.");
    }
    assert_eq!(error("down.example").await.code(), "dns_lookup_failed");
}
