//! The frame around every successful JSON answer.

use std::borrow::Cow;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use repute_core::quota::Allowance;
use serde::Serialize;
use utoipa::ToSchema;

use crate::output::{json, write_rate_headers};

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

impl Meta {
    pub(super) const SUCCESS: Self = Self { success: true, code: 200, message: None };
}

pub(super) struct Reply<T> {
    envelope: Envelope<T>,
    allowance: Option<Allowance>,
}

impl<T> Reply<T> {
    pub(super) fn new(data: T) -> Self {
        Self { envelope: Envelope { meta: Meta::SUCCESS, data }, allowance: None }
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
