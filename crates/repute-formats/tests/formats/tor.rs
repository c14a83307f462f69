use repute_core::source::Label;
use repute_formats::{Layout, List, ListError, ListOptions, SkipReason, read_list};

use crate::{options, ranges, skipped};

const EXITS: &str = "\
ExitNode 00AB
Published 2026-01-01 00:00:00
LastStatus 2026-01-01 01:00:00
ExitAddress 192.0.2.25 2026-01-01 01:10:00
ExitNode 00CD
ExitAddress 192.0.2.25 2026-01-01 01:11:00
ExitAddress 192.0.2.17 2026-01-01 01:12:00
";

pub(crate) fn labelled(bytes: impl AsRef<[u8]>) -> Result<List, ListError> {
    read_list(bytes.as_ref(), &ListOptions { label: Some(Label::Tor), ..options() }, &mut drop)
}

#[test]
fn each_exit_is_read_once_and_the_other_lines_pass_unremarked() {
    let list = labelled(EXITS).unwrap();
    assert_eq!(ranges(&list), ["192.0.2.17", "192.0.2.25"]);
    assert_eq!(skipped(&list), [(SkipReason::Duplicate, 1)]);
    assert_eq!((list.layout, list.notes), (Layout::TorExits, vec![]));
}

#[test]
fn a_file_that_ends_within_an_address_is_refused() {
    let (cut, _) = EXITS.rsplit_once("7 2026").unwrap();
    assert_eq!(labelled(cut), Err(ListError::IncompleteExit(7)));
}

#[test]
fn a_plain_list_labels_its_single_addresses() {
    let list = labelled("192.0.2.1\n198.51.100.0/24\n192.0.2.5-192.0.2.6\n2001:db8::1\n").unwrap();
    assert_eq!(ranges(&list), ["192.0.2.1", "2001:db8::1"]);
    assert_eq!(skipped(&list), [(SkipReason::Range, 2)]);
}

#[test]
fn a_label_takes_a_limited_number_of_addresses() {
    let lines = (0..=100_000).map(|n| format!("2001:db8::{:x}:{:x}\n", n >> 16, n & 0xffff));
    assert_eq!(labelled(String::from_iter(lines)), Err(ListError::TooManyToLabel(100_001)));
}
