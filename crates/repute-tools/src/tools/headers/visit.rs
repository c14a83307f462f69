//! Fetches the page, and finds out where plain http leads. Every hop passes the guard.

use std::time::Duration;

use futures_util::FutureExt;
use repute_net::http::{
    ChosenBy, Fetch, HeaderMap, HttpError, Redirect, Redirects, Response, StatusCode, Url,
};
use tokio::time::timeout;

use super::page::{Page, is_https, plain};
use crate::{BadParameter, Probe, ToolError};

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
    /// Why the route could not be followed beyond the last of them.
    pub(super) failure: Option<ToolError>,
}

pub(super) async fn visit(probe: &Probe, page: &Page) -> Result<Visit, ToolError> {
    if !is_https(&page.url) {
        return Ok(Visit::over_http(get(probe, &page.url).await?, None));
    }
    let http = plain(&page.url);
    let both = tokio::try_join!(get(probe, &page.url), follow_plain(probe, &http).map(Ok));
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

impl PlainRoute {
    /// The fetch rule that the site's redirects broke, if the route ends for that reason.
    pub(super) fn broken_rule(&self) -> Option<&HttpError> {
        match self.failure.as_ref()? {
            ToolError::Http(
                rule @ (HttpError::Refused { .. }
                | HttpError::InvalidRedirect(_)
                | HttpError::TooManyRedirects { .. }),
            ) => Some(rule),
            _ => None,
        }
    }
}

fn allowed_redirects(probe: &Probe) -> Redirects {
    Redirects::Any(probe.toolbox.settings.most_redirects)
}

async fn fetch(probe: &Probe, url: &Url, redirects: Redirects) -> Result<Response, ToolError> {
    let accept = "text/html,*/*;q=0.8";
    probe.fetch(&Fetch { url: url.clone(), chosen_by: ChosenBy::Stranger, redirects, accept }).await
}

async fn get(probe: &Probe, url: &Url) -> Result<Reply, ToolError> {
    let response = fetch(probe, url, allowed_redirects(probe)).await.map_err(blame)?;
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
/// one more in front, and so refuse a page that has as many as are allowed.
///
/// The page has its grade however this ends, so a failure is only noted.
pub(super) async fn follow_plain(probe: &Probe, start: &Url) -> PlainRoute {
    let (mut urls, mut next) = (Vec::new(), Ok(Some(start.clone())));
    while let Ok(Some(url)) = next {
        next = if is_https(&url) { Ok(None) } else { next_hop(probe, &url, urls.len()).await };
        urls.push(url);
    }
    PlainRoute { urls, failure: next.err() }
}

async fn next_hop(probe: &Probe, url: &Url, followed: usize) -> Result<Option<Url>, ToolError> {
    let response = fetch(probe, url, Redirects::Never).await?;
    Ok(allowed_redirects(probe).next_hop(url, response.status(), response.headers(), followed)?)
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
