//! The diagnostics, under `/wp-json/tools/v1`. They take no key, and share one daily budget.

mod failure;
mod openapi;

use std::sync::Arc;

use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use repute_engine::{Caller, Diagnostics, Meter, NoVerdict};
use repute_tools::{DIAGNOSTICS, Diagnostic, Params};
use serde::Serialize;
use serde_json::value::RawValue;

pub(crate) use self::failure::Failure;
use crate::input::{BadInput, Fields};
use crate::output::{JSON, allow_any_origin, json, preflight, write_rate_headers};
use crate::{Api, Origin};

pub(crate) struct Tools {
    api: Api,
    diagnostics: Arc<Diagnostics>,
    pub(crate) base: String,
    document: Bytes,
}

#[derive(Serialize)]
struct Success<'a> {
    success: bool,
    data: &'a RawValue,
}

impl Tools {
    pub(crate) fn new(api: &Api, diagnostics: Arc<Diagnostics>) -> Self {
        let base = format!("/wp-json/{}/v1", diagnostics.toolbox().settings.namespace);
        let document = openapi::document(&base).to_string().into();
        Self { api: api.clone(), diagnostics, base, document }
    }

    /// The path after the base, if the request is this dialect's. Letter case does not matter.
    pub(crate) fn endpoint(&self, uri: &Uri) -> Option<String> {
        let (base, rest) = uri.path().split_at_checked(self.base.len())?;
        let is_ours =
            base.eq_ignore_ascii_case(&self.base) && (rest.is_empty() || rest.starts_with('/'));
        is_ours.then(|| rest.trim_end_matches('/').to_ascii_lowercase())
    }

    pub(crate) async fn answer(
        &self,
        origin: Origin,
        endpoint: &str,
        request: Request,
    ) -> Response {
        let engine = &self.api.engine;
        let caller = engine.visitor(origin.address, origin.token).await;
        let answer = self.route(&caller, endpoint, request).await;
        let mut response =
            answer.unwrap_or_else(|failure| failure.render(origin.request_id, engine.now()));

        let headers = response.headers_mut();
        write_rate_headers(headers, engine.allowance(&caller, Meter::Tools));
        allow_any_origin(headers);
        // A shared cache must never give one caller the answer about another.
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }

    async fn route(
        &self,
        caller: &Caller,
        endpoint: &str,
        request: Request,
    ) -> Result<Response, Failure> {
        let diagnostic = DIAGNOSTICS.iter().find(|diagnostic| diagnostic.path == endpoint);
        let method = match diagnostic {
            Some(diagnostic) if !diagnostic.is_about_the_caller() => "POST",
            None if endpoint != "/openapi.json" => return Err(Failure::NotFound),
            _ => "GET",
        };
        if request.method() == Method::OPTIONS {
            return Ok(preflight(method));
        }
        if request.method() != method {
            return Err(Failure::MethodNotAllowed(method));
        }
        match diagnostic {
            Some(diagnostic) => self.run(caller, diagnostic, request).await,
            None => Ok(([(CONTENT_TYPE, JSON)], self.document.clone()).into_response()),
        }
    }

    async fn run(
        &self,
        caller: &Caller,
        diagnostic: &Diagnostic,
        request: Request,
    ) -> Result<Response, Failure> {
        let engine = &self.api.engine;
        engine.ensure_loaded()?;
        let params = match self.read(diagnostic, request).await {
            Ok(params) => params,
            Err(bad) => {
                // A body that cannot be read costs one, like any malformed question.
                engine.charge_diagnostic(caller)?;
                return Err(bad.into());
            }
        };
        let outcome = self.diagnostics.run(caller, diagnostic, params).await?;
        if let Some(cause) = outcome.failure.clone() {
            return Err(NoVerdict::Failed(cause).into());
        }
        Ok(json(StatusCode::OK, &Success { success: true, data: &outcome.json }))
    }

    async fn read(&self, diagnostic: &Diagnostic, request: Request) -> Result<Params, BadInput> {
        if diagnostic.is_about_the_caller() {
            return Ok(Params::default());
        }
        Ok(Params(Fields::read(request, &self.api.settings).await?.0))
    }
}
