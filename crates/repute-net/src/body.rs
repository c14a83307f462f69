//! The body of a request that reaches us, read within limits of size and time.

use std::convert::Infallible;
use std::error::Error;

use bytes::Bytes;
use http_body::Body;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use repute_core::Period;
use reqwest::header::{CONTENT_TYPE, HeaderMap};

/// The API and the website each have their own words for these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BodyFault {
    TooLarge { most_bytes: usize },
    TooSlow { timeout: Period },
    Unreadable(String),
}

/// One part of a multipart form.
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub bytes: Bytes,
}

pub async fn read(
    body: impl Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    most_bytes: usize,
    timeout: Period,
) -> Result<Bytes, BodyFault> {
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(BodyFault::TooLarge { most_bytes });
    }
    match tokio::time::timeout(timeout.into(), Limited::new(body, most_bytes).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(BodyFault::TooLarge { most_bytes }),
        Ok(Err(error)) => Err(BodyFault::Unreadable(error.to_string())),
        Err(_) => Err(BodyFault::TooSlow { timeout }),
    }
}

/// What separates the parts, if the body is a multipart form.
pub fn boundary(headers: &HeaderMap) -> Option<String> {
    let content_type = headers.get(CONTENT_TYPE)?.to_str().ok()?;
    // Most bodies are JSON, whose type is not worth parsing.
    content_type.starts_with(['m', 'M']).then(|| multer::parse_boundary(content_type).ok())?
}

pub async fn parts(bytes: Bytes, boundary: &str, most: usize) -> Result<Vec<Part>, BodyFault> {
    let whole = futures_util::stream::iter([Ok::<_, Infallible>(bytes)]);
    let (mut form, mut parts) = (multer::Multipart::new(whole, boundary), Vec::new());
    while let Some(field) = form.next_field().await? {
        if parts.len() == most {
            return Err(BodyFault::Unreadable(format!("the form has more than {most} parts")));
        }
        let name = field.name().unwrap_or_default().to_owned();
        let file_name = field.file_name().map(str::to_owned);
        parts.push(Part { name, file_name, bytes: field.bytes().await? });
    }
    Ok(parts)
}

impl From<multer::Error> for BodyFault {
    fn from(error: multer::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
