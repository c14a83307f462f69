//! Keeps the evidence on IPv6 networks in step with that on their hosts.
//!
//! A scored network is amended at a fixed cost. Any other has at most two hosts, and is looked at
//! only when it gains one.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use repute_core::score::{HalfLife, NetworkEvidence, NetworkSummary, Reach, Testimony, Witness};
use repute_core::{Address, Network};
use repute_store::{Reader, Transaction};

use crate::Result;

/// What a batch of reports did to one address.
pub(super) struct Growth {
    pub(super) host: Address,
    /// Before and after.
    pub(super) reach: [Reach; 2],
    pub(super) testimonies: Vec<(Witness, Option<Testimony>, Testimony)>,
}

/// The networks of those addresses that have one, each once. The addresses must be in order.
pub(crate) fn homes(addresses: impl IntoIterator<Item = Address>) -> Vec<Network> {
    addresses.into_iter().filter_map(Address::home).dedup().collect()
}

/// Follows growths that are stored already, in address order. Returns all their scored networks.
pub(super) async fn amend(
    transaction: &mut Transaction,
    growths: &[Growth],
    half_life: HalfLife,
) -> Result<Vec<(Network, NetworkSummary)>> {
    let mut scored = open(transaction, growths).await?;
    let mut newly_inhabited = Vec::new();
    for Growth { host, reach: [before, after], testimonies } in growths {
        if let Some(evidence) = host.home().and_then(|home| scored.get_mut(&home)) {
            evidence.count_host(*before, *after);
            for (witness, before, after) in testimonies {
                evidence.amend(witness, before.as_ref(), after, half_life);
            }
        } else if *before == Reach::Unreported {
            newly_inhabited.push(*host);
        }
    }

    let mut scored = Vec::from_iter(scored);
    scored.extend(derive(transaction, &homes(newly_inhabited), half_life).await?);
    transaction.put_networks(&scored).await?;
    Ok(scored.into_iter().map(|(network, evidence)| (network, evidence.summary)).collect())
}

/// Derives networks again, after testimonies on their hosts were changed in any way.
pub(crate) async fn recount(
    transaction: &mut Transaction,
    networks: &[Network],
    half_life: HalfLife,
) -> Result<()> {
    let scored = derive(transaction, networks, half_life).await?;
    transaction.delete_networks(networks).await?;
    Ok(transaction.put_networks(&scored).await?)
}

/// The evidence on those of the networks that are scored, from the testimonies on their hosts.
pub(crate) async fn derive(
    reader: &mut Reader,
    networks: &[Network],
    half_life: HalfLife,
) -> Result<Vec<(Network, NetworkEvidence)>> {
    let mut testimonies = reader.testimonies_within(networks).await?;
    testimonies.sort_by_key(|(subject, _)| *subject);
    Ok(scored(&testimonies, half_life))
}

/// The same from all `testimonies` on the hosts of some networks, which must be in order.
pub(crate) fn scored(
    testimonies: &[((Address, Witness), Testimony)],
    half_life: HalfLife,
) -> Vec<(Network, NetworkEvidence)> {
    let by_network = testimonies.iter().chunk_by(|((host, _), _)| host.home());
    by_network
        .into_iter()
        .filter_map(|(network, said)| Some((network?, NetworkEvidence::of(said, half_life))))
        .filter(|(_, evidence)| evidence.summary.is_scored())
        .collect()
}

/// The scored networks of these hosts, with the testimonies that are about to grow.
async fn open(
    reader: &mut Reader,
    growths: &[Growth],
) -> Result<BTreeMap<Network, NetworkEvidence>> {
    let summaries = reader.networks_among(&homes(growths.iter().map(|it| it.host))).await?;
    let mut scored: BTreeMap<_, _> = summaries
        .into_iter()
        .map(|(network, summary)| (network, NetworkEvidence { summary, ..Default::default() }))
        .collect();

    let mut subjects = BTreeSet::new();
    for Growth { host, testimonies, .. } in growths {
        if let Some(home) = host.home().filter(|home| scored.contains_key(home)) {
            subjects.extend(testimonies.iter().map(|(witness, ..)| (home.first(), *witness)));
        }
    }
    for ((first, witness), said) in reader.network_testimonies_of(&Vec::from_iter(subjects)).await?
    {
        if let Some(evidence) = first.home().and_then(|home| scored.get_mut(&home)) {
            evidence.testimonies.insert(witness, said);
        }
    }
    Ok(scored)
}
