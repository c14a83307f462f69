//! The DNS tree walk, which finds the organisational domain and the record that a name inherits.

use std::iter::successors;

use futures_util::StreamExt;
use futures_util::stream::FuturesOrdered;

use super::FORMAT;
use crate::tools::mail::Published;
use crate::{Domain, Probe, ToolError};

/// A longer name jumps to its last seven labels.
const MOST_ANCESTORS: usize = 7;

#[derive(Debug)]
pub(crate) struct Walk {
    start: Domain,
    /// From the name itself up to the top-level domain, or to a record with `psd=y` or `psd=n`.
    pub(super) steps: Vec<Published>,
}

impl Walk {
    pub(crate) async fn up_from(probe: &Probe, start: &Domain) -> Result<Self, ToolError> {
        let ancestors = Vec::from_iter(successors(start.parent(), Domain::parent));
        let skipped = ancestors.len().saturating_sub(MOST_ANCESTORS);
        let mut answers = FuturesOrdered::new();
        for name in [start].into_iter().chain(ancestors.iter().skip(skipped)) {
            answers.push_back(FORMAT.look_up(probe, name));
        }
        let mut steps = Vec::new();
        while !steps.last().is_some_and(|step| has_psd(step, "y") || has_psd(step, "n"))
            && let Some(step) = answers.next().await
        {
            steps.push(step?);
        }
        Ok(Self { start: start.clone(), steps })
    }

    pub(crate) fn organisation(&self) -> Domain {
        let found = match self.highest() {
            Some(suffix) if has_psd(suffix, "y") => {
                successors(Some(self.start.clone()), Domain::parent)
                    .find(|name| name.parent().as_ref() == Some(&suffix.domain))
            }
            highest => highest.map(|step| step.domain.clone()),
        };
        found.unwrap_or_else(|| self.start.clone())
    }

    /// The name's own record, else its organisation's, else its public suffix's.
    pub(crate) fn governing(&self) -> Option<&Published> {
        self.at(&self.start).or_else(|| self.at(&self.organisation())).or_else(|| self.highest())
    }

    /// The step at a name, if that has a record.
    pub(crate) fn at(&self, name: &Domain) -> Option<&Published> {
        self.with_records().find(|step| step.domain == *name)
    }

    pub(super) fn with_records(&self) -> impl Iterator<Item = &Published> {
        self.steps.iter().filter(|step| step.records.len() == 1)
    }

    fn highest(&self) -> Option<&Published> {
        self.with_records().last()
    }
}

fn has_psd(step: &Published, value: &str) -> bool {
    step.tags().is_some_and(|tags| tags.says("psd", value))
}
