//! The ranking against checks of every address, on a small space where everything overlaps.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;
use repute_core::account::Standing;
use repute_core::protected::ProtectedRange;
use repute_core::score::{Pool, Summary};
use repute_core::search::Place;
use repute_core::source::{Claim, Source};
use repute_core::testing::{address, network, seeded, small_network, time};
use repute_core::{ImportId, Name, Period};
use repute_net::geo::{Databases, Geo};
use repute_net::testing::write_mmdb;

use super::*;
use crate::index::{Claims, Index, ListedSource};

fn now() -> Timestamp {
    time("2026-06-01T12:00:00Z")
}

fn host(number: u8) -> Address {
    address(&format!("192.0.2.{number}"))
}

fn categories() -> impl Strategy<Value = CategorySet> {
    (14..=16u8).prop_map(|id| CategorySet::of(&[id]))
}

/// No witnesses make an empty summary, which removes the address.
fn summaries() -> impl Strategy<Value = Vec<(Address, Summary)>> {
    let one = (any::<u8>(), 0..12u32, 0..20u32, categories()).prop_map(
        |(number, witnesses, days, categories)| {
            let sum = f64::from(witnesses);
            let newest = now().minus(Period::days(days));
            let pool = Pool {
                volume: sum,
                presence: sum,
                faded_bursts: sum,
                bursts: witnesses,
                witnesses,
                newest,
            };
            (
                host(number),
                Summary::from_pools(
                    (witnesses > 0).then_some((Standing::Established, pool)),
                    categories,
                ),
            )
        },
    );
    prop::collection::vec(one, 0..40)
}

fn source() -> impl Strategy<Value = ListedSource> {
    let claim = (0..=100u8, categories()).prop_map(|(confidence, categories)| Claim {
        confidence,
        categories,
        seen_at: now(),
    });
    let range = prop_oneof![small_network(), any::<u8>().prop_map(|number| host(number).into())];
    (prop::collection::btree_map(range, claim, 0..8), 0..4u32).prop_map(
        |(entries, days_left): (BTreeMap<_, _>, _)| {
            let mut claims = Claims::default();
            claims.append(entries.into_iter().collect());
            let expires_at = now().plus(Period::days(days_left));
            let source = Source {
                name: Name::default(),
                label: None,
                import: ImportId(1),
                entries: 0,
                imported_at: now(),
                expires_at,
            };
            ListedSource { source, claims: claims.into() }
        },
    )
}

fn index(
    summaries: &[(Address, Summary)],
    sources: Vec<ListedSource>,
    protected: Vec<Network>,
) -> Index {
    let index = Index::default();
    index.update(summaries);
    index.set_sources(sources);
    index.set_protected(
        protected
            .into_iter()
            .map(|range| ProtectedRange { range, reason: Name::default() })
            .collect(),
    );
    index
}

fn lower_half_in_germany() -> Arc<Databases> {
    let folder = tempfile::tempdir().unwrap();
    write_mmdb(
        &folder.path().join("geo.mmdb"),
        &[(network("192.0.2.0/25"), serde_json::json!({"country_code": "DE"}))],
    );
    let geo = Geo::new(vec![folder.path().into()]);
    geo.reload();
    geo.current()
}

