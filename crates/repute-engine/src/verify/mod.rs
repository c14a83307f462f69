//! Checks all that derives from reports against the reports, and mends it.
//!
//! Reports and what derives from them commit together, so every snapshot must agree. Each stretch
//! of addresses and each day is read from a short snapshot of its own, and no lock is held unless
//! something is mended.

mod evidence;
mod totals;

use std::fmt;

use repute_core::totals::{Cell, Counts, Grain, Route};
use repute_core::{Address, Timestamp};
use repute_store::Store;

use crate::{Clock, Result};

pub struct Verifier<'v> {
    pub store: &'v Store,
    pub clock: Clock,
    pub repair: bool,
    /// Hears of each difference as it is found.
    pub on_difference: &'v mut (dyn FnMut(Difference) + Send),
    pub on_progress: &'v (dyn Fn(&Verified) + Sync),
}

/// How much was compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Verified {
    pub addresses: usize,
    pub days: usize,
    /// Whether a new half-life was still being applied, so that some weights could not be compared.
    pub awaits_recount: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Difference {
    Evidence { address: Address, what: String },
    Total { cell: Cell, lack: Counts },
    Route { route: Route, lack: Counts },
    UnreadableContributions,
}

impl Verifier<'_> {
    pub async fn run(mut self) -> Result<Verified> {
        let mut verified = Verified::default();
        self.verify_evidence(&mut verified).await?;
        self.verify_totals(&mut verified).await?;
        Ok(verified)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hour = |start: &Timestamp| start.format("%Y-%m-%d %H:00");
        let lack = match self {
            Self::Evidence { address, what } => return write!(f, "{address}: {what}"),
            Self::UnreadableContributions => return write!(f, "unsettled totals: unreadable"),
            Self::Route { route: Route { hour: start, source, target }, lack } => {
                write!(f, "route from {source} to {target}, {}", hour(start))?;
                lack
            }
            Self::Total { cell, lack } => {
                match cell.grain {
                    Grain::Hour => write!(f, "total of {}", hour(&cell.start))?,
                    Grain::Day => write!(f, "total of {}", cell.start.format("%Y-%m-%d"))?,
                    Grain::AllTime => write!(f, "total of all time")?,
                }
                cell.category.map_or(Ok(()), |id| write!(f, ", category {id}"))?;
                cell.country.map_or(Ok(()), |country| write!(f, ", {country}"))?;
                lack
            }
        };
        let Counts { reports, new_addresses, score_sum } = -*lack;
        write!(
            f,
            ": off by {reports:+} reports, {new_addresses:+} new addresses, {score_sum:+} points"
        )
    }
}
