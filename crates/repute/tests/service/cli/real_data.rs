//! Published lists and MaxMind's test databases, from the folder that `REPUTE_TEST_DATA` names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use repute_core::testing::address;
use reqwest::Method;

use super::await_score;
use crate::harness::Answer;
use crate::harness::program::{Outcome, Program, wait_for};

const FASTLY: &str = "2a04:4e42:8e::644";
const WHOLE_LIST: &str = "/blacklist?format=txt&limit=1000000";

#[tokio::test]
#[ignore = "needs REPUTE_TEST_DATA"]
async fn a_new_installation_serves_the_lists_that_are_imported_while_it_runs() {
    let data = PathBuf::from(env::var_os("REPUTE_TEST_DATA").unwrap());
    let program = Program::new().await;
    program.write("repute.toml", format!("geo.paths = [{:?}]", data.join("mmdb")));
    let server = program.serve().await;
    let client = server.client(program.ok("key create operator@localhost").trim()).await;

    for (name, entries) in [("community.csv", "22,390"), ("ipsum.txt", "120,430")] {
        let mut import = program.command(&format!("import --source {name}"));
        let summary = Outcome::of(import.arg(data.join("lists").join(name))).success();
        assert!(summary.starts_with(&format!("Imported {entries} entries")), "{summary}");
    }
    let ipsum = fs::read_to_string(data.join("lists/ipsum.txt")).unwrap();
    let only_in_ipsum = ipsum.lines().last().unwrap().split('\t').next().unwrap();
    await_score(&client, only_in_ipsum, 50).await;

    // The test databases know the network of some listed addresses, but the country of none.
    let listed = client.get("/check?ip=15.161.25.29").await.data();
    assert!(listed["abuseConfidencePercentage"] == 80 && listed["asn"] == 71, "{listed}");
    assert_eq!(client.get("/check?ip=81.2.69.160").await.data()["countryCode"], "GB");

    let community = fs::read_to_string(data.join("lists/community.csv")).unwrap();
    let rows = community.lines().skip(1);
    let mut expected = BTreeSet::from_iter(rows.map(|row| address(row.split(',').next().unwrap())));
    assert!(expected.remove(&address(FASTLY)));
    let list = wait_for("the blacklist to hold the community's addresses", async || {
        let list = client.get(WHOLE_LIST).await;
        (BTreeSet::from_iter(list.text.lines().map(address)) == expected).then_some(list)
    })
    .await;

    let again =
        client.request(Method::GET, WHOLE_LIST).header("If-None-Match", list.header("etag"));
    assert_eq!(Answer::to(again).await.status, 304);
}
