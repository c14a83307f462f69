//! The record layouts of the publishers, read as one.
//!
//! The keys decide and `database_type` does not, since repackagers put anything there.

use repute_core::Country;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Location;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Record<'a> {
    // DB-IP and MaxMind. In IPinfo's files `country` is a name.
    country: Value<'a>,
    autonomous_system_number: Value<'a>,
    autonomous_system_organization: Value<'a>,
    isp: Value<'a>,
    // IPinfo and ip-location-db.
    country_code: Value<'a>,
    asn: Value<'a>,
    as_name: Value<'a>,
}

/// Publishers give one key different types, so an unexpected type is a gap and not an error.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Value<'a> {
    Text(&'a str),
    Number(u32),
    Place { iso_code: &'a str },
    Other(IgnoredAny),
}

impl<'a> From<Record<'a>> for Location<'a> {
    fn from(record: Record<'a>) -> Self {
        let Record { autonomous_system_number, autonomous_system_organization, .. } = record;
        Self {
            country: record.country_code.country().or(record.country.country()),
            asn: autonomous_system_number.asn().or(record.asn.asn()),
            isp: record
                .isp
                .name()
                .or(autonomous_system_organization.name())
                .or(record.as_name.name()),
        }
    }
}

impl<'a> Value<'a> {
    /// `ZZ` stands for an unknown country.
    fn country(self) -> Option<Country> {
        let (Self::Text(code) | Self::Place { iso_code: code }) = self else { return None };
        code.parse().ok().filter(|country: &Country| country.code() != "ZZ")
    }

    /// AS 0 stands for a range that nobody announces.
    fn asn(self) -> Option<u32> {
        let number = match self {
            Self::Number(number) => number,
            Self::Text(text) => text.trim_start_matches("AS").parse().ok()?,
            _ => return None,
        };
        (number != 0).then_some(number)
    }

    fn name(self) -> Option<&'a str> {
        let Self::Text(name) = self else { return None };
        Some(name.trim()).filter(|name| !name.is_empty())
    }
}

impl Default for Value<'_> {
    fn default() -> Self {
        Self::Other(IgnoredAny)
    }
}
