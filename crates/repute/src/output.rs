//! How commands show things to people.

use std::fmt::Display;
use std::io::{self, Write};

use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressStyle};

/// Prints a line of the result. Unlike `println!`, it does not panic when the reader has left.
pub(crate) fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub(crate) fn remark(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header)
        .add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    line(table.trim_fmt())
}

/// Text from elsewhere, without anything that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A bar on standard error, drawn only on a terminal. `figures` is a piece of indicatif template.
pub(crate) fn progress(label: impl Into<String>, length: u64, figures: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{msg}} [{{bar:30}}] {figures}"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(label.into())
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Like a [`progress`] bar, for work of unknown length.
pub(crate) fn counter(label: &str, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{label}: {{human_pos}} {unit}"));
    ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// `12.5%`.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// `22,390 entries` or `1 entry`.
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", indicatif::HumanCount(count as u64), if count == 1 { one } else { many })
}
