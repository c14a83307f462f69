use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use repute_core::ReportId;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::running;
use crate::harness::Client;
use crate::harness::program::eventually;

/// The report's id, or `None` if the server is gone.
async fn try_report(client: &Client, address: &str) -> Option<i64> {
    let body = json!({"ip": address, "categories": [22]});
    let response = client.request(Method::POST, "/report").json(&body).send().await.ok()?;
    assert_eq!(response.status(), 200);
    Some(response.json::<Value>().await.ok()?["data"]["reportId"].as_i64().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn every_acknowledged_report_survives_a_kill_under_load() {
    let (program, server, watcher) = running().await;
    let answers = Arc::new(AtomicUsize::new(0));
    let reporters = JoinSet::from_iter((0..32).map(|reporter| {
        let (client, answers) = (watcher.clone(), Arc::clone(&answers));
        async move {
            let mut acknowledged = Vec::new();
            loop {
                let address = format!("2001:db8:f{reporter}:{:x}::1", acknowledged.len() + 1);
                let Some(id) = try_report(&client, &address).await else { return acknowledged };
                acknowledged.push((id, address));
                answers.fetch_add(1, Ordering::Relaxed);
            }
        }
    }));
    eventually("enough load", async || answers.load(Ordering::Relaxed) >= 1_000).await;
    drop(server);
    let acknowledged = reporters.join_all().await.concat();

    let server = program.serve().await;
    let watcher = watcher.at(server.address);
    let mut reader = program.database.open().await.read().await.unwrap();
    let stored = reader.reports_after(ReportId(0), 1_000_000).await.unwrap();
    let stored = BTreeMap::from_iter(stored.iter().map(|it| (it.id.0, it.address.to_string())));
    for (id, address) in acknowledged {
        assert_eq!(stored.get(&id), Some(&address));
        assert_eq!(watcher.get(&format!("/check?ip={address}")).await.data()["totalReports"], 1);
    }
    let next = try_report(&watcher, "203.0.113.7").await.unwrap();
    assert!(stored.keys().all(|id| *id < next), "an id was used again");
}
