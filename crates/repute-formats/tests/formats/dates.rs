use repute_core::testing::time;
use repute_formats::{DateError, DateOrder, parse_date};

#[test]
fn spellings_of_one_moment_agree() {
    for text in [
        "2026-11-25T16:10:00Z",
        "2026-11-25t16:10:00.999z",
        "2026-11-25 16:10",
        "2026-11-25 16:10:00 UTC",
        "2026-11-25 16:10:00,123",
        "2026-11-25T21:40:00+0530",
        "2026-11-25 11:10:00 -05:00",
        "2026-11-25 17:10:00 +0100 CET",
        "2026-11-25 17:10 UTC+1",
        "20261125T161000Z",
        "2026/11/25 16:10:00",
        "25.11.2026 16:10",
        "25.11.26, 17:10 (CET)",
        "25/11/2026 16:10",
        "25-11-2026 16:10",
        "11/25/26 4:10 PM",
        "11/25/2026 4:10:00\u{202f}p.m.",
        "Wed, 25 Nov 2026 11:10:00 EST",
        "Wed, 25 Nov 2026 17:10:00 +0100 (CET)",
        "Wed Nov 25 16:10:00 UTC 2026",
        "Wed Nov 25 2026 17:10:00 GMT+0100 (Central European Standard Time)",
        "November 25th, 2026 at 4:10pm",
        "25-Nov-26 16:10",
        "25/Nov/2026:16:10:00 +0000",
        "1795623000",
        "1795623000.25",
        "1795623000999",
        "46351.6736111111",
    ] {
        assert_eq!(parse_date(text, None), Ok(time("2026-11-25T16:10:00Z")), "{text}");
    }
}

#[test]
fn a_day_starts_at_midnight_utc() {
    for text in ["2026-04-04", "20260404", "04/04/2026", "4 Apr 2026", "4/4/2026 12:00 AM"] {
        assert_eq!(parse_date(text, None), Ok(time("2026-04-04T00:00:00Z")), "{text}");
    }
}

#[test]
fn only_the_caller_settles_the_order_of_day_and_month() {
    let read = |order| parse_date("03/04/2026", order);
    assert!(matches!(read(None), Err(DateError::Ambiguous(_))));
    assert_eq!(read(Some(DateOrder::DayFirst)), Ok(time("2026-04-03T00:00:00Z")));
    assert_eq!(read(Some(DateOrder::MonthFirst)), Ok(time("2026-03-04T00:00:00Z")));
    assert!(parse_date("25/11/2026", Some(DateOrder::MonthFirst)).is_err());
}

#[test]
fn an_unknown_zone_is_never_taken_for_utc() {
    for text in ["25 Nov 2026 16:10 IST", "25.11.2026 16:10 (MEZ)", "2026-11-25T16:10[Asia/Tokyo]"]
    {
        assert!(matches!(parse_date(text, None), Err(DateError::UnknownZone(_))), "{text}");
    }
}

#[test]
fn impossible_and_incomplete_dates_are_refused() {
    let impossible = ["2026-02-30", "2026-11-25 25:00", "2026-11-25 13:00 pm", "0001-01-01"];
    let incomplete = ["", "22", "2026", "yesterday", "Nov 25 16:10:00", "16:10", "26-11-25"];
    for text in impossible.into_iter().chain(incomplete) {
        assert!(matches!(parse_date(text, None), Err(DateError::Malformed(_))), "{text}");
    }
}
