//! A form's body, read within limits of size and time.

use std::convert::Infallible;

use axum::body::{Body, HttpBody};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use repute_core::Period;

use super::{Fields, Problem};
use crate::filters::grouped;

impl Fields {
    pub(crate) async fn read(
        headers: &HeaderMap,
        body: Body,
        most_bytes: usize,
        timeout: Period,
    ) -> Result<Self, Problem> {
        let too_large = || {
            Problem::new(format_args!("the form may have at most {} KB", grouped(most_bytes >> 10)))
                .with_status(StatusCode::PAYLOAD_TOO_LARGE)
        };
        if body.size_hint().lower() > most_bytes as u64 {
            return Err(too_large());
        }
        let reading =
            tokio::time::timeout(timeout.into(), Limited::new(body, most_bytes).collect());
        let bytes = match reading.await {
            Ok(Ok(collected)) => collected.to_bytes(),
            Ok(Err(error)) if error.is::<LengthLimitError>() => return Err(too_large()),
            Ok(Err(error)) => return Err(Problem::new(error)),
            Err(_) => {
                return Err(Problem::new(format_args!("the form took over {timeout} to send")));
            }
        };

        let content_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        match content_type.and_then(|text| multer::parse_boundary(text).ok()) {
            Some(boundary) => Self::from_parts(bytes, boundary).await.map_err(Problem::new),
            None => Ok(Self::decode(&bytes)),
        }
    }

    async fn from_parts(bytes: Bytes, boundary: String) -> multer::Result<Self> {
        let whole = futures_util::stream::iter([Ok::<_, Infallible>(bytes)]);
        let (mut parts, mut fields) = (multer::Multipart::new(whole, boundary), Self::default());
        while let Some(part) = parts.next_field().await?
            && fields.pairs.len() < Self::MOST
        {
            match (part.name().unwrap_or_default().to_owned(), part.file_name()) {
                // A browser sends this for a file field that was left empty.
                (_, Some("")) => {}
                (_, Some(_)) => fields.file = Some(part.bytes().await?),
                (name, None) => fields.pairs.push((name, part.text().await?)),
            }
        }
        Ok(fields)
    }
}
