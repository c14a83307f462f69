//! A request's body, and what kind it is.

use std::sync::LazyLock;

use axum::extract::Request;
use bytes::Bytes;
use regex::{Captures, Regex};
use repute_core::Period;
use repute_net::body::{self, Part};

use super::BadInput;

pub(crate) struct Payload {
    pub(crate) bytes: Bytes,
    /// Set if the body is a multipart form.
    boundary: Option<String>,
}

impl Payload {
    const MOST_PARTS: usize = 100;

    pub(crate) async fn read(
        request: Request,
        most_bytes: usize,
        timeout: Period,
    ) -> Result<Self, BadInput> {
        let boundary = body::boundary(request.headers());
        Ok(Self { bytes: body::read(request.into_body(), most_bytes, timeout).await?, boundary })
    }

    /// The body as text, if it starts like JSON. Its content type is not asked, since `curl -d`
    /// calls everything a form.
    pub(crate) fn json(&self) -> Option<String> {
        let bytes = self
            .bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.bytes)
            .trim_ascii_start();
        // A table's title may begin with a bracket too.
        let is_json = match bytes {
            [b'[', rest @ ..] => {
                matches!(rest.trim_ascii_start(), [] | [b'{' | b'[' | b'"' | b']', ..])
            }
            _ => bytes.starts_with(b"{"),
        };
        // A client that cuts a log line can cut a character, which must not cost the report.
        is_json.then(|| mend_surrogates(&String::from_utf8_lossy(bytes)))
    }

    /// The one file in a multipart form, whatever its name. Any other body is itself the upload.
    pub(crate) async fn into_upload(self) -> Result<Self, BadInput> {
        let Some(mut parts) = self.parts().await? else { return Ok(self) };
        if parts.len() > 1 {
            parts.retain(|part| part.file_name.is_some());
        }
        match <[Part; 1]>::try_from(parts) {
            Ok([file]) => Ok(Self { bytes: file.bytes, boundary: None }),
            Err(_) => Err(BadInput::body("the form must hold exactly one file")),
        }
    }

    /// `None` unless the body is a multipart form.
    pub(crate) async fn parts(&self) -> Result<Option<Vec<Part>>, BadInput> {
        let Some(boundary) = &self.boundary else { return Ok(None) };
        Ok(Some(body::parts(self.bytes.clone(), boundary, Self::MOST_PARTS).await?))
    }
}

/// Replaces each escape for half a character, as JavaScript leaves behind when it cuts a string.
fn mend_surrogates(json: &str) -> String {
    static ESCAPES: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .ok()
    });
    let mend = |escape: &Captures<'_>| match escape.get(1) {
        Some(_) => "\u{fffd}".to_owned(),
        None => escape.get_match().as_str().to_owned(),
    };
    ESCAPES.as_ref().map_or(json.into(), |escapes| escapes.replace_all(json, mend)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_characters_are_replaced() {
        let json = mend_surrogates(r#""\ud83d\ude00 \\ud83d \ude00 caf\uD83D""#);
        assert_eq!(
            serde_json::from_str::<String>(&json).unwrap(),
            "😀 \\ud83d \u{fffd} caf\u{fffd}"
        );
    }
}
