//! The program as the lab sets it up.

use std::path::PathBuf;
use std::{env, fs};

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::Answer;
use crate::harness::program::{Program, Serving};

/// Panics outside the lab, where the tests' names would go to real servers.
pub(super) fn lab_file(name: &str) -> PathBuf {
    let folder = env::var_os("REPUTE_TEST_LAB").expect("this test runs in scripts/lab/run");
    PathBuf::from(folder).join(name)
}

pub(super) async fn program() -> Program {
    let variables =
        vec![("REPUTE_CONFIG", lab_file("repute.toml")), ("SSL_CERT_FILE", lab_file("ca.pem"))];
    Program { variables, ..Program::new().await }
}

/// Asserts that no test so far has made anything connect to a private address or another port.
#[track_caller]
pub(super) fn assert_no_trespass() {
    assert_eq!(fs::read_to_string(lab_file("trespasses")).unwrap(), "");
}

/// One diagnostic, on a server of its own that remembers nothing of other tests.
pub(super) struct Endpoint {
    pub(super) server: Serving,
    pub(super) program: Program,
    path: String,
}

impl Endpoint {
    pub(super) async fn at(path: &str) -> Self {
        Self::with(path, "").await
    }

    /// Takes further arguments of `repute serve`.
    pub(super) async fn with(path: &str, arguments: &str) -> Self {
        let program = program().await;
        let server = program.serve_with(arguments).await;
        Self { server, program, path: format!("/wp-json/tools/v1{path}") }
    }

    pub(super) async fn post(&self, body: Value) -> Answer {
        Answer::to(self.server.anonymous().raw(Method::POST, &self.path).json(&body)).await
    }

    pub(super) async fn get_from(&self, caller: &str) -> Answer {
        Answer::to(self.server.anonymous().from(caller).raw(Method::GET, &self.path)).await
    }

    pub(super) async fn domain(&self, domain: &str) -> Answer {
        self.post(json!({"domain": domain})).await
    }

    pub(super) async fn ip(&self, ip: &str) -> Answer {
        self.post(json!({"ip": ip})).await
    }

    pub(super) async fn query(&self, query: &str) -> Answer {
        self.post(json!({"query": query})).await
    }

    pub(super) async fn url(&self, url: &str) -> Answer {
        self.post(json!({"url": url})).await
    }

    /// Has a member report an address for SSH.
    pub(super) async fn accuse(&self, address: &str) {
        let key = self.program.member("witness@example.org", "");
        self.server.client(&key).await.report(address).await.data();
    }
}
