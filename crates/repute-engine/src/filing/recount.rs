//! Derives testimonies and summaries from the stored reports again.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::account::Standing;
use repute_core::score::{Burst, Dossier, HalfLife, Summary, Testimony, Witness};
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
    let testimonies = derive_testimonies(transaction, &pairs, half_life).await?;
    transaction.delete_testimonies(&pairs).await?;
    transaction.put_testimonies(&testimonies).await?;

    let addresses = pairs.iter().map(|(address, _)| *address).dedup().collect_vec();
    let all = transaction.testimonies_on(&addresses).await?;
    transaction.put_summaries(&summarize(&addresses, &all, half_life)).await?;
    networks::recount(transaction, &networks::homes(addresses), half_life).await
}

/// What each account's reports about the address paired with it amount to, in order.
pub(crate) async fn derive_testimonies(
    reader: &mut Reader,
    pairs: &[(Address, AccountId)],
    half_life: HalfLife,
) -> Result<Vec<((Address, Witness), Testimony)>> {
    let dossiers = read_dossiers(reader, pairs).await?;
    Ok(dossiers
        .iter()
        .filter_map(|(subject, dossier)| Some((*subject, dossier.testimony(half_life)?)))
        .collect())
}

/// The summary of each address, from `all` testimonies on them.
pub(crate) fn summarize(
    addresses: &[Address],
    all: &[((Address, Witness), Testimony)],
    half_life: HalfLife,
) -> Vec<(Address, Summary)> {
    let by_address = all
        .iter()
        .map(|((address, witness), testimony)| (*address, (witness, testimony)))
        .into_group_map();
    let summary =
        |address| Summary::of(by_address.get(address).into_iter().flatten().copied(), half_life);
    addresses.iter().map(|address| (*address, summary(address))).collect()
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

/// The whole history of each account on the address paired with it, by witness. It leaves out
/// what a dispute has set aside.
pub(super) async fn read_dossiers(
    reader: &mut Reader,
    pairs: &[(Address, AccountId)],
) -> Result<BTreeMap<(Address, Witness), Dossier>> {
    Ok(into_dossiers(reader.histories(pairs).await?))
}

pub(super) fn into_dossiers(
    histories: Vec<(Address, Witness, Burst)>,
) -> BTreeMap<(Address, Witness), Dossier> {
    let bursts = histories.into_iter().map(|(address, witness, burst)| ((address, witness), burst));
    bursts
        .into_group_map()
        .into_iter()
        .map(|(subject, bursts)| (subject, Dossier::from_history(bursts)))
        .collect()
}
