//! The parameters in a URL. Unknown ones are ignored, and an empty one counts as absent.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt::Display;
use std::num::IntErrorKind;
use std::ops::RangeInclusive;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::Uri;
use axum::http::request::Parts;
use repute_core::text::Quoted;

use super::BadInput;

pub(crate) struct Query(pub(crate) Uri);

impl<S: Sync> FromRequestParts<S> for Query {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self(parts.uri.clone()))
    }
}

impl Query {
    pub(crate) fn required<T: FromStr<Err: Display>>(
        &self,
        parameter: &'static str,
    ) -> Result<T, BadInput> {
        self.optional(parameter)?.ok_or(BadInput::Missing { parameter })
    }

    pub(crate) fn optional<T: FromStr<Err: Display>>(
        &self,
        parameter: &'static str,
    ) -> Result<Option<T>, BadInput> {
        self.optional_with(parameter, str::parse)
    }

    pub(crate) fn optional_with<T, E: Display>(
        &self,
        parameter: &'static str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, BadInput> {
        let text = self.text(parameter)?;
        let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        text.map(read).transpose().map_err(|cause| BadInput::invalid(parameter, cause))
    }

    pub(crate) fn number<T>(
        &self,
        parameter: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, BadInput>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.optional_with(parameter, |text| {
            let (least, most) = (range.start(), range.end());
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("{} is not a whole number from {least} to {most}", Quoted::new(text))
            })
        })
    }

    /// How many items the client wants. Asking for more than `most` is a common way to say "all".
    pub(crate) fn count(
        &self,
        parameter: &'static str,
        default: usize,
        most: usize,
    ) -> Result<usize, BadInput> {
        let count = self.optional_with(parameter, |text| match text.parse() {
            Ok(count @ 1..) => Ok(count),
            Err(error) if *std::num::ParseIntError::kind(&error) == IntErrorKind::PosOverflow => {
                Ok(most)
            }
            _ => Err(format!("{} is not a whole number from 1 to {most}", Quoted::new(text))),
        })?;
        Ok(count.unwrap_or(default).min(most))
    }

    /// A switch. Naming it without a value turns it on.
    pub(crate) fn flag(&self, parameter: &'static str) -> Result<bool, BadInput> {
        let Some(text) = self.text(parameter)? else { return Ok(false) };
        let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(&text));
        if among(&["true", "1", "yes", "on", ""]) {
            Ok(true)
        } else if among(&["false", "0", "no", "off"]) {
            Ok(false)
        } else {
            Err(BadInput::invalid(
                parameter,
                format!("{} is neither true nor false", Quoted::new(&text)),
            ))
        }
    }

    /// A flag that any value turns on, except a word for false.
    pub(crate) fn is_present(&self, parameter: &'static str) -> bool {
        self.flag(parameter).unwrap_or(true)
    }

    pub(crate) fn text(&self, parameter: &'static str) -> Result<Option<Cow<'_, str>>, BadInput> {
        let pairs = form_urlencoded::parse(self.0.query().unwrap_or_default().as_bytes());
        let mut values = pairs.filter(|(name, _)| name == parameter).map(|(_, value)| value);
        let first = values.next();
        if values.any(|other| Some(other) != first) {
            return Err(BadInput::invalid(parameter, "it is given more than once"));
        }
        Ok(first)
    }
}
