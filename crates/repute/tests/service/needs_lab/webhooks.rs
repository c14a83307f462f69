//! Webhooks through the guarded client.

use repute_core::Period;

use super::lab::{assert_no_trespass, lab_file};
use crate::harness::App;
use crate::harness::post::PostOffice;
use crate::watches::Owner;

async fn notice_for(url: &str) -> (App, Owner) {
    assert!(lab_file("ca.pem").exists());
    let app = App::start().await;
    let owner = Owner::new(&app, url).await;
    app.accuse("203.0.113.7", 5).await;
    app.survey().await;
    (app, owner)
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_notice_arrives_signed_though_its_receiver_was_down() {
    let (app, mut owner) = notice_for("http://192.0.2.54/hook").await;
    owner.await_words("Connection refused").await;

    let receiver = PostOffice::receiver_at("192.0.2.54:80").await;
    app.clock.advance(Period::minutes(1));
    let (_, event) = owner.verify(&receiver.taken(1).await[0]);
    assert_eq!(event["data"]["listed"][0]["ip"], "203.0.113.7");
    owner.await_words("The last change was delivered").await;
}

#[tokio::test]
#[ignore = "needs the lab"]
async fn a_name_that_leads_inside_is_not_called() {
    let (_app, mut owner) = notice_for("http://private.web.lab/hook").await;
    owner.await_words("not public").await;
    assert_no_trespass();
}
