//! The router, with a table of what is in it, so that a test can walk every route.

use std::str::FromStr;

use axum::Router;
use axum::extract::{FromRequestParts, Path};
use axum::handler::Handler;
use axum::http::Method;
use axum::http::request::Parts;
use axum::routing::{get, post};

use crate::Failure;

#[derive(Default)]
pub(crate) struct Routes {
    router: Router,
    table: Vec<(Method, &'static str)>,
}

impl Routes {
    /// A page. It changes nothing.
    pub(crate) fn get<T: 'static>(mut self, path: &'static str, page: impl Handler<T, ()>) -> Self {
        self.router = self.router.route(path, get(page));
        self.table.push((Method::GET, path));
        self
    }

    /// What a form does. Its path is that of the form's page, or lies below it.
    pub(crate) fn post<T: 'static>(
        mut self,
        path: &'static str,
        action: impl Handler<T, ()>,
    ) -> Self {
        self.router = self.router.route(path, post(action));
        self.table.push((Method::POST, path));
        self
    }

    pub(crate) fn with(self, more: fn(Self) -> Self) -> Self {
        more(self)
    }

    pub(crate) fn into_router(self) -> Router {
        let nothing = async || Failure::NotFound;
        self.router.fallback(nothing).method_not_allowed_fallback(nothing)
    }

    pub(crate) fn into_table(self) -> Vec<(Method, &'static str)> {
        self.table
    }
}

/// The number or address in a path such as `/admin/accounts/{id}`.
pub(crate) struct Id<T>(pub(crate) T);

impl<S: Send + Sync, T: FromStr> FromRequestParts<S> for Id<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(parts, state).await;
        text.ok().and_then(|text| text.parse().ok()).map(Self).ok_or(Failure::NotFound)
    }
}
