//! The reference pages, where a reader can try calls. All of it is served from the binary.

use axum::Router;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, Redirect};
use axum::routing::{MethodRouter, get};
use swagger_ui_dist::{ApiDefinition, OpenApiSource};

use crate::Api;

/// The viewer sets styles inline and draws its icons from data URLs.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'";

pub(crate) fn routes(native_base: &str, tools_base: &str, is_demo: bool) -> Router<Api> {
    // Only the viewer's two assets are routed. Its own page needs an inline script.
    let viewer = swagger_ui_dist::generate_routes(ApiDefinition {
        uri_prefix: "/docs/api",
        api_definition: OpenApiSource::Uri(""),
        title: None,
    });
    Router::new()
        .route("/docs/api/", get(async || Redirect::temporary("/docs/api")))
        .route("/docs/api", page(native_base, is_demo))
        .route("/docs/api/tools", page(tools_base, is_demo))
        .route(
            "/docs/api/start.js",
            get(async || ([(CONTENT_TYPE, "text/javascript")], include_str!("start.js"))),
        )
        .route_service("/docs/api/swagger-ui-bundle.js", viewer.clone())
        .route_service("/docs/api/swagger-ui.css", viewer)
}

fn page(base: &str, is_demo: bool) -> MethodRouter<Api> {
    let mark =
        if is_demo { " · <strong>Demo.</strong> Every report here is invented." } else { "" };
    let page = include_str!("page.html").replace("{base}", base).replace("{mark}", mark);
    get(async move || ([(CONTENT_SECURITY_POLICY, POLICY)], Html(page)))
}
