use repute_core::account::Role;

use crate::harness::App;

#[tokio::test]
async fn a_report_shows_in_the_next_check() {
    let app = App::start().await;
    let member = app.member(Role::Free).await;
    member.report("203.0.113.7").await.data();

    insta::assert_json_snapshot!(member.get("/check?ip=203.0.113.7&verbose=true").await.json());
}
