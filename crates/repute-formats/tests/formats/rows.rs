//! What becomes of the single rows of a list.

use repute_formats::{SkipReason, read_list};

use crate::{claims, list, options, ranges, skipped};

#[test]
fn special_purpose_ranges_are_skipped_however_wide() {
    let list = list("10.0.0.0/8\n224.0.0.0/3\n127.0.0.1\nfc00::/7\n192.0.2.1\n192.0.0.0/23");
    assert_eq!(ranges(&list), ["192.0.1.0/24", "192.0.2.1"]);
    assert_eq!(skipped(&list), [(SkipReason::SpecialPurpose, 4)]);
    assert_eq!(
        list.notes,
        ["1 row lost the special-purpose part of a range (line 6: '192.0.0.0/23')"]
    );
}

#[test]
fn leading_zeros_are_decimal_only_if_the_whole_file_is_padded() {
    let padded = "203.000.113.040\n192.000.002.000/25\n198.051.100.008-198.051.100.009\n2001:db8::";
    assert_eq!(
        ranges(&list(padded)),
        ["192.0.2.0/25", "198.51.100.8/31", "203.0.113.40", "2001:db8::"]
    );

    let mixed = list(&format!("{padded}\n203.0.113.48"));
    assert_eq!(ranges(&mixed), ["203.0.113.48", "2001:db8::"]);
    assert_eq!(skipped(&mixed), [(SkipReason::LeadingZeros, 3)]);
}

#[test]
fn duplicates_are_merged_and_counted() {
    let list = list(
        "ip,confidence,categories,date\n192.0.2.1,60,18,2026-05-01\n\
         ::ffff:192.0.2.1,80,22,2026-04-01\n192.0.2.0/24,30,14,2026-04-01",
    );
    assert_eq!(claims(&list), ["192.0.2.0/24 30 14 2026-04-01", "192.0.2.1 80 18,22 2026-05-01"]);
    assert_eq!(list.skipped[0].examples, ["line 3: 192.0.2.1 is on line 2 too"]);
}

#[test]
fn a_row_with_a_bad_confidence_never_gets_another() {
    for bad in ["101", "-1", "0.9", "high", "NaN", "inf", "n/a"] {
        let list = list(&format!("ip,confidence\n192.0.2.1,{bad}\n192.0.2.2,0"));
        assert_eq!(claims(&list), ["192.0.2.2 0 15 2026-12-31"], "{bad}");
        assert_eq!(skipped(&list), [(SkipReason::BadConfidence, 1)], "{bad}");
    }
}

#[test]
fn a_row_whose_cells_have_slipped_is_skipped() {
    let list =
        list("ip,categories,confidence\n192.0.2.1,18,22,90\n192.0.2.2,\"18,90\n192.0.2.3,18,90");
    assert_eq!(ranges(&list), ["192.0.2.3"]);
    assert_eq!(skipped(&list), [(SkipReason::BrokenRow, 2)]);
}

#[test]
fn every_fallback_to_the_imports_values_is_noted() {
    let list =
        list("ip,confidence,categories,date\n192.0.2.1,,99,03/04/2026\n192.0.2.2,50,,2030-01-01");
    assert_eq!(claims(&list), ["192.0.2.1 50 15 2026-12-31", "192.0.2.2 50 15 2026-12-31"]);
    let causes = ["no confidence", "'99' is not a category", "is ambiguous", "in the future"];
    assert_eq!(list.notes.len(), causes.len());
    for (note, cause) in list.notes.iter().zip(causes) {
        assert!(note.contains(cause), "{note}");
    }
}

#[test]
fn bad_lines_are_counted_with_their_first_examples() {
    let good: String = (1..9).map(|host| format!("192.0.2.{host}\n")).collect();
    let bad = "192.0.2.9-192.0.2.1\n192.0.2.256\n192.0.2.0/33\nnot-this\n192.0.2.20 192.0.2.29";
    let list = list(&(good + bad));
    assert_eq!(skipped(&list), [(SkipReason::NoAddress, 4), (SkipReason::SeveralAddresses, 1)]);
    assert_eq!(list.skipped[0].examples.len(), 3);
    assert_eq!(list.skipped[0].examples[0], "line 9: no span runs from 192.0.2.9 to 192.0.2.1");
}

#[test]
fn progress_rises_from_nothing_to_all() {
    let text: String = (0..10_000).map(|host| format!("2001:db8::{host:x}\n")).collect();
    let mut told = Vec::new();
    read_list(text.as_bytes(), &options(), &mut |share| told.push(share)).unwrap();
    assert!(told.len() > 2 && told.is_sorted() && told[0] < 0.01, "{told:?}");
    assert_eq!(told.last(), Some(&1.0));
}
