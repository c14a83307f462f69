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
        let http = repute_net::http::client_builder().tls_certs_only([]);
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
