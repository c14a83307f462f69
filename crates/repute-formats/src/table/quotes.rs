//! Where a quoted cell ends, and what it says.
//!
//! Standard CSV doubles a quote within a cell. AbuseIPDB's puts a backslash before it, and does
//! not escape the backslash itself, so `\"` may also be the end of `"C:\"`. One file can mix the
//! two, which is why this is not left to a CSV library: each cell is read both ways, and a
//! reading counts only if its closing quote stands at the end of a cell.

use std::borrow::Cow;

use super::LINE_ENDS;

/// Reads a cell from just after its opening quote. Gives its content and the text after its
/// closing quote, or nothing if the quote is not closed.
pub(super) fn read(text: &str, delimiter: char) -> Option<(Cow<'_, str>, &str)> {
    let standard = close(text, delimiter, false);
    let backslashed = || close(text, delimiter, true);
    let (end, backslashes) = match standard {
        // `"a 5\", no more"` would close early, and leave a stray quote on its line.
        Some(early) if text.get(..early)?.ends_with('\\') => backslashed()
            .filter(|late| text.get(early..*late).is_some_and(is_part_of_a_line))
            .map_or((early, false), |late| (late, true)),
        Some(end) => (end, false),
        None => (backslashed()?, true),
    };
    Some((unescape(text.get(..end)?, backslashes), text.get(end + 1..)?))
}

fn is_part_of_a_line(text: &str) -> bool {
    !text.is_empty() && !text.contains(LINE_ENDS)
}

/// The place of the closing quote. The search ends at the first quote that is not escaped, so an
/// unclosed cell reaches no further than the next quoted one.
fn close(text: &str, delimiter: char, backslashes: bool) -> Option<usize> {
    let mut after_backslash = None;
    let mut quotes = text.match_indices('"');
    while let Some((at, _)) = quotes.next() {
        let (before, after) = (text.get(..at)?, text.get(at + 1..)?);
        let closes = ends_cell(after, delimiter).then_some(at);
        if backslashes && before.ends_with('\\') {
            after_backslash = closes.or(after_backslash);
        } else if after.starts_with('"') {
            quotes.next();
        } else {
            return closes.or(after_backslash);
        }
    }
    after_backslash
}

fn ends_cell(after: &str, delimiter: char) -> bool {
    let is_end = |c| c == delimiter || LINE_ENDS.contains(&c);
    after.chars().find(|c| is_end(*c) || !c.is_whitespace()).is_none_or(is_end)
}

/// Also makes every line end `\n`, so that a comment does not depend on where it was saved.
fn unescape(content: &str, backslashes: bool) -> Cow<'_, str> {
    if !content.contains(['"', '\r']) {
        return content.into();
    }
    let mut plain = String::with_capacity(content.len());
    let mut characters = content.chars().peekable();
    while let Some(c) = characters.next() {
        plain.push(match c {
            '"' => characters.next_if_eq(&'"').unwrap_or(c),
            '\\' if backslashes => characters.next_if_eq(&'"').unwrap_or(c),
            '\r' => characters.next_if_eq(&'\n').unwrap_or('\n'),
            _ => c,
        });
    }
    plain.into()
}
