//! Calls to the service, repeated while it asks for a short wait.

use std::time::Duration;

use clap::Args;
use reqwest::header::{LOCATION, RETRY_AFTER};
use reqwest::{Method, RequestBuilder, Response, StatusCode, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::exit::{Exit, Refusal};

const MOST_TRIES: usize = 5;

#[derive(Args)]
#[command(next_help_heading = "Service")]
pub(super) struct Service {
    /// Where the service is
    #[arg(long, env = "REPUTE_URL", default_value = "http://127.0.0.1:8080", value_parser = base_url, hide_env_values = true)]
    url: Url,
    /// Your key; prefer the variable, which other users cannot see
    #[arg(long, env = "REPUTE_KEY", hide_env_values = true)]
    key: Option<String>,
    /// The longest Retry-After to wait out
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    max_wait: u64,
    /// Print JSON for scripts
    #[arg(long)]
    pub(super) json: bool,
}

/// Takes the service's address with or without `/api/v2`.
fn base_url(text: &str) -> Result<Url, &'static str> {
    let root = text.trim().trim_end_matches('/').trim_end_matches("/api/v2");
    let url = Url::parse(&format!("{root}/api/v2/")).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("it must begin with http:// or https://")
}

pub(super) struct Remote<'s> {
    service: &'s Service,
    http: reqwest::Client,
}

#[derive(Deserialize)]
pub(super) struct Envelope<T> {
    pub(super) meta: Meta,
    pub(super) data: T,
}

#[derive(Deserialize)]
pub(super) struct Meta {
    #[serde(default)]
    pub(super) message: String,
}

impl<'s> Remote<'s> {
    pub(super) fn new(service: &'s Service) -> anyhow::Result<Self> {
        Ok(Self { service, http: repute_net::http::client_builder().build()? })
    }

    pub(super) fn has_key(&self) -> bool {
        self.key().is_some()
    }

    pub(super) fn get(&self, path: &str, query: &[(&str, String)]) -> RequestBuilder {
        self.request(Method::GET, path, query)
    }

    pub(super) fn post(&self, path: &str, query: &[(&str, String)]) -> RequestBuilder {
        self.request(Method::POST, path, query)
    }

    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
    ) -> Result<Envelope<T>, Refusal> {
        self.parse(&self.body(self.send(request).await?).await?)
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, body: &str) -> Result<T, Refusal> {
        serde_json::from_str(body).map_err(|_| Refusal {
            exit: Exit::Failed,
            message: format!("{} does not answer like Repute", self.origin()),
        })
    }

    /// The whole body, or an error if it breaks off.
    pub(super) async fn body(&self, response: Response) -> Result<String, Refusal> {
        response.text().await.map_err(|error| self.unreachable(error))
    }

    /// Repeating is safe: a refused call cost nothing, and a report that was stored after all
    /// joins its own burst.
    pub(super) async fn send(&self, mut request: RequestBuilder) -> Result<Response, Refusal> {
        let mut tries = 1;
        loop {
            let again = request.try_clone().filter(|_| tries < MOST_TRIES);
            let response = request.send().await.map_err(|error| self.unreachable(error))?;
            if response.status() == StatusCode::OK {
                return Ok(response);
            }
            match (retry_after(&response), again) {
                (Some(seconds), Some(again)) if seconds <= self.service.max_wait => {
                    eprintln!(
                        "The service answered {}; trying again in {seconds} s.",
                        response.status()
                    );
                    tokio::time::sleep(Duration::from_secs(seconds)).await;
                    (request, tries) = (again, tries + 1);
                }
                _ => return Err(self.refusal(response).await),
            }
        }
    }

    fn request(&self, method: Method, path: &str, query: &[(&str, String)]) -> RequestBuilder {
        let mut url = self.service.url.clone();
        url.set_path(&format!("{}{path}", self.service.url.path()));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        self.key()
            .into_iter()
            .fold(self.http.request(method, url), |request, key| request.header("X-Key", key))
    }

    fn key(&self) -> Option<&str> {
        self.service.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }

    fn origin(&self) -> String {
        self.service.url.origin().ascii_serialization()
    }

    fn unreachable(&self, error: reqwest::Error) -> Refusal {
        if error.is_builder() {
            return Refusal {
                exit: Exit::Denied,
                message: "the key holds characters that no key has".into(),
            };
        }
        let cause = repute_net::http::root_cause(error);
        Refusal {
            exit: Exit::Unavailable,
            message: format!("cannot reach {}: {cause}", self.origin()),
        }
    }

    async fn refusal(&self, response: Response) -> Refusal {
        let (status, wait) = (response.status(), retry_after(&response));
        let moved_to = response
            .headers()
            .get(LOCATION)
            .and_then(|value| value.to_str().ok())
            .map(str::to_owned);
        let said =
            response.json::<Envelope<serde::de::IgnoredAny>>().await.map(|body| body.meta.message);
        let said = said.unwrap_or_else(|_| format!("{} answered {status}.", self.origin()));

        let exit = match status.as_u16() {
            400 | 413 => Exit::BadInput,
            401 | 403 => Exit::Denied,
            429 => Exit::OverQuota,
            502..=504 => Exit::Unavailable,
            _ => Exit::Failed,
        };
        let message = match (moved_to, wait) {
            // A redirect is not followed, since it would take the key along.
            (Some(target), _) => format!("{said} It has moved to {target}; set REPUTE_URL."),
            (_, Some(seconds)) => format!(
                "{said} It asks for a wait of {}.",
                indicatif::HumanDuration(Duration::from_secs(seconds))
            ),
            _ if exit == Exit::Denied && !self.has_key() => format!("{said} Set REPUTE_KEY."),
            _ => said,
        };
        Refusal { exit, message: crate::output::printable(&message) }
    }
}

fn retry_after(response: &Response) -> Option<u64> {
    let may_pass = matches!(
        response.status(),
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE
    );
    response.headers().get(RETRY_AFTER).filter(|_| may_pass)?.to_str().ok()?.parse().ok()
}
