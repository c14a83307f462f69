//! What every request passes. No route can forget a guard, because none has a guard of its own.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, SET_COOKIE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use repute_core::Origin;
use repute_core::account::Feature;
use repute_engine::{Error, new_token};
use tower::ServiceExt;

use crate::access::ADMINISTRATION;
use crate::cookie::NewToken;
use crate::form::{Fields, Problem};
use crate::sender::first_hand;
use crate::{Answer, Failure, Visit, Website};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const MOST_FORM_BYTES: usize = 64 << 10;
/// Far more than a logo may have, so that a large one is refused beside its field.
const MOST_PICTURE_BYTES: usize = 4 << 20;
pub(crate) const MOST_IMPORT_BYTES: usize = 64 << 20;

impl Website {
    pub async fn answer(&self, origin: Origin, request: Request) -> Response {
        let Ok(token) = origin.token.map_or_else(new_token, Ok) else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let mut visit = Visit::new(Arc::clone(&self.context), origin, request.uri().clone(), token);
        let answer = self.admit(&mut visit, request).await;
        self.finish(&visit, answer)
    }

    /// Refuses a request for which there is no room, without asking who is visiting.
    pub fn turn_away(&self, origin: Origin, uri: Uri) -> Response {
        let Ok(token) = origin.token.map_or_else(new_token, Ok) else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let visit = Visit::new(Arc::clone(&self.context), origin, uri, token);
        self.finish(&visit, Err(Error::Overloaded.into()))
    }

    fn finish(&self, visit: &Visit, answer: Answer) -> Response {
        let mut response = answer.unwrap_or_else(|failure| failure.render(visit));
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
        let proxies = &visit.settings().trusted_proxies;
        visit.sender = first_hand(visit.origin.address, &head.headers, proxies);
        if !visit.is_in("/assets") {
            visit.engine().ensure_loaded()?;
            recognise(visit).await?;
        }
        match visit.check_access() {
            Err(_) if visit.session.is_none() && head.method == Method::GET => {
                return Ok(to_sign_in(visit));
            }
            outcome => outcome?,
        }
        if head.method != Method::POST {
            return self.route(head.method, visit).await;
        }

        let (most_bytes, timeout) = (most_bytes(visit), visit.settings().body_timeout);
        visit.fields = Arc::new(Fields::read(&head.headers, body, most_bytes, timeout).await?);
        if !is_genuine(visit, &head.headers) {
            return Err(Failure::Forged);
        }
        let answer = match self.route(Method::POST, visit).await {
            Err(Failure::Invalid(problem)) => return self.show_again(visit, problem).await,
            answer => answer?,
        };
        // A revoked key must be dead when the page says so. If this fails, the node follows later.
        // Sessions are not in memory, so nobody waits for a source to load to sign in or out.
        if !visit.is_in("/sign-in") && !visit.is_in("/sign-out") {
            let _ = visit.engine().catch_up().await;
        }
        Ok(answer)
    }

    async fn route(&self, method: Method, visit: &Visit) -> Answer {
        let request = Request::builder().method(method).uri(&visit.page).extension(visit.clone());
        let request = request.body(Body::empty()).map_err(|_| Failure::NotFound)?;
        let Ok(mut response) = self.router.clone().oneshot(request).await;
        response.extensions_mut().remove().map_or(Ok(response), Err)
    }

    /// Shows the page that a refused form is on, which is the nearest at or above its action.
    async fn show_again(&self, visit: &mut Visit, problem: Problem) -> Answer {
        visit.problem = Some(problem.clone());
        while !visit.page.is_empty() {
            match self.route(Method::GET, visit).await {
                Ok(page) if problem.was_shown() => {
                    return Ok((problem.status, page).into_response());
                }
                Err(Failure::NotFound) => visit.page.truncate(visit.page.rfind('/').unwrap_or(0)),
                _ => break,
            }
        }
        Err(problem.into())
    }
}

/// Without the database, public pages take everyone for a stranger.
async fn recognise(visit: &mut Visit) -> Result<(), Failure> {
    let Some(token) = visit.origin.token else { return Ok(()) };
    match visit.engine().session(visit.origin.address, token).await {
        Ok(Some(session)) => {
            (visit.caller, visit.session) = (session.caller(), Some(session.into()))
        }
        Err(error) if visit.is_in_a_closed_area() => return Err(error.into()),
        _ => {}
    }
    Ok(())
}

fn to_sign_in(visit: &Visit) -> Response {
    let next: String = form_urlencoded::byte_serialize(visit.uri.to_string().as_bytes()).collect();
    Redirect::to(&format!("/sign-in?next={next}")).into_response()
}

/// Only those who may upload can make us hold much.
fn most_bytes(visit: &Visit) -> usize {
    if visit.is_in(ADMINISTRATION) {
        MOST_IMPORT_BYTES
    } else if visit.may_use(Feature::BulkReport) {
        visit.settings().most_bulk_report_bytes.saturating_add(MOST_FORM_BYTES)
    } else if visit.may_use(Feature::WhiteLabel) {
        MOST_PICTURE_BYTES
    } else {
        MOST_FORM_BYTES
    }
}

/// Whether a form comes from a page that we gave to this browser.
fn is_genuine(visit: &Visit, headers: &HeaderMap) -> bool {
    let is_foreign =
        headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    !is_foreign && visit.origin.token.is_some_and(|token| token.accepts(visit.fields.text("csrf")))
}
