//! The diagnostics as a service. The API and the website share one of these, and so one cache and
//! one budget.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use repute_core::Address;
use repute_core::search::Place;
use repute_tools::{
    Cache, Community, Diagnostic, NetworkReputation, NotRun, Outcome, Params, Reputation,
    Surroundings, ToolError, Toolbox,
};

use crate::{Caller, Engine, Error};

pub struct Diagnostics {
    pub(crate) engine: Arc<Engine>,
    toolbox: Arc<Toolbox>,
    cache: Cache,
}

#[derive(Debug, thiserror::Error)]
pub enum NoVerdict {
    /// It did not run, and cost nothing.
    #[error(transparent)]
    Refused(#[from] Error),
    #[error(transparent)]
    Failed(#[from] ToolError),
}

impl Diagnostics {
    pub fn new(engine: Arc<Engine>, toolbox: Arc<Toolbox>) -> Arc<Self> {
        Arc::new(Self { engine, cache: Cache::new(&toolbox.settings), toolbox })
    }

    pub fn toolbox(&self) -> &Toolbox {
        &self.toolbox
    }

    /// A question costs one if it runs or is malformed, and nothing if its answer is at hand.
    pub async fn run(
        &self,
        caller: &Caller,
        diagnostic: &Diagnostic,
        mut params: Params,
    ) -> Result<Arc<Outcome>, NoVerdict> {
        self.engine.ensure_loaded()?;
        if diagnostic.is_about_the_caller() {
            params.0.insert("ip".into(), caller.address.to_string().into());
        }
        let pay = || self.engine.charge_diagnostic(caller);
        let inquiry = match diagnostic.read(&params, &self.toolbox) {
            Ok(inquiry) => inquiry,
            Err(bad) => {
                pay()?;
                return Err(ToolError::from(bad).into());
            }
        };
        let surroundings = Surroundings {
            now: self.engine.now(),
            geo: self.engine.geo().current(),
            community: Some(Arc::clone(&self.engine) as _),
        };
        match self.cache.answer(inquiry, surroundings, pay) {
            Ok(outcome) => Ok(outcome.await?),
            Err(NotRun::Busy) => {
                self.engine.events.shed_diagnostics.fetch_add(1, Ordering::Relaxed);
                Err(Error::Overloaded.into())
            }
            Err(NotRun::Unpaid(error)) => Err(error.into()),
        }
    }
}

/// Tells the diagnostics no more than the public endpoints give.
impl Community for Engine {
    fn reputation(&self, address: Address) -> Reputation {
        let check = self.look_up(address);
        Reputation {
            score: check.assessment.score,
            total_reports: check.summary.reports(),
            last_reported_at: check.last_reported,
            categories: check.categories,
        }
    }

    fn network_reputation(&self, asn: u32) -> NetworkReputation {
        let count = self.head_count(Place::AutonomousSystem(asn));
        NetworkReputation { known_addresses: count.known, listed_addresses: count.blocked }
    }
}
