//! The array in a bulk body, split into items that can each be good or bad.

use std::fmt;

use repute_core::text::cut;
use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::BadInput;

/// The items of the array `parameter` in a JSON object, or of a bare array, still as text.
///
/// It keeps no more than `most` of them, so a body of millions of tiny items costs no memory.
pub(crate) fn json_items<'j>(
    json: &'j str,
    parameter: &'static str,
    most: usize,
) -> Result<Vec<&'j str>, BadInput> {
    check_depth(json)?;
    let mut reader = serde_json::Deserializer::from_str(json);
    let items = Items { parameter, most, nested: false }.deserialize(&mut reader)?;
    reader.end()?;
    within_limit(items.ok_or(BadInput::Missing { parameter })?, parameter, most)
}

pub(crate) fn within_limit<T>(
    items: Vec<T>,
    parameter: &'static str,
    most: usize,
) -> Result<Vec<T>, BadInput> {
    match items.len() {
        0 => Err(BadInput::invalid(parameter, "it is empty")),
        count if count > most => Err(BadInput::invalid(
            parameter,
            format!("it has more than {most} entries; send it in parts"),
        )),
        _ => Ok(items),
    }
}

/// As much of a bad item as is repeated to its sender.
pub(crate) fn excerpt(item: &str) -> String {
    cut(item, 64).to_owned()
}

/// One limit for all JSON, since the parser has none for the values that it only skips over.
pub(super) fn check_depth(json: &str) -> Result<(), BadInput> {
    const DEEPEST: usize = 16;
    let (mut depth, mut quoted, mut bytes) = (0usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST {
            return Err(BadInput::body(format!(
                "the JSON is nested more than {DEEPEST} levels deep"
            )));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Items {
    parameter: &'static str,
    most: usize,
    nested: bool,
}

impl<'j> DeserializeSeed<'j> for Items {
    type Value = Option<Vec<&'j str>>;

    fn deserialize<D: Deserializer<'j>>(self, json: D) -> Result<Self::Value, D::Error> {
        if self.nested { json.deserialize_seq(self) } else { json.deserialize_any(self) }
    }
}

impl<'j> Visitor<'j> for Items {
    type Value = Option<Vec<&'j str>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}' to be an array", self.parameter)
    }

    fn visit_map<M: MapAccess<'j>>(self, mut object: M) -> Result<Self::Value, M::Error> {
        let mut found = None;
        while let Some(name) = object.next_key::<String>()? {
            if name == self.parameter {
                found = object.next_value_seed(Self { nested: true, ..self })?;
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }

    fn visit_seq<S: SeqAccess<'j>>(self, mut array: S) -> Result<Self::Value, S::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element::<&RawValue>()? {
            if items.len() <= self.most {
                items.push(item.get());
            }
        }
        Ok(Some(items))
    }
}
