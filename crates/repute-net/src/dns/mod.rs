//! The DNS client: one question to one resolver, with no cache and no hosts file, so that an
//! answer is what that resolver says now.

mod answer;
mod exchange;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hickory_proto::op::ResponseCode;
use hickory_proto::rr::{Name, RecordType};
use repute_core::Address;
use tokio::time::{Instant, timeout_at};

pub use self::answer::Answer;

pub const PORT: u16 = 53;

/// Within the timeout, an unanswered question goes to each of the resolver's addresses in turn,
/// and round again until it has been sent this often.
const LEAST_TRIES: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub name: Name,
    pub kind: RecordType,
    /// Asks for signatures, and for the data even if the resolver finds it bogus (DO and CD).
    pub for_validation: bool,
}

impl Question {
    pub fn new(mut name: Name, kind: RecordType) -> Self {
        name.set_fqdn(true);
        Self { name, kind, for_validation: false }
    }

    pub fn for_validation(self) -> Self {
        Self { for_validation: true, ..self }
    }
}

/// Why nothing is known. That a name or a record does not exist is an [`Answer`], not an error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DnsError {
    #[error("the resolver did not answer in time")]
    Timeout,
    #[error("the resolver cannot be reached ({0})")]
    Unreachable(io::ErrorKind),
    #[error("the resolver's answer cannot be read")]
    Garbled,
    #[error("the resolver answered {}{}", answer::code_name(*.code), answer::reason(*.extended))]
    Refused { code: ResponseCode, extended: Option<u16> },
    #[error("the server does not resolve names for us")]
    NoRecursion,
}

/// One recursive resolver, at one or more addresses.
#[derive(Debug, Clone)]
pub struct Resolver {
    addresses: Arc<[SocketAddr]>,
    timeout: Duration,
}

impl Resolver {
    pub fn new(addresses: impl IntoIterator<Item = SocketAddr>, timeout: Duration) -> Self {
        Self { addresses: addresses.into_iter().collect(), timeout }
    }

    /// The one in `/etc/resolv.conf`, or this machine if that names none.
    pub fn system(timeout: Duration) -> Self {
        let file = std::fs::read("/etc/resolv.conf").unwrap_or_default();
        let (config, _) = resolv_conf::Config::parse_with_errors(&file);
        let mut servers = Vec::from_iter(config.nameservers.into_iter().map(Into::into));
        servers.extend(servers.is_empty().then_some(std::net::IpAddr::from(Ipv4Addr::LOCALHOST)));
        Self::new(servers.into_iter().map(|server| SocketAddr::new(server, PORT)), timeout)
    }

    /// The first answer within the timeout, whatever it says.
    pub async fn ask(&self, question: &Question) -> Result<Answer, DnsError> {
        self.ask_until(question, |_| true).await
    }

    /// The first [conclusive](Answer::conclusive) answer from any of the addresses.
    pub async fn look_up(&self, question: &Question) -> Result<Answer, DnsError> {
        self.ask_until(question, |answer| answer.fault().is_none()).await?.conclusive()
    }

    /// The first answer that will do, or else the last one heard.
    ///
    /// Each try starts when another has ended, or after a pause. An address that has answered is
    /// neither asked again nor waited for.
    async fn ask_until(
        &self,
        question: &Question,
        will_do: fn(&Answer) -> bool,
    ) -> Result<Answer, DnsError> {
        let tries = self.addresses.len().max(LEAST_TRIES);
        let (pause, deadline) = (self.timeout / (2 * tries as u32), Instant::now() + self.timeout);
        let mut turns = VecDeque::from_iter(self.addresses.iter().copied().cycle().take(tries));
        let (mut unheard, mut under_way) = (self.addresses.to_vec(), FuturesUnordered::new());
        let mut outcome = Err(DnsError::Unreachable(io::ErrorKind::AddrNotAvailable));

        while !unheard.is_empty() {
            if let Some(server) = turns.pop_front() {
                under_way.push(async move { (server, exchange::exchange(server, question).await) });
            }
            let patience = if turns.is_empty() { deadline } else { Instant::now() + pause };
            match timeout_at(patience.min(deadline), under_way.next()).await {
                Ok(Some((_, Ok(answer)))) if will_do(&answer) => return Ok(answer),
                Ok(Some((server, Ok(answer)))) => {
                    turns.retain(|other| *other != server);
                    unheard.retain(|other| *other != server);
                    outcome = Ok(answer);
                }
                Ok(Some((_, Err(error)))) => outcome = outcome.or(Err(error)),
                Ok(None) => break,
                Err(_) if patience < deadline => {}
                Err(_) => return outcome.or(Err(DnsError::Timeout)),
            }
        }
        outcome
    }

    /// A name's addresses, IPv4 first. One family that fails does not hide the other's.
    pub async fn addresses(&self, name: &Name) -> Result<Vec<Address>, DnsError> {
        let [ipv4, ipv6] =
            [RecordType::A, RecordType::AAAA].map(|kind| Question::new(name.clone(), kind));
        let (ipv4, ipv6) = tokio::join!(self.look_up(&ipv4), self.look_up(&ipv6));
        let found =
            Vec::from_iter([&ipv4, &ipv6].into_iter().flatten().flat_map(Answer::addresses));
        if found.is_empty() { ipv4.and(ipv6).map(|_| found) } else { Ok(found) }
    }
}

impl From<io::Error> for DnsError {
    fn from(error: io::Error) -> Self {
        Self::Unreachable(error.kind())
    }
}
