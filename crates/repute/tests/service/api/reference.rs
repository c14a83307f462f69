use reqwest::Method;

use crate::harness::{Answer, App};

/// Any change to the contract shows here, for review.
#[tokio::test]
async fn the_openapi_document_is_as_reviewed() {
    insta::assert_json_snapshot!(App::start().await.anonymous().get("/openapi.json").await.json());
}

#[tokio::test]
async fn the_reference_page_loads_everything_from_the_service() {
    let app = App::start().await;
    let get = async |path: &str| Answer::to(app.anonymous().raw(Method::GET, path)).await;
    let page = get("/docs/api").await;
    assert!(page.header("content-security-policy").starts_with("default-src 'self'"));

    let links = Vec::from_iter(page.text.split('"').filter(|part| part.starts_with('/')));
    assert!(links.contains(&"/api/v2/openapi.json") && links.contains(&"/docs/api/start.js"));
    for link in links {
        assert_eq!(get(link).await.status, 200, "{link}");
    }
}
