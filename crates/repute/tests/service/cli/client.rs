//! `repute check`, `repute report` and `repute blacklist`, against a running server.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::harness::program::{Outcome, Program, Serving};

struct Remote {
    program: Program,
    server: Serving,
}

impl Remote {
    async fn start(settings: &str) -> Self {
        let program = Program::new().await;
        program.write("feed.txt", "198.51.100.1\n198.51.100.2\n192.0.2.0/24\n");
        program.ok("import feed.txt --source feed --confidence 90");
        let server = program.serve_with(&format!("--set log.requests=true {settings}")).await;
        Self { program, server }
    }

    async fn key(&self, role: &str) -> String {
        let key = self.program.member(&format!("{role}@example.org"), &format!("--role {role}"));
        self.server.client(&key).await;
        key
    }

    fn run(&self, key: &str, arguments: &str) -> Outcome {
        run_at(&self.program, self.server.address, key, arguments)
    }

    fn calls_to(&self, endpoint: &str) -> usize {
        let path = format!("/api/v2/{endpoint}");
        self.server.process.logged("request").iter().filter(|line| line["path"] == path).count()
    }
}

/// Standard input is the file `input`, if there is one.
fn run_at(program: &Program, server: SocketAddr, key: &str, arguments: &str) -> Outcome {
    let mut command = program.command(arguments);
    command.env("REPUTE_URL", format!("http://{server}/")).env("REPUTE_KEY", key);
    if let Ok(input) = File::open(program.path("input")) {
        command.stdin(input);
    }
    Outcome::of(&mut command)
}

fn scores(outcome: &Outcome) -> Value {
    let printed: Value = serde_json::from_str(&outcome.stdout).unwrap();
    printed["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["abuseConfidencePercentage"].clone())
        .collect()
}

/// A server that gives these answers, one a connection, and then returns.
fn scripted(answers: &'static [&'static str]) -> (SocketAddr, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let serve = move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 {}", answer.replacen("\r\n", "\r\nConnection: close\r\n", 1))
                .unwrap();
        }
    };
    (address, std::thread::spawn(serve))
}

#[tokio::test]
async fn a_reported_address_shows_in_the_table_and_in_json() {
    let remote = Remote::start("").await;
    let key = remote.key("free").await;
    let reported = remote.run(&key, "report 203.0.113.7 --categories ssh -m guessing").success();
    assert_eq!(
        reported,
        "ADDRESS      SCORE  REPORT  NOTE\n203.0.113.7  26     1       Report stored.\n"
    );

    let table = remote.run(&key, "check 203.0.113.7 198.51.100.1 1.1.1.1").success();
    let rows = Vec::from_iter(table.lines().map(|line| Vec::from_iter(line.split_whitespace())));
    assert_eq!(
        [&rows[0][..3], &rows[1][..3]],
        [["ADDRESS", "SCORE", "REPORTS"], ["203.0.113.7", "26", "1"]]
    );
    assert!(
        table.contains("listed by feed\n") && table.ends_with("protected: Public DNS resolver\n"),
        "{table}"
    );
    assert_eq!(scores(&remote.run(&key, "check 203.0.113.7 --json")), json!([26]));
}

#[tokio::test]
async fn addresses_are_checked_in_bulk_where_the_role_allows() {
    let remote = Remote::start("").await;
    let many: String = (0..1_500).map(|number| format!("2001:db8::{number:x}\r\n")).collect();
    remote.program.write("many.csv", format!("\u{feff}IP\r\n{many}198.51.100.1\r\n"));
    let checked =
        scores(&remote.run(&remote.key("professional").await, "check --file many.csv --json"));
    assert_eq!((checked.as_array().unwrap().len(), &checked[1_500]), (1_501, &json!(90)));
    assert_eq!([remote.calls_to("bulk-check"), remote.calls_to("check")], [2, 0]);

    remote.program.write("input", "198.51.100.1\n203.0.113.1\n");
    assert_eq!(scores(&remote.run(&remote.key("free").await, "check --json")), json!([90, 0]));
    assert_eq!(scores(&remote.run("", "check 192.0.2.9 - --json")), json!([90, 90, 0]));
    assert_eq!([remote.calls_to("check"), remote.calls_to("check-public")], [2, 3]);
}

