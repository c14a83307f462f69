//! Derives testimonies and summaries from the stored reports again.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::account::Standing;
use repute_core::score::{Dossier, Summary, Witness};
use repute_core::{AccountId, Address};
use repute_store::{Reader, Transaction};

use super::networks;
use crate::Result;

/// Brings the evidence up to date after each account's reports about the address paired with it
/// were changed or deleted. Other accounts' reports are not read.
pub(crate) async fn recount(
    transaction: &mut Transaction,
    pairs: &[(Address, AccountId)],
) -> Result<()> {
    let half_life = transaction.half_life().await?;
    let pairs = pairs.iter().copied().sorted().dedup().collect_vec();
    let dossiers = read_dossiers(transaction, &pairs).await?;
    let testimonies = dossiers
        .iter()
        .filter_map(|(subject, dossier)| Some((*subject, dossier.testimony(half_life)?)))
        .collect_vec();
    transaction.delete_testimonies(&pairs).await?;
    transaction.put_testimonies(&testimonies).await?;

    let addresses = pairs.iter().map(|(address, _)| *address).dedup().collect_vec();
    let all = transaction.testimonies_on(&addresses).await?;
    let by_address = all
        .iter()
        .map(|((address, witness), testimony)| (*address, (witness, testimony)))
        .into_group_map();
    let summary =
        |address| Summary::of(by_address.get(address).into_iter().flatten().copied(), half_life);
    let summaries = addresses.iter().map(|address| (*address, summary(address))).collect_vec();
    transaction.put_summaries(&summaries).await?;
    networks::recount(transaction, &networks::homes(addresses), half_life).await
}

/// Gives each account's reports about the address paired with it this standing.
pub(crate) async fn restand(
    transaction: &mut Transaction,
    pairs: &[(Address, AccountId)],
    standing: Standing,
) -> Result<()> {
    transaction.set_standing(pairs, standing).await?;
    recount(transaction, pairs).await
}

/// The whole history of each account on the address paired with it, by witness.
pub(super) async fn read_dossiers(
    reader: &mut Reader,
    pairs: &[(Address, AccountId)],
) -> Result<BTreeMap<(Address, Witness), Dossier>> {
    let bursts = reader
        .histories(pairs)
        .await?
        .into_iter()
        .map(|(address, witness, burst)| ((address, witness), burst));
    Ok(bursts
        .into_group_map()
        .into_iter()
        .map(|(subject, bursts)| (subject, Dossier::from_history(bursts)))
        .collect())
}
