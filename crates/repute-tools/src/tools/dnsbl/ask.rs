//! Asking one list.
//!
//! A dead list may list everything, and one that dislikes the resolver may list nothing. So a
//! list is believed only while its test points (RFC 5782) answer as they must.

use std::net::{IpAddr, Ipv4Addr};

use hickory_proto::rr::RecordType;
use itertools::Itertools;
use repute_core::text::cut;
use repute_core::{Address, Period};

use super::lists::Blocklist;
use super::{DnsblCode, DnsblCodeKind, DnsblResult, DnsblStatus};
use crate::addresses::name_in;
use crate::{Domain, Probe, ToolError};

pub(super) const ALWAYS_LISTED: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
const NEVER_LISTED: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 1);
const TEST_LIFE: Period = Period::minutes(5);

const MOST_CODES: usize = 16;
const MOST_REASONS: usize = 4;
const MOST_REASON_BYTES: usize = 300;

pub(super) async fn ask(probe: &Probe, list: &Blocklist, address: Address) -> DnsblResult {
    let mut result = DnsblResult {
        zone: list.zone.clone(),
        name: list.name.clone(),
        website: list.website.clone(),
        status: DnsblStatus::NotApplicable,
        codes: Vec::new(),
        reasons: Vec::new(),
        error: None,
    };
    let Some(zone) = list.zone_for(address) else { return result };
    let (codes, tested) = tokio::join!(
        codes(probe, list, zone, address.ip()),
        test(probe, list, zone, address.is_ipv4())
    );
    result.codes = codes.clone().unwrap_or_default();
    match tested.and(codes).and_then(|codes| verdict(&codes)) {
        Ok(status) => result.status = status,
        Err(cause) => (result.status, result.error) = (DnsblStatus::Unknown, Some(cause)),
    }
    if result.status == DnsblStatus::Listed {
        // The listing stands without its reason.
        result.reasons = reasons(probe, zone, address).await.unwrap_or_default();
    }
    result
}

/// The deciding code comes first.
async fn codes(
    probe: &Probe,
    list: &Blocklist,
    zone: &Domain,
    ip: IpAddr,
) -> Result<Vec<DnsblCode>, String> {
    let answer = async { probe.look_up(&name_in(zone, ip)?, RecordType::A).await };
    let answer = answer.await.map_err(|error| match error {
        ToolError::Dns { cause, .. } => cause,
        other => other.to_string(),
    })?;
    let codes = answer.addresses().map(|code| list.decode(code));
    Ok(codes.sorted_by_key(|code| (code.kind, code.code)).take(MOST_CODES).collect())
}

fn verdict(codes: &[DnsblCode]) -> Result<DnsblStatus, String> {
    match codes.first() {
        None => Ok(DnsblStatus::Clean),
        Some(code) if code.kind.status() == DnsblStatus::Unknown => Err(code.meaning.clone()),
        Some(code) => Ok(code.kind.status()),
    }
}

/// What the test points answer is remembered. That they did not answer is not.
async fn test(probe: &Probe, list: &Blocklist, zone: &Domain, ipv4: bool) -> Result<(), String> {
    let (tested, now) = (&probe.toolbox.blocklists.tested, probe.surroundings.now);
    let key = (zone.clone(), ipv4);
    if let Some(outcome) = tested.get(&key, now) {
        return outcome;
    }
    let [always, never] = [ALWAYS_LISTED, NEVER_LISTED]
        .map(|point| if ipv4 { point.into() } else { point.to_ipv6_mapped().into() });
    let (always, never) =
        tokio::try_join!(codes(probe, list, zone, always), codes(probe, list, zone, never))?;
    let outcome = judge_test_points(&always, &never);
    tested.put(key, outcome.clone(), now.plus(TEST_LIFE));
    outcome
}

/// Any code will do for the listed point: some lists answer it with one that they use nowhere else.
fn judge_test_points(always: &[DnsblCode], never: &[DnsblCode]) -> Result<(), String> {
    if let Some(refusal) =
        always.iter().chain(never).find(|code| code.kind == DnsblCodeKind::Refusal)
    {
        Err(refusal.meaning.clone())
    } else if always.is_empty() {
        Err("the list's test entry is missing, so it is out of service or ignores this resolver"
            .into())
    } else if never.iter().any(|code| code.kind != DnsblCodeKind::Harmless) {
        Err("the list has an entry for 127.0.0.1, so it may list every address".into())
    } else {
        Ok(())
    }
}

async fn reasons(probe: &Probe, zone: &Domain, address: Address) -> Result<Vec<String>, ToolError> {
    let texts = probe.texts(&name_in(zone, address.ip())?).await?;
    let texts = texts.iter().sorted().take(MOST_REASONS);
    Ok(texts.map(|text| cut(text, MOST_REASON_BYTES).to_owned()).collect())
}