fn list(ranking: &Ranking, query: ListQuery) -> (Vec<Entry>, Arc<Selection>) {
    let selection = ranking.select(query);
    (Arc::clone(&selection).entries(ranking).collect(), selection)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn amending_equals_building_anew(
        before in summaries(),
        changes in summaries(),
        sources in prop::collection::vec(source(), 0..3),
        protected in prop::collection::vec(small_network(), 0..2),
    ) {
        let index = index(&before, sources, protected);
        index.take_changes();
        let ranking = Ranking::build(&index, index.rules(), now(), now());
        index.update(&changes);

        let amended = ranking.amend(&index, &index.take_changes(), now());
        prop_assert_eq!(amended.shelves, Ranking::build(&index, index.rules(), now(), now()).shelves);
    }

    #[test]
    fn a_list_covers_once_what_checks_put_at_or_above_its_minimum(
        summaries in summaries(),
        sources in prop::collection::vec(source(), 0..3),
        protected in prop::collection::vec(small_network(), 0..3),
        minimum_score in 1..=100u8,
    ) {
        let index = index(&summaries, sources, protected);
        let rules = index.rules();
        let ranking = Ranking::build(&index, index.rules(), now(), now());
        let query = ListQuery { minimum_score, categories: None, family: None, ranges: true, limit: usize::MAX };
        let (entries, selection) = list(&ranking, query);

        prop_assert_eq!((selection.count, selection.total), (entries.len(), entries.len()));
        for address in (0..=255).map(host) {
            let score = rules.verdict(address, &index.summary(address), None, now()).assessment.score;
            let holders = entries.iter().filter(|entry| entry.range.contains(address)).count();
            prop_assert_eq!(holders, usize::from(score >= minimum_score), "{}", address);
        }
        for entry in list(&ranking, ListQuery { ranges: false, ..query }).0 {
            let address = entry.range.single().unwrap();
            let verdict = rules.verdict(address, &index.summary(address), None, now());
            prop_assert_eq!((entry.score, Some(entry.last_reported)), (verdict.assessment.score, verdict.last_reported));
        }
    }

    #[test]
    fn searches_stay_exact_through_any_changes(rounds in prop::collection::vec(summaries(), 1..12), range in small_network()) {
        const SHOWN: usize = 3;
        let index = index(&[], Vec::new(), Vec::new());
        let mut ranking = Ranking::build(&index, index.rules(), now(), now()).with_boards(lower_half_in_germany(), SHOWN);
        let germany = Place::Country("DE".parse().unwrap());

        for changes in rounds {
            index.update(&changes);
            // The worst leave too, which is what runs a board short.
            let worst = ranking.search(Search::Range(network("192.0.2.0/25")), changes.len() % 23);
            index.update(&worst.into_iter().map(|address| (address, Summary::default())).collect_vec());
            ranking = ranking.amend(&index, &index.take_changes(), now());

            let scores = (0..128).map(|number| index.summary(host(number))).filter(|it| !it.is_empty());
            let scores = scores.map(|summary| summary.assess(now(), Default::default()).score).collect_vec();
            let blocked = scores.iter().filter(|score| **score >= 75).count();
            prop_assert_eq!(ranking.boards.head_count(germany), HeadCount { known: scores.len(), blocked });

            for (search, holder) in [(Search::Place(germany), network("192.0.2.0/25")), (Search::Range(range), range)] {
                let known = index.summaries_from(Address::MIN, 256).into_iter().filter(|(address, _)| holder.contains(*address));
                let sorted = known.sorted_by_key(|(_, summary)| Reverse(summary.assess(now(), Default::default()).score));
                prop_assert_eq!(ranking.search(search, SHOWN), sorted.map(|(address, _)| address).take(SHOWN).collect_vec());
            }
        }
    }

    #[test]
    fn a_cut_list_keeps_the_worst(
        summaries in summaries(),
        sources in prop::collection::vec(source(), 0..3),
        categories in prop::option::of(categories()),
        limit in 1..20usize,
    ) {
        let index = index(&summaries, sources, Vec::new());
        let ranking = Ranking::build(&index, index.rules(), now(), now());
        let query = ListQuery { minimum_score: 0, categories, family: None, ranges: true, limit };
        let (entries, selection) = list(&ranking, query);

        prop_assert!(entries.len() <= limit && entries.is_sorted_by_key(|entry| Reverse(entry.score)));
        prop_assert_eq!(selection.total, list(&ranking, ListQuery { limit: usize::MAX, ..query }).0.len());
        prop_assert!(entries.iter().array_combinations().all(|[a, b]| !a.range.contains(b.range) && !b.range.contains(a.range)));
        let mildest = entries.last().map_or(100, |entry| entry.score);
        for candidate in list(&ranking, ListQuery { ranges: false, limit: usize::MAX, ..query }).0 {
            prop_assert!(candidate.score <= mildest || entries.iter().any(|entry| entry.range.contains(candidate.range)));
        }
    }
}
