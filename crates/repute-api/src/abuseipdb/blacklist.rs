//! `GET /blacklist`.

use std::io::Write;

use axum::Extension;
use axum::extract::State;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::{HeaderMap, Version};
use axum::response::IntoResponse;
use repute_core::account::Feature;
use repute_core::{Address, Country, Family};
use repute_engine::{Blacklist, Caller, ListQuery};
use serde::Serialize;

use super::{Answer, Time};
use crate::Api;
use crate::input::{BadInput, Query};
use crate::streamed::{Part, download, each, text, write_item};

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
    let is_unfiltered = wanted.only.is_none() && wanted.except.is_empty();
    let total = is_unfiltered.then(|| [("x-total-count", list.total())]);

    let kind = if wanted.plain { "text/plain; charset=utf-8" } else { "application/json" };
    let parts = || wanted.clone().parts(&api, &list);
    let body = download(parts, version, api.settings.download_timeout).await?;
    let generated = [("x-generated-at", list.generated_at().with_offset().to_string())];
    Ok((generated, total, [(CONTENT_TYPE, kind)], body).into_response())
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

    fn parts(self, api: &Api, list: &Blacklist) -> Vec<Part> {
        let (geo, plain) = (api.engine.geo().current(), self.plain);
        let entries = list.download().map(move |entry| Listed {
            ip_address: entry.range.first(),
            country_code: geo.locate(entry.range.first()).country,
            abuse_confidence_score: entry.score,
            last_reported_at: Time(entry.last_reported),
        });
        // An entry that is left out stays as a gap, so that the writer can pause among those too.
        let numbered = entries.scan(0, move |written, listed| {
            let (position, is_admitted) = (*written, self.admits(&listed));
            *written += usize::from(is_admitted);
            (position < self.limit).then_some(is_admitted.then_some((position, listed)))
        });
        let rows = each(numbered, move |piece, _, entry| match entry {
            Some((_, listed)) if plain => writeln!(piece, "{}", listed.ip_address),
            Some((position, listed)) => write_item(piece, position, listed),
            None => Ok(()),
        });
        if plain {
            return vec![rows];
        }
        let at = list.generated_at().with_offset();
        vec![text(format!(r#"{{"meta":{{"generatedAt":"{at}"}},"data":["#)), rows, text("]}")]
    }
}
