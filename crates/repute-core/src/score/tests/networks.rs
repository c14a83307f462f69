//! The promises hold for a /64 as they do for an address.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::Address;
use crate::testing::{address, network, seeded};

/// A report, and the number of the host that it is about.
type OnHost = (u16, Report);

fn host(number: u16) -> Address {
    address(&format!("2001:db8:1:2::{number:x}"))
}

/// The running evidence, and the same summed up from the testimonies that are left at the end.
fn file(reports: &[OnHost]) -> [NetworkSummary; 2] {
    let (mut running, mut hosts) = (NetworkEvidence::default(), BTreeMap::<_, Summary>::new());
    let mut dossiers = BTreeMap::<_, Dossier>::new();
    for (number, Report { witness, burst }) in reports {
        let dossier = dossiers.entry((host(*number), *witness)).or_default();
        let before = dossier.testimony(HALF_LIFE);
        dossier.file(*burst, BURST);
        let after = dossier.testimony(HALF_LIFE).unwrap();

        let summary = hosts.entry(*number).or_default();
        let reach = Reach::of(summary);
        summary.amend(witness, before.as_ref(), &after, HALF_LIFE);
        running.count_host(reach, Reach::of(summary));
        running.amend(witness, before.as_ref(), &after, HALF_LIFE);
    }
    let testimonies = dossiers.iter().map(|(key, all)| (*key, all.testimony(HALF_LIFE).unwrap()));
    [running.summary, NetworkEvidence::of(&Vec::from_iter(testimonies), HALF_LIFE).summary]
}

fn network_score(reports: &[OnHost]) -> u8 {
    file(reports)[0].counted().assess(now(), HALF_LIFE).score
}

/// Each witness reports a host of its own.
fn crowd(standing: Standing, witnesses: u16, severity: u8) -> Vec<OnHost> {
    (0..witnesses).map(|n| (n, report(standing, n.into(), severity, 0))).collect()
}

#[test]
fn a_network_scores_as_one_address_would_from_its_third_host_on() {
    let scores = [2, 3, 5, 10].map(|n| network_score(&crowd(Standing::Established, n, 7)));
    let on_one_address = Vec::from_iter((0..3).map(|n| report(Standing::Established, n, 7, 0)));
    assert_eq!(scores, [0, score(&on_one_address), 77, 96]);
}

#[test]
fn only_native_ipv6_addresses_have_a_network() {
    let homes =
        ["2001:db8:1:2::7", "203.0.113.7", "2001:0:c000:201::1"].map(|it| address(it).home());
    assert_eq!(homes, [Some(network("2001:db8:1:2::/64")), None, None]);
}

#[test]
fn naming_many_hosts_lifts_no_bound() {
    let everywhere = |standing| (0..100).map(move |n| (n, report(standing, 7_000, 10, 0)));
    assert_eq!(network_score(&Vec::from_iter(everywhere(Standing::Established))), 49);

    let mut reports = crowd(Standing::New, 1_000, 10);
    assert_eq!(network_score(&reports), 46);
    reports.extend(everywhere(Standing::Established));
    assert_eq!(network_score(&reports), 74);
}

#[test]
fn new_accounts_cannot_spread_a_hosts_score_over_its_neighbours() {
    let mut reports = Vec::from_iter((0..10).map(|n| (0, report(Standing::Sensor, n, 7, 0))));
    reports.extend(crowd(Standing::New, 1_000, 10));
    assert_eq!(network_score(&reports), 46);
}

fn any_report(standings: &'static [Standing]) -> impl Strategy<Value = OnHost> {
    let slot = prop_oneof![0..8u32, 0..17_280u32];
    (0..5u16, select(standings), 0..3i64, 2..=10u8, slot, prop::bool::weighted(0.1)).prop_map(
        |(host, standing, witness, severity, slot, echo)| {
            let mut report = report(standing, witness, severity, slot);
            report.witness.echo = echo;
            (host, report)
        },
    )
}

fn history(standings: &'static [Standing]) -> impl Strategy<Value = Vec<OnHost>> {
    prop_oneof![
        prop::collection::vec(any_report(standings), 0..7),
        prop::collection::vec(any_report(standings), 0..60),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_running_summary_equals_a_recount_in_any_order(
        (reports, shuffled) in history(Standing::ALL).prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        let ([running, _], [_, recounted]) = (file(&reports), file(&shuffled));
        prop_assert_eq!(running.hosts(), recounted.hosts());
        let [a, b] = [running, recounted].map(|it| it.counted());
        prop_assert_eq!((a.reports(), a.witnesses(), a.categories()), (b.reports(), b.witnesses(), b.categories()));
        let [a, b] = [a, b].map(|it| it.assess(now(), HALF_LIFE));
        prop_assert!((a.report_score - b.report_score).abs() < 1e-9);
        prop_assert!((a.diversity_score - b.diversity_score).abs() < 1e-9);
    }

    #[test]
    fn a_further_burst_never_lowers_a_score(mut reports in history(Standing::ALL), further in any_report(Standing::ALL)) {
        let before = network_score(&reports);
        reports.push(further);
        prop_assert!(network_score(&reports) >= before);
    }

    #[test]
    fn a_new_witness_adds_at_most_15(
        mut reports in history(&[Standing::Established, Standing::Sensor]),
        host in 0..6u16,
        severity in 2..=10u8,
    ) {
        let before = network_score(&reports);
        reports.push((host, report(Standing::New, 0, severity, 0)));
        prop_assert!(network_score(&reports) <= before + 15);
    }
}
