//! What every request passes. No route can forget a guard, because none has a guard of its own.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, SET_COOKIE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use repute_core::Origin;
use repute_engine::new_token;
use tower::ServiceExt;

use crate::cookie::NewToken;
use crate::form::{Fields, Problem};
use crate::{Answer, Failure, Visit, Website};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const MOST_FORM_BYTES: usize = 256 * 1_024;

impl Website {
    pub async fn answer(&self, origin: Origin, request: Request) -> Response {
        let Ok(token) = origin.token.map_or_else(new_token, Ok) else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let mut visit = Visit::new(Arc::clone(&self.context), origin, request.uri().clone(), token);
        let mut response =
            self.admit(&mut visit, request).await.unwrap_or_else(|failure| failure.render(&visit));

        let first_token = visit.token_to_give().map(|token| NewToken(Some(token)));
        let cookie = response.extensions_mut().remove().or(first_token);
        let headers = response.headers_mut();
        headers.extend(cookie.and_then(|token| Some((SET_COOKIE, self.cookie(token)?))));
        headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
        headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        response
    }

    async fn admit(&self, visit: &mut Visit, request: Request) -> Answer {
        let (head, body) = request.into_parts();
        if !visit.is_in("/assets") {
            visit.engine().ensure_loaded()?;
        }
        if head.method != Method::POST {
            return self.route(head.method, visit.uri.path(), visit).await;
        }

        let timeout = visit.settings().body_timeout;
        visit.fields = Arc::new(Fields::read(&head.headers, body, MOST_FORM_BYTES, timeout).await?);
        if !is_genuine(visit, &head.headers) {
            return Err(Failure::Forged);
        }
        match self.route(Method::POST, visit.uri.path(), visit).await {
            Err(Failure::Invalid(problem)) => self.show_again(visit, problem).await,
            answer => answer,
        }
    }

    async fn route(&self, method: Method, path: &str, visit: &Visit) -> Answer {
        let request = Request::builder().method(method).uri(path).extension(visit.clone());
        let request = request.body(Body::empty()).map_err(|_| Failure::NotFound)?;
        let Ok(mut response) = self.router.clone().oneshot(request).await;
        response.extensions_mut().remove().map_or(Ok(response), Err)
    }

    /// Shows the page that a refused form is on, which is the nearest at or above its action.
    async fn show_again(&self, visit: &mut Visit, problem: Problem) -> Answer {
        visit.problem = Some(problem.clone());
        let paths = std::iter::successors(Some(visit.uri.path()), |path| {
            path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
        });
        for path in paths {
            match self.route(Method::GET, path, visit).await {
                Ok(page) if page.status().is_success() => {
                    return Ok((problem.status, page).into_response());
                }
                Err(Failure::NotFound) => {}
                _ => break,
            }
        }
        Err(problem.into())
    }
}

/// Whether a form comes from a page that we gave to this browser.
fn is_genuine(visit: &Visit, headers: &HeaderMap) -> bool {
    let is_foreign =
        headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    !is_foreign && visit.origin.token.is_some_and(|token| token.accepts(visit.fields.text("csrf")))
}
