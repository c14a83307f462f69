use repute_core::account::{Role, Terms};
use reqwest::Method;

use super::*;
use crate::harness::program::Program;

async fn domains(member: &Client, site: &str) -> Value {
    Answer::to(member.request(Method::GET, "/verify-key").header("X-Rip-Site", site)).await.data()["domains"].take()
}

async fn send_from(member: &Client, site: &str) -> Answer {
    let mut request = mail("ann@example.net");
    request["site_url"] = site.into();
    member.post("/relay-mail", request).await
}

#[tokio::test]
async fn sites_are_learnt_from_the_header_and_counted_against_the_role() {
    let app = App::start().await;
    let free = app.member(Role::Free).await;
    for site in ["https://a.example", "http://www.A.example/blog", "not a site"] {
        assert_eq!(domains(&free, site).await, json!({"used": 1, "limit": 1, "status": "ok"}));
    }
    assert_eq!(
        domains(&free, "https://b.example").await,
        json!({"used": 2, "limit": 1, "status": "over_limit"})
    );

    let business =
        app.member_on(Terms { licences: "2".parse().unwrap(), ..Terms::new(Role::Business) }).await;
    assert_eq!(domains(&business, "").await["limit"], 30);
    assert_eq!(domains(&app.member(Role::Enterprise).await, "").await["limit"], -1);
}

#[tokio::test]
async fn a_site_beyond_the_limit_gets_402_until_a_place_is_free() {
    let (app, _smtp) = with_mail(&[]).await;
    let member = app.member(Role::Professional).await;
    for site in ["a.example", "b.example", "c.example"] {
        assert_eq!(send_from(&member, site).await.status, 200);
    }
    assert_code(&send_from(&member, "d.example").await, 402, "domain_limit_exceeded");
    assert_eq!(send_from(&member, "a.example").await.json()["remaining_quota"]["queued_total"], 4);

    app.admin().remove_site(member.email(), &"b.example".parse().unwrap()).await.unwrap();
    assert_eq!(
        [
            send_from(&member, "d.example").await.status,
            send_from(&member, "b.example").await.status
        ],
        [200, 402]
    );
}

#[tokio::test]
async fn the_operator_lists_and_removes_sites() {
    let program = Program::new().await;
    let key = program.member("site@example.org", "");
    let server = program.serve().await;
    let member = server.client(&key).await;
    crate::harness::program::eventually("the site", async || {
        domains(&member, "https://a.example").await["used"] == 1
    })
    .await;

    assert_eq!(program.ok("site list site@example.org"), "a.example\n");
    program.ok("site remove site@example.org a.example");
    program.run("site remove site@example.org a.example").assert_refused("no site a.example");
}
