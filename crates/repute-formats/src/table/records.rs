//! Splits text into records and cells, passing over comments and empty rows.
//!
//! Cells borrow from the text and one record is filled again and again, so an ordinary line
//! allocates nothing.

use std::borrow::Cow;

use super::{LINE_ENDS, quotes};
use crate::range::is_range;

/// Cells beyond these are dropped, so that a line of commas cannot fill the memory.
const MOST_CELLS: usize = 256;

/// The last is the fence of a block that was copied from Markdown.
const COMMENT_MARKS: [&str; 4] = ["#", "//", ";", "```"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// A plain list: blanks or commas part the cells, and a comment may follow them.
    Plain,
    /// CSV with this delimiter.
    Delimited(char),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Record<'a> {
    /// Trimmed, and without their quotes.
    pub cells: Vec<Cow<'a, str>>,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The row as a spreadsheet shows it, from 1. A row can take several lines.
    pub row: usize,
    /// The last cell opens a quote that nothing closes, and holds the rest of its line.
    pub unclosed: bool,
    /// The nearest comment between it and the record before.
    pub comment: Option<&'a str>,
}

impl Record<'_> {
    /// Empty where the row ends early.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// The cells that are not empty, with their columns.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| &**cell).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

#[derive(Clone)]
pub(crate) struct Records<'a> {
    rest: &'a str,
    dialect: Dialect,
    comment_marks: &'static [&'static str],
    lines: usize,
    rows: usize,
}

impl<'a> Records<'a> {
    pub(crate) fn new(text: &'a str, dialect: Dialect) -> Self {
        Self { rest: text, dialect, comment_marks: &COMMENT_MARKS, lines: 0, rows: 0 }
    }

    /// Leaves out the first line. A spreadsheet does not show it, so it is no row.
    pub(super) fn without_first_line(mut self) -> Self {
        self.take_line();
        self
    }

    /// For rows that begin with free text, which may begin with anything.
    pub(super) fn without_comments(self) -> Self {
        Self { comment_marks: &[], ..self }
    }

    pub(crate) fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Fills `record` with the next one; false at the end of the text.
    pub(crate) fn read(&mut self, record: &mut Record<'a>) -> bool {
        record.comment = None;
        while !self.rest.is_empty() {
            self.rows += 1;
            record.cells.clear();
            (record.line, record.row, record.unclosed) = (self.lines + 1, self.rows, false);
            if let Some(comment) = self.take_comment() {
                record.comment = Some(comment).filter(|text| !text.is_empty()).or(record.comment);
                continue;
            }
            match self.dialect {
                Dialect::Plain => split_plain(self.take_line(), record),
                Dialect::Delimited(delimiter) => self.take_cells(delimiter, record),
            }
            if record.filled().next().is_some() {
                return true;
            }
        }
        false
    }

    fn take_comment(&mut self) -> Option<&'a str> {
        let start = self.rest.trim_start_matches(|c| self.is_padding(c));
        let mark = self.comment_marks.iter().find(|mark| start.starts_with(**mark))?;
        if mark.starts_with(|c| self.dialect == Dialect::Delimited(c)) {
            return None;
        }
        Some(trim(trim(self.take_line()).trim_start_matches(mark)))
    }

    fn take_cells(&mut self, delimiter: char, record: &mut Record<'a>) {
        loop {
            let cell = self.take_cell(delimiter, record);
            if record.cells.len() < MOST_CELLS {
                record.cells.push(cell);
            }
            match self.rest.strip_prefix(delimiter) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        self.take_line();
    }

    fn take_cell(&mut self, delimiter: char, record: &mut Record<'a>) -> Cow<'a, str> {
        let start = self.rest.trim_start_matches(|c| self.is_padding(c));
        let Some(opened) = start.strip_prefix('"') else {
            return trim(self.take_until(|c| c == delimiter)).into();
        };
        let Some((content, rest)) = quotes::read(opened, delimiter) else {
            record.unclosed = true;
            return trim(self.take_until(|_| false)).into();
        };
        self.lines += content.matches('\n').count();
        self.rest = rest;
        self.take_until(|c| c == delimiter);
        match content {
            Cow::Borrowed(content) => trim(content).into(),
            Cow::Owned(content) => trim(&content).to_owned().into(),
        }
    }

    /// Stops at the end of the line at the latest.
    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| stop(c) || LINE_ENDS.contains(&c));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take_line(&mut self) -> &'a str {
        let line = self.take_until(|_| false);
        self.rest = self.rest.strip_prefix("\r\n").or(self.rest.get(1..)).unwrap_or_default();
        self.lines += 1;
        line
    }

    fn is_padding(&self, c: char) -> bool {
        is_blank(c) && !LINE_ENDS.contains(&c) && self.dialect != Dialect::Delimited(c)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut record = Record::default();
        self.read(&mut record).then_some(record)
    }
}

fn split_plain<'a>(line: &'a str, record: &mut Record<'a>) {
    let mut pairs = line.bytes().zip(line.bytes().skip(1).chain([0]));
    let comment = pairs.position(|pair| matches!(pair, (b'#' | b';', _) | (b'/', b'/')));
    let line = comment.and_then(|start| line.get(..start)).unwrap_or(line);

    let mut words = line.split(|c| is_blank(c) || c == ',' || c == '"').filter(|w| !w.is_empty());
    while record.cells.len() < MOST_CELLS
        && let Some(word) = words.next()
    {
        // `192.0.2.1 - 192.0.2.9` is one span, and `192.0.2.1 - scanner` an address and a remark.
        match (word, record.cells.last_mut(), words.clone()) {
            ("-" | "–", Some(first), mut ahead) => {
                if let Some(last) = ahead.next().filter(|last| is_range(last)) {
                    first.to_mut().extend(["-", last]);
                    words = ahead;
                }
            }
            _ => record.cells.push(word.into()),
        }
    }
}

/// White space, and the invisible characters that come with pasted and concatenated text.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}')
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}
