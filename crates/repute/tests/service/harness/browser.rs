//! A browser without script: it keeps the cookie, sends forms with their proof, and follows no
//! redirect.

use std::net::SocketAddr;

use repute_core::account::{Email, Link, Role, Terms};
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};

use super::program::wait_for;
use super::{Answer, App};

pub(crate) const PASSWORD: &str = "correct horse battery";

#[derive(Clone)]
pub(crate) struct Browser {
    http: reqwest::Client,
    pub(crate) server: SocketAddr,
    pub(crate) address: String,
    /// As `name=value`.
    pub(crate) cookie: Option<String>,
}

impl Browser {
    pub(crate) fn new(server: SocketAddr, address: &str) -> Self {
        let http = repute_net::http::client_builder().redirect(Policy::none()).build().unwrap();
        Self { http, server, address: address.into(), cookie: None }
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("http://{}{path}", self.server));
        let request = request.header("X-Forwarded-For", &self.address);
        self.cookie.iter().fold(request, |request, cookie| request.header("Cookie", cookie))
    }

    pub(crate) async fn send(&mut self, request: RequestBuilder) -> Answer {
        let answer = Answer::to(request).await;
        if answer.headers.contains_key("Set-Cookie") {
            self.cookie = answer.header("Set-Cookie").split(';').next().map(String::from);
        }
        answer
    }

    pub(crate) async fn get(&mut self, path: &str) -> Answer {
        self.send(self.request(Method::GET, path)).await
    }

    /// The text of a page that must be there.
    pub(crate) async fn read(&mut self, path: &str) -> String {
        let page = self.get(path).await;
        assert_eq!(page.status, 200, "{path}: {}", page.text);
        page.text
    }

    /// What this browser's forms carry.
    pub(crate) async fn proof(&mut self) -> String {
        between(&self.read("/sign-in").await, r#"name="csrf" value=""#, "\"").into()
    }

    pub(crate) async fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let proof = self.proof().await;
        self.post_as_is(path, &[fields, &[("csrf", &proof)]].concat()).await
    }

    pub(crate) async fn post_as_is(&mut self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.send(self.request(Method::POST, path).body(body)).await
    }

    pub(crate) async fn upload(
        &mut self,
        path: &str,
        fields: &[(&str, &str)],
        file: &[u8],
    ) -> Answer {
        let proof = self.proof().await;
        let part =
            |name: &str| format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
        let mut body = String::new();
        for (name, value) in fields.iter().chain(&[("csrf", proof.as_str())]) {
            body += &format!("{}{value}\r\n", part(name));
        }
        body += &part("file; filename=upload");
        let request = self
            .request(Method::POST, path)
            .header("Content-Type", "multipart/form-data; boundary=cut");
        self.send(request.body([body.as_bytes(), file, b"\r\n--cut--\r\n"].concat())).await
    }

    pub(crate) async fn sign_in(&mut self, email: &str, password: &str) -> Answer {
        self.post("/sign-in", &[("email", email), ("password", password)]).await
    }

    pub(crate) async fn is_signed_in(&mut self) -> bool {
        self.get("/dashboard").await.status == 200
    }

    /// Sets a password by the first link in a text.
    pub(crate) async fn follow(&mut self, text: &str, password: &str) -> Answer {
        self.post(&link_in(text), &[("new_password", password)]).await
    }

    /// Makes a key on the dashboard.
    pub(crate) async fn make_key(&mut self, name: &str) -> String {
        let page = self.post("/dashboard/keys", &[("name", name)]).await;
        between(&page.text, "REPUTE_KEY=", "<").into()
    }
}

impl App {
    pub(crate) fn browser(&self) -> Browser {
        self.browser_at("192.0.2.200")
    }

    pub(crate) fn browser_at(&self, address: &str) -> Browser {
        Browser::new(self.server.address, address)
    }

    /// The owner of a new account, whose password is [`PASSWORD`].
    pub(crate) async fn signed_in(&self, email: &str, role: Role) -> Browser {
        self.signed_in_on(email, Terms::new(role)).await
    }

    /// Signed in as `admin@example.org`.
    pub(crate) async fn administrator(&self) -> Browser {
        let terms = Terms { administrator: true, ..Terms::new(Role::Enterprise) };
        self.signed_in_on("admin@example.org", terms).await
    }

    pub(crate) async fn signed_in_on(&self, email: &str, terms: Terms) -> Browser {
        let (admin, address): (_, Email) = (self.admin(), email.parse().unwrap());
        admin.add_account(&address, terms).await.unwrap();
        let link = admin.reset_link(&address, &self.server.address.into()).await.unwrap();
        let mut browser = self.browser();
        browser.follow(&link, PASSWORD).await.assert_leads_to("/sign-in");
        browser.sign_in(email, PASSWORD).await.assert_leads_to("/dashboard");
        browser
    }

    /// Waits until so many mails are in the folder, and returns all, oldest first.
    pub(crate) async fn letters(&self, count: usize) -> Vec<String> {
        wait_for("mail", async || {
            let files = std::fs::read_dir(self.database.folder().join("mail")).ok()?;
            let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path()));
            paths.sort();
            let letters =
                Vec::from_iter(paths.iter().map(|path| std::fs::read_to_string(path).unwrap()));
            (letters.len() >= count && !letters.contains(&String::new())).then_some(letters)
        })
        .await
    }
}

impl Answer {
    /// Asserts a redirect to this path, with any query.
    #[track_caller]
    pub(crate) fn assert_leads_to(&self, path: &str) {
        assert_eq!(self.status, 303, "{}", self.text);
        assert_eq!(self.header("Location").split('?').next(), Some(path));
    }

    #[track_caller]
    pub(crate) fn assert_says(&self, status: u16, words: &str) {
        assert!(
            self.status == status && self.text.contains(words),
            "{}: {}",
            self.status,
            self.text
        );
    }
}

/// The path and query of the first link that sets a password.
#[track_caller]
pub(crate) fn link_in(text: &str) -> String {
    let token: String = text.split_once("?token=").unwrap().1.chars().take(32).collect();
    format!("{}?token={token}", Link::PATH)
}

/// The text from just after the first `start` up to the next `end`.
#[track_caller]
pub(crate) fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}"));
    rest.split_once(end).unwrap().0
}
