//! Writes a list piece by piece as the client reads it, so a download holds one piece in memory.

use std::io::{self, Write};

use axum::body::Body;
use repute_core::{Network, Period, Timestamp};
use repute_engine::{Blacklist, Entry};
use serde::Serialize;
use tokio::time::Instant;
use utoipa::ToSchema;

const PIECE_BYTES: usize = 32 * 1_024;

repute_core::words! {
    pub(super) enum Format {
        Json = "json",
        Txt = "txt",
        Csv = "csv",
    }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which is streamed and never built")]
pub(in crate::native) struct JsonList {
    meta: ListMeta,
    data: Vec<ListEntry>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListMeta {
    success: bool,
    code: u16,
    #[schema(format = DateTime)]
    generated_at: String,
    #[schema(example = "75")]
    confidence: String,
    #[schema(example = "75")]
    confidence_minimum: String,
    count: usize,
    /// More than `count` if the limit cut the list.
    total: usize,
    #[schema(example = "reportapi_v2")]
    format: &'static str,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ListEntry {
    /// An address or, with `source=all`, a CIDR range.
    #[schema(value_type = String)]
    ip: Network,
    /// The same as `ip`.
    #[schema(value_type = String)]
    ip_address: Network,
    #[schema(maximum = 100)]
    abuse_confidence_percentage: u8,
    #[schema(value_type = String, format = DateTime)]
    last_reported_at: Timestamp,
}

impl Format {
    pub(super) fn content_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Txt => "text/plain; charset=utf-8",
            Self::Csv => "text/csv; charset=utf-8",
        }
    }

    /// A download that runs out of time is broken off, which the client sees as an error and
    /// never as a shorter list.
    pub(super) fn stream(self, list: Blacklist, minimum_score: u8, timeout: Period) -> Body {
        let deadline = Instant::now() + timeout.into();
        let pieces = self.pieces(self.head(&list, minimum_score), list.download());
        let in_time = move |piece| {
            if Instant::now() < deadline { piece } else { Err(io::ErrorKind::TimedOut.into()) }
        };
        Body::from_stream(futures_util::stream::iter(pieces.map(in_time)))
    }

    /// The size of the body, found by writing it to nowhere.
    pub(super) fn length(self, list: &Blacklist, minimum_score: u8) -> usize {
        self.pieces(self.head(list, minimum_score), list.entries())
            .flatten()
            .map(|piece| piece.len())
            .sum()
    }

    fn pieces(
        self,
        head: io::Result<Vec<u8>>,
        entries: impl Iterator<Item = Entry>,
    ) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let mut entries = entries.enumerate().peekable();
        let middle =
            std::iter::from_fn(move || entries.peek().is_some().then(|| self.piece(&mut entries)));
        let tail = (self == Self::Json).then(|| Ok(b"]}".to_vec()));
        std::iter::once(head).chain(middle).chain(tail)
    }

    fn head(self, list: &Blacklist, minimum_score: u8) -> io::Result<Vec<u8>> {
        let head = match self {
            Self::Json => {
                let meta = ListMeta {
                    success: true,
                    code: 200,
                    generated_at: list.generated_at().with_offset().to_string(),
                    confidence: minimum_score.to_string(),
                    confidence_minimum: minimum_score.to_string(),
                    count: list.count(),
                    total: list.total(),
                    format: "reportapi_v2",
                };
                format!(r#"{{"meta":{},"data":["#, serde_json::to_string(&meta)?)
            }
            Self::Txt => String::new(),
            Self::Csv => "ip,confidence,categories,last_reported\n".into(),
        };
        Ok(head.into())
    }

    fn piece(self, entries: &mut impl Iterator<Item = (usize, Entry)>) -> io::Result<Vec<u8>> {
        let mut piece = Vec::with_capacity(PIECE_BYTES + 512);
        for (position, Entry { range, score, categories, last_reported }) in entries {
            match self {
                Self::Json => {
                    piece.extend((position > 0).then_some(b','));
                    let entry = ListEntry {
                        ip: range,
                        ip_address: range,
                        abuse_confidence_percentage: score,
                        last_reported_at: last_reported,
                    };
                    serde_json::to_writer(&mut piece, &entry)?;
                }
                Self::Txt => writeln!(piece, "{range}")?,
                Self::Csv => {
                    let (categories, time) =
                        (categories.joined(';'), last_reported.format("%F %T"));
                    writeln!(piece, r#"{range},{score},"{categories}","{time}""#)?;
                }
            }
            if piece.len() >= PIECE_BYTES {
                break;
            }
        }
        Ok(piece)
    }
}
