//! The daily walk through the accounts that proposes those who have earned their standing.
//!
//! It reads the reports only of accounts that have enough leads to stand a chance.

use foldhash::HashMap;
use repute_core::account::Account;
use repute_core::audit::{Action, Actor, Event};
use repute_core::earning::{Earning, Proposal, Record};
use repute_core::{AccountId, Period, Timestamp};
use repute_store::Transaction;

use super::{Next, STEP, Task};
use crate::Result;
use crate::standing::{first_day, promote, read_record};

/// A step takes no further account once it has read this many reports.
const MOST_TO_READ: u32 = 1_000;

pub(super) async fn step(
    transaction: &mut Transaction,
    rules: &Earning,
    mut after: AccountId,
    now: Timestamp,
) -> Result<Next> {
    let accounts = transaction.count_leads(after, first_day(rules, now), STEP).await?;
    let Some((last, _)) = accounts.last() else {
        transaction.forget_withdrawn(first_day(rules, now)).await?;
        return Ok(Next::After(Period::DAY, Task::Review { after: AccountId(0) }));
    };
    let proposals = HashMap::from_iter(transaction.proposals(after, last.id).await?);

    let mut read = 0;
    for (account, leads) in &accounts {
        if read >= MOST_TO_READ {
            break;
        }
        after = account.id;
        let is_open = match proposals.get(&account.id) {
            None => false,
            Some(Proposal::Open) => true,
            Some(Proposal::Approved | Proposal::Automatic | Proposal::Declined) => continue,
        };
        if rules.considers(account, now) && *leads >= rules.least_confirmed {
            let record = read_record(transaction, account.id, rules, now).await?;
            read += record.reports;
            if rules.is_met_by(&record) {
                propose(transaction, rules, account, &record, is_open, now).await?;
                continue;
            }
        }
        if is_open {
            transaction.drop_proposal(account.id).await?;
        }
    }
    Ok(Next::Now(Task::Review { after }))
}

async fn propose(
    transaction: &mut Transaction,
    rules: &Earning,
    account: &Account,
    record: &Record,
    is_open: bool,
    now: Timestamp,
) -> Result<()> {
    let week_ago = now.minus(Period::days(7));
    let this_week = transaction.count_proposals(Proposal::Automatic, week_ago).await?;
    let merit = format!("{} of {} leads confirmed", record.confirmed, record.leads);
    let (action, detail) = if rules.lets_through(record, this_week) {
        promote(transaction, account, Proposal::Automatic, now).await?;
        (Action::StandingEarned, format!("automatically; {merit}"))
    } else if is_open {
        return Ok(());
    } else {
        transaction.put_proposal(account.id, Proposal::Open, now).await?;
        (Action::StandingProposed, merit)
    };
    let event = Event { at: now, actor: Actor::Operator, address: None, action, detail };
    Ok(transaction.audit(account.id, &event).await?)
}
