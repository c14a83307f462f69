//! One question to many resolvers at once.

use futures_util::future::{OptionFuture, join_all};
use hickory_proto::rr::{Name, RecordType};
use itertools::Itertools;
use repute_net::dns::{Question, Resolver};
use serde::Serialize;
use tokio::time::Instant;
use utoipa::ToSchema;

use super::reply::Heard;
use super::resolvers::Server;
use super::{DnsPreset, DnsRecordType, DnsReport, Resolvers, expected};
use crate::{BadParameter, Domain, Params, Probe, Target, Tool, ToolError, Toolbox};

repute_core::words! {
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum DnsMode {
        /// Who agrees.
        Standard = "standard",
        /// How far a value has spread.
        Migration = "migration",
        /// Who blocks the name, and who validates it.
        Security = "security",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct DnsCheck {
    /// The name to resolve. For PTR it may be an address.
    #[schema(value_type = String, example = "example.org")]
    pub domain: Domain,
    /// `A` if left out.
    #[schema(required = false)]
    pub record_type: DnsRecordType,
    /// The ids of the resolvers to ask. Empty for the preset, or else the default set.
    #[schema(required = false, max_items = 64, example = json!(["google", "cloudflare"]))]
    pub servers: Vec<String>,
    /// If left out, `migration` with an `expected_value` and `standard` without.
    #[schema(required = false)]
    pub mode: DnsMode,
    pub preset: Option<DnsPreset>,
    /// In migration mode, the record to watch for, or its main field, such as the host of an MX.
    #[schema(example = "192.0.2.1")]
    pub expected_value: Option<String>,
}

/// All that one resolver said.
pub(super) struct Witness<'t> {
    pub(super) server: &'t Server,
    pub(super) heard: Heard,
    pub(super) milliseconds: u32,
    /// In security mode: the name's address, since some filters touch no other type.
    pub(super) address: Option<Heard>,
    /// In security mode: the same question with validation off.
    pub(super) unvalidated: Option<Heard>,
}

impl Tool for DnsCheck {
    type Report = DnsReport;

    const PATH: &str = "/check";
    const SUMMARY: &str = "Compare what resolvers answer for a name";

    fn read(params: &Params, toolbox: &Toolbox) -> Result<Self, BadParameter> {
        let target = params.required("domain")?;
        let record_type = params.optional("record_type")?.unwrap_or(DnsRecordType::A);
        let domain = match target {
            Target::Domain(domain) => Some(domain),
            Target::Address(address) => Domain::from_name(&Name::from(address.ip()))
                .filter(|_| record_type == DnsRecordType::Ptr),
        };
        let domain = domain
            .ok_or_else(|| BadParameter::invalid("domain", "an address has only PTR records"))?;

        let typed: Option<String> = params.optional("expected_value")?;
        let implied = if typed.is_some() { DnsMode::Migration } else { DnsMode::Standard };
        let mode = params.optional("mode")?.unwrap_or(implied);
        let expected_value = typed
            .filter(|_| mode == DnsMode::Migration)
            .map(|text| expected::read(record_type, &text))
            .transpose()
            .map_err(|cause| BadParameter::invalid("expected_value", cause))?;

        let ids = params.list::<String>("servers", Resolvers::MOST)?;
        let servers = Vec::from_iter(ids.iter().map(|id| id.to_lowercase()).sorted().dedup());
        toolbox
            .resolvers
            .check_ids(&servers)
            .map_err(|cause| BadParameter::invalid("servers", cause))?;
        let preset = params.optional("preset")?.filter(|_| servers.is_empty());
        Ok(Self { domain, record_type, servers, mode, preset, expected_value })
    }

    async fn run(&self, probe: &Probe) -> Result<DnsReport, ToolError> {
        let resolvers = &probe.toolbox.resolvers;
        let chosen = resolvers.all().filter(|server| self.asks(server, resolvers));
        let hearings = Vec::from_iter(chosen.map(|server| self.hear(probe, server)));
        DnsReport::new(self, &join_all(hearings).await)
    }
}

impl DnsCheck {
    fn asks(&self, server: &Server, resolvers: &Resolvers) -> bool {
        if self.servers.is_empty() {
            resolvers.includes(self.preset, server)
                || self.mode == DnsMode::Security && server.filters()
        } else {
            self.servers.contains(&server.id)
        }
    }

    /// No question waits for another, so a silent resolver costs one timeout.
    async fn hear<'t>(&self, probe: &Probe, server: &'t Server) -> Witness<'t> {
        let addresses = server.addresses.iter().map(|address| address.0);
        let resolver = Resolver::new(addresses, probe.toolbox.settings.dns_timeout.into());
        let question = Question::new(self.domain.to_name(), self.record_type.into());
        let for_address = Question { kind: RecordType::A, ..question.clone() };
        let unvalidated = question.clone().for_validation();

        let timed = async {
            let start = Instant::now();
            (Heard::ask(probe, &resolver, &question).await, start.elapsed())
        };
        let is_security = self.mode == DnsMode::Security;
        let ((heard, took), address, unvalidated) = tokio::join!(
            timed,
            OptionFuture::from((is_security && for_address != question).then(|| Heard::ask(
                probe,
                &resolver,
                &for_address
            ))),
            OptionFuture::from(is_security.then(|| Heard::ask(probe, &resolver, &unvalidated))),
        );
        let milliseconds = took.as_millis().try_into().unwrap_or(u32::MAX);
        Witness { server, heard, milliseconds, address, unvalidated }
    }
}

pub(super) fn ids<'w>(witnesses: impl IntoIterator<Item = &'w Witness<'w>>) -> Vec<String> {
    witnesses.into_iter().map(|witness| witness.server.id.clone()).collect()
}
