//! Fetches the page, and finds out where plain http leads. Every hop passes the guard.

use std::time::Duration;

use repute_net::http::{
    ChosenBy, Fetch, HeaderMap, HttpError, Redirect, Redirects, Response, SafeUrl, StatusCode, Url,
};
use tokio::time::timeout;

use super::page::{Page, is_https, plain};
use crate::{BadParameter, Probe, ToolError};

const MOST_REDIRECTS: usize = 3;
/// Enough for the `<meta>` elements at the top of a page.
const MOST_BODY_BYTES: usize = 8 << 10;
/// A body that trickles must not hold up a verdict on the headers.
const BODY_TIME: Duration = Duration::from_secs(3);

pub(super) struct Visit {
    pub(super) reply: Reply,
    pub(super) plain: PlainRoute,
    /// Why the reply is that of plain http, though https was tried first.
    pub(super) https_failure: Option<HttpError>,
}

/// The final answer.
pub(super) struct Reply {
    pub(super) url: Url,
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) redirects: Vec<Redirect>,
    /// The start of the page, if it is HTML.
    pub(super) html: String,
    /// The body failed or stalled, so `html` may be too short.
    pub(super) broke_off: bool,
}

/// The URLs that a visitor passes who starts with plain http.
pub(super) struct PlainRoute {
    pub(super) urls: Vec<Url>,
    /// Why the last of them gave no answer.
    pub(super) failure: Option<ToolError>,
}

pub(super) async fn visit(probe: &Probe, page: &Page) -> Result<Visit, ToolError> {
    if !is_https(&page.url) {
        return Ok(Visit::over_http(get(probe, &page.url).await?, None));
    }
    let http = plain(&page.url);
    let both = tokio::try_join!(get(probe, &page.url), follow_plain(probe, &http));
    match both {
        Ok((reply, plain)) => Ok(Visit { reply, plain, https_failure: None }),
        Err(ToolError::Http(failure @ (HttpError::Tls { .. } | HttpError::Transport { .. })))
            if page.any_scheme =>
        {
            match get(probe, &http).await {
                Ok(reply) => Ok(Visit::over_http(reply, Some(failure))),
                Err(refusal @ ToolError::BadParameter(_)) => Err(refusal),
                Err(_) => Err(failure.into()),
            }
        }
        Err(error) => Err(error),
    }
}

impl Visit {
    /// For a reply that was asked for over plain http, and so shows where that leads.
    pub(super) fn over_http(reply: Reply, https_failure: Option<HttpError>) -> Self {
        let urls = reply.redirects.iter().map(|hop| &hop.from).chain([&reply.url]);
        let plain = PlainRoute { urls: urls.cloned().collect(), failure: None };
        Self { reply, plain, https_failure }
    }
}

async fn fetch(probe: &Probe, url: &Url, redirects: Redirects) -> Result<Response, ToolError> {
    let accept = "text/html,*/*;q=0.8";
    probe.fetch(&Fetch { url: url.clone(), chosen_by: ChosenBy::Stranger, redirects, accept }).await
}

async fn get(probe: &Probe, url: &Url) -> Result<Reply, ToolError> {
    let response = fetch(probe, url, Redirects::Any(MOST_REDIRECTS)).await.map_err(blame)?;
    let mut reply = Reply {
        url: response.url().clone(),
        status: response.status(),
        headers: response.headers().clone(),
        redirects: response.redirects.clone(),
        html: String::new(),
        broke_off: false,
    };
    if reply.header("content-type").is_some_and(|kind| kind.to_lowercase().contains("html")) {
        let mut start = Vec::new();
        let reading = probe.in_time(response.read_start(MOST_BODY_BYTES, &mut start));
        reply.broke_off = !matches!(timeout(BODY_TIME, reading).await, Ok(Ok(())));
        reply.html = String::from_utf8_lossy(&start).into();
    }
    Ok(reply)
}

/// Goes hop by hop and stops short of https. Going on would repeat the page's own redirects with
/// one more in front, and so refuse a page that has the three allowed.
async fn follow_plain(probe: &Probe, start: &Url) -> Result<PlainRoute, ToolError> {
    let (mut url, mut route) = (start.clone(), PlainRoute { urls: Vec::new(), failure: None });
    loop {
        route.urls.push(url.clone());
        if is_https(&url) {
            return Ok(route);
        }
        let next = match fetch(probe, &url, Redirects::Never).await {
            Ok(response) => redirect_target(&response),
            Err(refusal @ ToolError::Http(HttpError::Refused { .. })) => {
                return Err(blame(refusal));
            }
            Err(failure) => return Ok(PlainRoute { failure: Some(failure), ..route }),
        };
        url = match next {
            None => return Ok(route),
            Some(next) if route.urls.len() <= MOST_REDIRECTS => next,
            Some(_) => {
                let (url, most) = (SafeUrl::new(&url), MOST_REDIRECTS);
                return Err(blame(HttpError::TooManyRedirects { url, most }.into()));
            }
        };
    }
}

fn redirect_target(response: &Response) -> Option<Url> {
    let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    let location = response.headers().get("location").filter(|_| is_redirect)?;
    response.url().join(str::from_utf8(location.as_bytes()).ok()?).ok()
}

/// What the fetch rules refuse is the caller's fault, not a failure of ours.
pub(super) fn blame(error: ToolError) -> ToolError {
    match error {
        ToolError::Http(
            cause @ (HttpError::Refused { .. }
            | HttpError::NoAddress(_)
            | HttpError::InvalidRedirect(_)
            | HttpError::TooManyRedirects { .. }),
        ) => BadParameter::invalid("url", cause).into(),
        error => error,
    }
}

impl Reply {
    /// A header's lines joined by commas, as browsers join them.
    pub(super) fn header(&self, name: &str) -> Option<String> {
        lines(&self.headers, name).reduce(|joined, line| format!("{joined}, {line}"))
    }

    /// The `Set-Cookie` lines of the reply, and of the redirects from its own origin.
    pub(super) fn cookies(&self) -> impl Iterator<Item = String> {
        let own = self.redirects.iter().filter(|hop| hop.from.origin() == self.url.origin());
        own.map(|hop| &hop.headers).chain([&self.headers]).flat_map(|it| lines(it, "set-cookie"))
    }
}

fn lines(headers: &HeaderMap, name: &str) -> impl Iterator<Item = String> {
    headers.get_all(name).iter().map(|line| String::from_utf8_lossy(line.as_bytes()).trim().into())
}
