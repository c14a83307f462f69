//! One predictor's verdicts and what came of them, as counts for each value.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Band, Method, Predictor, share};

#[derive(Default)]
pub(super) struct Ranks(BTreeMap<u32, Outcomes>);

#[derive(Clone, Copy, Default)]
struct Outcomes {
    seen: u64,
    unseen: u64,
}

impl Ranks {
    pub(super) fn add(&mut self, value: u32, was_seen_again: bool) {
        let outcomes = self.0.entry(value).or_default();
        outcomes.seen += u64::from(was_seen_again);
        outcomes.unseen += u64::from(!was_seen_again);
    }

    /// Takes in other verdicts, each raised to at least `least`.
    pub(super) fn absorb(&mut self, others: Self, least: u32) {
        for (value, Outcomes { seen, unseen }) in others.0 {
            let outcomes = self.0.entry(value.max(least)).or_default();
            outcomes.seen += seen;
            outcomes.unseen += unseen;
        }
    }

    pub(super) fn judge(&self, method: Method) -> Predictor {
        let bands = bands(method).map(|(label, values)| {
            let within = || self.0.range(values.clone()).map(|(_, outcomes)| outcomes);
            let seen_again = within().map(|it| it.seen).sum();
            let addresses = within().map(|it| it.seen + it.unseen).sum();
            Band { label: label.into(), addresses, seen_again, rate: share(seen_again, addresses) }
        });
        let auc = match method {
            Method::Score | Method::Count => auc(self.0.values()),
            Method::Recency => auc(self.0.values().rev()),
        };
        Predictor { method, half_life: None, in_use: false, auc, bands: bands.into() }
    }
}

/// Mann and Whitney's U over the number of pairs, given the least suspect first.
fn auc<'o>(ranks: impl Iterator<Item = &'o Outcomes>) -> Option<f64> {
    let (mut half_wins, mut seen, mut unseen_below) = (0, 0, 0);
    for outcomes in ranks {
        half_wins += outcomes.seen * (2 * unseen_below + outcomes.unseen);
        seen += outcomes.seen;
        unseen_below += outcomes.unseen;
    }
    share(half_wins, 2 * seen * unseen_below)
}

fn bands(method: Method) -> [(&'static str, RangeInclusive<u32>); 5] {
    const DAY: u32 = 24;
    match method {
        Method::Score => [
            ("0–24", 0..=24),
            ("25–49", 25..=49),
            ("50–74", 50..=74),
            ("75–89", 75..=89),
            ("90–100", 90..=100),
        ],
        Method::Count => [
            ("1", 1..=1),
            ("2–4", 2..=4),
            ("5–9", 5..=9),
            ("10–29", 10..=29),
            ("30+", 30..=u32::MAX),
        ],
        Method::Recency => [
            ("30d+", 30 * DAY..=u32::MAX),
            ("7–30d", 7 * DAY..=30 * DAY - 1),
            ("3–7d", 3 * DAY..=7 * DAY - 1),
            ("1–3d", DAY..=3 * DAY - 1),
            ("0–1d", 0..=DAY - 1),
        ],
    }
}