#[tokio::test]
async fn each_outcome_has_its_exit_code() {
    let remote = Remote::start("--set quotas.contributor.checks=1").await;
    let (free, scant) = (remote.key("free").await, remote.key("contributor").await);
    for (key, arguments, code, words) in [
        (free.as_str(), "check 198.51.100.1 --fail-at 91", 0, ""),
        (&free, "check --file missing.txt", 1, "missing.txt"),
        (&free, "report 203.0.113.7", 2, "--categories"),
        (&free, "check 198.51.100.1 nonsense --fail-at 90", 3, "'nonsense' is not"),
        (&free, "check --fail-at 75", 4, "the input has no address"),
        (&free, "check 198.51.100.1 nonsense", 4, "'nonsense' is not"),
        (&free, "report 10.0.0.1 203.0.113.7 -c 22", 4, "not routed"),
        ("wrong", "check 198.51.100.1", 5, "Invalid or missing API key."),
        ("", "report 203.0.113.7 -c 22", 5, "Set REPUTE_KEY."),
        (&free, "blacklist", 5, "Your role does not have access"),
    ] {
        let outcome = remote.run(key, arguments);
        assert!(
            outcome.code == Some(code) && outcome.stderr.contains(words),
            "{arguments}: {outcome:?}"
        );
    }

    let outcome = remote.run(&scant, "check 198.51.100.1 198.51.100.2 --json --max-wait 0");
    assert_eq!(
        (outcome.code, scores(&outcome)),
        (Some(6), json!([90])),
        "what was paid for is printed"
    );

    let Remote { program, server } = remote;
    let gone = server.address;
    drop(server);
    assert_eq!(run_at(&program, gone, &free, "check 198.51.100.1").code, Some(7));
}

#[tokio::test]
async fn a_file_of_reports_is_uploaded_and_its_bad_rows_are_named() {
    let remote = Remote::start("").await;
    remote.program.write("reports.csv", "IP;Categories\n203.0.113.7;SSH\n203.0.113.8;nonsense\n");
    let outcome = remote.run(&remote.key("enterprise").await, "report --file reports.csv");
    assert_eq!(outcome.code, Some(4));
    assert!(
        outcome
            .stdout
            .starts_with("Stored 1 report and rejected 1 row.\n  row 3: categories: 'nonsense'"),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn the_blacklist_prints_for_people_scripts_and_firewalls() {
    let remote = Remote::start("").await;
    let key = remote.key("contributor").await;
    assert!(
        remote
            .run(&key, "blacklist")
            .success()
            .starts_with("ADDRESS       SCORE  LAST REPORTED\n198.51.100.1  90 ")
    );
    assert_eq!(
        remote.run(&key, "blacklist --format txt --source all").success(),
        "192.0.2.0/24\n198.51.100.1\n198.51.100.2\n"
    );
    assert_eq!(remote.run(&key, "blacklist --format txt --confidence 91").success(), "");
    assert_eq!(remote.run(&key, "blacklist --format txt --family ipv6").success(), "");
    let file = remote.run(&key, "blacklist --format nginx --family ipv4 --limit 1");
    assert!(file.success().ends_with("  198.51.100.1 1;\n}\n# End of the list\n"), "{file:?}");
    assert!(file.stderr.contains("the worst 1 of 2 entries"), "{file:?}");

    let cut = remote.run(&key, "blacklist --json --limit 1");
    assert_eq!(
        serde_json::from_str::<Value>(&cut.success()).unwrap()["data"][0]["ip"],
        "198.51.100.1"
    );
    assert!(cut.stderr.contains("the worst 1 of 2 entries"), "{cut:?}");
}

#[tokio::test]
async fn a_short_retry_after_is_waited_out_and_a_long_one_is_not() {
    let program = Program::new().await;
    let (address, server) = scripted(&[
        "503 Busy\r\nRetry-After: 1\r\n\r\n",
        "429 Slow down\r\nRetry-After: 0\r\n\r\n",
        "200 OK\r\n\r\n{\"meta\": {}, \"data\": {\"abuseConfidencePercentage\": 5}}",
        "429 Slow down\r\nRetry-After: 7200\r\n\r\n",
    ]);
    assert_eq!(scores(&run_at(&program, address, "key", "check 192.0.2.1 --json")), json!([5]));
    let outcome = run_at(&program, address, "key", "check 192.0.2.1");
    assert!(outcome.code == Some(6) && outcome.stderr.contains("a wait of 2 hours"), "{outcome:?}");
    server.join().unwrap();
}

#[tokio::test]
async fn half_a_list_or_a_strangers_page_is_never_printed() {
    let program = Program::new().await;
    let (address, server) = scripted(&[
        "200 OK\r\nX-Total-Count: 2\r\nTransfer-Encoding: chunked\r\n\r\na\r\n192.0.2.1\n\r\n",
        "200 OK\r\n\r\n<html>Please sign in to the network</html>",
    ]);
    for code in [7, 1] {
        let outcome = run_at(&program, address, "key", "blacklist --format txt");
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(code), ""));
    }
    server.join().unwrap();
}

#[tokio::test]
async fn bash_completes_a_command() {
    let program = Program::new().await;
    program.write("completions", program.ok("completions bash"));
    let script = "source completions; COMP_WORDS=(repute bla); COMP_CWORD=1; _repute repute bla repute; echo ${COMPREPLY[@]}";
    let mut bash = std::process::Command::new("bash");
    assert_eq!(
        Outcome::of(bash.args(["-c", script]).current_dir(program.database.folder())).success(),
        "blacklist\n"
    );
}
