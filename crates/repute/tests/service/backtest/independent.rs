//! The back-test worked out from the formula in `docs/score.md` and the definitions in
//! `docs/backtest.md`, in the plainest way. It uses none of Repute's code.

use std::collections::BTreeSet;

const DAY: i64 = 86_400;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    New,
    Established,
    Sensor,
}

#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(crate) host: u8,
    pub(crate) witness: usize,
    pub(crate) kind: Kind,
    pub(crate) severity: u8,
    pub(crate) at: i64,
}

/// For each address with evidence: that evidence, and whether the address was seen again.
pub(super) fn cases(history: &[Sighting], cut_off: i64) -> Vec<(Vec<Sighting>, bool)> {
    let case = |host| {
        let own = history.iter().filter(move |it| it.host == host);
        let seen = own.clone().any(|it| cut_off < it.at && it.at <= cut_off + 7 * DAY);
        (Vec::from_iter(own.filter(|it| it.at <= cut_off).copied()), seen)
    };
    (0..=u8::MAX).map(case).filter(|(evidence, _)| !evidence.is_empty()).collect()
}

pub(crate) fn score(evidence: &[Sighting], now: i64, half_life_in_days: i64) -> i64 {
    let fade = |seconds: i64| 0.5_f64.powf(seconds as f64 / (half_life_in_days * DAY) as f64);
    let (mut all_v, mut all_p, mut sensed, mut confirming) = (0.0, 0.0, 0.0, 0.0);
    for (kind, trust, bound) in
        [(Kind::New, 0.5, 2.0), (Kind::Established, 1.0, 30.0), (Kind::Sensor, 2.0, 30.0)]
    {
        let theirs = Vec::from_iter(evidence.iter().filter(|it| it.kind == kind));
        let Some(newest) = theirs.iter().map(|it| it.at).max() else { continue };
        let (mut sum_v, mut sum_p) = (0.0, 0.0);
        for witness in BTreeSet::from_iter(theirs.iter().map(|it| it.witness)) {
            let (mut v, mut p, mut last) = (0.0_f64, 0.0_f64, 0);
            for burst in theirs.iter().filter(|it| it.witness == witness) {
                let (k, faded) = (0.65 + 0.05 * f64::from(burst.severity), fade(burst.at - last));
                v = f64::max(v * faded, f64::min(4.0 * k, v * faded + k));
                p = f64::max(p * faded, k);
                last = burst.at;
            }
            sum_v += v * fade(now - last);
            sum_p += p * fade(now - last);
        }
        let c: f64 = bound * fade(now - newest);
        all_v += c * (1.0 - (-trust * sum_v / c).exp());
        all_p += c * (1.0 - (-trust * sum_p / c).exp());
        if kind == Kind::Sensor {
            sensed = sum_v;
        }
        if kind != Kind::New {
            confirming += trust * sum_p;
        }
    }

    let is_alone = evidence.iter().all(|it| it.witness == evidence[0].witness);
    let most = match confirming {
        _ if is_alone && evidence[0].kind != Kind::Sensor => 49,
        ..=1.2 => 74,
        _ => 100,
    };
    let sum = 55.0 * (1.0 - f64::exp(-all_v / 3.0))
        + 50.0 * (1.0 - f64::exp(-all_p / 4.0))
        + 20.0 * (1.0 - f64::exp(-sensed));
    i64::min(most, sum.round() as i64)
}

/// Compares every address that was seen again with every one that was not.
pub(super) fn auc(ranked: &[(i64, bool)]) -> f64 {
    let (mut wins, mut pairs) = (0.0, 0.0);
    for (seen, _) in ranked.iter().filter(|(_, is_seen)| *is_seen) {
        for (unseen, _) in ranked.iter().filter(|(_, is_seen)| !is_seen) {
            wins += if seen == unseen { 0.5 } else { f64::from(seen > unseen) };
            pairs += 1.0;
        }
    }
    wins / pairs
}

/// The addresses and those seen again, in the five bands that these values begin after the first.
pub(super) fn bands(ranked: &[(i64, bool)], starts: [i64; 4]) -> [[u64; 2]; 5] {
    let mut bands = [[0; 2]; 5];
    for (value, is_seen) in ranked {
        let band = &mut bands[starts.iter().filter(|start| value >= start).count()];
        *band = [band[0] + 1, band[1] + u64::from(*is_seen)];
    }
    bands
}
