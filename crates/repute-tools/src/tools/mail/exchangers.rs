//! Where a domain's mail goes, and whether it has any.

use hickory_proto::rr::{RData, RecordType};
use itertools::Itertools;

use crate::{Domain, Probe, ToolError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Exchangers {
    /// The null MX of RFC 7505: the domain accepts no mail.
    Null,
    /// In order of preference. Without MX records, mail goes to the domain itself.
    Hosts(Vec<String>),
}

impl Exchangers {
    pub(crate) async fn of(probe: &Probe, domain: &Domain) -> Result<Self, ToolError> {
        let answer = probe.look_up(domain, RecordType::MX).await?;
        let records = Vec::from_iter(answer.records().filter_map(|record| match &record.data {
            RData::MX(mx) => Some((mx.preference, mx.exchange.to_lowercase().to_ascii())),
            _ => None,
        }));
        if records.is_empty() {
            return Ok(Self::Hosts(vec![domain.to_string()]));
        }
        let hosts = records.iter().sorted().map(|(_, host)| host.trim_end_matches('.'));
        let hosts =
            Vec::from_iter(hosts.filter(|host| !host.is_empty()).unique().map(String::from));
        Ok(if hosts.is_empty() { Self::Null } else { Self::Hosts(hosts) })
    }
}

/// Whether the domain declares that it neither accepts mail (a null MX) nor sends any
/// (`v=spf1 -all`).
pub(crate) async fn is_parked(probe: &Probe, domain: &Domain) -> Result<bool, ToolError> {
    match tokio::join!(Exchangers::of(probe, domain), probe.texts(domain)) {
        (Ok(Exchangers::Hosts(_)), _) => Ok(false),
        (_, Ok(texts)) if !permits_no_sender(&texts) => Ok(false),
        (exchangers, texts) => exchangers.and(texts).map(|_| true),
    }
}

fn permits_no_sender(texts: &[String]) -> bool {
    let lowered = texts.iter().map(|text| text.to_ascii_lowercase());
    let spf = lowered.filter(|text| text.split(' ').next() == Some("v=spf1")).exactly_one();
    spf.is_ok_and(|record| record.split_whitespace().nth(1) == Some("-all"))
}

#[cfg(test)]
mod tests {
    use repute_net::testing::Zone;

    use super::*;
    use crate::testing::Bench;
    use crate::tools::mail::testing::{domain, parked};

    #[tokio::test]
    async fn the_root_is_never_a_host() {
        let zone = parked()
            .with("b.example", RecordType::MX, "20 A.example.")
            .with("b.example", RecordType::MX, "10 z.example.")
            .with("b.example", RecordType::MX, "0 .");
        let bench = Bench::new(zone).await;
        let of = async |name| Exchangers::of(&bench.probe(), &domain(name)).await.unwrap();
        assert_eq!(of("a.example").await, Exchangers::Null);
        assert_eq!(
            of("b.example").await,
            Exchangers::Hosts(vec!["z.example".into(), "a.example".into()])
        );
        assert_eq!(of("c.example").await, Exchangers::Hosts(vec!["c.example".into()]));
    }

    #[tokio::test]
    async fn parking_takes_both_declarations() {
        let check = async |zone| {
            is_parked(&Bench::new(zone).await.probe(), &domain("a.example")).await.ok()
        };
        let null_mx = || Zone::default().with("a.example", RecordType::MX, "0 .");
        assert_eq!(check(parked()).await, Some(true));
        assert_eq!(check(null_mx().with_text("a.example", "v=spf1 a -all")).await, Some(false));
        assert_eq!(check(Zone::default().with_text("a.example", "v=spf1 -all")).await, Some(false));
        assert_eq!(check(null_mx().failing("a.example", Some(RecordType::TXT))).await, None);
    }
}
