use std::collections::BTreeSet;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use proptest::prelude::*;
use proptest::sample::select;
use repute_core::report::Draft;
use repute_core::testing::{address, seeded, small_network};
use repute_core::{CategorySet, Timestamp};
use repute_formats::{parse_date, read_reports};

use crate::try_list;

/// Pieces of every layout, so that random text gets past the first check.
fn fragments() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r#"[,;\t|"\\\r\n #/:.\[\]{}é–-]"#,
        r"192\.0\.0?2\.[0-9]{1,3}|2001:db8::|[0-9]{1,5}",
        r#"ip|start|end|confidence|categories|date|sep=|"data":|nov|pm|utc\+|\PC"#,
    ];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

fn report(comment: &'static str) -> impl Strategy<Value = Draft> {
    let moment = (1_000_000_000..4_000_000_000i64).prop_map(Timestamp::from_unix);
    let categories = prop::collection::vec(1..=58u8, 1..4);
    (any::<u8>(), categories, comment, prop::option::of(moment)).prop_map(
        |(host, categories, comment, timestamp)| Draft {
            address: address(&format!("192.0.2.{host}")),
            categories: CategorySet::of(&categories),
            comment: comment.trim().to_owned(),
            timestamp,
        },
    )
}

fn write(reports: &[Draft], writer: &WriterBuilder, order: &[usize]) -> String {
    let mut writer = writer.from_writer(Vec::new());
    let header = ["IP", "Categories", "ReportDate", "Comment"].map(String::from);
    let rows = reports.iter().map(|report| {
        let date = report.timestamp.map(|moment| moment.to_string()).unwrap_or_default();
        let categories = report.categories.joined(',').to_string();
        [report.address.to_string(), categories, date, report.comment.clone()]
    });
    for row in [header].into_iter().chain(rows) {
        writer.write_record(order.iter().map(|column| &row[*column])).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn read(bytes: &[u8]) -> Vec<Draft> {
    read_reports(bytes, 10, None).unwrap().into_iter().map(|row| row.report.unwrap()).collect()
}

const ENCODINGS: &[fn(&str) -> Vec<u8>] = &[
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
];

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn no_input_panics(text in fragments(), bytes: Vec<u8>) {
        let _ = parse_date(&text, None);
        let _ = parse_date(&format!("2026-01-31 8:00{text}"), None);
        for input in [format!("ip,confidence,date\n{text}").into_bytes(), text.into_bytes(), bytes] {
            let _ = read_reports(&input, 10, None);
            let _ = try_list(&input);
        }
    }

    #[test]
    fn standard_csv_round_trips_in_every_dialect(
        reports in prop::collection::vec(report(r#"[aü,;\t"\\\n #]{0,8}"#), 1..5),
        delimiter in select(&b",;\t|"[..]),
        line_end in select(&[Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b'\r')]),
        quotes in select(&[QuoteStyle::Always, QuoteStyle::Necessary]),
        order in Just(vec![0, 1, 2, 3]).prop_shuffle(),
        encode in select(ENCODINGS),
    ) {
        let mut writer = WriterBuilder::new();
        writer.delimiter(delimiter).terminator(line_end).quote_style(quotes);
        let text = write(&reports, &writer, &order);
        prop_assert_eq!(read(&encode(&text)), reports, "{}", text);
    }

    /// After a final backslash, a next comment that starts with a comma reads well both ways.
    /// So these start with a letter.
    #[test]
    fn backslashed_quotes_round_trip(
        reports in prop::collection::vec(report(r#"a([a, \n]|"a+"){0,6}\\?"#), 1..5),
    ) {
        let mut writer = WriterBuilder::new();
        let text = write(&reports, writer.double_quote(false).escape(b'\\'), &[0, 1, 2, 3]);
        prop_assert_eq!(read(text.as_bytes()), reports, "{}", text);
    }

    #[test]
    fn entries_are_the_sorted_set_of_the_lines(
        ranges in prop::collection::vec(small_network(), 1..20),
        ending in select(&["\n", "\r\n", "\r", " ; id\n", "\t3\n", ",\n\n"]),
    ) {
        let text: String = ranges.iter().map(|range| format!("{range}{ending}")).collect();
        let read = try_list(text).unwrap().entries.into_iter().map(|(range, _)| range);
        prop_assert!(read.eq(BTreeSet::from_iter(ranges)));
    }
}
