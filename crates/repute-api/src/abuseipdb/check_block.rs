//! `GET /check-block`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use repute_core::{Address, Country, Network, PublicAddress};
use repute_engine::{BlockCheck, Caller};
use serde::Serialize;

use super::failure::refusal;
use super::{Answer, Time, Window, reply};
use crate::Api;
use crate::input::Query;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Block {
    network_address: Address,
    netmask: IpAddr,
    min_address: Address,
    max_address: Address,
    num_possible_hosts: u128,
    address_space_desc: String,
    reported_address: Vec<Reported>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reported {
    ip_address: Address,
    num_reports: u32,
    most_recent_report: Time,
    abuse_confidence_score: u8,
    country_code: Option<Country>,
}

pub(super) async fn check_block(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
) -> Answer {
    let range: Network = query.required("network")?;
    let window = Window::read(&query, api.engine.now())?;
    let checks = match api.engine.check_block(&caller, range, window.start).await? {
        BlockCheck::Known(checks) => checks,
        BlockCheck::TooWide { widest } => {
            let detail = format!("Your plan can check a network of up to /{widest}.");
            return Ok(refusal(StatusCode::PAYMENT_REQUIRED, detail, Some("network")));
        }
    };
    let reported = checks.into_iter().filter_map(|(check, num_reports)| {
        Some(Reported {
            ip_address: check.address,
            num_reports,
            most_recent_report: Time(check.last_reported.filter(|last| *last >= window.start)?),
            abuse_confidence_score: check.assessment.score,
            country_code: check.country,
        })
    });

    let (first, last) = (range.first().to_bits(), range.last().to_bits());
    // In IPv4 the two ends name the network and its broadcast, and are no hosts.
    let ends = u128::from(range.is_ipv4() && range.host_bits() > 1);
    let mask = !(last - first);
    reply(Block {
        network_address: range.first(),
        netmask: if range.is_ipv4() {
            Ipv4Addr::from_bits(mask as u32).into()
        } else {
            Ipv6Addr::from_bits(mask).into()
        },
        min_address: Address::from_bits(first + ends),
        max_address: Address::from_bits(last - ends),
        num_possible_hosts: last - first + 1 - 2 * ends,
        address_space_desc: address_space(range.first()),
        reported_address: reported.collect(),
    })
}

fn address_space(address: Address) -> String {
    let Err(special) = PublicAddress::try_from(address) else { return "Internet".into() };
    let (initial, rest) = special.kind.split_at_checked(1).unwrap_or_default();
    initial.to_uppercase() + rest
}
