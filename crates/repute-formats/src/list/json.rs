//! Lists in JSON: an array, an envelope with the array under `data` or `prefixes`, a CDN's array
//! for each family, or one record a line.
//!
//! A record is an address, or an object whose keys are read as a table's header would be. Records
//! stay unparsed text until their turn, so a long list is never held as a tree.

use std::borrow::Cow;
use std::collections::BTreeMap;

use repute_core::text::Quoted;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::rows::Row;
use super::{Layout, ListError};
use crate::table::{Columns, Record};

/// A lone object with one of these keys is a server's answer, even if it has an address too.
const KEYS_OF_A_MESSAGE: [&str; 6] = ["error", "errors", "message", "detail", "code", "success"];

/// As Fastly and Cloudflare name them.
const KEYS_OF_FAMILIES: [[&str; 2]; 2] =
    [["addresses", "ipv6_addresses"], ["ipv4_cidrs", "ipv6_cidrs"]];

type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) struct Json<'a> {
    pub layout: Layout,
    text: &'a str,
    records: Vec<&'a RawValue>,
}

impl<'a> Json<'a> {
    pub(super) fn read(text: &'a str) -> Result<Self, ListError> {
        let mut records = Deserializer::from_str(text)
            .into_iter()
            .collect::<Result<Vec<&RawValue>, _>>()
            .map_err(|error| ListError::InvalidJson(error.to_string()))?;

        if let &[document] = records.as_slice() {
            let envelope: Object = parse(document).unwrap_or_default();
            let data = envelope.get("data").or(envelope.get("prefixes")).copied();
            if let Some(records) = parse(data.unwrap_or(document)).or_else(|| by_family(&envelope))
            {
                return Ok(Self { layout: Layout::Json, text, records });
            }
            if data.is_some() || KEYS_OF_A_MESSAGE.iter().any(|key| envelope.contains_key(*key)) {
                return Err(ListError::JsonMessage(Quoted::new(document.get())));
            }
        }

        let metadata: Vec<_> = records.extract_if(.., |record| is_metadata(record)).collect();
        let count = |record| parse::<Value>(record)?.get("records")?.as_u64();
        match metadata.into_iter().filter_map(count).reduce(u64::saturating_add) {
            Some(declared) if declared != records.len() as u64 => {
                Err(ListError::RecordCount { declared, found: records.len() })
            }
            _ => Ok(Self { layout: Layout::JsonLines, text, records }),
        }
    }

    pub(super) fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut columns, mut line, mut counted) = (Columns::default(), 1, 0);
        for raw in &self.records {
            // A raw value is a slice of the text, so its place in memory tells its line.
            let offset = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
            line += self.text.get(counted..offset).map_or(0, |text| text.matches('\n').count());
            counted = offset;

            let object = match parse(raw).unwrap_or_default() {
                Value::Object(object) => object,
                address => [("ip".to_owned(), address)].into_iter().collect(),
            };
            if !object.keys().eq(&columns.names) {
                columns = Columns::named(object.keys());
            }
            let cells = object.values().map(cell).collect();
            let record = Record { cells, line, ..Record::default() };
            visit(&Row { record: &record, columns: &columns, shape: Ok(()), offset })?;
        }
        Ok(())
    }
}

fn parse<'a, T: serde::Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// The records of both families, in the order of the text. Half a list is none.
fn by_family<'a>(envelope: &Object<'a>) -> Option<Vec<&'a RawValue>> {
    if envelope.get("success").is_some_and(|success| success.get() != "true") {
        return None;
    }
    let result: Option<Object> = envelope.get("result").copied().and_then(parse);
    let object = result.as_ref().unwrap_or(envelope);
    let array = |key: &str| parse::<Vec<&RawValue>>(object.get(key).copied()?);
    let mut records = KEYS_OF_FAMILIES
        .iter()
        .find_map(|[ipv4, ipv6]| Some([array(ipv4)?, array(ipv6)?].concat()))?;
    records.sort_by_key(|record| record.get().as_ptr());
    Some(records)
}

/// The line with which Spamhaus ends a list.
fn is_metadata(record: &RawValue) -> bool {
    const TYPE: &str = r#""metadata""#;
    let has_type = |object: Object| object.get("type").is_some_and(|kind| kind.get() == TYPE);
    record.get().contains(TYPE) && parse(record).is_some_and(has_type)
}

/// A value as a table would hold it.
fn cell(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(",").into(),
        other => other.to_string().into(),
    }
}
