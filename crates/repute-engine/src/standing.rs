//! Where a reporter stands. Its record is read from the reports each time, so whatever happens to
//! them, or to those who confirmed them, shows at once.

use foldhash::HashMap;
use itertools::Itertools;
use repute_core::account::{Account, Terms};
use repute_core::earning::{Earning, Proposal, Record, Sequel};
use repute_core::report::{Novelty, Report};
use repute_core::{AccountId, Timestamp};
use repute_store::{Reader, Result, Transaction};

use crate::admin::set_terms;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reporter {
    pub account: Account,
    pub record: Record,
    pub proposal: Option<Proposal>,
}

impl Reporter {
    pub(crate) async fn read(
        reader: &mut Reader,
        account: Account,
        rules: &Earning,
        now: Timestamp,
    ) -> Result<Self> {
        let record = read_record(reader, account.id, rules, now).await?;
        Ok(Self { record, proposal: reader.proposal(account.id).await?, account })
    }

    pub fn is_proposed(&self) -> bool {
        self.proposal == Some(Proposal::Open)
    }

    pub fn is_declined(&self) -> bool {
        self.proposal == Some(Proposal::Declined)
    }
}

/// The first day that records reach.
pub(crate) fn first_day(rules: &Earning, now: Timestamp) -> Timestamp {
    now.minus(rules.look_back).day()
}

pub(crate) async fn read_record(
    reader: &mut Reader,
    account: AccountId,
    rules: &Earning,
    now: Timestamp,
) -> Result<Record> {
    let start = first_day(rules, now);
    let reports = reader.reports_received(account, start, Record::MOST_REPORTS).await?;
    let leads = reports.iter().filter(|report| report.novelty == Novelty::Lead);
    let spans = leads.map(|lead| (lead, rules.confirming_span(lead))).collect_vec();
    let followers = reader.followers(&spans).await?;

    // An account that is gone confirms nothing, since nobody can tell how it came by its standing.
    let ids = followers.iter().map(|(_, by)| *by).unique().collect_vec();
    let accounts = reader.accounts_by_id(&ids).await?;
    let terms: HashMap<_, _> = accounts.iter().map(|it| (it.id, it.terms)).collect();
    let sequels = followers
        .into_iter()
        .filter_map(|(lead, by)| Some(Sequel { lead, by, terms: *terms.get(&by)? }))
        .collect_vec();
    Ok(Record::of(&reports, &sequels).plus(reader.withdrawn_record(account, start).await?))
}

/// Keeps an account's withdrawn reports in its record.
pub(crate) async fn note_withdrawn(
    transaction: &mut Transaction,
    account: AccountId,
    reports: &[Report],
) -> Result<()> {
    for (day, reports) in reports.iter().cloned().into_group_map_by(|it| it.received_at.day()) {
        transaction.add_withdrawn(account, day, &Record::of(&reports, &[])).await?;
    }
    Ok(())
}

pub(crate) async fn promote(
    transaction: &mut Transaction,
    account: &Account,
    how: Proposal,
    now: Timestamp,
) -> Result<()> {
    transaction.put_proposal(account.id, how, now).await?;
    set_terms(transaction, account, &Terms { earned: true, ..account.terms }, now).await
}
