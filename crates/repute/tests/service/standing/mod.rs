//! Earned standing and suspension.

mod credit;
mod pages;
mod proposals;
mod simulation;
mod suspension;

use std::sync::atomic::{AtomicU32, Ordering};

use repute_core::Period;
use repute_core::account::{Email, Role, Terms};
use repute_engine::Reporter;

use crate::harness::{App, Client};

/// Settings under which two confirmed leads are enough.
const TWO_LEADS: (&str, &str) = ("standing.least_confirmed", "2");

fn registered() -> Terms {
    Terms { self_registered: true, ..Terms::new(Role::Free) }
}

async fn reporter(app: &App, email: &Email) -> Reporter {
    app.admin().reporter(email, &app.server.engine.settings().standing).await.unwrap()
}

async fn proposed(app: &App) -> Vec<Email> {
    let all = app.admin().proposed(&app.server.engine.settings().standing, usize::MAX).await;
    all.unwrap().into_iter().map(|it| it.account.email).collect()
}

/// Has the witnesses confirm two leads of the member.
async fn confirm_two(app: &App, member: &Client, witnesses: &[&Client]) {
    static HOSTS: AtomicU32 = AtomicU32::new(1);
    for _ in 0..2 {
        let address = format!("2001:db8:{:x}::1", HOSTS.fetch_add(1, Ordering::Relaxed));
        member.report(&address).await.data();
        app.clock.advance(Period::seconds(1));
        for witness in witnesses {
            witness.report(&address).await.data();
        }
    }
}

/// A new account that needs only age to be proposed under [`TWO_LEADS`].
async fn deserving(app: &App, sensor: &Client) -> Client {
    let member = app.member_on(registered()).await;
    confirm_two(app, &member, &[sensor]).await;
    member
}

async fn wait(app: &App, days: u32) {
    // A review that is under way would otherwise end after the wait, and the next come a day late.
    app.settle().await;
    app.clock.advance(Period::days(days));
    app.settle().await;
}
