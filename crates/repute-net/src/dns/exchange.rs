//! One question on the wire: over UDP, and over TCP if the answer does not fit.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use hickory_proto::op::{Edns, Header, Message, MessageType, Query};
use hickory_proto::serialize::binary::BinDecodable;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, UdpSocket};

use super::{Answer, DnsError, Question};

/// The largest datagram that crosses the internet unfragmented.
const UDP_PAYLOAD: u16 = 1_232;

/// Waits for as long as the caller lets it.
pub(super) async fn exchange(server: SocketAddr, question: &Question) -> Result<Answer, DnsError> {
    let query = query(question);
    let bytes = query.to_vec().map_err(|_| DnsError::Garbled)?;

    let any: IpAddr =
        if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((any, 0)).await?;
    socket.connect(server).await?;
    socket.send(&bytes).await?;

    let mut buffer = vec![0; 4_096];
    loop {
        let length = socket.recv(&mut buffer).await?;
        let datagram = buffer.get(..length).unwrap_or_default();
        // A truncated answer may end in the middle of a record, so only its header is read.
        match Header::from_bytes(datagram).map(|header| header.metadata) {
            Ok(header) if header.id != query.metadata.id => {}
            Ok(header) if header.truncation => {
                return read(question, &query, &over_tcp(server, &bytes).await?);
            }
            Ok(_) => return read(question, &query, datagram),
            Err(_) => {}
        }
    }
}

fn query(question: &Question) -> Message {
    let mut edns = Edns::new();
    edns.set_max_payload(UDP_PAYLOAD).set_dnssec_ok(question.for_validation);
    let mut query = Message::query();
    query.add_query(Query::query(question.name.clone(), question.kind)).set_edns(edns);
    query.metadata.recursion_desired = true;
    // In a question, this asks the resolver to say whether it validated the answer.
    query.metadata.authentic_data = true;
    query.metadata.checking_disabled = question.for_validation;
    query
}

async fn over_tcp(server: SocketAddr, query: &[u8]) -> Result<Vec<u8>, DnsError> {
    let mut stream = TcpStream::connect(server).await?;
    let length = u16::try_from(query.len()).map_err(|_| DnsError::Garbled)?;
    stream.write_all(&[&length.to_be_bytes(), query].concat()).await?;
    let mut answer = vec![0; stream.read_u16().await?.into()];
    stream.read_exact(&mut answer).await?;
    Ok(answer)
}

fn read(question: &Question, query: &Message, bytes: &[u8]) -> Result<Answer, DnsError> {
    let answer = Message::from_vec(bytes).map_err(|_| DnsError::Garbled)?;
    // A refusal need not repeat the question.
    let is_ours = answer.queries == query.queries
        || answer.queries.is_empty()
            && !super::answer::is_conclusive(answer.metadata.response_code);
    let header = answer.metadata;
    if is_ours && header.id == query.metadata.id && header.message_type == MessageType::Response {
        Ok(Answer::new(question, answer, bytes.len()))
    } else {
        Err(DnsError::Garbled)
    }
}

#[cfg(test)]
mod tests {
    use hickory_proto::rr::{Name, RData, Record, RecordType};
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use repute_core::testing::seeded;

    use super::*;

    /// Aliases among these few names often run in circles.
    fn name(number: u8) -> Name {
        Name::from_ascii(format!("{number}.example.")).unwrap()
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn no_answer_causes_a_panic_however_it_is_damaged(
            records in vec((0..3_u8, 0..5_u8), 0..6),
            damage in vec(any::<(Index, u8)>(), 0..4),
            end in any::<Option<Index>>(),
        ) {
            let question = Question::new(name(0), RecordType::TXT);
            let mut query = query(&question);
            query.metadata.id = 7;
            let mut response = query.clone().into_response();
            for (owner, target) in records {
                let data = match target {
                    3 => RData::try_from_str(RecordType::TXT, "text"),
                    4 => RData::try_from_str(RecordType::A, "192.0.2.1"),
                    _ => RData::try_from_str(RecordType::CNAME, &name(target).to_ascii()),
                };
                response.add_answer(Record::from_rdata(name(owner), 60, data.unwrap()));
            }
            let mut bytes = response.to_vec().unwrap();
            for (place, byte) in &damage {
                *place.get_mut(&mut bytes) = *byte;
            }
            bytes.truncate(end.map_or(bytes.len(), |end| end.index(bytes.len())));

            match read(&question, &query, &bytes) {
                Ok(answer) => {
                    let _ = (answer.code(), answer.fault(), answer.addresses().count());
                    prop_assert!(answer.texts().count() <= answer.records().count());
                }
                Err(_) => prop_assert!(!damage.is_empty() || end.is_some()),
            }
        }
    }
}
