//! All the answers that an audit needs, gathered one level of the tree at a time.

use std::collections::HashMap;

use futures_util::future::join_all;
use hickory_proto::rr::RecordType;
use itertools::Itertools;

use super::dns;
use super::record::{self, Meaning, Mechanism, Record, Term};
use crate::{Probe, ToolError};

/// Far enough past the limit of ten to show what to cut from any honest tree.
pub(super) const MOST_FOLLOWED: usize = 30;

/// What a term asks the DNS.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub(super) wants: Wants,
    pub(super) name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Wants {
    Policy,
    Addresses,
    Ipv4Addresses,
    MailHosts,
}

/// The records found for each query, as text.
pub(super) struct Survey(pub(super) HashMap<Query, Result<Vec<String>, ToolError>>);

impl Survey {
    pub(super) async fn take(probe: &Probe, domain: &str, texts: &[String]) -> Self {
        let (mut answers, mut wanted) = (HashMap::new(), queries_in(domain, texts));
        while !wanted.is_empty() {
            let new = wanted.drain(..).filter(|query| !answers.contains_key(query)).unique();
            let level = Vec::from_iter(new.take(MOST_FOLLOWED - answers.len()));
            let found = join_all(level.iter().map(|query| query.ask(probe))).await;
            for (query, answer) in level.into_iter().zip(found) {
                if let (Wants::Policy, Ok(texts)) = (query.wants, &answer) {
                    wanted.extend(queries_in(&query.name, texts));
                }
                answers.insert(query, answer);
            }
        }
        Self(answers)
    }
}

fn queries_in(domain: &str, texts: &[String]) -> Vec<Query> {
    let [text] = record::select(texts)[..] else { return Vec::new() };
    let terms = Record::parse(text).terms;
    terms.iter().filter_map(|term| Query::of(term, domain)).take(MOST_FOLLOWED).collect()
}

impl Query {
    /// `None` if the term asks nothing, or something else for each message.
    pub(super) fn of(term: &Term<'_>, domain: &str) -> Option<Self> {
        let (wants, target) = match term.effect()? {
            Meaning::Redirect(target) => (Wants::Policy, Some(target)),
            Meaning::Mechanism(_, mechanism) => match mechanism {
                Mechanism::Include(target) => (Wants::Policy, Some(target)),
                Mechanism::Exists(target) => (Wants::Ipv4Addresses, Some(target)),
                Mechanism::A(target, _) => (Wants::Addresses, target.as_ref()),
                Mechanism::Mx(target, _) => (Wants::MailHosts, target.as_ref()),
                Mechanism::All | Mechanism::Ip(..) | Mechanism::Ptr(_) => return None,
            },
            Meaning::Explanation(_) | Meaning::UnknownModifier => return None,
        };
        let name = target.map_or_else(|| Some(domain.into()), |target| target.fixed_name())?;
        Some(Self { wants, name })
    }

    async fn ask(&self, probe: &Probe) -> Result<Vec<String>, ToolError> {
        let addresses = |kind| dns::addresses(probe, &self.name, kind);
        let found = match self.wants {
            Wants::Policy => return dns::texts(probe, &self.name).await,
            Wants::MailHosts => return dns::mail_hosts(probe, &self.name).await,
            Wants::Ipv4Addresses => addresses(RecordType::A).await?,
            Wants::Addresses => {
                let (ipv4, ipv6) =
                    tokio::try_join!(addresses(RecordType::A), addresses(RecordType::AAAA))?;
                [ipv4, ipv6].concat()
            }
        };
        Ok(found.iter().map(ToString::to_string).collect())
    }
}
