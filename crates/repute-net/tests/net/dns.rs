use std::time::Duration;

use hickory_proto::op::ResponseCode;
use hickory_proto::rr::RecordType::{A, AAAA, CNAME, TXT};
use hickory_proto::rr::{Name, RecordType};
use repute_core::testing::address;
use repute_net::dns::{DnsError, Question, Resolver};
use repute_net::testing::{DnsServer, Zone};

fn name(text: &str) -> Name {
    Name::from_ascii(text).unwrap()
}

fn question(text: &str, kind: RecordType) -> Question {
    Question::new(name(text), kind)
}

#[tokio::test]
async fn an_answer_too_large_for_udp_comes_over_tcp() {
    let long = "x".repeat(3_000);
    let server = Zone::default().with_text("a.example", &long).serve().await;
    assert!(
        server.resolver().look_up(&question("a.example", TXT)).await.unwrap().texts().eq([long])
    );
}

#[tokio::test]
async fn aliases_are_followed_and_absence_is_an_answer() {
    let server = Zone::default()
        .with("www.example", CNAME, "host.example.")
        .with("host.example", A, "192.0.2.1")
        .serve()
        .await;
    let ask = async |text, kind| server.resolver().look_up(&question(text, kind)).await.unwrap();

    assert!(ask("WWW.example", A).await.addresses().eq([address("192.0.2.1")]));
    assert_eq!(ask("www.example", CNAME).await.records().count(), 1);
    let (no_record, no_name) = (ask("www.example", TXT).await, ask("none.example", TXT).await);
    assert_eq!(
        (no_record.records().count(), no_record.name_exists(), no_name.name_exists()),
        (0, true, false)
    );
}

#[tokio::test]
async fn failure_and_silence_are_errors() {
    let server =
        Zone::default().failing("broken.example", None).silent("slow.example").serve().await;
    let failed = server.resolver().look_up(&question("broken.example", A)).await;
    assert_eq!(
        failed.unwrap_err(),
        DnsError::Refused { code: ResponseCode::ServFail, extended: None }
    );
    let hasty = Resolver::new([server.address], Duration::from_millis(50));
    assert_eq!(hasty.ask(&question("slow.example", A)).await.unwrap_err(), DnsError::Timeout);
}

#[tokio::test]
async fn a_silent_address_gives_way_to_the_next() {
    let (silent, working) = (
        DnsServer::start(|_, _| None).await,
        Zone::default().with("a.example", A, "192.0.2.1").serve().await,
    );
    let resolver = Resolver::new([silent.address, working.address], Duration::from_secs(9));
    assert_eq!(resolver.look_up(&question("a.example", A)).await.unwrap().addresses().count(), 1);
}

#[tokio::test]
async fn an_answer_to_another_question_is_not_believed() {
    let server = DnsServer::start(|_, mut response| {
        response.queries[0].name = name("other.example.");
        Some(response)
    })
    .await;
    let resolver = Resolver::new([server.address], Duration::from_secs(1));
    assert!(resolver.ask(&question("a.example", A)).await.is_err());
}

#[tokio::test]
async fn a_failing_family_hides_nothing_and_is_never_taken_for_no_address() {
    let zone = Zone::default()
        .with("a.example", A, "192.0.2.1")
        .failing("a.example", Some(AAAA))
        .failing("b.example", Some(AAAA));
    let server = zone.serve().await;
    assert_eq!(
        server.resolver().addresses(&name("a.example")).await,
        Ok(vec![address("192.0.2.1")])
    );
    assert!(server.resolver().addresses(&name("b.example")).await.is_err());
}

#[tokio::test]
async fn an_empty_answer_counts_only_from_a_server_that_has_looked() {
    for (flags, expected) in [
        ((true, false), None),
        ((false, true), None),
        ((false, false), Some(DnsError::NoRecursion)),
    ] {
        let server = DnsServer::start(move |_, mut response| {
            (response.metadata.recursion_available, response.metadata.authoritative) = flags;
            Some(response)
        })
        .await;
        assert_eq!(server.resolver().look_up(&question("a.example", TXT)).await.err(), expected);
    }
}

async fn refusing() -> DnsServer {
    DnsServer::start(|_, mut response| {
        response.metadata.response_code = ResponseCode::Refused;
        Some(response)
    })
    .await
}

#[tokio::test]
async fn a_look_up_goes_on_at_once_past_addresses_that_refuse_and_asks_each_once() {
    let working = Zone::default().with("a.example", A, "192.0.2.1").failing("b.example", None);
    let servers = [refusing().await, refusing().await, refusing().await, working.serve().await];
    let look_up = async |servers: &[DnsServer], text| {
        let resolver = Resolver::new(servers.iter().map(|it| it.address), Duration::from_secs(900));
        let question = question(text, A);
        tokio::time::timeout(Duration::from_secs(20), resolver.look_up(&question)).await.unwrap()
    };
    assert_eq!(look_up(&servers, "a.example").await.unwrap().addresses().count(), 1);
    let failed = look_up(&servers[3..], "b.example").await;
    assert_eq!(
        failed.unwrap_err(),
        DnsError::Refused { code: ResponseCode::ServFail, extended: None }
    );
    assert_eq!(servers.map(|server| server.questions().len()), [1, 1, 1, 2]);
}

#[tokio::test]
async fn a_refusal_says_more_than_another_addresses_silence() {
    let (refusing, silent) = (refusing().await, DnsServer::start(|_, _| None).await);
    let resolver = Resolver::new([refusing.address, silent.address], Duration::from_secs(2));
    let failed = resolver.look_up(&question("a.example", A)).await;
    assert_eq!(
        failed.unwrap_err(),
        DnsError::Refused { code: ResponseCode::Refused, extended: None }
    );
}
