use super::*;
use crate::account::Standing::{Established, New, Sensor};

fn crowd(standing: Standing, witnesses: i64, bursts: u32, severity: u8) -> Vec<Report> {
    let of = |witness| (0..bursts).map(move |slot| report(standing, witness, severity, slot));
    (0..witnesses).flat_map(of).collect()
}

#[test]
fn one_report_is_a_hint() {
    assert_eq!(score(&crowd(New, 1, 1, 7)), 13);
    assert_eq!(score(&crowd(Established, 1, 1, 7)), 26);
}

#[test]
fn one_witness_cannot_pass_49_however_often_it_reports() {
    let assessment = running(&crowd(Established, 1, 100, 10)).assess(now(), HALF_LIFE);
    assert_eq!(assessment.score, 49);
    assert!(assessment.constraints().eq([Constraint::SingleWitness]));
}

#[test]
fn five_established_witnesses_get_an_address_blocked() {
    assert_eq!(score(&crowd(Established, 5, 1, 7)), 77);
}

#[test]
fn ten_witnesses_are_near_certain_and_fade() {
    let summary = running(&crowd(Established, 10, 1, 7));
    let after = |days| summary.assess(now().plus(Period::days(days)), HALF_LIFE).score;
    assert_eq!([after(0), after(30), after(90)], [96, 45, 3]);
}

#[test]
fn a_thousand_new_accounts_cannot_get_an_address_blocked() {
    let mut reports = crowd(New, 1_000, 5, 10);
    assert_eq!(score(&reports), 46);
    reports.extend(crowd(Established, 1, 5, 10));
    assert_eq!(score(&reports), 74);
}

#[test]
fn a_sensor_needs_repetition_or_a_second_sensor() {
    assert_eq!(score(&crowd(Sensor, 1, 1, 7)), 58);
    assert_eq!(score(&crowd(Sensor, 1, 3, 7)), 84);
    assert_eq!(score(&crowd(Sensor, 2, 1, 7)), 87);
}

#[test]
fn only_a_sensors_keys_are_separate_witnesses() {
    let witness = |standing, key| Witness::new(AccountId(1), standing, KeyId(key), false);
    assert_eq!(witness(Established, 1), witness(Established, 2));
    assert_ne!(witness(Sensor, 1), witness(Sensor, 2));
}

#[test]
fn a_source_raises_a_score_but_never_lowers_it() {
    let reported = running(&crowd(Established, 1, 1, 7)).assess(now(), HALF_LIFE);
    assert_eq!(reported.or_listed_at(10), reported);
    assert_eq!(reported.or_listed_at(80).score, 80);
    assert!(reported.or_listed_at(80).constraints().eq([Constraint::ListedBySource]));
}

#[test]
fn the_evidence_describes_the_bursts() {
    let half_life_ago = 14 * 288;
    let summary = running(&[report(Established, 1, 7, half_life_ago), report(New, 2, 10, 0)]);
    let evidence = summary.evidence(now().plus(Period::days(14)), HALF_LIFE);
    let expected = Evidence {
        severity_weight: 1.15,
        recency_weight: 0.5,
        time_dampening: 0.375,
        effective_reports: 1,
    };
    assert_eq!(evidence, expected);
    assert_eq!(
        running(&crowd(Established, 5, 1, 7)).evidence(now(), HALF_LIFE).effective_reports,
        5
    );
}
