//! Testimonies and summaries, of addresses and of networks.

use std::collections::BTreeMap;

use itertools::{EitherOrBoth, Itertools};
use repute_core::Address;
use repute_core::score::Witness;
use repute_store::{Evidence, Reader};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::{Difference, Verified, Verifier};
use crate::Result;
use crate::filing::{derive_testimonies, networks, recount, summarize};
use crate::jobs::recount_reached;

/// About how many rows are compared, and mended, at a time.
const STRETCH: usize = 1_000;

/// Sums that were amended report by report differ from a recount in their last digits.
const ROUNDING: f64 = 1e-9;

/// Tells apart the rows of one address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Unreadable,
    Testimony(Witness),
    Summary,
    NetworkTestimony(Witness),
    Network,
}

type Rows = BTreeMap<(Address, Part), Evidence>;

impl Verifier<'_> {
    pub(super) async fn verify_evidence(&mut self, verified: &mut Verified) -> Result<()> {
        let mut from = Some(Address::MIN);
        while let Some(first) = from {
            let mut snapshot = self.store.snapshot().await?;
            let last = snapshot.end_of_stretch(first, STRETCH).await?;
            let last = last.home().map_or(last, |network| network.last());
            let stored = by_part(snapshot.evidence_between(first, last).await?);
            let expected = derive(&mut snapshot, first, last).await?;
            let reached = recount_reached(&mut snapshot).await?;
            drop(snapshot);

            verified.addresses +=
                expected.keys().filter(|(_, part)| *part == Part::Summary).count();
            verified.awaits_recount |= reached.is_some();
            let mut wrong = Vec::new();
            for (address, what) in compare(&stored, &expected, reached) {
                (self.on_difference)(Difference::Evidence { address, what });
                wrong.push(address);
            }
            if self.repair && !wrong.is_empty() {
                self.rebuild(&wrong).await?;
            }
            (self.on_progress)(verified);
            from = last.next();
        }
        Ok(())
    }

    /// From the reports as they are by then, so it does not matter what has come in since.
    async fn rebuild(&self, addresses: &[Address]) -> Result<()> {
        let began = Instant::now();
        let (mut transaction, mut pairs) = (self.store.write().await?, Vec::new());
        for &address in addresses {
            transaction.delete_evidence(address).await?;
            pairs.extend(transaction.reporters_between(address, address).await?);
        }
        recount(&mut transaction, &pairs).await?;
        let (homes, half_life) =
            (networks::homes(addresses.iter().copied()), transaction.half_life().await?);
        networks::recount(&mut transaction, &homes, half_life).await?;
        transaction.commit().await?;
        // Reports get at least half of the writer's time.
        sleep(began.elapsed()).await;
        Ok(())
    }
}

/// What a recount would store.
async fn derive(reader: &mut Reader, first: Address, last: Address) -> Result<Rows> {
    let half_life = reader.half_life().await?;
    let pairs = reader.reporters_between(first, last).await?;
    let testimonies = derive_testimonies(reader, &pairs, half_life).await?;
    let addresses = pairs.iter().map(|(address, _)| *address).dedup().collect_vec();

    let mut rows = Vec::new();
    for ((address, witness), said) in &testimonies {
        rows.push((*address, Evidence::Testimony(*witness, *said)));
    }
    for (address, summary) in summarize(&addresses, &testimonies, half_life) {
        rows.extend((!summary.is_empty()).then_some((address, Evidence::Summary(summary))));
    }
    for (network, evidence) in networks::scored(&testimonies, half_life) {
        rows.push((network.first(), Evidence::Network(evidence.summary)));
        for (witness, said) in evidence.testimonies {
            rows.push((network.first(), Evidence::NetworkTestimony(witness, said)));
        }
    }
    Ok(by_part(rows))
}

fn by_part(rows: Vec<(Address, Evidence)>) -> Rows {
    let part = |evidence: &Evidence| match evidence {
        Evidence::Testimony(witness, _) => Part::Testimony(*witness),
        Evidence::Summary(_) => Part::Summary,
        Evidence::NetworkTestimony(witness, _) => Part::NetworkTestimony(*witness),
        Evidence::Network(_) => Part::Network,
        Evidence::Unreadable => Part::Unreadable,
    };
    rows.into_iter().map(|(address, evidence)| ((address, part(&evidence)), evidence)).collect()
}

/// The first fault of each address. From `recount_reached` on, weights may be of another half-life.
fn compare(
    stored: &Rows,
    expected: &Rows,
    recount_reached: Option<Address>,
) -> Vec<(Address, String)> {
    let has_current_weights = |address: Address, part| {
        let last = address.home().map_or(address, |network| network.last());
        // A recount passes over an address on which no report has weight.
        let has_weight = !matches!(part, Part::Testimony(witness) if !witness.has_weight());
        has_weight && recount_reached.is_none_or(|reached| last < reached)
    };
    let fault = |pair: EitherOrBoth<(&(Address, Part), &Evidence)>| match pair {
        EitherOrBoth::Left((key @ (_, Part::Unreadable), _)) => Some((*key, "is unreadable")),
        EitherOrBoth::Left((key, _)) => Some((*key, "has no reports behind it")),
        EitherOrBoth::Right((key, _)) => Some((*key, "is missing")),
        EitherOrBoth::Both((key @ (address, part), stored), (_, expected)) => {
            let with_weights = has_current_weights(*address, *part);
            let agrees =
                stored == expected || agree(&fields(stored), &fields(expected), with_weights);
            (!agrees).then_some((*key, "differs from the reports"))
        }
    };
    let faults = stored.iter().merge_join_by(expected, |a, b| a.0.cmp(b.0)).filter_map(fault);
    faults
        .dedup_by(|((a, _), _), ((b, _), _)| a == b)
        .map(|((address, part), fault)| (address, format!("{} {fault}", name(part))))
        .collect()
}

fn name(part: Part) -> String {
    match part {
        Part::Unreadable => "a row of evidence".into(),
        Part::Testimony(witness) => format!("the testimony of account {}", witness.account),
        Part::Summary => "the summary".into(),
        Part::NetworkTestimony(it) => format!("the testimony of account {} on the /64", it.account),
        Part::Network => "the summary of the /64".into(),
    }
}

/// Serializing lays open every field, also one that is added later.
fn fields(evidence: &Evidence) -> Value {
    match evidence {
        Evidence::Testimony(_, record) => json!(record),
        Evidence::Summary(record) => json!(record),
        Evidence::NetworkTestimony(_, record) => json!(record),
        Evidence::Network(record) => json!(record),
        Evidence::Unreadable => Value::Null,
    }
}

/// Weights are the fields with a fraction. All others have to be equal.
fn agree(a: &Value, b: &Value, with_weights: bool) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            let agrees =
                |(name, a)| b.get::<String>(name).is_some_and(|b| agree(a, b, with_weights));
            a.len() == b.len() && a.iter().all(agrees)
        }
        _ => match a.as_f64().zip(b.as_f64()).filter(|_| a.is_f64()) {
            Some((a, b)) => !with_weights || (a - b).abs() <= ROUNDING * b.abs().max(1.0),
            None => a == b,
        },
    }
}
