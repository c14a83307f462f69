use repute_core::CategorySet;
use repute_core::report::Draft;
use repute_core::testing::{address, time};
use repute_formats::{TableError, read_reports};

const HEADER: &str = "IP,Categories,ReportDate,Comment";

/// Each row's number, and its comment or its error.
fn outcomes(text: &str) -> Vec<String> {
    let rows = read_reports(text.as_bytes(), 10, None).unwrap().into_iter();
    rows.map(|row| match row.report {
        Ok(report) => format!("{} {}", row.number, report.comment),
        Err(error) => format!("{}! {error}", row.number),
    })
    .collect()
}

#[test]
fn every_way_of_saving_gives_the_same_report() {
    let report = Draft {
        address: address("192.0.2.1"),
        categories: CategorySet::of(&[18, 22]),
        comment: "a, b".into(),
        timestamp: Some(time("2026-01-31T00:00:00Z")),
    };
    for text in [
        "IP,Categories,ReportDate,Comment\n192.0.2.1,\"18,22\",2026-01-31,\"a, b\"",
        "\u{feff}sep=;\r\nip;categories;date;comment\r\n192.0.2.1;18,22;31.01.2026;a, b\r\n;;;\r\n",
        "Week 5\t\r\r\tNotes\tReported at\tIP address\tCategory\r\ta, b\t1/31/2026\t192.0.2.1\t18;22",
        "Sent from,192.0.2.9\n ip , category , time , comment,\n192.0.2.1, [18 22], 46053, \"a, b\" ,",
        "Offender,Category,Port,Date,Comment\n192.0.2.1,SSH|brute force,22,2026-01-31,\"a, b\"",
        "192.0.2.1;\"18,22\";2026-01-31T00:00:00Z;\"a, b\"",
        "Comments,,,\n\n2026-01-31,192.0.2.1,\"18,22\",\"a, b\"",
    ] {
        let rows = read_reports(text.as_bytes(), 1, None).unwrap();
        assert_eq!(rows[0].report.as_ref(), Ok(&report), "{text}");
    }
}

#[test]
fn both_ways_of_escaping_a_quote_are_read() {
    for (written, meant) in [
        (r#""user ""root"", port 22""#, r#"user "root", port 22"#),
        (r#""user \"root\", port 22""#, r#"user "root", port 22"#),
        (r#""user \"root\"""#, r#"user "root""#),
        (r#""a 5\", no more""#, r#"a 5", no more"#),
        (r#""C:\logs\""#, r"C:\logs\"),
        (r#""\"dir\" C:\""#, r#""dir" C:\"#),
        (r#""{\""a\"": 1}""#, r#"{\"a\": 1}"#),
        (r#"bare "quotes""#, r#"bare "quotes""#),
    ] {
        let text = format!("{HEADER}\n192.0.2.1,18,,{written}\n192.0.2.2,\"18,22\",,\"next\"");
        assert_eq!(outcomes(&text), [format!("2 {meant}"), "3 next".into()], "{written}");
    }
}

#[test]
fn a_line_within_a_comment_is_never_a_row() {
    let text = format!("{HEADER}\r\n192.0.2.1,18,,\"a\r\n192.0.2.9,18,,b\"\r\n192.0.2.2,18,,c");
    assert_eq!(outcomes(&text), ["2 a\n192.0.2.9,18,,b", "3 c"]);
}

#[test]
fn a_bad_row_costs_only_itself() {
    let text = format!(
        "sep=,\nTitle\n\n{HEADER}\n192.0.2.1,18,,\"open\n192.0.2.2,18,,fine\n192.0.2.040,18\n\
         192.0.2.3,\"18,99\"\n\n192.0.2.4,18,03/04/2026\n192.0.2.5,18,,a, b\n192.0.2.6,18"
    );
    assert_eq!(
        outcomes(&text),
        [
            "4! column 4: a quote is not closed; write a quote within a cell as \"\"",
            "5 fine",
            "6! ip: '192.0.2.040' has leading zeros, which could be decimal or octal; write it \
             without them",
            "7! categories: '99' is not a category; ids run from 1 to 58",
            "9! date: '03/04/2026' is ambiguous: the day or the month could come first; write it \
             as YYYY-MM-DD",
            "10! column 5: no header names it; add one, or quote the cell that holds a delimiter",
            "11 ",
        ]
    );
}

#[test]
fn without_a_header_no_row_or_cell_is_dropped_in_silence() {
    let outcomes = outcomes("n/a,18,comment\n192.0.2.1,18,fine\n192.0.2.2,18,a,b");
    assert!(outcomes[0].starts_with("1! ip:"), "{outcomes:?}");
    assert_eq!(outcomes[1], "2 fine");
    assert!(outcomes[2].starts_with("3! column 4"), "{outcomes:?}");
}

#[test]
fn a_table_of_bad_rows_is_answered_row_by_row() {
    let text = format!("ip;categories\n{};18", "é".repeat(500));
    let rows = read_reports(text.as_bytes(), 1, None).unwrap();
    assert_eq!(rows[0].input, "é".repeat(32));
    assert!(rows[0].report.is_err());
}

#[test]
fn a_file_that_is_no_table_of_reports_is_refused() {
    let error = |text: &str| read_reports(text.as_bytes(), 2, None).unwrap_err();
    assert_eq!(error(HEADER), TableError::NoRows);
    assert_eq!(error("name,age\nAda,36"), TableError::MissingColumn("addresses"));
    assert_eq!(error("192.0.2.1\n192.0.2.2"), TableError::MissingColumn("categories"));
    assert_eq!(error(&"192.0.2.1,18\n".repeat(3)), TableError::TooManyRows { most: 2 });
}
