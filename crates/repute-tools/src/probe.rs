//! One request's way to the network, with a bound on its time, queries and fetches.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use hickory_proto::rr::{Name, RecordType};
use parking_lot::Mutex;
use repute_core::{Address, CategorySet, Timestamp};
use repute_net::dns::{Answer, DnsError, Question, Resolver};
use repute_net::geo::Databases;
use repute_net::http::{ChosenBy, Fetch, HttpError, Redirects, Response};
use serde::Serialize;
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::{Instant, timeout_at};
use utoipa::ToSchema;

use crate::addresses::no_public_address;
use crate::{Domain, Target, ToolError, Toolbox};

/// Each query under way holds a socket.
const QUERIES_AT_ONCE: usize = 48;

/// What a diagnostic knows without asking the network.
#[derive(Clone)]
pub struct Surroundings {
    pub now: Timestamp,
    pub geo: Arc<Databases>,
    /// `None` on the command line, which has no database.
    pub community: Option<Arc<dyn Community>>,
}

/// What the service has been told about addresses.
pub trait Community: Send + Sync {
    fn reputation(&self, address: Address) -> Reputation;

    fn network_reputation(&self, asn: u32) -> NetworkReputation;
}

/// What the public check of the main API says about an address.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Reputation {
    #[schema(maximum = 100)]
    pub score: u8,
    pub total_reports: u32,
    #[schema(value_type = Option<String>, format = DateTime, required)]
    pub last_reported_at: Option<Timestamp>,
    #[schema(value_type = Vec<u16>)]
    pub categories: CategorySet,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct NetworkReputation {
    /// How many of its addresses are reported or imported.
    pub known_addresses: usize,
    /// How many of those score 75 or more.
    pub listed_addresses: usize,
}

type Outcome = Result<Arc<Answer>, ToolError>;

pub struct Probe {
    pub(crate) toolbox: Arc<Toolbox>,
    pub(crate) surroundings: Surroundings,
    pub(crate) deadline: Instant,
    queries: AtomicU32,
    fetches: AtomicU32,
    sockets: Semaphore,
    /// Checks that run together ask many of the same questions.
    asked: Mutex<HashMap<Question, Arc<OnceCell<Outcome>>>>,
}

impl Probe {
    pub(crate) fn new(toolbox: Arc<Toolbox>, surroundings: Surroundings) -> Self {
        Self {
            deadline: Instant::now() + toolbox.settings.timeout.into(),
            toolbox,
            surroundings,
            queries: AtomicU32::new(0),
            fetches: AtomicU32::new(0),
            sockets: Semaphore::new(QUERIES_AT_ONCE),
            asked: Mutex::default(),
        }
    }

    /// Asks the ordinary resolver. A name or record that does not exist is an answer; SERVFAIL,
    /// a refusal and silence are errors.
    pub(crate) async fn look_up(&self, domain: &Domain, kind: RecordType) -> Outcome {
        self.ask(Question::new(domain.to_name(), kind)).await
    }

    /// The same, for any question.
    pub(crate) async fn ask(&self, question: Question) -> Outcome {
        let slot = Arc::clone(self.asked.lock().entry(question.clone()).or_default());
        let ask = async || {
            let answer =
                self.ask_at(&self.toolbox.resolver, &question).await?.and_then(Answer::conclusive);
            answer.map(Arc::new).map_err(|cause| failed(&question.name, question.kind, &cause))
        };
        slot.get_or_init(ask).await.clone()
    }

    /// Asks a particular resolver, and gives whatever it said. Only the outer error is ours.
    pub(crate) async fn ask_at(
        &self,
        resolver: &Resolver,
        question: &Question,
    ) -> Result<Result<Answer, DnsError>, ToolError> {
        spend(&self.queries, self.toolbox.settings.most_queries, "DNS queries")?;
        self.in_time(async {
            let _socket = self.sockets.acquire().await;
            Ok::<_, ToolError>(resolver.ask(question).await)
        })
        .await
    }

    /// A name's TXT records.
    pub(crate) async fn texts(&self, domain: &Domain) -> Result<Vec<String>, ToolError> {
        Ok(self.look_up(domain, RecordType::TXT).await?.texts().collect())
    }

    /// A name's addresses, IPv4 first and sorted. It fails if either family's look-up does.
    pub(crate) async fn addresses(&self, domain: &Domain) -> Result<Vec<Address>, ToolError> {
        let (ipv4, ipv6) = tokio::try_join!(
            self.look_up(domain, RecordType::A),
            self.look_up(domain, RecordType::AAAA)
        )?;
        Ok(std::collections::BTreeSet::from_iter(ipv4.addresses().chain(ipv6.addresses()))
            .into_iter()
            .collect())
    }

