//! An answer whose body is still to be read, and only so much of it.

use reqwest::header::HeaderMap;
use reqwest::{StatusCode, Url};

use super::{HttpError, SafeUrl};

#[derive(Debug)]
pub struct Response {
    inner: reqwest::Response,
    /// What led here, in order.
    pub redirects: Vec<Redirect>,
}

#[derive(Debug, Clone)]
pub struct Redirect {
    pub from: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
}

impl Response {
    pub(super) fn new(inner: reqwest::Response, redirects: Vec<Redirect>) -> Self {
        Self { inner, redirects }
    }

    pub fn url(&self) -> &Url {
        self.inner.url()
    }

    pub fn status(&self) -> StatusCode {
        self.inner.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.inner.headers()
    }

    /// Makes any status but 2xx an error.
    pub fn successful(self) -> Result<Self, HttpError> {
        match self.status() {
            status if status.is_success() => Ok(self),
            status => Err(HttpError::Status { url: SafeUrl::new(self.url()), status }),
        }
    }

    /// Reads the body, and gives up as soon as it is known to exceed `most_bytes`.
    ///
    /// `progress` is told the bytes received so far, and the total if the server gave one.
    pub async fn read(
        mut self,
        most_bytes: u64,
        progress: &mut (dyn FnMut(u64, Option<u64>) + Send),
    ) -> Result<Vec<u8>, HttpError> {
        let (total, mut body) = (self.inner.content_length(), Vec::new());
        loop {
            let received = body.len() as u64;
            if total.unwrap_or(received) > most_bytes {
                return Err(HttpError::TooLarge { url: SafeUrl::new(self.url()), most_bytes });
            }
            progress(received, total);
            if !self.read_on(&mut body).await? {
                return Ok(body);
            }
        }
    }

    /// Reads the start of the body, and closes the connection on the rest. What has arrived is in
    /// `body` even if this fails or is given up on.
    pub async fn read_start(
        mut self,
        most_bytes: usize,
        body: &mut Vec<u8>,
    ) -> Result<(), HttpError> {
        while body.len() < most_bytes && self.read_on(body).await? {}
        body.truncate(most_bytes);
        Ok(())
    }

    /// Says whether there was more.
    async fn read_on(&mut self, body: &mut Vec<u8>) -> Result<bool, HttpError> {
        let chunk =
            self.inner.chunk().await.map_err(|error| HttpError::transport(self.url(), error))?;
        Ok(chunk.map(|chunk| body.extend_from_slice(&chunk)).is_some())
    }
}
