//! Published lists and samples of feeds, from the folder that `REPUTE_TEST_DATA` names.

use std::path::PathBuf;
use std::{env, fs};

use repute_formats::{ListError, SkipReason, read_reports};

use crate::{skipped, try_list};

fn file(name: &str) -> Vec<u8> {
    fs::read(PathBuf::from(env::var_os("REPUTE_TEST_DATA").unwrap()).join(name)).unwrap()
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn the_community_list_keeps_its_own_claims() {
    let list = try_list(file("lists/community.csv")).unwrap();
    assert_eq!(list.entries.len(), 22_390);
    assert!(list.entries.iter().all(|(_, claim)| claim.confidence >= 75));
    assert_eq!((list.skipped, list.notes), (vec![], vec![]));
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn the_counts_of_ipsum_are_no_confidence() {
    let list = try_list(file("lists/ipsum.txt")).unwrap();
    assert_eq!(list.entries.len(), 120_430);
    assert!(list.entries.iter().all(|(_, claim)| claim.confidence == 50));
    assert!(list.notes[0].ends_with("is a count, not a confidence"));
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn every_layout_of_a_feed_is_recognised() {
    let read = |name| try_list(file(&format!("formats/{name}")));
    for name in ["banner.csv", "bulk-report.csv", "drop.json", "drop.txt", "start-end.txt"] {
        let list = read(name).unwrap();
        assert_eq!((list.entries.len(), list.skipped), (2, vec![]), "{name}");
    }
    assert_eq!(skipped(&read("level1.netset").unwrap()), [(SkipReason::SpecialPurpose, 4)]);
    assert_eq!(read("tor-exit-addresses.txt"), Err(ListError::TorExits));
    let exits = crate::tor::labelled(file("formats/tor-exit-addresses.txt")).unwrap();
    assert_eq!(crate::ranges(&exits), ["203.0.113.9", "203.0.113.10"]);
}

#[test]
#[ignore = "needs REPUTE_TEST_DATA"]
fn a_bulk_report_may_mix_its_escapes() {
    let rows = read_reports(&file("formats/bulk-report.csv"), 2, None).unwrap();
    assert_eq!(rows.len(), 2);
    for row in rows {
        let comment = row.report.unwrap().comment;
        assert!(comment.matches('"').count() == 2 && !comment.contains('\\'), "{comment}");
    }
}