    /// The target itself, or the first public address of its name. Without one, `parameter` is at
    /// fault, in words that do not tell an internal name from one that does not exist.
    pub(crate) async fn address_of(
        &self,
        target: &Target,
        parameter: &'static str,
    ) -> Result<Address, ToolError> {
        let domain = match target {
            Target::Address(address) => return Ok(*address),
            Target::Domain(domain) => domain,
        };
        for kind in [RecordType::A, RecordType::AAAA] {
            let answer = self.look_up(domain, kind).await?;
            if let Some(address) = answer.addresses().filter(|found| found.is_routable()).min() {
                return Ok(address);
            }
        }
        Err(no_public_address(domain, parameter).into())
    }

    /// Fetches through the guarded client. Read the body [in time](Self::in_time), up to a limit.
    pub(crate) async fn fetch(&self, fetch: &Fetch) -> Result<Response, ToolError> {
        spend(&self.fetches, self.toolbox.settings.most_fetches, "fetches")?;
        self.in_time(self.toolbox.http.fetch(fetch)).await
    }

    /// A whole body, which may be no larger than `most_bytes`.
    pub(crate) async fn read(
        &self,
        response: Response,
        most_bytes: u64,
    ) -> Result<Vec<u8>, ToolError> {
        self.in_time(response.read(most_bytes, &mut |_, _| ())).await
    }

    /// A file whose URL comes from the settings or the operator's data.
    pub(crate) async fn download(&self, url: &str, most_bytes: u64) -> Result<Vec<u8>, ToolError> {
        let fetch = Fetch {
            url: url.parse().map_err(|_| HttpError::InvalidUrl)?,
            chosen_by: ChosenBy::Operator,
            redirects: Redirects::Secure(5),
            accept: "*/*",
        };
        self.read(self.fetch(&fetch).await?.successful()?, most_bytes).await
    }

    /// Gives up on `work` at the request's deadline.
    pub(crate) async fn in_time<T, E: Into<ToolError>>(
        &self,
        work: impl Future<Output = Result<T, E>>,
    ) -> Result<T, ToolError> {
        timeout_at(self.deadline, work).await.map_err(|_| self.out_of_time())?.map_err(Into::into)
    }

    pub(crate) fn out_of_time(&self) -> ToolError {
        ToolError::Exhausted(self.toolbox.settings.timeout.to_string())
    }
}

fn spend(used: &AtomicU32, most: u32, what: &str) -> Result<(), ToolError> {
    if used.fetch_add(1, Ordering::Relaxed) < most {
        Ok(())
    } else {
        Err(ToolError::Exhausted(format!("{most} {what}")))
    }
}

fn failed(name: &Name, kind: RecordType, cause: &DnsError) -> ToolError {
    let name = name.to_ascii();
    let name = name.strip_suffix('.').filter(|name| !name.is_empty()).unwrap_or(&name);
    ToolError::Dns { question: format!("{kind} at {name}"), cause: cause.to_string() }
}

#[cfg(test)]
mod tests {
    use repute_net::testing::Zone;

    use super::*;
    use crate::testing::Bench;

    fn domain(text: &str) -> Domain {
        text.parse().unwrap()
    }

    #[tokio::test]
    async fn a_failed_look_up_is_an_error_and_an_absent_record_is_none() {
        let bench =
            Bench::new(Zone::default().with_text("a.example", "x").failing("b.example", None))
                .await;
        assert_eq!(bench.probe().texts(&domain("c.example")).await, Ok(Vec::new()));
        let error = bench.probe().texts(&domain("b.example")).await.unwrap_err();
        assert_eq!(
            error.to_string(),
            "cannot look up TXT at b.example: the resolver answered SERVFAIL"
        );
    }

    #[tokio::test]
    async fn a_request_has_only_so_many_queries_and_a_repeat_costs_none() {
        let bench = Bench::with(Zone::default(), |settings| settings.most_queries = 2).await;
        let probe = bench.probe();
        for name in ["a.example", "b.example", "A.example"] {
            probe.texts(&domain(name)).await.unwrap();
        }
        assert_eq!(
            probe.texts(&domain("c.example")).await,
            Err(ToolError::Exhausted("2 DNS queries".into()))
        );
    }

    #[tokio::test]
    async fn a_request_ends_at_its_deadline() {
        let bench = Bench::with(Zone::default().silent("a.example"), |settings| {
            settings.timeout = "1s".parse().unwrap()
        })
        .await;
        assert_eq!(
            bench.probe().texts(&domain("a.example")).await,
            Err(ToolError::Exhausted("1s".into()))
        );
    }
}
