use super::*;

fn at(id: i64, second: u32, categories: &[u8]) -> Burst {
    Burst {
        id: ReportId(id),
        at: now().plus(Period::seconds(second)),
        categories: CategorySet::of(categories),
    }
}

fn joined(id: i64, added: &[u8]) -> Filed {
    Filed::Joined { burst: ReportId(id), added: CategorySet::of(added) }
}

#[test]
fn a_burst_lasts_five_minutes_from_its_first_report() {
    let mut dossier = Dossier::default();
    assert_eq!(dossier.file(at(1, 0, &[22]), BURST), Filed::NewBurst);
    assert_eq!(dossier.file(at(2, 200, &[18, 22]), BURST), joined(1, &[18]));
    assert_eq!(dossier.file(at(3, 299, &[18]), BURST), joined(1, &[]));
    assert_eq!(dossier.file(at(4, 300, &[22]), BURST), Filed::NewBurst);
}

#[test]
fn a_late_report_joins_the_burst_that_it_is_close_to() {
    let mut dossier = Dossier::from_history(vec![at(2, 2_000, &[22]), at(1, 1_000, &[22])]);
    assert_eq!(dossier.file(at(3, 1_299, &[22]), BURST), joined(1, &[]));
    assert_eq!(dossier.file(at(4, 1_701, &[22]), BURST), joined(2, &[]));
    assert_eq!(dossier.file(at(5, 1_500, &[22]), BURST), Filed::NewBurst);
}

#[test]
fn a_reopened_testimony_does_not_reach_into_its_earlier_bursts() {
    let history = Dossier::from_history(vec![at(1, 0, &[22]), at(2, 2_000, &[22])]);
    let reopened = Dossier::from(history.testimony(HALF_LIFE).unwrap());
    assert!(!reopened.reaches(now().plus(Period::seconds(299)), BURST));
    assert!(reopened.reaches(now().plus(Period::seconds(300)), BURST));
}
