//! A toolbox whose whole DNS is a table served on loopback.

use std::sync::Arc;

use repute_core::Period;
use repute_core::testing::time;
use repute_net::testing::{DnsServer, Zone};
use serde_json::Value;

use crate::settings::Nameserver;
use crate::{
    Findings, Params, Probe, Report, Settings, Surroundings, Text, Tool, ToolError, Toolbox,
};

pub(crate) struct Bench {
    pub(crate) dns: DnsServer,
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) surroundings: Surroundings,
}

impl Bench {
    pub(crate) async fn new(zone: Zone) -> Self {
        Self::with(zone, |_| ()).await
    }

    /// The built-in resolvers are real ones. A test that asks them must name a file of its own.
    pub(crate) async fn with(zone: Zone, change: impl FnOnce(&mut Settings)) -> Self {
        let dns = zone.serve().await;
        let mut settings = Settings {
            resolver: vec![Nameserver(dns.address)],
            dns_timeout: Period::seconds(20),
            timeout: Period::minutes(2),
            rdap_bootstrap_url: "http://127.0.0.1:1".into(),
            ..Settings::default()
        };
        change(&mut settings);
        let surroundings = Surroundings {
            now: time("2026-06-01T12:00:00Z"),
            geo: Arc::default(),
            community: None,
        };
        Self { dns, toolbox: Toolbox::new(settings).unwrap(), surroundings }
    }

    pub(crate) fn probe(&self) -> Probe {
        Probe::new(Arc::clone(&self.toolbox), self.surroundings.clone())
    }

    pub(crate) async fn run<T: Tool>(&self, written: Value) -> Result<T::Report, ToolError> {
        self.toolbox
            .run(&T::read(&params(written), &self.toolbox)?, self.surroundings.clone())
            .await
    }
}

pub(crate) fn params(written: Value) -> Params {
    Params(written.as_object().unwrap().clone())
}

pub(crate) fn codes(findings: &Findings) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}

pub(crate) fn described(report: &impl Report) -> String {
    let mut text = Text::default();
    report.describe(&mut text);
    text.to_string()
}
