//! Sorts reports into evidence and outcome, one address after another. It holds no report.

use super::ranks::Ranks;
use super::trial::Trial;
use super::{Backtest, Method, PastSource, WEEK};
use crate::score::{Burst, HalfLife, Witness};
use crate::{Address, Period, Timestamp};

/// A stored report, with the standing and the categories that it had at the cut-off.
#[derive(Debug, Clone, Copy)]
pub struct PastReport {
    pub address: Address,
    /// A protected address is not judged, but its reports count towards its network.
    pub is_protected: bool,
    pub witness: Witness,
    pub burst: Burst,
    pub received_at: Timestamp,
}

pub struct Replay {
    figures: Backtest,
    in_use: HalfLife,
    trials: Vec<Trial>,
    counts: Ranks,
    ages: Ranks,
    sources: Vec<PastSource>,
    case: Option<Case>,
}

/// The address that is being read.
struct Case {
    address: Address,
    is_protected: bool,
    reports: u32,
    last_known: Option<Timestamp>,
    first_of_week: Option<Timestamp>,
}

impl Replay {
    /// Tries the half-life that is in use, and the others.
    pub fn new(
        as_of: Timestamp,
        in_use: HalfLife,
        others: &[HalfLife],
        sources: Vec<PastSource>,
    ) -> Self {
        let mut half_lives = [&[in_use], others].concat();
        half_lives.sort_by_key(|half_life| half_life.0);
        half_lives.dedup();
        Self {
            figures: Backtest {
                as_of,
                until: as_of.plus(WEEK),
                addresses: 0,
                seen_again: 0,
                newcomers: 0,
                predictors: Vec::new(),
                sources: Vec::new(),
            },
            in_use,
            trials: half_lives.into_iter().map(|half_life| Trial::new(as_of, half_life)).collect(),
            counts: Ranks::default(),
            ages: Ranks::default(),
            sources,
            case: None,
        }
    }

    /// Reports must come by address, and within an address by time.
    pub fn add(&mut self, report: PastReport) {
        let PastReport { address, is_protected, witness, burst, received_at } = report;
        if !witness.has_weight() || received_at > self.figures.until {
            return;
        }
        if let Some(case) = self.case.take_if(|case| case.address != address) {
            self.close(case, Some(address));
        }
        let blank =
            Case { address, is_protected, reports: 0, last_known: None, first_of_week: None };
        let case = self.case.get_or_insert(blank);
        // A backdated report that came after the cut-off is neither evidence nor outcome.
        if burst.at > self.figures.as_of {
            case.first_of_week.get_or_insert(burst.at);
        } else if received_at <= self.figures.as_of {
            case.reports += 1;
            case.last_known = Some(burst.at);
            self.trials.iter_mut().for_each(|trial| trial.hear(witness, burst));
        }
    }

    pub fn finish(mut self) -> Backtest {
        if let Some(case) = self.case.take() {
            self.close(case, None);
        }
        let scores = self.trials.iter().map(|trial| trial.judge(self.in_use));
        let plain = [self.counts.judge(Method::Count), self.ages.judge(Method::Recency)];
        Backtest {
            predictors: scores.chain(plain).collect(),
            sources: self.sources.into_iter().map(PastSource::record).collect(),
            ..self.figures
        }
    }

    fn close(&mut self, case: Case, next: Option<Address>) {
        let Case { address, is_protected, reports, last_known, first_of_week } = case;
        let is_seen = first_of_week.is_some() && !is_protected;
        if is_seen {
            let first_ever = first_of_week.filter(|_| last_known.is_none());
            self.figures.newcomers += u64::from(first_ever.is_some());
            self.sources.iter_mut().for_each(|source| source.note(address, first_ever));
        }

        let judged = last_known.filter(|_| !is_protected);
        if let Some(last_known) = judged {
            let age = self.figures.as_of.since(last_known);
            self.figures.addresses += 1;
            self.figures.seen_again += u64::from(is_seen);
            self.counts.add(reports, is_seen);
            self.ages.add(age.as_seconds() / Period::HOUR.as_seconds(), is_seen);
        }

        let home = address.home();
        let ends_network = home.is_none() || home != next.and_then(Address::home);
        for trial in &mut self.trials {
            trial.close_address(address, judged.map(|_| is_seen));
            if ends_network {
                trial.close_network();
            }
        }
    }
}
