//! Counts requests, at two atomic additions each: one cell stands for a group, a status and a
//! bucket of time together, and a scrape sums the cells either way.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::http::StatusCode;

use super::sheet::Sheet;
use crate::server::group::Group;

/// Those that Repute answers with. Any other would count as the one before it.
const STATUSES: [u16; 21] = [
    200, 201, 204, 301, 303, 304, 400, 401, 402, 403, 404, 405, 408, 409, 410, 413, 422, 429, 500,
    502, 503,
];
/// These are shown from the start, since an alert cannot see a series rise from nothing.
const ALWAYS_SHOWN: [u16; 3] = [200, 500, 503];

/// The upper ends of the buckets, in microseconds. One more has no end.
const BOUNDS: [u64; 13] = [
    25, 100, 250, 1_000, 2_500, 10_000, 25_000, 100_000, 250_000, 1_000_000, 2_500_000, 10_000_000,
    60_000_000,
];

type Buckets = [AtomicU64; BOUNDS.len() + 1];

#[derive(Default)]
pub(in crate::server) struct Traffic([Tally; Group::ALL.len()]);

#[derive(Default)]
struct Tally {
    by_status: [Buckets; STATUSES.len()],
    nanoseconds: AtomicU64,
}

impl Traffic {
    pub(in crate::server) fn count(&self, group: Group, status: StatusCode, took: Duration) {
        let nanoseconds = took.as_nanos() as u64;
        let row = STATUSES.iter().skip(1).take_while(|known| **known <= status.as_u16()).count();
        let bucket = BOUNDS.iter().take_while(|bound| **bound * 1_000 < nanoseconds).count();
        if let Some(tally) = self.0.get(group as usize)
            && let Some(cell) = tally.by_status.get(row).and_then(|buckets| buckets.get(bucket))
        {
            cell.fetch_add(1, Relaxed);
            tally.nanoseconds.fetch_add(nanoseconds, Relaxed);
        }
    }

    pub(super) fn write(&self, sheet: &mut Sheet) {
        let mut requests = sheet.counter("repute_http_requests_total", "Requests answered.");
        for (group, tally) in Group::ALL.iter().zip(&self.0) {
            for (status, buckets) in STATUSES.iter().zip(&tally.by_status) {
                let count: u64 = buckets.iter().map(|cell| cell.load(Relaxed)).sum();
                if count > 0 || ALWAYS_SHOWN.contains(status) {
                    requests.sample("", &[("group", group), ("status", status)], count);
                }
            }
        }

        let mut durations = sheet.histogram(
            "repute_http_request_duration_seconds",
            "From a request's headers to those of its answer.",
        );
        for (group, tally) in Group::ALL.iter().zip(&self.0) {
            let ends = BOUNDS.iter().map(|bound| (*bound as f64 / 1e6).to_string());
            let mut so_far = 0;
            for (bucket, end) in ends.chain(["+Inf".into()]).enumerate() {
                let cells = tally.by_status.iter().filter_map(|buckets| buckets.get(bucket));
                so_far += cells.map(|cell| cell.load(Relaxed)).sum::<u64>();
                durations.sample("_bucket", &[("group", group), ("le", &end)], so_far);
            }
            let seconds = tally.nanoseconds.load(Relaxed) as f64 / 1e9;
            durations.sample("_sum", &[("group", group)], seconds);
            durations.sample("_count", &[("group", group)], so_far);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_holds_all_that_took_at_most_its_time() {
        let (traffic, mut sheet) = (Traffic::default(), Sheet::default());
        for (status, micros) in [(200, 25), (200, 26), (429, 100), (503, 61_000_000)] {
            let status = StatusCode::from_u16(status).unwrap();
            traffic.count(Group::List, status, Duration::from_micros(micros));
        }
        traffic.write(&mut sheet);
        let text = sheet.into_text();
        for sample in [
            r#"_total{group="list",status="200"} 2"#,
            r#"_total{group="list",status="429"} 1"#,
            r#"_total{group="list",status="503"} 1"#,
            r#"_total{group="check",status="200"} 0"#,
            r#"_bucket{group="list",le="0.000025"} 1"#,
            r#"_bucket{group="list",le="0.0001"} 3"#,
            r#"_bucket{group="list",le="60"} 3"#,
            r#"_bucket{group="list",le="+Inf"} 4"#,
            r#"_sum{group="list"} 61.000151"#,
            r#"_count{group="list"} 4"#,
        ] {
            assert!(text.lines().any(|line| line.ends_with(sample)), "no {sample} in {text}");
        }
    }
}
