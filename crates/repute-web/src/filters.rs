//! How templates write numbers and words.

#![expect(unreachable_pub, reason = "askama writes a filter's methods as public")]

use std::borrow::Borrow;
use std::fmt::Display;

use repute_core::Period;

/// `1234567` as `1,234,567`. A word, such as `unlimited`, stays as it is.
#[askama::filter_fn]
pub(crate) fn number(value: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
    Ok(grouped(value))
}

pub(crate) fn grouped(value: impl Display) -> String {
    let text = value.to_string();
    let (sign, digits) = text.strip_prefix('-').map_or(("", text.as_str()), |rest| ("−", rest));
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return text;
    }
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{sign}{}", Vec::from_iter(groups).join(","))
}

/// Unlike askama's own filter, it leaves the other letters alone, and a host name or URL too.
pub(crate) fn capitalised(text: &str) -> String {
    if text.split(' ').next().is_some_and(|word| word.trim_end_matches('.').contains('.')) {
        return text.into();
    }
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `key_created` as `Key created`.
pub(crate) fn label(word: impl Display) -> String {
    capitalised(&word.to_string().replace('_', " "))
}

/// `28d` as `28 days`. A period that is no whole number of days stays as it is.
pub(crate) fn in_words(period: impl Borrow<Period>) -> String {
    let text = period.borrow().to_string();
    match text.strip_suffix('d') {
        Some("1") => "1 day".into(),
        Some(days) => format!("{days} days"),
        None => text,
    }
}

/// `0.125` as `12.5%`.
pub(crate) fn share(share: &Option<f64>) -> String {
    share.map_or("–".into(), |share| format!("{:.1}%", 100.0 * share))
}

pub(crate) fn or_empty(value: &Option<impl Display>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// Such as `1 report` or `1,200 reports`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sentence_gets_a_capital_and_a_url_does_not() {
        let written = ["no such IP.", "https://a.example/ is refused"].map(super::capitalised);
        assert_eq!(written, ["No such IP.", "https://a.example/ is refused"]);
    }

    #[test]
    fn digits_are_grouped_and_words_are_not() {
        let written = ["0", "999", "1000", "-1234567", "unlimited"].map(super::grouped);
        assert_eq!(written, ["0", "999", "1,000", "−1,234,567", "unlimited"]);
    }
}
