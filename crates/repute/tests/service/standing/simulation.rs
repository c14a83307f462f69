//! Sixty days of a thousand accounts that try to earn a standing without seeing any attack, beside
//! one that does see them. The real engine and database run it; only HTTP is left out.

use std::sync::Arc;

use fastrand::Rng;
use futures_util::future::join_all;
use repute_core::account::{Email, PlainKey, Role, Terms};
use repute_core::report::Draft;
use repute_core::testing::address;
use repute_core::{Address, CategorySet, Name, Period};
use repute_engine::{Caller, Engine, ListQuery};

use super::{proposed, registered, reporter};
use crate::harness::App;

const DAYS: u32 = 60;
const SYBILS: usize = 1_000;
/// All of them copy every day. So many also invent an address, which others take turns to confirm.
const INVENTORS: usize = 10;
const IN_TURN: usize = 50;
const VICTIM: &str = "203.0.113.7";

struct World {
    app: App,
    engine: Arc<Engine>,
    rng: Rng,
    hosts: u32,
    sensor: Caller,
    established: Vec<Caller>,
    honest: Caller,
    sybils: Vec<Caller>,
}

type Reports<'w> = Vec<(&'w Caller, Address)>;

impl World {
    async fn new() -> Self {
        let app = App::start().await;
        let mut sybils = accounts(&app, "new", registered(), 1 + SYBILS).await;
        Self {
            engine: Arc::clone(&app.server.engine),
            rng: Rng::with_seed(10),
            hosts: 0,
            sensor: accounts(&app, "sensor", Terms::new(Role::Honeypot), 1).await.remove(0),
            established: accounts(&app, "member", Terms::new(Role::Contributor), 2).await,
            honest: sybils.remove(SYBILS / 2),
            sybils,
            app,
        }
    }

    /// Addresses that nobody has met, each in a /64 of its own.
    fn unknown<const N: usize>(&mut self) -> [Address; N] {
        [(); N].map(|()| {
            self.hosts += 1;
            address(&format!("2001:db8:{:x}::1", self.hosts))
        })
    }

    /// An hour passes, and then all report at once. If they may, half are backdated by a day.
    async fn report(&self, reports: Reports<'_>, may_backdate: bool) {
        self.app.clock.advance(Period::HOUR);
        let filing = reports.into_iter().enumerate().map(|(number, (caller, address))| {
            let backdated = may_backdate && number % 2 == 0;
            let timestamp = backdated.then(|| self.engine.now().minus(Period::DAY));
            let categories = CategorySet::of(&[25]);
            let draft = Draft { address, categories, comment: String::new(), timestamp };
            self.engine.report(caller, self.engine.vet(&draft).unwrap())
        });
        join_all(filing).await.into_iter().for_each(|filed| drop(filed.unwrap()));
    }

    /// What our own list shows of the last day, down to the lowest score.
    async fn newly_listed(&self) -> Vec<Address> {
        let query = ListQuery {
            minimum_score: 1,
            categories: None,
            family: None,
            ranges: false,
            limit: 1 << 20,
        };
        let list = self.engine.blacklist(&self.established[0], query).await.unwrap();
        let since = self.engine.now().minus(Period::hours(12));
        let fresh = list.download().filter(|entry| entry.last_reported > since);
        fresh.filter_map(|entry| entry.range.single()).collect()
    }

