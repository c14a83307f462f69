//! The time of day and its zone, in lower-case text: `4:10:58 pm gmt+2`.

use jiff::civil::Time;
use jiff::tz::Offset;

use super::{DateError, Fault, MALFORMED, split_run};

/// Hours east of UTC: the names of RFC 2822, and those of Central Europe. Most others stand for
/// several zones.
const ZONES: [(&[&str], i32); 8] = [
    (&["", "z", "ut", "utc", "gmt"], 0),
    (&["cet"], 1),
    (&["cest"], 2),
    (&["edt"], -4),
    (&["est", "cdt"], -5),
    (&["cst", "mdt"], -6),
    (&["mst", "pdt"], -7),
    (&["pst"], -8),
];

pub(super) struct Clock<'a> {
    pub time: Time,
    pub offset: Offset,
    /// Empty, unless the year comes last, as `date` prints it.
    pub year: &'a str,
}

/// Splits `text` where its time of day begins.
pub(super) fn find(text: &str) -> Option<(&str, &str)> {
    text.match_indices(':').find_map(|(colon, _)| {
        // Web servers put a colon after the year too: `31/jan/2026:08:00:00`.
        let hour = text.get(..colon)?.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        matches!(colon - hour, 1 | 2).then(|| text.split_at(hour))
    })
}

pub(super) fn read(text: &str) -> Result<Clock<'_>, Fault> {
    let (digits, rest) = split_run(text, |c| c.is_ascii_digit() || c == ':');
    let (_fraction, rest) = split_run(rest, |c| c.is_ascii_digit() || c == '.' || c == ',');
    let (half, rest) = half_of_day(rest.trim_start());
    let time = time(digits, half).ok_or(MALFORMED)?;

    // Mail and browsers repeat the offset as a name in brackets.
    let (rest, remark) = split_run(rest, |c| c != '(');
    let rest = rest.trim();
    let is_year = |word: &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let (zone, year) = match rest.rsplit_once(' ').unwrap_or(("", rest)) {
        (zone, year) if is_year(year) => (zone, year),
        _ => (rest, ""),
    };
    let zone = if zone.is_empty() { remark.trim_matches(['(', ')']) } else { zone };
    let offset = offset(zone.trim()).ok_or::<Fault>(DateError::UnknownZone)?;
    Ok(Clock { time, offset, year })
}

/// The hour at which the named half of the day begins, and the text after its name.
fn half_of_day(text: &str) -> (Option<i8>, &str) {
    [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)]
        .into_iter()
        .find_map(|(name, hour)| Some((Some(hour), text.strip_prefix(name)?)))
        .unwrap_or((None, text))
}

fn time(digits: &str, half: Option<i8>) -> Option<Time> {
    let (hour, rest) = digits.split_once(':')?;
    let (minute, second) = rest.split_once(':').unwrap_or((rest, "0"));
    let hour = match (hour.parse().ok()?, half) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => half + hour % 12,
        _ => return None,
    };
    Time::new(hour, minute.parse().ok()?, second.parse().ok()?, 0).ok()
}

/// Reads `cet`, `+0100`, `utc+1`, or `+0100 cet`.
fn offset(zone: &str) -> Option<Offset> {
    let (name, shift) = split_run(zone, |c| c.is_alphabetic());
    let (_, hours) = ZONES.iter().find(|(names, _)| names.contains(&name))?;
    let seconds = match shift.split_whitespace().next() {
        None => hours * 3600,
        Some(shift) if *hours == 0 => seconds_east(shift)?,
        Some(_) => return None,
    };
    Offset::from_seconds(seconds).ok()
}

fn seconds_east(shift: &str) -> Option<i32> {
    let (sign, digits) = match shift.split_at_checked(1)? {
        ("+", digits) => (1, digits),
        ("-", digits) => (-1, digits),
        _ => return None,
    };
    let (hours, minutes) = match digits.len() {
        ..=2 => (digits, "0"),
        length => digits.split_once(':').or(digits.split_at_checked(length - 2))?,
    };
    let (hours, minutes): (u8, u8) = (hours.parse().ok()?, minutes.parse().ok()?);
    (minutes < 60).then(|| sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60))
}
