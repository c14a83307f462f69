//! One batch of reports: reads what it touches, files it in memory, and writes it back.
//!
//! Each step takes a few statements for the whole batch, not for each report.

use std::collections::BTreeMap;

use itertools::Itertools;
use repute_core::account::Standing;
use repute_core::report::{NewReport, Novelty, Repeat, Report};
use repute_core::score::{Dossier, Filed, HalfLife, Reach, Summary, Testimony, Witness};
use repute_core::{Address, CategorySet, Period, ReportId, Timestamp};
use repute_net::geo::Databases;
use repute_store::Transaction;

use super::latecomers::Latecomers;
use super::networks::{self, Growth};
use super::recount::read_dossiers;
use super::{Placement, Submission};
use crate::Result;
use crate::index::News;

/// A submission that fits its quota, and the standing of its account.
type Admitted<'s> = (&'s Submission, Standing);

pub(super) struct Ledger {
    half_life: HalfLife,
    burst_length: Period,
    last_id: ReportId,
    stored: BTreeMap<(Address, Witness), Testimony>,
    dossiers: BTreeMap<(Address, Witness), Dossier>,
    latecomers: Latecomers,
    summaries: BTreeMap<Address, Summary>,
    new_reports: BTreeMap<ReportId, Report>,
    repeats: Vec<Repeat>,
    /// Categories that stored reports gain.
    additions: BTreeMap<ReportId, CategorySet>,
}

