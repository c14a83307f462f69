//! The back-test, on a history that members report through the API.

mod cut_off;
mod figures;
pub(crate) mod independent;
mod sources;

use repute_core::account::{Role, Standing, Terms};
use repute_core::backtest::{Backtest, WEEK};
use repute_core::{Period, Timestamp};
use repute_engine::{Admin, Clock, USUAL_HALF_LIVES};
use serde_json::json;

use self::independent::{Kind, Sighting};
use crate::harness::{App, Client};

/// Categories, and their severities.
const THREATS: [(u8, u8); 3] = [(14, 6), (22, 7), (25, 10)];

struct History {
    app: App,
    witnesses: Vec<(Kind, Client)>,
    sightings: Vec<Sighting>,
    rng: fastrand::Rng,
}

impl History {
    /// Two new accounts, four established ones, and a sensor with two keys.
    async fn begin() -> Self {
        let (app, mut witnesses) = (App::start().await, Vec::new());
        let new = (Kind::New, Standing::New);
        let established = (Kind::Established, Standing::Established);
        for (kind, standing) in [new; 2].into_iter().chain([established; 4]) {
            let terms = Terms { granted_standing: Some(standing), ..Terms::new(Role::Enterprise) };
            witnesses.push((kind, app.member_on(terms).await));
        }
        let sensor = app.member(Role::Honeypot).await;
        witnesses.push((Kind::Sensor, app.another_key(&sensor).await));
        witnesses.push((Kind::Sensor, sensor));
        Self { app, witnesses, sightings: Vec::new(), rng: fastrand::Rng::with_seed(10) }
    }

    /// A report every four hours. The lower a host's number, the more often it attacks.
    async fn live(&mut self, days: u32) {
        for _ in 0..6 * days {
            self.app.clock.advance(Period::hours(4));
            let host = (self.rng.f64().powi(3) * 60.0) as u8;
            let witness = self.rng.usize(..self.witnesses.len());
            let (category, severity) = self.rng.choice(THREATS).unwrap();
            let (kind, client) = &self.witnesses[witness];
            let fields = json!({"categories": [category]});
            client.report_with(&format!("192.0.2.{host}"), fields).await.data();
            let at = self.app.clock.now().unix();
            self.sightings.push(Sighting { host, witness, kind: *kind, severity, at });
        }
    }
}

/// What the database as it is now would give once the week is over.
async fn backtest(app: &App, as_of: Timestamp) -> Backtest {
    let store = app.database.open().await;
    let admin = Admin::new(store.clone(), Clock::stopped_at(as_of.plus(WEEK)), &Default::default());
    let figures = admin.backtest(Some(as_of), &USUAL_HALF_LIVES, drop).await.unwrap();
    store.close().await;
    figures
}
