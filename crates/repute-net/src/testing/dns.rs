//! A resolver on loopback that answers from a table, over real UDP and TCP.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hickory_proto::op::{Message, Query, ResponseCode};
use hickory_proto::rr::rdata::TXT;
use hickory_proto::rr::{Name, RData, Record, RecordType};
use parking_lot::Mutex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, UdpSocket};
use tokio::task::JoinSet;

use crate::dns::Resolver;

/// Records by name. It follows CNAMEs and `*` wildcards as a resolver would.
#[derive(Debug, Clone, Default)]
pub struct Zone {
    records: Vec<Record>,
    /// The response code for a name, or silence; for one type or for all.
    faults: Vec<(Name, Option<RecordType>, Option<ResponseCode>)>,
}

fn name(text: &str) -> Name {
    let mut name = Name::from_ascii(text).unwrap();
    name.set_fqdn(true);
    name
}

impl Zone {
    /// Adds a record as a zone file writes it, such as `MX` with `10 mail.example.org.`.
    pub fn with(self, owner: &str, kind: RecordType, data: &str) -> Self {
        self.with_data(name(owner), RData::try_from_str(kind, data).unwrap())
    }

    /// Adds one TXT record, split into strings where it is too long for one.
    pub fn with_text(self, owner: &str, text: &str) -> Self {
        self.with_data(name(owner), RData::TXT(TXT::try_new(text.as_bytes().chunks(255)).unwrap()))
    }

    pub fn with_data(mut self, owner: Name, data: RData) -> Self {
        self.records.push(Record::from_rdata(owner, 300, data));
        self
    }

    /// Answers SERVFAIL for a name: for one type, or for all.
    pub fn failing(mut self, owner: &str, kind: Option<RecordType>) -> Self {
        self.faults.push((name(owner), kind, Some(ResponseCode::ServFail)));
        self
    }

    pub fn silent(mut self, owner: &str) -> Self {
        self.faults.push((name(owner), None, None));
        self
    }

    pub async fn serve(self) -> DnsServer {
        DnsServer::start(move |query, response| self.answer(query, response)).await
    }

    fn answer(&self, query: &Query, mut response: Message) -> Option<Message> {
        let mut owner = query.name.clone();
        for _ in 0..8 {
            let is_hit = |(name, kind, _): &&(Name, Option<RecordType>, _)| {
                *name == owner && kind.is_none_or(|kind| kind == query.query_type)
            };
            if let Some((.., code)) = self.faults.iter().find(is_hit) {
                response.metadata.response_code = (*code)?;
                return Some(response);
            }
            let Some(records) = self.records_of(&owner) else {
                response.metadata.response_code = ResponseCode::NXDomain;
                return Some(response);
            };
            match records.first().map(|record| record.data.clone()) {
                Some(RData::CNAME(alias)) if query.query_type != RecordType::CNAME => {
                    owner = alias.0;
                    response.add_answers(records);
                }
                _ => {
                    response.add_answers(
                        records
                            .into_iter()
                            .filter(|record| record.record_type() == query.query_type),
                    );
                    return Some(response);
                }
            }
        }
        response.metadata.response_code = ResponseCode::ServFail;
        Some(response)
    }

    /// `None` if the name does not exist.
    fn records_of(&self, owner: &Name) -> Option<Vec<Record>> {
        let exists = |name: &Name| self.records.iter().any(|record| name.zone_of(&record.name));
        let ancestors = (0..=owner.iter().count()).rev().map(|labels| owner.trim_to(labels));
        let closest = ancestors.into_iter().find(exists)?;
        let source = if closest == *owner {
            closest
        } else {
            Some(closest.prepend_label("*").ok()?).filter(exists)?
        };
        let held = self.records.iter().filter(|record| record.name == source);
        Some(
            held.map(|record| Record::from_rdata(owner.clone(), record.ttl, record.data.clone()))
                .collect(),
        )
    }
}

/// Stops when it is dropped.
pub struct DnsServer {
    pub address: SocketAddr,
    questions: Arc<Mutex<Vec<Query>>>,
    _tasks: JoinSet<()>,
}

impl DnsServer {
    /// `answer` fills in an empty response, or gives `None` to stay silent.
    pub async fn start(
        answer: impl Fn(&Query, Message) -> Option<Message> + Send + Sync + 'static,
    ) -> Self {
        let (tcp, udp) = loop {
            let tcp = TcpListener::bind("127.0.0.1:0").await.unwrap();
            if let Ok(udp) = UdpSocket::bind(tcp.local_addr().unwrap()).await {
                break (tcp, udp);
            }
        };
        let (address, questions) = (tcp.local_addr().unwrap(), Arc::<Mutex<Vec<Query>>>::default());
        let asked = Arc::clone(&questions);
        let respond = Arc::new(move |bytes: &[u8]| {
            let mut response = Message::from_vec(bytes).ok()?.into_response();
            (response.metadata.recursion_available, response.metadata.authentic_data) =
                (true, false);
            let query = response.queries.first()?.clone();
            asked.lock().push(query.clone());
            answer(&query, response)
        });

        let (mut tasks, respond_over_tcp) = (JoinSet::new(), Arc::clone(&respond));
        tasks.spawn(async move {
            let mut buffer = [0; 1_500];
            while let Ok((length, client)) = udp.recv_from(&mut buffer).await {
                if let Some(response) = buffer.get(..length).and_then(&*respond) {
                    let whole =
                        Some(response.to_vec().unwrap()).filter(|bytes| bytes.len() <= 1_232);
                    let _ = udp
                        .send_to(
                            &whole.unwrap_or_else(|| response.truncate().to_vec().unwrap()),
                            client,
                        )
                        .await;
                }
            }
        });
        tasks.spawn(async move {
            while let Ok((mut stream, _)) = tcp.accept().await {
                let mut query = vec![0; stream.read_u16().await.unwrap_or(0).into()];
                if let Some(response) =
                    stream.read_exact(&mut query).await.ok().and_then(|_| respond_over_tcp(&query))
                {
                    let bytes = response.to_vec().unwrap();
                    let _ = stream
                        .write_all(&[&(bytes.len() as u16).to_be_bytes(), &bytes[..]].concat())
                        .await;
                }
            }
        });
        Self { address, questions, _tasks: tasks }
    }

    /// Patient enough for a busy machine.
    pub fn resolver(&self) -> Resolver {
        Resolver::new([self.address], Duration::from_secs(20))
    }

    /// Everything asked so far, in order.
    pub fn questions(&self) -> Vec<Query> {
        self.questions.lock().clone()
    }
}
