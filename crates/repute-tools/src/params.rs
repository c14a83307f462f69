//! A diagnostic's parameters, from a JSON body, a form or the command line.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::{Map, Value};

use crate::BadParameter;

/// Null, the empty string and the empty array count as absent. Unknown names are ignored.
#[derive(Debug, Clone, Default)]
pub struct Params(pub Map<String, Value>);

impl Params {
    /// No parameter of any diagnostic needs more.
    const MOST_BYTES: usize = 2_048;

    pub fn required<T: FromStr<Err: Display>>(
        &self,
        parameter: &'static str,
    ) -> Result<T, BadParameter> {
        self.optional(parameter)?.ok_or(BadParameter::Missing(parameter))
    }

    pub fn optional<T: FromStr<Err: Display>>(
        &self,
        parameter: &'static str,
    ) -> Result<Option<T>, BadParameter> {
        let text = self.0.get(parameter).map(|value| text(parameter, value)).transpose()?;
        text.filter(|text| !text.is_empty()).map(|text| parse(parameter, &text)).transpose()
    }

    /// An array, or a string with commas, of up to `most` items: sorted, and each once.
    pub fn list<T: FromStr<Err: Display> + Ord>(
        &self,
        parameter: &'static str,
        most: usize,
    ) -> Result<Vec<T>, BadParameter> {
        let mut texts = match self.0.get(parameter) {
            None => Vec::new(),
            Some(Value::Array(values)) => {
                values.iter().map(|value| text(parameter, value)).collect::<Result<_, _>>()?
            }
            Some(value) => {
                text(parameter, value)?.split(',').map(|item| item.trim().to_owned()).collect()
            }
        };
        texts.retain(|text| !text.is_empty());
        if texts.len() > most {
            return Err(BadParameter::invalid(
                parameter,
                format!("it has more than {most} entries"),
            ));
        }
        let mut items =
            texts.iter().map(|text| parse(parameter, text)).collect::<Result<Vec<T>, _>>()?;
        items.sort();
        items.dedup();
        Ok(items)
    }
}

fn text(parameter: &'static str, value: &Value) -> Result<String, BadParameter> {
    match value {
        Value::Null => Ok(String::new()),
        Value::Number(number) => Ok(number.to_string()),
        Value::String(text) if text.len() <= Params::MOST_BYTES => Ok(text.trim().into()),
        Value::String(_) => Err(BadParameter::invalid(
            parameter,
            format!("it is longer than {} bytes", Params::MOST_BYTES),
        )),
        _ => Err(BadParameter::invalid(parameter, "a single string or number is expected")),
    }
}

fn parse<T: FromStr<Err: Display>>(parameter: &'static str, text: &str) -> Result<T, BadParameter> {
    text.parse().map_err(|cause| BadParameter::invalid(parameter, cause))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::params;

    #[test]
    fn a_list_is_the_same_however_it_is_written() {
        for written in [json!(["2", 1, "", 2]), json!(" 2, 1,")] {
            assert_eq!(params(json!({"ids": written})).list("ids", 4), Ok(vec![1u8, 2]));
        }
        assert!(params(json!({"ids": "1,2,3"})).list::<u8>("ids", 2).is_err());
    }

    #[test]
    fn an_empty_value_is_missing_and_a_nested_one_invalid() {
        let read = |value| params(json!({"ip": value})).required::<String>("ip");
        assert_eq!(
            [read(json!(null)), read(json!(" "))],
            [const { Err(BadParameter::Missing("ip")) }; 2]
        );
        assert!(matches!(read(json!({"a": 1})), Err(BadParameter::Invalid { .. })));
    }
}
