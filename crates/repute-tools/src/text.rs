//! A report as text for a terminal.

use std::fmt::{self, Display};

use crate::{Findings, Level};

/// Lines of text. Records and headers come from strangers, so nothing that a terminal would
/// obey gets through.
#[derive(Debug, Default)]
pub struct Text {
    lines: Vec<String>,
    indent: usize,
}

impl Text {
    pub fn line(&mut self, line: impl Display) {
        let line = format!("{:indent$}{line}", "", indent = self.indent);
        self.lines.push(line.replace(char::is_control, " ").trim_end().into());
    }

    /// An empty line, unless there is one already.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(String::new());
        }
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += 2;
        write(self);
        self.indent -= 2;
    }

    /// Aligned columns. For a heading, make it the first row.
    pub fn table<const N: usize>(&mut self, rows: impl IntoIterator<Item = [String; N]>) {
        let rows = Vec::from_iter(rows);
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
        };
        let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0).min(60));
        for row in &rows {
            self.line(String::from_iter(
                row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")),
            ));
        }
    }

    /// Labelled values, without those that are unknown.
    pub fn facts<'l>(&mut self, facts: impl IntoIterator<Item = (&'l str, Option<String>)>) {
        self.table(
            facts.into_iter().filter_map(|(label, value)| Some([format!("{label}:"), value?])),
        );
    }

    pub fn findings(&mut self, findings: &Findings) {
        self.gap();
        for finding in findings.iter() {
            let level = match finding.level {
                Level::Info => "info",
                Level::Warn => "WARN",
                Level::Fail => "FAIL",
            };
            self.line(format_args!("{level}  {}", finding.message));
            finding.fix.iter().for_each(|fix| self.line(format_args!("      Fix: {fix}")));
        }
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.lines.join("\n").trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strangers_text_cannot_start_a_line_or_an_escape() {
        let mut text = Text::default();
        text.indented(|text| {
            text.facts([
                ("Record", Some("a\nFAIL\u{1b}[2J".into())),
                ("Unknown", None),
                ("TTL", Some("60".into())),
            ])
        });
        assert_eq!(text.to_string(), "  Record:  a FAIL [2J\n  TTL:     60");
    }
}
