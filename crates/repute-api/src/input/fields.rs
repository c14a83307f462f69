//! The named values in a body, whether it is a JSON object or a form.

use std::borrow::Cow;
use std::fmt::Display;

use axum::extract::Request;
use repute_core::report::Draft;
use repute_core::text::Quoted;
use repute_formats::{DateOrder, parse_date};
use serde_json::{Map, Value};

use super::items::check_depth;
use super::{BadInput, Payload, Query};
use crate::Settings;

pub(crate) struct Fields(pub(crate) Map<String, Value>);

impl Fields {
    /// Reads a body of the usual size.
    pub(crate) async fn read(request: Request, settings: &Settings) -> Result<Self, BadInput> {
        Self::of(&Payload::read(request, settings.most_body_bytes, settings.body_timeout).await?)
            .await
    }

    pub(crate) async fn of(payload: &Payload) -> Result<Self, BadInput> {
        if let Some(parts) = payload.parts().await? {
            Ok(Self::from_form(
                parts
                    .iter()
                    .map(|part| (part.name.as_str().into(), String::from_utf8_lossy(&part.bytes))),
            ))
        } else if let Some(json) = payload.json() {
            Self::from_json(&json)
        } else {
            Ok(Self::from_form(form_urlencoded::parse(&payload.bytes)))
        }
    }

    pub(crate) fn from_json(json: &str) -> Result<Self, BadInput> {
        check_depth(json)?;
        match serde_json::from_str(json)? {
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(BadInput::body("a JSON object is expected")),
        }
    }

    /// A name that repeats, also as PHP's `name[]` or `name[0]`, becomes an array.
    fn from_form<'a>(pairs: impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)>) -> Self {
        let mut fields = Map::new();
        for (name, value) in pairs {
            let name = name.split('[').next().unwrap_or_default();
            match fields.get_mut(name) {
                None => drop(fields.insert(name.into(), value.into())),
                Some(Value::Array(values)) => values.push(value.into()),
                Some(first) => *first = vec![first.take(), value.into()].into(),
            }
        }
        Self(fields)
    }

    /// Adds the query's parameters, except those that the body has.
    pub(crate) fn or_from(self, query: &Query) -> Self {
        let pairs = form_urlencoded::parse(query.0.query().unwrap_or_default().as_bytes());
        let mut all = Self::from_form(pairs);
        all.0.extend(self.0);
        all
    }

    /// The fields of one report.
    pub(crate) fn draft(&self, dates: Option<DateOrder>) -> Result<Draft, BadInput> {
        Ok(Draft {
            address: self.required("ip", str::parse)?,
            categories: self.list("categories", str::parse)?,
            comment: self.text("comment")?.unwrap_or_default().into_owned(),
            timestamp: self.optional("timestamp", |text| parse_date(text, dates))?,
        })
    }

    /// For a body in which a misspelt optional field would pass for its default.
    pub(crate) fn refuse_others(&self, known: &[&str]) -> Result<(), BadInput> {
        let unknown = self.0.keys().find(|name| !known.contains(&name.as_str()));
        unknown.map_or(Ok(()), |name| {
            Err(BadInput::body(format!("{} is none of {}", Quoted::new(name), known.join(", "))))
        })
    }

    /// A string, or a number as it is written. Null and the empty string count as absent.
    pub(crate) fn text(&self, parameter: &'static str) -> Result<Option<Cow<'_, str>>, BadInput> {
        match self.0.get(parameter) {
            None | Some(Value::Null) => Ok(None),
            Some(value) => scalar(parameter, value)
                .map(|text| Some(text).filter(|text| !text.trim().is_empty())),
        }
    }

    /// Reads one value, or an array of them joined by commas.
    pub(crate) fn list<T, E: Display>(
        &self,
        parameter: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, BadInput> {
        let text = match self.0.get(parameter) {
            Some(Value::Array(values)) => values
                .iter()
                .map(|value| scalar(parameter, value))
                .collect::<Result<Vec<_>, _>>()?
                .join(",")
                .into(),
            _ => self.text(parameter)?.ok_or(BadInput::Missing { parameter })?,
        };
        read(&text).map_err(|cause| BadInput::invalid(parameter, cause))
    }

    pub(crate) fn optional<T, E: Display>(
        &self,
        parameter: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, BadInput> {
        self.text(parameter)?
            .as_deref()
            .map(read)
            .transpose()
            .map_err(|cause| BadInput::invalid(parameter, cause))
    }

    pub(crate) fn flag(&self, parameter: &'static str) -> Result<Option<bool>, BadInput> {
        match self.0.get(parameter) {
            Some(Value::Bool(on)) => Ok(Some(*on)),
            _ => self.optional(parameter, str::parse),
        }
    }

    pub(crate) fn required<T, E: Display>(
        &self,
        parameter: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, BadInput> {
        self.optional(parameter, read)?.ok_or(BadInput::Missing { parameter })
    }
}

fn scalar<'v>(parameter: &'static str, value: &'v Value) -> Result<Cow<'v, str>, BadInput> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Number(number) => Ok(number.to_string().into()),
        _ => Err(BadInput::invalid(parameter, "a single string or number is expected")),
    }
}

impl From<serde_json::Error> for BadInput {
    fn from(error: serde_json::Error) -> Self {
        Self::body(format!("it is not the JSON expected: {error}"))
    }
}
