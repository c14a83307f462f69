//! The real program, in a folder and on a database of its own, with an empty environment.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use repute_store::testing::TestDatabase;
use serde_json::Value;

use super::Client;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// Asks until the answer is `Some`.
pub(crate) async fn wait_for<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

pub(crate) async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    wait_for(what, async || holds().await.then_some(())).await;
}

pub(crate) struct Program {
    pub(crate) database: TestDatabase,
    /// All that the environment holds besides the database.
    pub(crate) variables: Vec<(&'static str, PathBuf)>,
}

impl Program {
    pub(crate) async fn new() -> Self {
        Self { database: TestDatabase::create().await, variables: Vec::new() }
    }

    /// A path in the working folder.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.database.folder().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// `arguments` are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_repute"));
        command.args(arguments.split_whitespace()).current_dir(self.database.folder());
        command.env_clear().env("REPUTE_DATABASE", self.database.argument()).stdin(Stdio::null());
        command.envs(self.variables.iter().cloned());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.run(arguments).success()
    }

    /// Adds an account with the arguments of `account add`, and returns a key of it.
    pub(crate) fn member(&self, email: &str, terms: &str) -> String {
        self.ok(&format!("account add {email} {terms}"));
        self.ok(&format!("key create {email}")).trim().into()
    }

    /// Starts a command, with both its outputs going to one file.
    pub(crate) fn spawn(&self, arguments: &str) -> Process {
        let file = tempfile::NamedTempFile::new().unwrap();
        let handle = || File::options().append(true).open(&file).unwrap();
        let child = self.command(arguments).stdout(handle()).stderr(handle()).spawn().unwrap();
        Process { child, file }
    }

    pub(crate) async fn serve(&self) -> Serving {
        self.serve_with("").await
    }

    /// Returns once the server is ready.
    pub(crate) async fn serve_with(&self, arguments: &str) -> Serving {
        let mut process =
            self.spawn(&format!("serve --listen 127.0.0.1:0 --set log.format=json {arguments}"));
        eventually("the server to be ready", async || {
            assert!(process.exit_status().is_none(), "the server ended: {}", process.output());
            !process.logged("ready").is_empty()
        })
        .await;
        let address = process.logged("listening")[0]["address"].as_str().unwrap().parse().unwrap();
        Serving { process, address }
    }
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub(crate) fn success(&self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout.clone()
    }

    /// Asserts an orderly failure with no result, whose message holds `words`.
    #[track_caller]
    pub(crate) fn assert_refused(&self, words: &str) {
        assert!(matches!(self.code, Some(1 | 2)) && self.stdout.is_empty(), "{self:?}");
        assert!(self.stderr.contains(words), "no {words:?} in {:?}", self.stderr);
    }
}

/// Dropping it is a `kill -9`.
pub(crate) struct Process {
    child: Child,
    file: tempfile::NamedTempFile,
}

impl Process {
    pub(crate) fn output(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    /// The lines of a JSON log whose message begins with these words.
    pub(crate) fn logged(&self, words: &str) -> Vec<Value> {
        let output = self.output();
        let lines = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["message"].as_str().unwrap().starts_with(words)).collect()
    }

    pub(crate) fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap()
    }

    /// Sends a signal such as `TERM`, and asserts that the process ends with success.
    pub(crate) async fn stop(&mut self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.child.id());
        Outcome::of(Command::new("sh").args(["-c", &kill])).success();
        let status = wait_for("the process to end", async || self.exit_status()).await;
        assert!(status.success(), "{status}: {}", self.output());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Serving {
    pub(crate) process: Process,
    pub(crate) address: SocketAddr,
}

impl Serving {
    pub(crate) fn anonymous(&self) -> Client {
        Client::new(self.address)
    }

    /// A caller with this key, once the server knows it.
    pub(crate) async fn client(&self, key: &str) -> Client {
        let client = self.anonymous().with_key(key);
        eventually("the key to work", async || client.get("/verify-key").await.status == 200).await;
        client
    }
}
