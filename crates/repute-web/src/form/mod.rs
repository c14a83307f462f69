//! What a visitor types: read from a query or a body, and shown again with what is wrong.

mod body;
mod view;

use std::fmt::Display;
use std::str::FromStr;

use axum::http::StatusCode;
use bytes::Bytes;

pub(crate) use self::view::FormView;
use crate::filters::capitalised;

/// The fields of a query or of a form's body.
#[derive(Default)]
pub(crate) struct Fields {
    pairs: Vec<(String, String)>,
    file: Option<Bytes>,
}

/// Why a form is not taken, as a sentence.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub(crate) field: Option<&'static str>,
    pub(crate) message: String,
    pub(crate) status: StatusCode,
}

impl Problem {
    pub(crate) fn new(cause: impl Display) -> Self {
        let message = format!("{}.", capitalised(cause.to_string().trim_end_matches('.')));
        Self { field: None, message, status: StatusCode::BAD_REQUEST }
    }

    pub(crate) fn at(field: &'static str, cause: impl Display) -> Self {
        Self { field: Some(field), ..Self::new(cause) }
    }
}

impl Fields {
    const MOST: usize = 200;

    pub(crate) fn decode(encoded: &[u8]) -> Self {
        let pairs = form_urlencoded::parse(encoded).into_owned().take(Self::MOST);
        Self { pairs: pairs.collect(), file: None }
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.pairs.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// As typed; empty if it was not sent.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    /// `None` if it was left empty.
    pub(crate) fn optional<T>(&self, name: &'static str) -> Result<Option<T>, Problem>
    where
        T: FromStr<Err: Display>,
    {
        let text = Some(self.text(name).trim()).filter(|text| !text.is_empty());
        text.map(str::parse).transpose().map_err(|cause| Problem::at(name, cause))
    }

    pub(crate) fn required<T: FromStr<Err: Display>>(
        &self,
        name: &'static str,
    ) -> Result<T, Problem> {
        self.optional(name)?.ok_or_else(|| Problem::at(name, "fill this in"))
    }

    /// The upload, which a form calls `file`.
    pub(crate) fn file(&self) -> Option<Bytes> {
        self.file.clone()
    }
}
