//! What a visitor types: read from a query or a body, and shown again with what is wrong.

mod body;
mod view;

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::StatusCode;
use bytes::Bytes;

pub(crate) use self::view::{Field, FormView};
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
    /// A page need not have the form or the field any more. The problem then gets a page of its own.
    shown: Arc<AtomicBool>,
}

impl Problem {
    pub(crate) fn new(cause: impl Display) -> Self {
        let message = format!("{}.", capitalised(cause.to_string().trim_end_matches('.')));
        Self { field: None, message, status: StatusCode::BAD_REQUEST, shown: Arc::default() }
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    fn show(&self) -> &str {
        self.shown.store(true, Ordering::Relaxed);
        &self.message
    }

    pub(crate) fn was_shown(&self) -> bool {
        self.shown.load(Ordering::Relaxed)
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

    pub(crate) fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.pairs.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// As typed; empty if it was not sent.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub(crate) fn is_ticked(&self, name: &str) -> bool {
        !self.text(name).is_empty()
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

    pub(crate) fn required_with<T, E: Display>(
        &self,
        name: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, Problem> {
        read(&self.required::<String>(name)?).map_err(|cause| Problem::at(name, cause))
    }

    /// For a password, whose spaces count.
    pub(crate) fn verbatim<T: FromStr<Err: Display>>(
        &self,
        name: &'static str,
    ) -> Result<T, Problem> {
        self.text(name).parse().map_err(|cause| Problem::at(name, cause))
    }

    /// The fields that are filled, as a query.
    pub(crate) fn encode_without(&self, left_out: &[&str]) -> String {
        let is_kept = |(name, value): &&(String, String)| {
            !value.is_empty() && !left_out.contains(&name.as_str())
        };
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.pairs.iter().filter(is_kept))
            .finish()
    }

    pub(crate) fn required_file(&self) -> Result<Bytes, Problem> {
        self.file().ok_or_else(|| Problem::at("file", "choose a file"))
    }

    /// The upload, which a form calls `file`.
    pub(crate) fn file(&self) -> Option<Bytes> {
        self.file.clone()
    }
}
