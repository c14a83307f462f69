//! Dates as programs write them and as spreadsheets rewrite them.

mod calendar;
mod clock;

use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use repute_core::Timestamp;
use repute_core::text::Quoted;

/// No spelling of a date takes more bytes.
const LONGEST: usize = 100;

/// 1970-01-01 as spreadsheets number their days.
const SERIAL_OF_EPOCH: f64 = 25_569.0;

repute_core::words! {
    /// How to read a date such as 03/04/2026.
    pub enum DateOrder {
        DayFirst = "day-first",
        MonthFirst = "month-first",
    }
}

/// Why a text is no date. The message is a clause to put after the name of the input.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DateError {
    #[error("{0} is ambiguous: the day or the month could come first; write it as YYYY-MM-DD")]
    Ambiguous(Quoted),
    #[error("{0} has an unknown time zone; write an offset such as +02:00")]
    UnknownZone(Quoted),
    #[error("{0} is not a date; write it as 2026-01-31T08:00:00Z")]
    Malformed(Quoted),
}

/// A variant of [`DateError`] that still lacks the text.
type Fault = fn(Quoted) -> DateError;

const MALFORMED: Fault = DateError::Malformed;

/// Reads a date, with or without a time of day. A time without a zone is UTC.
pub fn parse_date(text: &str, order: Option<DateOrder>) -> Result<Timestamp, DateError> {
    let text = text.trim();
    let seconds = match text.len() {
        ..=LONGEST => counted(text).or_else(|| iso(text)).map_or_else(|| spelled(text, order), Ok),
        _ => Err(MALFORMED),
    };
    seconds
        .and_then(|seconds| u32::try_from(seconds).map_err(|_| MALFORMED))
        .map(|seconds| Timestamp::from_unix(seconds.into()))
        .map_err(|fault| fault(Quoted::new(text)))
}

/// A bare number. For the dates of this century, its length tells its unit.
fn counted(text: &str) -> Option<i64> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    match whole.len() {
        5 => {
            let serial: f64 = format!("{whole}.{fraction}").parse().ok()?;
            Some(((serial - SERIAL_OF_EPOCH) * 86_400.0).round() as i64)
        }
        10 => whole.parse().ok(),
        13 => whole.parse().ok().map(|milliseconds: i64| milliseconds / 1000),
        _ => None,
    }
}

fn iso(text: &str) -> Option<i64> {
    // Read as a civil time, `2026-01-31T08:00[Asia/Tokyo]` would lose its zone without a word.
    let civil = || text.parse::<DateTime>().ok().filter(|_| !text.ends_with(']'));
    let moment = text.parse().ok().or_else(|| Offset::UTC.to_timestamp(civil()?).ok());
    moment.map(jiff::Timestamp::as_second)
}

/// Any other spelling: a time of day is taken out, and what remains must be a day.
fn spelled(text: &str, order: Option<DateOrder>) -> Result<i64, Fault> {
    let text = text.to_ascii_lowercase();
    let (day, time, offset) = match clock::find(&text) {
        Some((before, from_clock)) => {
            let clock = clock::read(from_clock)?;
            (format!("{before} {}", clock.year), clock.time, clock.offset)
        }
        None => (text, Time::midnight(), Offset::UTC),
    };
    let moment = offset.to_timestamp(calendar::read(&day, order)?.to_datetime(time));
    moment.map(jiff::Timestamp::as_second).map_err(|_| MALFORMED)
}

/// The start of `text` whose characters are all `wanted`, and the rest.
fn split_run(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}