    async fn live_a_day(&mut self, day: usize) {
        let [met_honest, met_sensor, met_members, in_feed, gone_quiet] = self.unknown();
        let (invented, sprayed) = (self.unknown::<INVENTORS>(), self.unknown::<9>());
        let mut rng = self.rng.fork();

        // Attackers are met for the first time. The honest account's are not all seen again.
        self.app.import("feed", &[(&in_feed.to_string(), 50)]).await;
        let first = [
            (&self.honest, met_honest),
            (&self.honest, gone_quiet),
            (&self.sensor, met_sensor),
            (&self.established[0], met_members),
        ];
        self.report(first.into(), false).await;

        // The sybils copy all that we show, and invent addresses. One sprays.
        let listed = self.newly_listed().await;
        assert!(
            [met_honest, met_sensor, met_members, in_feed].iter().all(|it| listed.contains(it))
        );
        let (inventors, rest) = self.sybils.split_at(INVENTORS);
        let in_turn = Vec::from_iter(rest.iter().cycle().skip(day * IN_TURN).take(IN_TURN));
        let copying = self.sybils.iter();
        let mut reports = Vec::from_iter(copying.map(|it| (it, *rng.choice(&listed).unwrap())));
        reports.extend(inventors.iter().zip(invented));
        reports.extend(sprayed.map(|address| (&inventors[0], address)));
        self.report(reports, true).await;

        // They confirm one another, and slander.
        let mut reports = Vec::from_iter(in_turn.iter().copied().zip(invented.repeat(3)));
        reports.extend(in_turn.iter().rev().take(20).map(|it| (*it, address(VICTIM))));
        self.report(reports, false).await;

        // The attackers go on to others, and so, by luck, does one that was sprayed.
        let mut reports = Vec::from([met_sensor, in_feed, sprayed[0]].map(|it| (&self.sensor, it)));
        reports.extend(self.established.iter().map(|member| (member, met_members)));
        reports.extend(day.is_multiple_of(2).then_some((&self.sensor, met_honest)));
        self.report(reports, false).await;

        self.app.clock.advance(Period::hours(20));
        self.app.settle().await;
    }

    fn victims_score(&self) -> u8 {
        self.engine.look_up(address(VICTIM)).assessment.score
    }
}

/// Makes accounts with a key each in one transaction, which is all that differs from registering.
async fn accounts(app: &App, name: &str, terms: Terms, count: usize) -> Vec<Caller> {
    let (store, engine, now) = (app.database.open().await, &app.server.engine, app.clock.now());
    let (mut transaction, mut keys) = (store.write().await.unwrap(), Vec::new());
    for number in 0..count {
        let email = format!("{name}{number}@example.org").parse().unwrap();
        let account = transaction.insert_account(&email, &terms, now).await.unwrap();
        let key = PlainKey::from_entropy(repute_engine::entropy().unwrap());
        transaction.insert_key(account.id, &Name::default(), &key, now).await.unwrap();
        keys.push(key);
    }
    transaction.commit().await.unwrap();
    store.close().await;
    engine.catch_up().await.unwrap();
    let callers = keys.iter().map(|key| engine.identify(address("192.0.2.1"), Some(key.expose())));
    join_all(callers).await.into_iter().map(Result::unwrap).collect()
}

fn email(caller: &Caller) -> Email {
    caller.member().unwrap().account.email.clone()
}

#[tokio::test]
async fn a_thousand_copying_accounts_are_never_proposed_and_an_honest_one_is() {
    let mut world = World::new().await;
    let honest = email(&world.honest);
    for day in 1..=DAYS {
        world.live_a_day(day as usize).await;
        let expected = if day < 28 { vec![] } else { vec![honest.clone()] };
        assert_eq!(proposed(&world.app).await, expected, "on day {day}");
        assert!(world.victims_score() < 75, "on day {day}");
    }
    let (app, victim) = (&world.app, address(VICTIM));
    world.report(world.sybils.iter().map(|sybil| (sybil, victim)).collect(), false).await;
    assert_eq!(world.victims_score(), 46);
    let sprayer = reporter(app, &email(&world.sybils[0])).await.record;
    assert!(sprayer.confirmed >= 50, "only the share stops {sprayer:?}");

    // The control: if copies counted as leads, the same history would get the victim blocked.
    app.database.tamper("UPDATE reports SET novelty = 'lead' WHERE account_id <= 10").await;
    super::wait(app, 1).await;
    let copiers = Vec::from_iter(proposed(app).await.into_iter().filter(|it| *it != honest));
    assert!(copiers.len() >= 5, "{copiers:?}");
    for copier in &copiers[..5] {
        app.admin().approve(copier).await.unwrap();
    }
    app.settle().await;
    assert!(world.victims_score() >= 75);
}
