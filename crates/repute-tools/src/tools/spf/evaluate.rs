//! `check_host()` of RFC 7208: what a receiver concludes about one sending server.

use std::net::IpAddr;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use hickory_proto::rr::RecordType;
use repute_core::text::{Quoted, cut};

use super::envelope::Envelope;
use super::macros::{MacroString, Values};
use super::record::{self, Meaning, Mechanism, Record};
use super::tree::MOST_TERM_BYTES;
use super::{MOST_HOSTS, MOST_LOOKUPS, MOST_VOID_LOOKUPS, SpfEvaluation, SpfResult, SpfStep, dns};
use crate::{Probe, ToolError};

/// An explanation has to fit a line of SMTP.
const MOST_EXPLANATION_BYTES: usize = 512;

struct Evaluator<'e> {
    probe: &'e Probe,
    envelope: &'e Envelope,
    lookups: usize,
    void_lookups: usize,
    /// The terms under evaluation, outermost first. At the end, the way to the result.
    path: Vec<SpfStep>,
    failed_lookups: Vec<String>,
}

enum Outcome {
    NoRecord,
    NoMatch,
    /// With the `exp` of the deciding record, and that record's domain.
    Match(SpfResult, Option<(MacroString, String)>),
}

/// What ends an evaluation at once, however deep it is.
enum Abort {
    Temporary(ToolError),
    Permanent(String),
}

impl From<ToolError> for Abort {
    fn from(error: ToolError) -> Self {
        Self::Temporary(error)
    }
}

pub(super) async fn evaluate(probe: &Probe, domain: &str, envelope: &Envelope) -> SpfEvaluation {
    let (path, failed_lookups) = (Vec::new(), Vec::new());
    let mut run = Evaluator { probe, envelope, lookups: 0, void_lookups: 0, path, failed_lookups };
    let (mut matched, mut explanation) = (None, None);
    let (result, reason) = match run.check_host(domain).await {
        Ok(Outcome::NoRecord) => (SpfResult::None, format!("{domain} has no SPF record")),
        Ok(Outcome::NoMatch) => (SpfResult::Neutral, "no term matches".into()),
        Ok(Outcome::Match(result, exp)) => {
            if let (SpfResult::Fail, Some((target, domain))) = (result, exp) {
                explanation = run.explain(&target, &domain).await;
            }
            matched = run.path.last().map(|step| step.term.clone());
            (result, format!("{} matches", matched.as_deref().unwrap_or_default()))
        }
        Err(Abort::Permanent(reason)) => (SpfResult::Permerror, reason),
        Err(Abort::Temporary(error)) => {
            run.failed_lookups.push(error.to_string());
            (SpfResult::Temperror, error.to_string())
        }
    };
    SpfEvaluation {
        ip: envelope.ip,
        sender: envelope.sender.to_string(),
        helo: envelope.helo.0.clone(),
        result,
        reason,
        matched,
        path: run.path,
        explanation,
        lookups: run.lookups,
        void_lookups: run.void_lookups,
        failed_lookups: run.failed_lookups,
    }
}

