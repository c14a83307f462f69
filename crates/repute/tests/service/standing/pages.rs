//! What the operator and the account's owner see and do on the website.

use repute_core::account::Role;

use super::{TWO_LEADS, confirm_two, registered, reporter};
use crate::harness::App;

#[tokio::test]
async fn the_owner_follows_the_way_to_established_and_the_operator_decides() {
    let app = App::start_with(&[TWO_LEADS, ("standing.least_age", "1d")]).await;
    let (mut admin, sensor) = (app.administrator().await, app.member(Role::Honeypot).await);
    let mut owner = app.signed_in_on("ann@example.org", registered()).await;
    let member = app.anonymous().with_key(&owner.make_key("server").await);
    let id = reporter(&app, &"ann@example.org".parse().unwrap()).await.account.id;
    let action = |name| format!("/admin/reporters/{id}/{name}");

    assert_eq!(owner.read("/dashboard/standing").await.matches("Not yet").count(), 3);
    confirm_two(&app, &member, &[&sensor]).await;
    assert_eq!(owner.read("/dashboard/standing").await.matches("Not yet").count(), 1);
    admin.post(&action("decline"), &[]).await.assert_says(400, "is not proposed");

    super::wait(&app, 1).await;
    owner.get("/dashboard/standing").await.assert_says(200, "is proposed as established");
    let page = admin.read("/admin/reporters").await;
    assert!(page.contains(&action("approve")) && page.contains("(100%)"), "{page}");

    for (name, standing) in
        [("approve", "established"), ("suspend", "suspended"), ("reinstate", "established")]
    {
        admin.post(&action(name), &[]).await.assert_leads_to("/admin/reporters");
        let page = owner.get("/dashboard/standing").await;
        page.assert_says(200, &format!("Your account is {standing}"));
    }
    let trail = owner.post("/dashboard/account/export", &[]).await.text;
    for entry in ["2 of 2 leads confirmed", "standing_earned", "suspended: no to yes"] {
        assert!(trail.contains(entry), "no {entry:?} in {trail}");
    }
    let trail = admin.read("/dashboard/audit/export").await;
    assert!(trail.contains("standing_earned,for ann@example.org"), "{trail}");
}
