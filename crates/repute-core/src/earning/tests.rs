use super::*;
use crate::account::Role;
use crate::report::Novelty;
use crate::testing::{address, time};
use crate::{AccountId, CategorySet, KeyId, ReportId};

const SENDER: AccountId = AccountId(1);

fn newcomer() -> Terms {
    Terms { self_registered: true, ..Terms::new(Role::Free) }
}

fn lead(id: i64, about: &str) -> Report {
    Report {
        id: ReportId(id),
        address: address(about),
        account: SENDER,
        key: KeyId(1),
        standing: Standing::New,
        echo: false,
        categories: CategorySet::of(&[22]),
        comment: String::new(),
        reported_at: time("2026-05-01T00:00:00Z"),
        received_at: time("2026-06-01T12:00:00Z"),
        country: None,
        reporter_country: None,
        first: true,
        novelty: Novelty::Lead,
        score: 13,
        set_aside_at: None,
    }
}

fn sensed(lead: i64) -> Sequel {
    Sequel { lead: ReportId(lead), by: AccountId(2), terms: Terms::new(Role::Honeypot) }
}

#[test]
fn it_takes_a_sensor_or_two_accounts_that_did_not_earn_their_standing() {
    let confirm = |witnesses: &[Terms]| {
        let sequels = (2..).zip(witnesses);
        let sequels = sequels.map(|(by, &terms)| Sequel { by: AccountId(by), terms, ..sensed(1) });
        Record::of(&[lead(1, "203.0.113.7")], &Vec::from_iter(sequels)).confirmed == 1
    };
    let (sensor, established) = (Terms::new(Role::Honeypot), Terms::new(Role::Free));
    let promoted = Terms { earned: true, ..newcomer() };

    assert!(confirm(&[sensor]));
    assert!(confirm(&[established, established]));
    assert!(confirm(&[established, Terms { role: Role::Business, ..promoted }]));
    assert!(!confirm(&[]));
    assert!(!confirm(&[established, newcomer(), promoted]));
    assert!(!confirm(&[newcomer(); 100]));
    assert!(!confirm(&[promoted; 100]));
    assert!(!confirm(&[Terms { suspended: true, ..sensor }]));
}

#[test]
fn nobody_confirms_their_own_lead() {
    let own = Sequel { by: SENDER, ..sensed(1) };
    assert_eq!(Record::of(&[lead(1, "203.0.113.7")], &[own]).confirmed, 0);
}

#[test]
fn a_lead_that_a_dispute_overturned_is_not_confirmed() {
    let lead = lead(1, "203.0.113.7");
    let record =
        Record::of(&[Report { set_aside_at: Some(lead.received_at), ..lead }], &[sensed(1)]);
    assert_eq!((record.leads, record.confirmed, record.disputed), (1, 0, 1));
}

#[test]
fn only_leads_are_confirmed_and_a_host_counts_once() {
    let reports = [
        lead(1, "203.0.113.7"),
        lead(2, "203.0.113.7"),
        lead(3, "2001:db8::1"),
        lead(4, "2001:db8:0:ff::2"),
        Report { novelty: Novelty::Known, ..lead(5, "203.0.113.8") },
        Report { novelty: Novelty::Protected, ..lead(6, "203.0.113.9") },
    ];
    let record = Record::of(&reports, &[1, 2, 3, 4, 5, 6].map(sensed));
    assert_eq!(record, Record { reports: 6, leads: 4, confirmed: 2, disputed: 0, protected: 1 });
    assert_eq!(record.percent(), 50);
}

#[test]
fn the_time_to_confirm_counts_from_the_arrival() {
    assert_eq!(
        Earning::default().confirming_span(&lead(1, "203.0.113.7")),
        time("2026-06-01T12:00:01Z")..=time("2026-06-08T12:00:00Z")
    );
}

#[test]
fn it_takes_both_a_number_and_a_share() {
    let meets = |confirmed, leads| {
        Earning::default().is_met_by(&Record { confirmed, leads, ..Record::default() })
    };
    assert_eq!(
        [meets(10, 50), meets(10, 51), meets(9, 9), meets(0, 0)],
        [true, false, false, false]
    );
}

#[test]
fn only_an_account_that_is_new_by_default_and_old_enough_is_considered() {
    let created_at = time("2026-06-01T12:00:00Z");
    let considers = |terms, days| {
        let email = "ann@example.org".parse().unwrap();
        let account =
            Account { id: SENDER, email, terms, agreement: None, reweighing: false, created_at };
        Earning::default().considers(&account, created_at.plus(Period::days(days)))
    };
    assert!(considers(newcomer(), 28));
    assert!(!considers(newcomer(), 27));
    for terms in [
        Terms { granted_standing: Some(Standing::New), ..newcomer() },
        Terms { suspended: true, ..newcomer() },
        Terms { disabled: true, ..newcomer() },
        Terms { earned: true, ..newcomer() },
    ] {
        assert!(!considers(terms, 28), "{terms:?}");
    }
}

#[test]
fn only_a_few_clean_records_need_no_operator() {
    let (clean, two) = (Record::default(), Earning { automatic_a_week: 2, ..Earning::default() });
    assert!(!Earning::default().lets_through(&clean, 0));
    assert!(two.lets_through(&clean, 1));
    assert!(!two.lets_through(&clean, 2));
    assert!(!two.lets_through(&Record { protected: 1, ..clean }, 0));
    assert!(!two.lets_through(&Record { disputed: 1, ..clean }, 0));
}
