//! `GET /blacklist`.

use std::io::{self, Write};

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, Version};
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use repute_core::account::Feature;
use repute_core::{Address, Country, Family, Timestamp};
use repute_engine::{Caller, Download, Error, ListQuery};
use serde::Serialize;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::Instant;

use super::{Answer, Time};
use crate::Api;
use crate::input::{BadInput, Query};

/// How many entries are looked at for one piece of the body.
const PIECE: usize = 512;

#[derive(Clone)]
struct Wanted {
    plain: bool,
    limit: usize,
    only: Option<Vec<Country>>,
    except: Vec<Country>,
}

repute_core::words! {
    enum IpVersion {
        V4 = "4",
        V6 = "6",
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    ip_address: Address,
    country_code: Option<Country>,
    abuse_confidence_score: u8,
    last_reported_at: Time,
}

pub(super) async fn blacklist(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    version: Version,
    headers: HeaderMap,
) -> Answer {
    caller.member_with(Feature::Blacklist)?;
    let wanted = Wanted::read(&api, &query, &headers)?;
    // The limit applies after the filter by country, which only this dialect has.
    let all = ListQuery {
        minimum_score: query.number("confidenceMinimum", 25..=100)?.unwrap_or(100),
        family: query.optional("ipVersion")?.map(|version| match version {
            IpVersion::V4 => Family::Ipv4,
            IpVersion::V6 => Family::Ipv6,
        }),
        limit: usize::MAX,
        ..ListQuery::default()
    };
    let list = api.engine.blacklist(&caller, all).await?;
    let at = list.generated_at();
    let is_unfiltered = wanted.only.is_none() && wanted.except.is_empty();
    let total = is_unfiltered.then(|| [("x-total-count", list.total())]);

    // Over HTTP/1.0 a download that breaks off would pass for a shorter list, but for its length.
    let length = if version == Version::HTTP_10 {
        let pieces = wanted.clone().pieces(&api, at, list.download());
        let measure = move || pieces.flatten().map(|piece| piece.len()).sum::<usize>();
        Some([(CONTENT_LENGTH, spawn_blocking(measure).await.map_err(Error::from)?)])
    } else {
        None
    };
    let kind = if wanted.plain { "text/plain; charset=utf-8" } else { "application/json" };
    let deadline = Instant::now() + api.settings.download_timeout.into();
    let body =
        stream::iter(wanted.pieces(&api, at, list.download())).then(move |piece| async move {
            // A strict filter reads much and sends little, so the socket alone would never pause it.
            yield_now().await;
            if Instant::now() < deadline { piece } else { Err(io::ErrorKind::TimedOut.into()) }
        });
    let generated = [("x-generated-at", at.with_offset().to_string())];
    Ok((generated, total, length, [(CONTENT_TYPE, kind)], Body::from_stream(body)).into_response())
}

impl Wanted {
    fn read(api: &Api, query: &Query, headers: &HeaderMap) -> Result<Self, BadInput> {
        let countries = |parameter| {
            query.optional_with(parameter, |text| {
                text.split(',').map(str::parse::<Country>).collect()
            })
        };
        let (only, except): (Option<Vec<_>>, _) =
            (countries("onlyCountries")?, countries("exceptCountries")?);
        if only.is_some() && except.is_some() {
            return Err(BadInput::invalid("exceptCountries", "it cannot go with 'onlyCountries'"));
        }
        let accepts_text =
            headers.get(ACCEPT).is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain"));
        let lists = &api.engine.settings().lists;
        Ok(Self {
            plain: query.is_present("plaintext") || accepts_text,
            limit: query.count("limit", lists.default_entries, lists.most_entries)?,
            only,
            except: except.unwrap_or_default(),
        })
    }

    fn admits(&self, listed: &Listed) -> bool {
        let is_among = |all: &Vec<_>| listed.country_code.is_some_and(|it| all.contains(&it));
        self.only.as_ref().is_none_or(is_among) && !is_among(&self.except)
    }

    fn pieces(
        self,
        api: &Api,
        generated_at: Timestamp,
        entries: Download,
    ) -> impl Iterator<Item = io::Result<Vec<u8>>> + use<> {
        let frame = |text: String| (!self.plain).then(|| Ok(text.into_bytes()));
        let at = generated_at.with_offset();
        let head = frame(format!(r#"{{"meta":{{"generatedAt":"{at}"}},"data":["#));
        let tail = frame("]}".into());

        let geo = api.engine.geo().current();
        let mut entries = entries.map(move |entry| Listed {
            ip_address: entry.range.first(),
            country_code: geo.locate(entry.range.first()).country,
            abuse_confidence_score: entry.score,
            last_reported_at: Time(entry.last_reported),
        });
        let mut written = 0;
        let middle = std::iter::from_fn(move || {
            let some = Vec::from_iter(entries.by_ref().take(PIECE));
            (!some.is_empty() && written < self.limit).then(|| self.piece(&some, &mut written))
        });
        head.into_iter().chain(middle).chain(tail)
    }

    fn piece(&self, entries: &[Listed], written: &mut usize) -> io::Result<Vec<u8>> {
        let mut piece = Vec::new();
        for listed in entries.iter().filter(|it| self.admits(it)).take(self.limit - *written) {
            if self.plain {
                writeln!(piece, "{}", listed.ip_address)?;
            } else {
                piece.extend((*written > 0).then_some(b','));
                serde_json::to_writer(&mut piece, listed)?;
            }
            *written += 1;
        }
        Ok(piece)
    }
}
