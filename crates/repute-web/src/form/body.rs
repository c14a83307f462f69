//! A form's fields, from a request's body.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode};
use repute_core::Period;
use repute_net::body::{self, BodyFault, Part};

use super::{Fields, Problem};
use crate::filters::grouped;

impl Fields {
    pub(crate) async fn read(
        headers: &HeaderMap,
        body: Body,
        most_bytes: usize,
        timeout: Period,
    ) -> Result<Self, Problem> {
        let bytes = body::read(body, most_bytes, timeout).await?;
        let Some(boundary) = body::boundary(headers) else { return Ok(Self::decode(&bytes)) };
        let mut fields = Self::default();
        for Part { name, file_name, bytes } in body::parts(bytes, &boundary, Self::MOST).await? {
            match file_name.as_deref() {
                // A browser sends this for a file field that was left empty.
                Some("") => {}
                Some(_) => fields.file = Some(bytes),
                None => fields.pairs.push((name, String::from_utf8_lossy(&bytes).into())),
            }
        }
        Ok(fields)
    }
}

impl From<BodyFault> for Problem {
    fn from(fault: BodyFault) -> Self {
        match fault {
            BodyFault::TooLarge { most_bytes } => Self::new(format_args!(
                "the form may have at most {} KB",
                grouped(most_bytes >> 10)
            ))
            .with_status(StatusCode::PAYLOAD_TOO_LARGE),
            BodyFault::TooSlow { timeout } => {
                Self::new(format_args!("the form took over {timeout} to send"))
            }
            BodyFault::Unreadable(cause) => Self::new(cause),
        }
    }
}