impl Evaluator<'_> {
    async fn check_host(&mut self, domain: &str) -> Result<Outcome, Abort> {
        let is_qualified = domain.contains('.');
        let texts = if is_qualified { dns::texts(self.probe, domain).await? } else { Vec::new() };
        let record = match record::select(&texts).as_slice() {
            [] => return Ok(Outcome::NoRecord),
            [text] => Record::parse(text),
            _ => return Err(Abort::Permanent(format!("{domain} has more than one SPF record"))),
        };
        if let Some((term, error)) = record.first_error() {
            self.enter(domain, term);
            return Err(Abort::Permanent(format!("{} {error}", Quoted::new(term))));
        }
        let depth = self.path.len();
        for term in &record.terms {
            self.enter(domain, term.text);
            self.lookups += usize::from(term.costs_lookup());
            limit(self.lookups, MOST_LOOKUPS, "DNS look-ups")?;
            match term.effect() {
                Some(Meaning::Redirect(target)) => return self.descend(target, domain).await,
                Some(Meaning::Mechanism(result, mechanism))
                    if self.matches(mechanism, domain).await? =>
                {
                    let exp = record.explanation().map(|target| (target.clone(), domain.into()));
                    return Ok(Outcome::Match(*result, exp));
                }
                _ => self.path.truncate(depth),
            }
        }
        Ok(Outcome::NoMatch)
    }

    fn enter(&mut self, domain: &str, term: &str) {
        self.path.push(SpfStep { domain: domain.into(), term: cut(term, MOST_TERM_BYTES).into() });
    }

    /// Evaluates the record that an `include` or `redirect` names, which has to exist. The limit
    /// on look-ups ends a loop.
    fn descend<'a>(
        &'a mut self,
        target: &'a MacroString,
        domain: &'a str,
    ) -> BoxFuture<'a, Result<Outcome, Abort>> {
        async move {
            let name = self.name(Some(target), domain).await;
            match self.check_host(&name).await? {
                Outcome::NoRecord => Err(Abort::Permanent(format!("{name} has no SPF record"))),
                outcome => Ok(outcome),
            }
        }
        .boxed()
    }

    async fn matches(&mut self, mechanism: &Mechanism, domain: &str) -> Result<bool, Abort> {
        let (probe, ip) = (self.probe, self.envelope.ip.ip());
        match mechanism {
            Mechanism::All => Ok(true),
            Mechanism::Ip(network, prefixes) => Ok(prefixes.join(ip, *network)),
            Mechanism::Include(target) => Ok(matches!(
                self.descend(target, domain).await?,
                Outcome::Match(SpfResult::Pass, _)
            )),
            Mechanism::Exists(target) => {
                let name = self.name(Some(target), domain).await;
                Ok(!self.count_void(dns::addresses(probe, &name, RecordType::A).await?)?.is_empty())
            }
            Mechanism::A(target, prefixes) => {
                let name = self.name(target.as_ref(), domain).await;
                let addresses = self.count_void(self.addresses(&name).await?)?;
                Ok(addresses.iter().any(|address| prefixes.join(ip, *address)))
            }
            Mechanism::Mx(target, prefixes) => {
                let name = self.name(target.as_ref(), domain).await;
                let hosts = self.count_void(dns::mail_hosts(probe, &name).await?)?;
                limit(hosts.len(), MOST_HOSTS, "MX hosts")?;
                for addresses in join_all(hosts.iter().map(|host| self.addresses(host))).await {
                    if addresses?.iter().any(|address| prefixes.join(ip, *address)) {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Mechanism::Ptr(target) => {
                let name = self.name(target.as_ref(), domain).await;
                let Some(hosts) = self.reverse_names().await else { return Ok(false) };
                let mut hosts = self.count_void(hosts)?;
                hosts.retain(|host| is_within(host, &name));
                Ok(self.first_confirmed(hosts).await.is_some())
            }
        }
    }

    /// Takes a term's own answer. Those about the hosts that it names are never void.
    fn count_void<T>(&mut self, records: Vec<T>) -> Result<Vec<T>, Abort> {
        self.void_lookups += usize::from(records.is_empty());
        limit(self.void_lookups, MOST_VOID_LOOKUPS, "look-ups that find nothing").map(|()| records)
    }

    /// Those in the sending server's family.
    async fn addresses(&self, host: &str) -> Result<Vec<IpAddr>, ToolError> {
        let kind = if self.envelope.ip.is_ipv4() { RecordType::A } else { RecordType::AAAA };
        dns::addresses(self.probe, host, kind).await
    }

    async fn reverse_names(&mut self) -> Option<Vec<String>> {
        let names = dns::reverse_names(self.probe, self.envelope.ip.ip()).await;
        Some(self.pass_over(names)?.into_iter().take(MOST_HOSTS).collect())
    }

    /// The first of the hosts that has the sending server's address.
    async fn first_confirmed(&mut self, hosts: Vec<String>) -> Option<String> {
        let ip = self.envelope.ip.ip();
        let answers = join_all(hosts.iter().map(|host| self.addresses(host))).await;
        hosts
            .into_iter()
            .zip(answers)
            .find_map(|(host, addresses)| self.pass_over(addresses)?.contains(&ip).then_some(host))
    }

    /// Receivers carry on when reverse DNS fails. So do we, and say that it did.
    fn pass_over<T>(&mut self, answer: Result<T, ToolError>) -> Option<T> {
        answer.map_err(|error| self.failed_lookups.push(error.to_string())).ok()
    }

    async fn name(&mut self, target: Option<&MacroString>, domain: &str) -> String {
        match target {
            Some(target) => dns::fitted(&self.expand(target, domain).await),
            None => domain.into(),
        }
    }

    async fn expand(&mut self, text: &MacroString, domain: &str) -> String {
        let mut host = None;
        if text.needs_host() {
            let mut hosts = self.reverse_names().await.unwrap_or_default();
            hosts.sort_by_key(|host| (host != domain, !is_within(host, domain)));
            host = self.first_confirmed(hosts).await;
        }
        text.expand(&Values {
            envelope: self.envelope,
            domain,
            host,
            now: self.probe.surroundings.now,
        })
    }

    /// Whatever goes wrong here leaves the result as it is, without an explanation.
    async fn explain(&mut self, target: &MacroString, domain: &str) -> Option<String> {
        let name = self.name(Some(target), domain).await;
        let [text]: [String; 1] = dns::texts(self.probe, &name).await.ok()?.try_into().ok()?;
        let explanation = self.expand(&MacroString::text(&text).ok()?, domain).await;
        Some(cut(&explanation, MOST_EXPLANATION_BYTES).into())
    }
}

fn limit(count: usize, most: usize, what: &str) -> Result<(), Abort> {
    if count <= most { Ok(()) } else { Err(Abort::Permanent(format!("more than {most} {what}"))) }
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
