//! The day, in lower-case text: `2026/01/31`, `31.1.2026`, `sat, jan 31st 2026`.

use jiff::civil::Date;

use super::{DateError, DateOrder, Fault, MALFORMED};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Words that stand between the parts of a date and say nothing.
const FILLERS: [&str; 7] = ["t", "at", "of", "st", "nd", "rd", "th"];

pub(super) fn read(text: &str, order: Option<DateOrder>) -> Result<Date, Fault> {
    let numbers: Vec<&str> = runs(text, char::is_numeric).collect();
    let words: Vec<&str> = runs(text, char::is_alphabetic)
        .filter(|word| !FILLERS.contains(word) && place_among(WEEKDAYS, word).is_none())
        .collect();

    let date = match (words.as_slice(), numbers.as_slice()) {
        ([name], &[first, second]) => {
            let (year, day) = if first.len() == 4 { (first, second) } else { (second, first) };
            place_among(MONTHS, name).and_then(|month| date(year, month, day))
        }
        ([], &[year, month, day]) if year.len() == 4 => numeric(year, month, day),
        ([], &[day, month, year]) if text.contains('.') => numeric(year, month, day),
        // In `26-01-31` the year could be at either end.
        ([], &[first, second, year]) if year.len() == 4 || text.contains('/') => {
            match (order, numeric(year, second, first), numeric(year, first, second)) {
                (Some(DateOrder::DayFirst), date, _) | (Some(DateOrder::MonthFirst), _, date) => {
                    date
                }
                (None, Some(one), Some(other)) if one != other => return Err(DateError::Ambiguous),
                (None, one, other) => one.or(other),
            }
        }
        _ => None,
    };
    date.ok_or(MALFORMED)
}

fn runs(text: &str, of: fn(char) -> bool) -> impl Iterator<Item = &str> {
    text.split(move |c| !of(c)).filter(|run| !run.is_empty())
}

/// The place, from 1, of the name that `word` is or abbreviates.
fn place_among(names: &str, word: &str) -> Option<i8> {
    let abbreviates = |name: &str| word.len() >= 3 && name.starts_with(word);
    names.split(' ').zip(1..).find_map(|(name, place)| abbreviates(name).then_some(place))
}

fn numeric(year: &str, month: &str, day: &str) -> Option<Date> {
    date(year, month.parse().ok()?, day)
}

fn date(year: &str, month: i8, day: &str) -> Option<Date> {
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    Date::new(century + year.parse::<i16>().ok()?, month, day.parse().ok()?).ok()
}
