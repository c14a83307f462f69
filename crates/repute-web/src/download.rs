//! Files to save. They are written as they are sent, and break off visibly if the database fails.

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use repute_engine::Error;

use crate::Answer;

pub(crate) fn file(
    name: &str,
    content_type: &str,
    pieces: impl Stream<Item = Result<Vec<u8>, Error>> + Send + 'static,
) -> Answer {
    let attachment = format!("attachment; filename=\"{name}\"");
    let headers = [(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, &attachment)];
    Ok((headers, Body::from_stream(pieces)).into_response())
}

pub(crate) fn csv<R, const COLUMNS: usize>(
    name: &str,
    header: [&'static str; COLUMNS],
    steps: impl Stream<Item = Result<Vec<R>, Error>> + Send + 'static,
    cells: impl Fn(R) -> [String; COLUMNS] + Send + 'static,
) -> Answer {
    let steps = steps.map_ok(move |rows| Vec::from_iter(rows.into_iter().map(&cells)));
    let steps = stream::iter([Ok(vec![header.map(String::from)])]).chain(steps);
    let write = |rows: Vec<[String; COLUMNS]>| {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = rows.into_iter().try_for_each(|row| writer.write_record(row.map(inert)));
        written.map_err(|error| Error::Internal(error.to_string()))?;
        writer.into_inner().map_err(|error| Error::Internal(error.to_string()))
    };
    file(name, "text/csv; charset=utf-8", steps.map(move |rows| write(rows?)))
}

/// Keeps a spreadsheet from taking text for a formula. Where it splits at semicolons or tabs
/// instead of commas, a cell can also begin in the middle of ours.
fn inert(cell: String) -> String {
    let (mut safe, mut could_begin) = (String::with_capacity(cell.len()), true);
    for character in cell.chars() {
        if could_begin && "=+-@".contains(character) {
            safe.push('\'');
        }
        could_begin = ";\t\r\n".contains(character) || could_begin && " \"".contains(character);
        safe.push(character);
    }
    safe
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_can_begin_with_a_formula() {
        let cells = ["=1+1", " @SUM(A1)", "a;-2", "a\n\"+3", "web-1 = a@b"];
        assert_eq!(
            cells.map(|cell| super::inert(cell.into())),
            ["'=1+1", " '@SUM(A1)", "a;'-2", "a\n\"'+3", "web-1 = a@b"]
        );
    }
}