impl Ledger {
    pub(super) async fn open(
        transaction: &mut Transaction,
        admitted: &[Admitted<'_>],
        half_life: HalfLife,
        burst_length: Period,
        now: Timestamp,
    ) -> Result<Self> {
        let subjects =
            each_report(admitted).map(|(subject, ..)| subject).sorted().dedup().collect_vec();
        let addresses = subjects.iter().map(|(address, _)| *address).dedup().collect_vec();
        let stored = BTreeMap::from_iter(transaction.testimonies_of(&subjects).await?);
        let mut dossiers: BTreeMap<_, Dossier> =
            stored.iter().map(|(subject, testimony)| (*subject, (*testimony).into())).collect();

        let backdated = each_report(admitted)
            .filter(|(subject, _, report)| {
                dossiers.get(subject).is_some_and(|it| !it.reaches(report.at, burst_length))
            })
            .map(|((address, witness), ..)| (address, witness.account))
            .sorted()
            .dedup()
            .collect_vec();
        // An account's history includes those of its other witnesses, which the batch leaves alone.
        let histories = read_dossiers(transaction, &backdated).await?;
        dossiers.extend(histories.into_iter().filter(|(subject, _)| stored.contains_key(subject)));

        let dates = each_report(admitted).map(|(subject, _, report)| (subject, report.at));
        let latecomers = Latecomers::among(transaction, dates.collect(), now).await?;

        Ok(Self {
            half_life,
            burst_length,
            last_id: transaction.last_report_id(),
            stored,
            dossiers,
            latecomers,
            summaries: transaction.summaries_of(&addresses).await?.into_iter().collect(),
            new_reports: BTreeMap::new(),
            repeats: Vec::new(),
            additions: BTreeMap::new(),
        })
    }

    /// Files in time order, so that a burst starts at its earliest report, and answers in the
    /// order given.
    pub(super) fn file(
        &mut self,
        admitted: &[Admitted<'_>],
        geo: &Databases,
        in_memory: impl Fn(Address) -> Novelty,
        now: Timestamp,
    ) -> Vec<Placement> {
        let by_time =
            each_report(admitted).enumerate().sorted_by_key(|(_, (.., report))| report.at);
        let placed = by_time.map(|(position, ((address, witness), submission, report))| {
            let id = ReportId(self.last_id.0 + 1);
            let row = Report {
                id,
                address,
                account: witness.account,
                key: submission.key,
                standing: witness.standing,
                echo: witness.echo,
                categories: report.categories,
                comment: report.comment.as_str().to_owned(),
                reported_at: report.at,
                received_at: now,
                country: geo.locate(address).country,
                reporter_country: submission.reporter_country,
                first: false,
                novelty: in_memory(address),
                score: 0,
                set_aside_at: self.latecomers.set_aside(address, report.at),
            };
            (position, self.place(witness, row))
        });
        placed.sorted_by_key(|(position, _)| *position).map(|(_, placement)| placement).collect()
    }

    fn place(&mut self, witness: Witness, mut report: Report) -> Placement {
        let Report { id, address, .. } = report;
        let counts = report.set_aside_at.is_none();
        let dossiers = if counts { &mut self.dossiers } else { &mut self.latecomers.dossiers };
        let dossier = dossiers.entry((address, witness)).or_default();
        if let Filed::Joined { burst, added } = dossier.file(report.burst(), self.burst_length) {
            self.add_categories(burst, added);
            // A sensor's burst is one key's, so a repeat that adds nothing can never outlive it.
            if witness.sensor_key.is_none() || !added.is_empty() {
                self.repeats.push(Repeat { report, joined: burst, added });
                self.last_id = id;
            }
            return Placement { id: burst, merged: true };
        }

        report.first = counts && witness.has_weight() && !self.summaries.contains_key(&address);
        if report.first {
            self.summaries.insert(address, Summary::default());
        } else if report.novelty == Novelty::Lead {
            // Memory may lag another node's report, but the stored summaries do not.
            report.novelty = Novelty::Known;
        }
        self.new_reports.insert(id, report);
        self.last_id = id;
        Placement { id, merged: false }
    }

    fn add_categories(&mut self, id: ReportId, added: CategorySet) {
        match self.new_reports.get_mut(&id) {
            Some(report) => report.categories |= added,
            None if added.is_empty() => {}
            None => *self.additions.entry(id).or_default() |= added,
        }
    }

    /// Returns the summaries of all the batch's addresses. One that the batch left unchanged may
    /// still be news to this node, if another stored the report that was repeated.
    pub(super) async fn write(mut self, transaction: &mut Transaction) -> Result<News> {
        let growths = self.amend_summaries();
        let changed =
            growths.iter().filter(|it| it.testimonies.iter().any(|(by, ..)| by.has_weight()));
        let summary = |address| self.summaries.get(&address).copied().unwrap_or_default();
        let summaries = changed.map(|it| (it.host, summary(it.host))).collect_vec();
        let scored = |report: Report| Report {
            score: summary(report.address).assess(report.received_at, self.half_life).score,
            ..report
        };

        transaction
            .insert_reports(&self.new_reports.into_values().map(scored).collect_vec())
            .await?;
        for (id, added) in self.additions {
            transaction.add_categories(id, added).await?;
        }
        transaction.insert_repeats(&self.repeats).await?;
        let testimonies = growths.iter().flat_map(|it| {
            it.testimonies.iter().map(|(witness, _, after)| ((it.host, *witness), *after))
        });
        transaction.put_testimonies(&testimonies.collect_vec()).await?;
        transaction.put_summaries(&summaries).await?;
        Ok(News {
            networks: networks::amend(transaction, &growths, self.half_life).await?,
            summaries: self.summaries.into_iter().collect(),
        })
    }

    /// Says for each of the batch's addresses what changed.
    fn amend_summaries(&mut self) -> Vec<Growth> {
        let mut growths = Vec::new();
        for (host, dossiers) in &self.dossiers.iter().chunk_by(|((address, _), _)| *address) {
            let summary = self.summaries.entry(host).or_default();
            let (reach, mut testimonies) = (Reach::of(summary), Vec::new());
            for (subject @ (_, witness), dossier) in dossiers {
                let before = self.stored.get(subject);
                if let Some(after) =
                    dossier.testimony(self.half_life).filter(|after| before != Some(after))
                {
                    summary.amend(witness, before, &after, self.half_life);
                    testimonies.push((*witness, before.copied(), after));
                }
            }
            growths.push(Growth { host, reach: [reach, Reach::of(summary)], testimonies });
        }
        growths
    }
}

fn each_report<'s>(
    admitted: &[Admitted<'s>],
) -> impl Iterator<Item = ((Address, Witness), &'s Submission, &'s NewReport)> {
    admitted.iter().flat_map(|&(submission, standing)| {
        submission.reports.iter().map(move |report| {
            let witness = Witness::new(
                submission.account,
                standing,
                submission.key,
                report.comment.is_echo(),
            );
            ((report.address.get(), witness), submission, report)
        })
    })
}
