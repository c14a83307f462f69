//! One signed request to one site, and its answer.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use repute_core::text::hex;
use repute_engine::{Clock, entropy};
use reqwest::header::{CONTENT_TYPE, LOCATION};
use reqwest::{Response, StatusCode};
use serde::Serialize;
use serde_json::{Map, Value};

use super::key::SigningKey;
use super::site::Site;

const MOST_REQUEST_BYTES: usize = 512 << 10;
const MOST_ANSWER_BYTES: usize = 2 << 20;

/// Something about each setting, under its name.
pub(super) type ByName = Map<String, Value>;

pub(super) enum Action {
    Schema,
    Read,
    Apply(ByName),
}

impl Action {
    fn word(&self) -> &'static str {
        match self {
            Self::Schema => "schema",
            Self::Read => "read",
            Self::Apply(_) => "apply",
        }
    }

    /// The field of a successful answer.
    pub(super) fn answer_field(&self) -> &'static str {
        if matches!(self, Self::Schema) { "settings" } else { "values" }
    }

    pub(super) fn values(&self) -> Option<&ByName> {
        if let Self::Apply(values) = self { Some(values) } else { None }
    }
}

#[derive(Serialize)]
struct Request<'r> {
    action: &'static str,
    site: &'r str,
    key: String,
    id: String,
    issued_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<&'r ByName>,
}

#[derive(Debug, Serialize)]
pub(super) struct Failure {
    /// The site's word for its refusal, or ours if it gave none.
    pub(super) code: String,
    pub(super) message: String,
    /// Why the site refused each of these settings.
    pub(super) errors: ByName,
}

impl Failure {
    pub(super) fn new(code: &str, message: impl ToString) -> Self {
        Self { code: code.into(), message: message.to_string(), errors: ByName::new() }
    }

    fn unsent(cause: impl ToString) -> Self {
        Self::new("not_sent", cause)
    }
}

pub(super) struct Call<'c> {
    pub(super) key: &'c SigningKey,
    pub(super) action: &'c Action,
    pub(super) timeout: Duration,
}

impl Call<'_> {
    /// Signs only now, so that a site late in a long list gets a fresh request.
    pub(super) async fn to(&self, site: &Site) -> Result<ByName, Failure> {
        let body = self.body(site)?;
        let request = self
            .client(site)?
            .post(site.endpoint(self.action.word()))
            .header(CONTENT_TYPE, "application/json")
            .header("X-Repute-Signature", self.key.sign(&body))
            .body(body);
        let response = request.send().await.map_err(|error| self.broken_off(error))?;
        let status = response.status();
        if let Some(target) = response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            let target = String::from_utf8_lossy(target.as_bytes());
            let message = format!("it redirects to {target}; list the site under its own URL");
            return Err(Failure::new("redirected", message));
        }
        self.interpret(status, &self.receive(response).await?)
    }

    fn body(&self, site: &Site) -> Result<Vec<u8>, Failure> {
        let request = Request {
            action: self.action.word(),
            site: site.name(),
            key: self.key.public(),
            id: hex(&entropy::<16>().map_err(Failure::unsent)?),
            issued_at: Clock::system().now().unix(),
            values: self.action.values(),
        };
        let body = serde_json::to_vec(&request).map_err(Failure::unsent)?;
        if body.len() > MOST_REQUEST_BYTES {
            return Err(Failure::unsent("the request is larger than 512 KiB"));
        }
        Ok(body)
    }

    fn client(&self, site: &Site) -> Result<reqwest::Client, Failure> {
        let mut builder =
            repute_net::http::client_builder().read_timeout(self.timeout).timeout(self.timeout);
        // These names may go without TLS, so no resolver may lead them off this machine.
        if let Some(name) = site.local_name() {
            let loopback: [SocketAddr; 2] =
                [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            builder = builder.resolve_to_addrs(name, &loopback);
        }
        builder.build().map_err(Failure::unsent)
    }

    async fn receive(&self, mut response: Response) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken_off(error))? {
            body.extend(chunk);
            if body.len() > MOST_ANSWER_BYTES {
                return Err(self.unsettled("bad_answer", "the answer is larger than 2 MiB"));
            }
        }
        Ok(body)
    }

    fn interpret(&self, status: StatusCode, body: &[u8]) -> Result<ByName, Failure> {
        // A PHP file that was saved with a byte-order mark puts it before every answer.
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let answer: Value = serde_json::from_slice(body).unwrap_or_default();
        let text = |field| answer.get(field).and_then(Value::as_str);
        let found = answer.get(self.action.answer_field()).and_then(Value::as_object);
        match (found, text("code").zip(text("message"))) {
            (Some(found), _) if status == StatusCode::OK => Ok(found.clone()),
            (_, Some((code, message))) => {
                let errors = answer.pointer("/data/errors").and_then(Value::as_object);
                Err(Failure {
                    errors: errors.cloned().unwrap_or_default(),
                    ..Failure::new(code, message)
                })
            }
            _ => Err(self.unsettled(
                "bad_answer",
                &format!("it answered {status}, but not as the plugin does"),
            )),
        }
    }

    fn broken_off(&self, error: reqwest::Error) -> Failure {
        if error.is_connect() {
            Failure::new("unreachable", repute_net::http::root_cause(error))
        } else if error.is_timeout() {
            self.unsettled("no_answer", &format!("no answer within {} s", self.timeout.as_secs()))
        } else {
            self.unsettled("no_answer", &repute_net::http::root_cause(error))
        }
    }

    /// A failure after the request may have arrived.
    fn unsettled(&self, code: &str, cause: &str) -> Failure {
        let doubt = self.action.values().map_or("", |_| "; the values may have been applied");
        Failure::new(code, format!("{cause}{doubt}"))
    }
}
