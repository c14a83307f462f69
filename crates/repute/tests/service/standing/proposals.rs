//! From a good record to a new standing.

use repute_core::account::{Role, Standing};
use repute_engine::{AdminError, TermsChange};

use super::{TWO_LEADS, confirm_two, deserving, proposed, registered, reporter, wait};
use crate::harness::program::eventually;
use crate::harness::{App, Client};

async fn standing(app: &App, member: &Client) -> Standing {
    reporter(app, member.email()).await.account.terms.standing()
}

#[tokio::test]
async fn an_account_is_proposed_when_it_is_old_enough_and_promoted_only_by_the_operator() {
    let app = App::start_with(&[TWO_LEADS]).await;
    let member = deserving(&app, &app.member(Role::Honeypot).await).await;
    wait(&app, 27).await;
    assert_eq!(proposed(&app).await, []);
    assert!(matches!(app.admin().approve(member.email()).await, Err(AdminError::NotProposed(_))));

    wait(&app, 1).await;
    assert_eq!(proposed(&app).await, [member.email().clone()]);
    wait(&app, 14).await;
    member.report("203.0.113.7").await.data();
    assert_eq!(member.score("203.0.113.7").await, 13);

    app.admin().approve(member.email()).await.unwrap();
    wait(&app, 0).await;
    assert_eq!(member.score("203.0.113.7").await, 26);
    assert_eq!(proposed(&app).await, []);

    // Leaving takes the earned weight along.
    app.admin().remove_account(member.email()).await.unwrap();
    wait(&app, 0).await;
    assert_eq!(app.member(Role::Free).await.score("203.0.113.7").await, 13);
}

#[tokio::test]
async fn the_operators_word_holds_against_automatic_promotion() {
    let app = App::start_with(&[TWO_LEADS]).await;
    let sensor = app.member(Role::Honeypot).await;
    let [declined, pinned, suspended, free] = [
        deserving(&app, &sensor).await,
        deserving(&app, &sensor).await,
        deserving(&app, &sensor).await,
        deserving(&app, &sensor).await,
    ];
    wait(&app, 28).await;
    app.admin().decline(declined.email()).await.unwrap();
    app.change(&pinned, TermsChange { standing: Some(Standing::New), ..Default::default() }).await;
    app.admin().set_suspended(suspended.email(), true).await.unwrap();
    assert_eq!(proposed(&app).await, [free.email().clone()]);

    let app = app.restart(|settings| settings.standing.automatic_a_week = 10).await;
    wait(&app, 1).await;
    assert_eq!(proposed(&app).await, []);
    assert_eq!(standing(&app, &declined).await, Standing::New);
    assert_eq!(standing(&app, &pinned).await, Standing::New);
    assert_eq!(standing(&app, &suspended).await, Standing::Suspended);
    assert_eq!(standing(&app, &free).await, Standing::Established);
}

#[tokio::test]
async fn a_proposal_lapses_with_the_record_behind_it() {
    let app = App::start_with(&[TWO_LEADS]).await;
    let sensor = app.member(Role::Honeypot).await;
    deserving(&app, &sensor).await;
    wait(&app, 28).await;
    assert_eq!(proposed(&app).await.len(), 1);
    app.admin().set_suspended(sensor.email(), true).await.unwrap();
    wait(&app, 1).await;
    assert_eq!(proposed(&app).await, []);
}

#[tokio::test]
async fn nodes_share_the_weeks_promotions_and_leaving_frees_none() {
    let app = App::start_with(&[TWO_LEADS, ("standing.automatic_a_week", "2")]).await;
    let other = app.another_node().await;
    let sensor = app.member(Role::Honeypot).await;
    let mut members = Vec::new();
    for _ in 0..6 {
        members.push(deserving(&app, &sensor).await);
    }
    app.protect("203.0.113.7").await;
    members[0].report("203.0.113.7").await.data();
    let await_waiting = async |waiting: &[usize]| {
        let expected = Vec::from_iter(waiting.iter().map(|at| members[*at].email().clone()));
        tokio::join!(app.settle(), other.settle());
        tokio::join!(app.settle(), other.settle());
        eventually("the review", async || proposed(&app).await == expected).await;
    };

    wait(&app, 28).await;
    await_waiting(&[0, 3, 4, 5]).await;
    app.admin().remove_account(members[1].email()).await.unwrap();
    wait(&other, 6).await;
    await_waiting(&[0, 3, 4, 5]).await;
    wait(&other, 1).await;
    await_waiting(&[0, 5]).await;
}

#[tokio::test]
async fn promoted_accounts_cannot_bring_in_their_friends() {
    let app = App::start_with(&[TWO_LEADS, ("standing.automatic_a_week", "10")]).await;
    let sensor = app.member(Role::Honeypot).await;
    let (ann, bob) = (deserving(&app, &sensor).await, deserving(&app, &sensor).await);
    let friend = app.member_on(registered()).await;
    wait(&app, 28).await;
    assert_eq!(standing(&app, &ann).await, Standing::Established);
    assert_eq!(standing(&app, &bob).await, Standing::Established);

    confirm_two(&app, &friend, &[&ann, &bob]).await;
    wait(&app, 1).await;
    assert_eq!((standing(&app, &friend).await, proposed(&app).await), (Standing::New, vec![]));
}
