//! Moments, days and periods. Nothing here reads a clock.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::fmt::friendly::SpanPrinter;
use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{self, Quoted};

/// A moment in whole seconds since 1970, up to the year 2106. Prints as `2026-01-31T08:00:00Z`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(u32);

impl Timestamp {
    pub const EPOCH: Self = Self(0);
    pub const MAX: Self = Self(u32::MAX);

    /// Moments outside the range become its nearest end.
    pub fn from_unix(seconds: i64) -> Self {
        Self(seconds.clamp(0, u32::MAX.into()) as u32)
    }

    pub fn unix(self) -> i64 {
        self.0.into()
    }

    pub fn plus(self, period: Period) -> Self {
        Self(self.0.saturating_add(period.0))
    }

    pub fn minus(self, period: Period) -> Self {
        Self(self.0.saturating_sub(period.0))
    }

    /// The time from `earlier` to this moment; zero if it is not earlier.
    pub fn since(self, earlier: Self) -> Period {
        Period(self.0.saturating_sub(earlier.0))
    }

    /// The latest multiple of `step` at or before this moment.
    pub fn floor(self, step: Period) -> Self {
        Self(self.0 - self.0.checked_rem(step.0).unwrap_or(0))
    }

    /// 00:00 UTC of this moment's day.
    pub fn day(self) -> Self {
        self.floor(Period::DAY)
    }

    /// 00:00 UTC on the first of this moment's month.
    pub fn month(self) -> Self {
        let day_of_month = jiff::tz::Offset::UTC.to_datetime(self.to_jiff()).day();
        self.day().minus(Period::days(u32::from(day_of_month.unsigned_abs()) - 1))
    }

    pub fn next_month(self) -> Self {
        self.month().plus(Period::days(31)).month()
    }

    /// Prints as `2026-01-31T08:00:00+00:00`.
    pub fn with_offset(self) -> impl fmt::Display {
        self.to_jiff().display_with_offset(jiff::tz::Offset::UTC)
    }

    /// Prints in UTC by a `strftime` pattern.
    pub fn format(self, pattern: &'static str) -> impl fmt::Display {
        self.to_jiff().strftime(pattern)
    }

    fn to_jiff(self) -> jiff::Timestamp {
        jiff::Timestamp::from_second(self.unix()).unwrap_or_default()
    }
}

impl From<jiff::Timestamp> for Timestamp {
    fn from(moment: jiff::Timestamp) -> Self {
        Self::from_unix(moment.as_second())
    }
}

impl FromStr for Timestamp {
    type Err = jiff::Error;

    /// Reads RFC 3339 only. The looser spellings of people's files are not this type's concern.
    fn from_str(text: &str) -> Result<Self, jiff::Error> {
        text.parse::<jiff::Timestamp>().map(Self::from)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_jiff().fmt(f)
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text in JSON, a number in stored records.
impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_u32(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            text::deserialize_parsed(deserializer)
        } else {
            u32::deserialize(deserializer).map(Self)
        }
    }
}

/// A length of time in whole seconds, written as `90s`, `15m`, `12h`, `14d` or `2w`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Period(u32);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a length of time; write at least a second, such as 90s, 15m, 12h or 14d")]
pub struct PeriodError(Quoted);

impl Period {
    pub const HOUR: Self = Self::minutes(60);
    pub const DAY: Self = Self::hours(24);

    pub const fn seconds(seconds: u32) -> Self {
        Self(seconds)
    }

    pub const fn minutes(minutes: u32) -> Self {
        Self(minutes.saturating_mul(60))
    }

    pub const fn hours(hours: u32) -> Self {
        Self(hours.saturating_mul(3_600))
    }

    pub const fn days(days: u32) -> Self {
        Self(days.saturating_mul(86_400))
    }

    pub const fn as_seconds(self) -> u32 {
        self.0
    }
}

impl From<Period> for Duration {
    fn from(period: Period) -> Self {
        Self::from_secs(period.0.into())
    }
}

impl FromStr for Period {
    type Err = PeriodError;

    fn from_str(text: &str) -> Result<Self, PeriodError> {
        let length = |span: Span| span.to_duration(SpanRelativeTo::days_are_24_hours());
        (text.trim().parse().and_then(length).ok())
            .and_then(|length| u32::try_from(length.as_secs()).ok())
            .filter(|seconds| *seconds > 0)
            .map(Self)
            .ok_or_else(|| PeriodError(Quoted::new(text)))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 > 0 && self.0.is_multiple_of(Self::DAY.0) {
            return write!(f, "{}d", self.0 / Self::DAY.0);
        }
        let length = SignedDuration::from_secs(self.0.into());
        f.write_str(&SpanPrinter::new().duration_to_string(&length))
    }
}

impl fmt::Debug for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

crate::serde_as_text!(Period);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_begins_at_midnight_utc() {
        let moment: Timestamp = "2026-03-01T01:30:00+02:00".parse().unwrap();
        assert_eq!(moment.day().to_string(), "2026-02-28T00:00:00Z");
        assert_eq!(moment.with_offset().to_string(), "2026-02-28T23:30:00+00:00");
    }

    #[test]
    fn months_have_their_own_lengths() {
        for (moment, month, next) in [
            ("2028-02-29T23:59:59Z", "2028-02-01", "2028-03-01"),
            ("2026-12-01T00:00:00Z", "2026-12-01", "2027-01-01"),
        ] {
            let moment: Timestamp = moment.parse().unwrap();
            assert_eq!(
                [moment.month(), moment.next_month()].map(|it| it.format("%F").to_string()),
                [month, next]
            );
        }
    }

    #[test]
    fn periods_round_trip_through_text() {
        for (text, seconds) in [("90s", 90), ("15m", 900), ("36h", 129_600), ("2w", 1_209_600)] {
            let period: Period = text.parse().unwrap();
            assert_eq!(period.as_seconds(), seconds);
            assert_eq!(period.to_string().parse(), Ok(period));
        }
    }

    #[test]
    fn empty_negative_and_unitless_periods_are_refused() {
        for text in ["", "0s", "-1h", "14", "soon", "1 month", "99999999d"] {
            assert!(text.parse::<Period>().is_err(), "{text}");
        }
    }
}
