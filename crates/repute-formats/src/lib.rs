//! Reads address lists, report tables and access logs, as programs write them and people save them.
//!
//! Bytes go in and values come out; there is no I/O, and time is an argument. The form of a file
//! is recognised from its content. What could mean two things is refused with its cause, never
//! guessed, and a bad row costs only itself.

mod date;
mod encoding;
mod lines;
mod list;
mod log;
mod range;
mod reports;
mod table;

pub use date::{DateError, DateOrder, parse_date};
pub use encoding::{ContentError, decode};
pub use lines::address_cells;
pub use list::{
    Layout, LimitError, List, ListError, ListLimits, ListOptions, SkipReason, Skipped, read_list,
};
pub use log::{LONGEST_LOG_LINE, LineFault, LogReader, Request, Unread, is_access_log};
pub use reports::{Row, RowError, TableError, read_reports};
pub use table::ShapeError;
