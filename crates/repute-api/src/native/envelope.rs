//! The frame around every successful JSON answer.

use std::borrow::Cow;

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use repute_core::quota::Allowance;
use serde::Serialize;
use utoipa::ToSchema;

use super::gate::write_rate_headers;

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json");

#[derive(Serialize, ToSchema)]
pub(super) struct Envelope<T> {
    meta: Meta,
    data: T,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Meta {
    pub(super) success: bool,
    /// The HTTP status.
    pub(super) code: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String, required = false)]
    pub(super) message: Option<Cow<'static, str>>,
}

pub(super) struct Reply<T> {
    envelope: Envelope<T>,
    allowance: Option<Allowance>,
}

impl<T> Reply<T> {
    pub(super) fn new(data: T) -> Self {
        Self {
            envelope: Envelope { meta: Meta { success: true, code: 200, message: None }, data },
            allowance: None,
        }
    }

    pub(super) fn saying(mut self, message: impl Into<Cow<'static, str>>) -> Self {
        self.envelope.meta.message = Some(message.into());
        self
    }

    /// Gives the rate headers this call's own charge, which other calls may have passed since.
    pub(super) fn leaving(self, allowance: Allowance) -> Self {
        Self { allowance: Some(allowance), ..self }
    }
}

impl<T: Serialize> IntoResponse for Reply<T> {
    fn into_response(self) -> Response {
        let mut response = json(StatusCode::OK, &self.envelope);
        if let Some(allowance) = self.allowance {
            write_rate_headers(response.headers_mut(), allowance);
        }
        response
    }
}

pub(super) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    let mut bytes = Vec::with_capacity(1_024);
    match serde_json::to_writer(&mut bytes, body) {
        Ok(()) => {
            let mut response = (status, axum::body::Body::from(bytes)).into_response();
            // Room for the rate headers and the request's id.
            response.headers_mut().reserve(8);
            response.headers_mut().insert(CONTENT_TYPE, JSON);
            response
        }
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
