use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::column;
use crate::harness::browser::Browser;
use crate::harness::program::{Outcome, Program, eventually, wait_for};

const KEY_FILE: &str = "repute-first-start.txt";

fn key_in(program: &Program, file: &str) -> String {
    let text = fs::read_to_string(program.path(file)).unwrap();
    text.split_once("REPUTE_KEY=").unwrap().1.lines().next().unwrap().into()
}

#[tokio::test]
async fn the_operators_key_goes_to_a_private_file_that_the_log_names() {
    let program = Program::new().await;
    let mut server = program.serve_with("--set log.level=debug --set log.requests=true").await;
    let key = key_in(&program, KEY_FILE);
    let details = server.anonymous().with_key(&key).get("/verify-key").await.data();
    assert_eq!(details["role"], "service_enterprise");
    server.process.stop("TERM").await;

    let named = &server.process.logged("made the account operator@localhost")[0]["file"];
    let file = fs::metadata(program.path(named.as_str().unwrap())).unwrap();
    assert_eq!(file.permissions().mode() & 0o777, 0o600);
    assert!(!server.process.output().contains(&key));
    for file in fs::read_dir(program.path(".")).unwrap().map(Result::unwrap) {
        let holds_key = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains(&key);
        assert_eq!(holds_key, file.file_name() == KEY_FILE, "{file:?}");
    }
    assert_eq!(column(&program.ok("account list"), "STANDING"), ["sensor"]);
}

#[tokio::test]
async fn the_first_link_and_then_the_command_set_the_operators_password() {
    let program = Program::new().await;
    let server = program.serve_with("--set log.requests=true").await;
    let first = fs::read_to_string(program.path(KEY_FILE)).unwrap();
    assert!(first.contains(&format!("http://{}/password?token=", server.address)));

    let mut browser = Browser::new(server.address, "192.0.2.1");
    browser.follow(&first, "the first password").await.assert_leads_to("/sign-in");
    let second =
        program.ok("account reset operator@localhost --set public_url=https://repute.example");
    assert!(second.starts_with("https://repute.example/password?token="));
    browser.follow(&second, "the second password").await.assert_leads_to("/sign-in");

    browser.sign_in("operator@localhost", "the second password").await;
    browser.read("/admin").await;
    assert!(!server.process.output().contains("token"));
}

#[tokio::test]
async fn the_log_names_the_file_that_an_invitation_went_to() {
    let program = Program::new().await;
    let link = program.ok("account invite guest@example.org --role contributor");
    let server = program.serve().await;
    let logged = async || server.process.logged("no mail server is set, so a mail").pop();
    let file = program.path(wait_for("the mail", logged).await["file"].as_str().unwrap());
    assert!(fs::read_to_string(&file).unwrap().contains(&link));
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn the_curl_lines_work_as_they_are_written() {
    let program = Program::new().await;
    let _server = program.serve().await;
    let text = fs::read_to_string(program.path(KEY_FILE)).unwrap();
    let lines = Vec::from_iter(text.lines().filter(|line| line.starts_with("  ")));
    let [_link, export, report, check, list] = lines[..] else { panic!("{text}") };
    let paste = |line: &str| {
        let mut shell = Command::new("sh");
        shell.env_clear().envs(std::env::var("PATH").map(|path| ("PATH", path)));
        shell.env("CURL_HOME", program.path(".")).env("HOME", program.path("."));
        Outcome::of(shell.args(["-c", &format!("{export}\n{line}")])).success()
    };

    assert!(paste(report).contains(r#""success":true"#));
    assert!(paste(check).contains(r#""totalReports":1"#));
    eventually("the address to be listed", async || paste(list) == "203.0.113.7\n").await;
}

#[tokio::test]
async fn a_second_start_makes_no_new_key() {
    let program = Program::new().await;
    program.serve().await.process.stop("TERM").await;
    let key = key_in(&program, KEY_FILE);
    fs::remove_file(program.path(KEY_FILE)).unwrap();

    let server = program.serve().await;
    server.anonymous().with_key(&key).get("/verify-key").await.data();
    assert!(!program.path(KEY_FILE).exists());
    assert_eq!(column(&program.ok("key list"), "ACCOUNT"), ["operator@localhost"]);
}

#[tokio::test]
async fn a_removed_operator_does_not_come_back() {
    let program = Program::new().await;
    program.serve().await.process.stop("TERM").await;
    program.ok("account remove operator@localhost");

    let _server = program.serve().await;
    assert!(column(&program.ok("account list"), "EMAIL").is_empty());
}

#[tokio::test]
async fn servers_that_start_together_make_one_key() {
    let program = Program::new().await;
    let (one, other) = tokio::join!(program.serve(), program.serve());

    let key = key_in(&program, KEY_FILE);
    for server in [one, other] {
        server.client(&key).await;
    }
    assert_eq!(column(&program.ok("key list"), "ID").len(), 1);
}

#[tokio::test]
async fn the_key_of_an_earlier_installation_is_not_overwritten() {
    let program = Program::new().await;
    program.write(KEY_FILE, "precious");
    let server = program.serve().await;

    assert_eq!(fs::read_to_string(program.path(KEY_FILE)).unwrap(), "precious");
    server.client(&key_in(&program, "repute-first-start-2.txt")).await;
}

#[tokio::test]
async fn a_key_that_cannot_be_saved_is_made_at_the_next_start() {
    let program = Program::new().await;
    program.write("a-file", "");
    let failed = program.run("serve --listen 127.0.0.1:0 --set data_folder=a-file/folder");
    failed.assert_refused("cannot save the operator's key in a-file/folder");

    program.serve().await.client(&key_in(&program, KEY_FILE)).await;
}
