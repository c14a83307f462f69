//! A caller of the API, and what it gets back.

use std::net::SocketAddr;

use repute_core::account::Email;
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Client {
    http: reqwest::Client,
    server: SocketAddr,
    pub(crate) key: Option<String>,
    pub(crate) email: Option<Email>,
    forwarded_for: Option<String>,
}

impl Client {
    pub(crate) fn new(server: SocketAddr) -> Self {
        let http = repute_net::http::client_builder();
        Self { http: http.build().unwrap(), server, key: None, email: None, forwarded_for: None }
    }

    pub(crate) fn with_key(&self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self.clone() }
    }

    /// Calls as if through a proxy, on behalf of this address.
    pub(crate) fn from(&self, address: &str) -> Self {
        Self { forwarded_for: Some(address.into()), ..self.clone() }
    }

    /// The same caller, at a server that was restarted or at another node.
    pub(crate) fn at(&self, server: SocketAddr) -> Self {
        Self { server, ..self.clone() }
    }

    pub(crate) fn email(&self) -> &Email {
        self.email.as_ref().unwrap()
    }

    /// A request for a path from the server's root.
    pub(crate) fn raw(&self, method: Method, path: &str) -> RequestBuilder {
        let headers = [("X-Key", &self.key), ("X-Forwarded-For", &self.forwarded_for)];
        let request = self.http.request(method, format!("http://{}{path}", self.server));
        headers.into_iter().fold(request, |request, (name, value)| match value {
            Some(value) => request.header(name, value),
            None => request,
        })
    }

    /// A request for a path under `/api/v2`.
    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.raw(method, &format!("/api/v2{path}"))
    }

    pub(crate) async fn get(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request(Method::POST, path).json(&body)).await
    }

    pub(crate) async fn post_as(
        &self,
        path: &str,
        content_type: &str,
        body: impl Into<Vec<u8>>,
    ) -> Answer {
        Answer::to(
            self.request(Method::POST, path).header("Content-Type", content_type).body(body.into()),
        )
        .await
    }

    /// Reports an address for SSH, which has severity 7.
    pub(crate) async fn report(&self, address: &str) -> Answer {
        self.post("/report", json!({"ip": address, "categories": [22]})).await
    }

    /// The same, with `fields` added to the body or replacing its own.
    pub(crate) async fn report_with(&self, address: &str, fields: Value) -> Answer {
        let mut body = json!({"ip": address, "categories": [22]});
        body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.post("/report", body).await
    }

    /// The `data` of a full check with its breakdown.
    pub(crate) async fn check(&self, address: &str) -> Value {
        self.get(&format!("/check?ip={address}&verbose=true")).await.data()
    }

    /// The lines of the blacklist as text, for these further parameters.
    pub(crate) async fn listed(&self, query: &str) -> Vec<String> {
        let list = self.get(&format!("/blacklist?format=txt&{query}")).await;
        assert_eq!(list.status, 200, "{}", list.text);
        list.text.lines().map(String::from).collect()
    }

    /// Gets a path with `If-None-Match`.
    pub(crate) async fn get_unless(&self, path: &str, tags: &str) -> Answer {
        Answer::to(self.request(Method::GET, path).header("If-None-Match", tags)).await
    }

    /// The checks and the reports that the account has used today.
    pub(crate) async fn usage(&self) -> [u64; 2] {
        let key = self.get("/verify-key").await.data();
        ["checksToday", "reportsToday"].map(|counter| key["usage"][counter].as_u64().unwrap())
    }

    pub(crate) async fn score(&self, address: &str) -> u64 {
        self.get(&format!("/check?ip={address}")).await.data()["abuseConfidencePercentage"]
            .as_u64()
            .unwrap()
    }
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) text: String,
}

impl Answer {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, text: response.text().await.unwrap() }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The `data` of an answer that must be a success.
    #[track_caller]
    pub(crate) fn data(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json()["data"].take()
    }

    #[track_caller]
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name}: {self:?}")).to_str().unwrap()
    }

    /// The limit and what remains of it, as the rate headers give them.
    #[track_caller]
    pub(crate) fn rate(&self) -> [&str; 2] {
        [self.header("X-RateLimit-Limit"), self.header("X-RateLimit-Remaining")]
    }

    /// Asserts a refusal in the envelope whose message holds `words`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        let body = self.json();
        assert_eq!(
            body["meta"],
            json!({"success": false, "code": status, "message": body["message"]})
        );
        assert!(body["code"].is_string() && body["data"].is_null() == (status != 429), "{body}");
        assert!(body["message"].as_str().unwrap().contains(words), "{body}");
    }
}
