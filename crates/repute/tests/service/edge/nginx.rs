//! The files of `deploy/nginx` in the real nginx. Only their ports, paths and ranges are changed.

use std::net::{IpAddr, SocketAddr};

use repute_core::account::Role;
use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::authority::Authority;
use super::{ATTACKER, await_sample, monitored};
use crate::harness::nginx::{Nginx, free_address};
use crate::harness::program::eventually;
use crate::harness::{Answer, App, Client};

const SITE: &str = include_str!("../../../../../deploy/nginx/repute.conf");
const BEHIND_A_BALANCER: &str = include_str!("../../../../../deploy/nginx/behind-a-balancer.conf");

struct Site {
    app: App,
    _nginx: Nginx,
    authority: Authority,
    plain: SocketAddr,
    secure: SocketAddr,
}

impl Site {
    async fn start(beside: &str) -> Self {
        let app = monitored(&[("public_url", "https://repute.example.org")]).await;
        let (authority, plain, secure) = (Authority::new(), free_address(), free_address());
        let path = |name| authority.path(name).display().to_string();
        let changes = [
            ("127.0.0.1:8080", app.server.address.to_string()),
            ("listen 80;", format!("listen {plain};")),
            ("listen 443 ", format!("listen {secure} ")),
            ("listen [::]:", "# ".into()),
            ("/etc/letsencrypt/live/repute.example.org", path("live")),
            ("/var/log/nginx/repute.log", path("access.log")),
        ];
        let site = changes.iter().fold(SITE.to_owned(), |site, (shipped, ours)| {
            assert!(site.contains(shipped), "{shipped}");
            site.replace(shipped, ours)
        });
        // Debian's nginx.conf turns compression on.
        let nginx = Nginx::start(&authority.path(""), &format!("gzip on;\n{beside}{site}")).await;
        Self { app, _nginx: nginx, authority, plain, secure }
    }

    fn request_from(&self, peer: &str, method: Method, path: &str) -> RequestBuilder {
        let client = self.authority.client().local_address(peer.parse::<IpAddr>().unwrap());
        client.build().unwrap().request(method, format!("https://{}{path}", self.secure))
    }

    fn call(&self, member: &Client, method: Method, path: &str) -> RequestBuilder {
        let request = self.request_from("127.0.0.1", method, &format!("/api/v2{path}"));
        request.header("X-Key", member.key.as_deref().unwrap())
    }

    /// What is left of the public quota that a call from `peer` is charged to.
    async fn remaining(&self, peer: &str, claimed: &str) -> String {
        let request = self.request_from(peer, Method::GET, "/api/v2/categories");
        let request = request.header("X-Forwarded-For", claimed).header("X-Real-IP", claimed);
        Answer::to(request.header("Forwarded", format!("for={claimed}"))).await.rate()[1].into()
    }
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn callers_are_told_apart_whatever_they_claim_needs_nginx() {
    let site = Site::start("").await;
    assert_eq!(site.remaining("127.0.0.2", "192.0.2.1").await, "99");
    assert_eq!(site.remaining("127.0.0.2", "192.0.2.2").await, "98");
    assert_eq!(site.remaining("127.0.0.3", "127.0.0.2").await, "99");
    // Repute trusts this peer, so only nginx stands between it and a forgery.
    assert_eq!(site.remaining("127.0.0.1", "127.0.0.2").await, "99");
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn only_the_balancer_may_name_a_client_needs_nginx() {
    let site = Site::start(&BEHIND_A_BALANCER.replace("10.0.0.0/24", "127.0.0.2")).await;
    assert_eq!(site.remaining("127.0.0.2", "192.0.2.1").await, "99");
    assert_eq!(site.remaining("127.0.0.2", "192.0.2.9, 192.0.2.1").await, "98");
    assert_eq!(site.remaining("127.0.0.2", "192.0.2.9").await, "99");
    assert_eq!(site.remaining("127.0.0.3", "192.0.2.1").await, "99");
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn browsers_are_kept_on_https_and_keys_out_of_the_log_needs_nginx() {
    let site = Site::start("").await;
    let moved = Answer::to(Client::new(site.plain).raw(Method::GET, "/sign-in?next=/")).await;
    assert_eq!(moved.header("Location"), "https://repute.example.org/sign-in?next=/");

    let request = site.request_from("127.0.0.1", Method::GET, "/sign-in?key=secret");
    let page = Answer::to(request.header("Accept-Encoding", "gzip")).await;
    assert!(page.header("Set-Cookie").ends_with("; Secure"));
    assert_eq!(page.header("Strict-Transport-Security"), "max-age=31536000");
    assert!(!page.headers.contains_key("Content-Encoding"));

    let is_logged =
        async || site.authority.text("access.log").contains(page.header("X-Request-Id"));
    eventually("the line in the log", is_logged).await;
    assert!(!site.authority.text("access.log").contains("secret"));
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_long_poll_waits_for_a_report_and_lists_are_compressed_needs_nginx() {
    let site = Site::start("").await;
    let member = site.app.member(Role::Contributor).await;
    let bans = Answer::to(site.call(&member, Method::GET, "/bans")).await.data();
    let path = format!("/bans/changes?cursor={}&wait=50", bans["cursor"].as_str().unwrap());
    let poll = tokio::spawn(Answer::to(site.call(&member, Method::GET, &path)));
    await_sample(&site.app, r#"repute_lane_requests{lane="polls"}"#, 1).await;
    let report = json!({"ip": ATTACKER, "categories": [22]});
    Answer::to(site.call(&member, Method::POST, "/report").json(&report)).await.data();
    assert_eq!(poll.await.unwrap().data()["added"], json!([ATTACKER]));

    let list = site.call(&member, Method::GET, "/blacklist").header("Accept-Encoding", "gzip");
    assert_eq!(Answer::to(list).await.header("Content-Encoding"), "gzip");
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn an_upload_meets_only_the_limits_of_repute_needs_nginx() {
    let site = Site::start("").await;
    let member = site.app.member(Role::Enterprise).await;
    let upload = async |bytes: usize| {
        let mut body = json!([{"ip": ATTACKER, "categories": [22]}]).to_string().into_bytes();
        body.resize(bytes, b' ');
        Answer::to(site.call(&member, Method::POST, "/bulk-report").body(body)).await
    };
    assert_eq!(upload(16 << 20).await.data()["accepted"], 1);
    upload((16 << 20) + 1).await.assert_refused(413, "16777216 bytes");

    let import = site.request_from("127.0.0.1", Method::POST, "/admin/sources");
    let refusal = Answer::to(import.body(vec![b' '; 20 << 20])).await;
    assert!(refusal.text.contains("Please sign in"), "{refusal:?}");
}
