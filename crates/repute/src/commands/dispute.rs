//! `repute dispute`.

use anyhow::Result;
use clap::{Args, Subcommand};
use repute_core::DisputeId;
use repute_core::dispute::{Decision, Dispute, Remark};
use repute_engine::{Admin, Case};

use super::{administer, let_servers_follow};
use crate::output;
use crate::settings::Settings;

const MOST_LISTED: usize = 1_000;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the disputes that wait, oldest first
    List,
    /// List the latest disputes that were granted or refused
    Decided,
    /// List the latest positive reports of members
    Vouches,
    /// Set all earlier evidence against the address aside; this is final
    Grant(Ruling),
    /// Let the listing stand
    Refuse(Ruling),
}

#[derive(Args)]
pub(crate) struct Ruling {
    id: DisputeId,
    /// Shown to the owner
    #[arg(long)]
    note: Option<Remark>,
}

impl Command {
    pub(crate) async fn run(self, settings: &Settings) -> Result<()> {
        administer(settings, async |admin| match self {
            Self::List => list(admin).await,
            Self::Decided => decided(admin).await,
            Self::Vouches => vouches(admin).await,
            Self::Grant(ruling) => ruling.make(Decision::Granted, admin, settings).await,
            Self::Refuse(ruling) => ruling.make(Decision::Refused, admin, settings).await,
        })
        .await
    }
}

impl Ruling {
    async fn make(self, decision: Decision, admin: &Admin, settings: &Settings) -> Result<()> {
        let (id, note) = (self.id, self.note.unwrap_or_default());
        let scope = admin.decide_dispute(id, decision, note, &settings.disputes).await?.scope();
        let_servers_follow().await;
        Ok(output::line(format_args!("Dispute {id} about {scope} is {decision}."))?)
    }
}

async fn list(admin: &Admin) -> Result<()> {
    let (cases, waiting) = admin.dispute_queue(MOST_LISTED).await?;
    let rows = cases.iter().map(|Case { dispute, reports, reports_since, earlier, vouches }| {
        [
            dispute.id.to_string(),
            dispute.scope().to_string(),
            dispute.filed_at.to_string(),
            proof(dispute),
            reports.to_string(),
            reports_since.to_string(),
            vouches.len().to_string(),
            earlier.len().to_string(),
            dispute.plea.statement.to_string(),
        ]
    });
    output::table(
        ["ID", "ADDRESS", "FILED", "PROOF", "REPORTS", "SINCE", "VOUCHES", "EARLIER", "STATEMENT"],
        rows,
    )?;
    if waiting > cases.len() {
        output::remark(format_args!("These are the oldest {} of {waiting}.", cases.len()));
    }
    Ok(())
}

async fn decided(admin: &Admin) -> Result<()> {
    let disputes = admin.decided_disputes(None, MOST_LISTED).await?;
    let rows = disputes.iter().filter_map(|dispute| {
        let ruling = dispute.ruling.as_ref()?;
        Some([
            dispute.id.to_string(),
            dispute.scope().to_string(),
            proof(dispute),
            ruling.decision.to_string(),
            ruling.at.to_string(),
            ruling.note.to_string(),
        ])
    });
    Ok(output::table(["ID", "ADDRESS", "PROOF", "DECISION", "DECIDED", "NOTE"], rows)?)
}

async fn vouches(admin: &Admin) -> Result<()> {
    let rows = admin.vouches(None, MOST_LISTED).await?.into_iter().map(|vouch| {
        [vouch.address.to_string(), vouch.by.to_string(), vouch.at.to_string(), vouch.reason]
    });
    Ok(output::table(["ADDRESS", "FROM", "WHEN", "REASON"], rows)?)
}

fn proof(dispute: &Dispute) -> String {
    dispute.plea.mailbox.as_ref().map_or_else(|| "request".into(), ToString::to_string)
}
