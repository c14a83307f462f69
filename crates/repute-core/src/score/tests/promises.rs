use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::testing::seeded;

/// Fresh reports, which test the caps, mixed with ones up to 60 days old, which test the fading.
fn any_report(standings: &'static [Standing]) -> impl Strategy<Value = Report> {
    (select(standings), 0..4i64, 2..=10u8, prop_oneof![0..8u32, 0..17_280u32])
        .prop_map(|(standing, witness, severity, slot)| report(standing, witness, severity, slot))
}

fn history() -> impl Strategy<Value = Vec<Report>> {
    prop_oneof![
        prop::collection::vec(any_report(Standing::ALL), 1..5),
        prop::collection::vec(any_report(Standing::ALL), 1..60),
    ]
}

/// The formula as `docs/score.md` states it, straight from the reports.
fn sum_of_terms(reports: &[Report]) -> f64 {
    let fade = |from: Timestamp, to: Timestamp| {
        0.5f64.powf((to.unix() - from.unix()) as f64 / 1_209_600.0)
    };
    let mut bursts: BTreeMap<Witness, BTreeMap<Timestamp, CategorySet>> = BTreeMap::new();
    for Report { witness, burst } in reports {
        *bursts.entry(*witness).or_default().entry(burst.at).or_default() |= burst.categories;
    }
    let (mut volume, mut presence, mut sensed) = (0.0, 0.0, 0.0);
    for (standing, trust, ceiling) in [
        (Standing::New, 0.5, 2.0),
        (Standing::Established, 1.0, 30.0),
        (Standing::Sensor, 2.0, 30.0),
    ] {
        let (mut volumes, mut presences, mut freshest) = (0.0, 0.0, 0.0f64);
        for (_, bursts) in bursts.iter().filter(|(witness, _)| witness.standing == standing) {
            let (mut v, mut p, mut last) = (0.0f64, 0.0f64, Timestamp::EPOCH);
            for (at, categories) in bursts {
                let (k, f) = (0.65 + 0.05 * f64::from(categories.severity()), fade(last, *at));
                (v, p, last) = ((v * f).max((4.0 * k).min(v * f + k)), (p * f).max(k), *at);
            }
            volumes += v * fade(last, now());
            presences += p * fade(last, now());
            freshest = freshest.max(fade(last, now()));
        }
        if freshest > 0.0 {
            let c = ceiling * freshest;
            volume += c * (1.0 - (-trust * volumes / c).exp());
            presence += c * (1.0 - (-trust * presences / c).exp());
        }
        sensed = volumes;
    }
    55.0 * (1.0 - (-volume / 3.0).exp())
        + 50.0 * (1.0 - (-presence / 4.0).exp())
        + 20.0 * (1.0 - (-sensed).exp())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn time_alone_never_raises_a_score(reports in history(), first in 0..9_000_000u32, more in 0..900_000u32) {
        let summary = running(&reports);
        let after = |seconds| summary.assess(now().plus(Period::seconds(seconds)), HALF_LIFE).score;
        prop_assert!(after(first + more) <= after(first) && after(first) <= after(0));
    }

    #[test]
    fn a_further_burst_never_lowers_a_score(mut reports in history(), further in any_report(Standing::ALL)) {
        let before = score(&reports);
        reports.push(further);
        prop_assert!(score(&reports) >= before);
    }

    #[test]
    fn a_higher_severity_never_lowers_a_score(mut reports in history(), which: Index) {
        let before = score(&reports);
        which.get_mut(&mut reports).burst.categories = CategorySet::of(&[25]);
        prop_assert!(score(&reports) >= before);
    }

    #[test]
    fn the_order_of_arrival_changes_nothing(
        (reports, shuffled) in history().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        prop_assert_eq!(score(&reports), score(&shuffled));
        prop_assert_eq!(running(&reports).reports(), running(&shuffled).reports());
    }

    #[test]
    fn withdrawing_is_as_if_never_reported(reports in history(), withdrawn in 0..17_280i64) {
        let stays = |report: &&Report| report.burst.id.0 % 3 != withdrawn % 3;
        let mut dossiers: BTreeMap<Witness, Dossier> = BTreeMap::new();
        for Report { witness, burst } in reports.iter().filter(stays) {
            dossiers.entry(*witness).or_default().file(*burst, BURST);
        }
        let testimonies: BTreeMap<_, _> =
            dossiers.iter().map(|(witness, all)| (*witness, all.testimony(HALF_LIFE).unwrap())).collect();

        let recounted = Summary::of(&testimonies, HALF_LIFE).assess(now(), HALF_LIFE).score;
        prop_assert_eq!(recounted, score(&Vec::from_iter(reports.iter().filter(stays).copied())));
    }

    #[test]
    fn the_running_summary_equals_a_recomputation(reports in history()) {
        let it = running(&reports).assess(now(), HALF_LIFE);
        let sum = it.report_score + it.diversity_score + it.honeypot_bonus;
        prop_assert!((sum - sum_of_terms(&reports)).abs() < 1e-9);
    }

    #[test]
    fn the_terms_explain_the_score(reports in history()) {
        let it = running(&reports).assess(now(), HALF_LIFE);
        let sum = (it.report_score + it.diversity_score + it.honeypot_bonus).round() as u8;
        prop_assert_eq!(it.score, sum.min(it.max_confidence));
        prop_assert_eq!(it.constraints().count(), usize::from(sum > it.max_confidence));
    }

    #[test]
    fn a_protected_address_scores_0(reports in history(), listed in 0..=100u8) {
        let it = running(&reports).assess(now(), HALF_LIFE).or_listed_at(listed).overruled_by(Immunity::Protected);
        prop_assert_eq!(it.score, 0);
        prop_assert!(it.constraints().eq([Constraint::Protected]));
    }

    #[test]
    fn echoes_weigh_nothing(reports in history(), mut echoes in history()) {
        echoes.iter_mut().for_each(|report| report.witness.echo = true);
        echoes.extend(&reports);
        prop_assert_eq!(running(&echoes), running(&reports));
    }

    #[test]
    fn a_new_witness_adds_at_most_15(
        mut reports in prop::collection::vec(any_report(&[Standing::Established, Standing::Sensor]), 0..12),
        severity in 2..=10u8,
    ) {
        let before = score(&reports);
        reports.push(report(Standing::New, 0, severity, 0));
        prop_assert!(score(&reports) <= before + 15);
    }
}
