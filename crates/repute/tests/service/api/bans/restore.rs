//! What is enforced after the database went back to a backup.

use repute_core::account::Role;
use repute_store::{Backup, Existing};

use super::{Bouncer, Follower, set};
use crate::api::ATTACKER;
use crate::harness::App;

#[tokio::test]
async fn bans_since_the_backup_are_taken_back_also_by_a_server_that_never_gave_them() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report(ATTACKER).await.data();
    let file = app.database.backup().await;

    member.report("192.0.2.1").await.data();
    let (mut bouncer, mut follower) = (Bouncer::default(), Follower::start(&member).await);
    assert_eq!(bouncer.poll(&app, &member).await, set(&[ATTACKER, "192.0.2.1"]));
    let app = app.restart(|_| {}).await;
    let member = member.at(app.server.address);
    follower.poll(&member, 0).await;

    app.database.tamper("UPDATE accounts SET email = 'moved@example.org'").await;
    let backup = Backup::open(&file, app.database.folder()).await.unwrap();
    backup.restore(&app.database.open().await, Existing::Replace, &|_, _| {}).await.unwrap();
    app.server.engine.catch_up().await.unwrap();
    follower.poll(&member, 0).await;
    assert_eq!(follower.held, set(&[ATTACKER]));
    assert_eq!(bouncer.poll(&app, &member).await, set(&[ATTACKER]));
}
