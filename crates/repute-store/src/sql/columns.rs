//! How each type is kept in a column: as an integer, a boolean, text or bytes.

use repute_core::account::{
    Authenticator, Email, KeyHash, Licences, PasswordHash, Pseudonyms, Purpose, Role, Site,
    Standing, TokenHash,
};
use repute_core::audit::{Action, Actor};
use repute_core::backtest::Backtest;
use repute_core::brand::{Colour, Logo};
use repute_core::dispute::{Decision, Remark};
use repute_core::earning::Proposal;
use repute_core::policy::Policy;
use repute_core::relay::{Channel, Message};
use repute_core::report::Novelty;
use repute_core::score::HalfLife;
use repute_core::source::Label;
use repute_core::subscription::{Content, ListUrl};
use repute_core::totals::Grain;
use repute_core::watch::{Listing, Notice, SigningSecret};
use repute_core::{
    AccountId, Address, AuditId, BundleId, CategorySet, Country, DisputeId, ImportId, KeyId,
    LinkId, MessageId, Name, Network, NoticeId, Period, ReportId, SessionId, Timestamp, VouchId,
};
use rusqlite::types::{FromSql, Value};
use sqlx::{Decode, Encode, Postgres, Type};
use url::Url;

pub(crate) trait Column: Sized {
    type Raw: Raw;

    fn to_raw(&self) -> Self::Raw;

    /// `None` if the stored value is not one of this type.
    fn from_raw(raw: Self::Raw) -> Option<Self>;
}

/// A type that both drivers know.
pub(crate) trait Raw:
    Into<Value> + FromSql + Type<Postgres> + for<'a> Encode<'a, Postgres> + for<'a> Decode<'a, Postgres>
{
}

impl Raw for i64 {}
impl Raw for bool {}
impl Raw for String {}
impl Raw for Vec<u8> {}
impl Raw for Option<i64> {}
impl Raw for Option<String> {}
impl Raw for Option<Vec<u8>> {}

impl<T: Column> Column for Option<T>
where
    Option<T::Raw>: Raw,
{
    type Raw = Option<T::Raw>;

    fn to_raw(&self) -> Self::Raw {
        self.as_ref().map(T::to_raw)
    }

    fn from_raw(raw: Self::Raw) -> Option<Self> {
        raw.map_or(Some(None), |raw| T::from_raw(raw).map(Some))
    }
}

macro_rules! columns {
    ($($($type:ty),+ => $raw:ty { $to_raw:expr, $from_raw:expr })+) => {$($(
        impl Column for $type {
            type Raw = $raw;

            fn to_raw(&self) -> $raw {
                let convert: fn(&Self) -> $raw = $to_raw;
                convert(self)
            }

            fn from_raw(raw: $raw) -> Option<Self> {
                let convert: fn($raw) -> Option<Self> = $from_raw;
                convert(raw)
            }
        }
    )+)+};
}

columns! {
    bool => bool { |value| *value, Some }
    i64 => i64 { |value| *value, Some }
    u8, u32 => i64 { |value| (*value).into(), |raw| raw.try_into().ok() }
    u64, usize => i64 {
        |value| (*value).try_into().unwrap_or(i64::MAX),
        |raw| raw.try_into().ok()
    }
    AccountId, AuditId, BundleId, ImportId, KeyId, LinkId, MessageId, ReportId, SessionId, VouchId
        => i64 { |id| id.0, |raw| Some(Self(raw)) }
    DisputeId, NoticeId => i64 { |id| id.0, |raw| Some(Self(raw)) }
    Timestamp => i64 { |moment| moment.unix(), |raw| Some(Self::from_unix(raw)) }
    Period => i64 {
        |period| period.as_seconds().into(),
        |raw| raw.try_into().ok().map(Self::seconds)
    }
    HalfLife => i64 {
        |half_life| half_life.0.as_seconds().into(),
        |raw| raw.try_into().ok().map(Period::seconds).map(Self)
    }
    Licences => i64 { |count| count.get().into(), |raw| u8::from_raw(raw)?.try_into().ok() }
    CategorySet => i64 {
        |set| set.to_bits().cast_signed(),
        |raw| Some(Self::from_bits(raw.cast_unsigned()))
    }

    String => String { Clone::clone, Some }
    Action, Actor, Channel, Colour, Content, Country, Email, Grain, Label, Name, Network, Purpose, Role,
    Site, Standing => String { ToString::to_string, |raw| raw.parse().ok() }
    Novelty, Proposal => String { ToString::to_string, |raw| raw.parse().ok() }
    Decision, Remark, Url => String { ToString::to_string, |raw| raw.parse().ok() }
    Authenticator => String { Self::expose, |raw| raw.parse().ok() }
    ListUrl => String { |url| url.expose().to_string(), |raw| raw.parse().ok() }
    PasswordHash => String { |hash| hash.0.clone(), |raw| Some(Self(raw)) }
    Backtest, Listing, Message, Notice, Policy => String {
        |value| serde_json::to_string(value).unwrap_or_default(),
        |raw| serde_json::from_str(&raw).ok()
    }

    Address => Vec<u8> {
        |address| address.to_bytes().into(),
        |raw| raw.try_into().ok().map(Self::from_bytes)
    }
    KeyHash, Pseudonyms, SigningSecret, TokenHash => Vec<u8> {
        |bytes| bytes.0.into(),
        |raw| raw.try_into().ok().map(Self)
    }
    Logo => Vec<u8> { |logo| logo.bytes.clone(), |raw| raw.try_into().ok() }
}
