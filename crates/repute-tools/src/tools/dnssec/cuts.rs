//! Finds where zones begin. This takes the resolver's word, which is safe: an invented zone has no
//! signed DS or proof, and the records of a hidden one lack their supposed zone's signature.

use std::sync::Arc;

use futures_util::future::try_join_all;
use hickory_proto::rr::{Name, Record, RecordType};
use repute_net::dns::Answer;

use super::denial::Denial;
use super::record_set::RecordSet;
use super::{ask, spoken, written};
use crate::{Probe, ToolError};

const MOST_ZONES: usize = 10;

pub(super) struct Cut {
    pub(super) apex: Name,
    /// The parent's answer about the DS.
    pub(super) ds: Arc<Answer>,
}

/// The zones below `top` on the way to `name`, from the top down.
pub(super) async fn between(probe: &Probe, top: &Name, name: &Name) -> Result<Vec<Cut>, ToolError> {
    let depths = top.iter().count() + 1..=name.iter().count();
    let found = try_join_all(depths.map(|labels| cut_at(probe, name.trim_to(labels)))).await?;
    let cuts = Vec::from_iter(found.into_iter().flatten());
    if cuts.len() > MOST_ZONES {
        return Err(ToolError::Exhausted(format!("{MOST_ZONES} nested zones")));
    }
    Ok(cuts)
}

async fn cut_at(probe: &Probe, apex: Name) -> Result<Option<Cut>, ToolError> {
    let (soa, ds) =
        tokio::try_join!(ask(probe, &apex, RecordType::SOA), ask(probe, &apex, RecordType::DS))?;
    let has =
        |answer: &Answer, kind| !RecordSet::find(&answer.message.answers, &apex, kind).is_empty();
    // Load balancers are often delegated to, and have no SOA.
    let is_delegated = Denial::new(Denial::candidates(&ds.message.authorities))
        .is_some_and(|denial| denial.delegates(&apex));
    let is_cut = has(&soa, RecordType::SOA) || has(&ds, RecordType::DS) || is_delegated;
    Ok(is_cut.then_some(Cut { apex, ds }))
}

/// The keys of a trust anchor's zone. That zone is known to be signed, so if its keys or its word
/// about a type that it lacks come without signatures, the resolver drops them, and every domain
/// would look broken.
pub(super) async fn anchored_keys(probe: &Probe, top: &Name) -> Result<Arc<Answer>, ToolError> {
    let (keys, other) =
        tokio::try_join!(ask(probe, top, RecordType::DNSKEY), ask(probe, top, RecordType::SRV))?;
    let is_signed =
        |section: &[Record]| section.iter().any(|it| it.record_type() == RecordType::RRSIG);
    if is_signed(&keys.message.answers)
        && (is_signed(&other.message.authorities) || is_signed(&other.message.answers))
    {
        return Ok(keys);
    }
    Err(ToolError::Upstream(format!(
        "the resolver strips DNSSEC signatures, even those of {}; name one that passes them on in \
         the setting 'resolver'",
        spoken(&written(top))
    )))
}
