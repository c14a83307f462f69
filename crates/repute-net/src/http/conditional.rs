//! Fetching a file only if it has changed.

use repute_core::subscription::{ListUrl, Validators};
use reqwest::StatusCode;
use reqwest::header::{ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED};

use super::{Fetch, HttpClient, HttpError, SafeUrl};

impl HttpClient {
    /// The whole body and its validators, or `None` if the `known` copy is still the latest.
    pub async fn get_if_changed(
        &self,
        url: &ListUrl,
        known: &Validators,
        most_bytes: u64,
    ) -> Result<Option<(Vec<u8>, Validators)>, HttpError> {
        let conditions = [(IF_NONE_MATCH, &known.etag), (IF_MODIFIED_SINCE, &known.last_modified)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)));
        let conditions: HeaderMap = conditions.collect();
        let response =
            self.fetch_with(&Fetch::by_operator(url.expose().clone()), &conditions).await?;

        match response.status() {
            StatusCode::NOT_MODIFIED if !conditions.is_empty() => Ok(None),
            StatusCode::OK => {
                let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
                let latest =
                    Validators { etag: header(ETAG), last_modified: header(LAST_MODIFIED) };
                Ok(Some((response.read(most_bytes, &mut |_, _| {}).await?, latest)))
            }
            status => Err(HttpError::Status { url: SafeUrl::new(response.url()), status }),
        }
    }
}
