//! The real server, in this process, on a fresh database and a stopped clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use repute::server::Server;
use repute::settings::{Layers, Settings};
use repute_core::account::{Role, Terms};
use repute_core::protected::ProtectedRange;
use repute_core::report::Report;
use repute_core::source::Claim;
use repute_core::testing::{network, time};
use repute_core::{CategorySet, Name, Period, ReportId};
use repute_engine::{Admin, Clock, TermsChange, Verifier};
use repute_store::testing::TestDatabase;
use serde_json::json;

use super::Client;

pub(crate) struct App {
    pub(crate) server: Server,
    /// Starts at 2026-06-01T12:00:00Z.
    pub(crate) clock: Clock,
    pub(crate) database: Arc<TestDatabase>,
    settings: Settings,
}

impl App {
    pub(crate) async fn start() -> Self {
        Self::start_with(&[]).await
    }

    /// Takes settings as `--set` does. Loopback is a trusted proxy, and the geo data puts
    /// 192.0.2.0/24 in DE, 198.51.100.0/24 in US, 203.0.113.0/24 in NL and 2001:db8::/32 in JP.
    pub(crate) async fn start_with(flags: &[(&str, &str)]) -> Self {
        Self::loading(flags).await.started().await
    }

    /// A server that listens, and has not loaded its database.
    pub(crate) async fn loading(flags: &[(&str, &str)]) -> Self {
        let database = Arc::new(TestDatabase::create().await);
        let geo = database.folder().join("places.mmdb");
        let place = |range, country, asn: u32| {
            let isp = format!("Example Net {country}");
            let record = json!({"country": {"iso_code": country}, "autonomous_system_number": asn, "autonomous_system_organization": isp});
            (network(range), record)
        };
        let places = [
            place("192.0.2.0/24", "DE", 64496),
            place("198.51.100.0/24", "US", 64497),
            place("203.0.113.0/24", "NL", 64500),
            place("2001:db8::/32", "JP", 64501),
        ];
        repute_net::testing::write_mmdb(&geo, &places);

        let (argument, folder) = (database.argument(), database.folder().display().to_string());
        let usual = [
            ("database", argument.as_str()),
            ("data_folder", &folder),
            ("geo.paths", &folder),
            ("listen", "127.0.0.1:0"),
            ("trusted_proxies", "127.0.0.1"),
            ("reports.timeout", "2m"),
            ("postgres.timeout", "2m"),
            ("postgres.idle_transaction", "2m"),
        ];
        let flags = usual
            .iter()
            .chain(flags)
            .map(|(key, value)| (key.to_string(), value.to_string()))
            .collect();
        let settings = Layers { flags, ..Layers::default() }.load(drop).unwrap();
        Self::listen(database, Clock::stopped_at(time("2026-06-01T12:00:00Z")), settings).await
    }

    async fn listen(database: Arc<TestDatabase>, clock: Clock, settings: Settings) -> Self {
        let server = Server::listen(&settings, clock.clone()).await.unwrap();
        Self { server, clock, database, settings }
    }

    pub(crate) async fn started(self) -> Self {
        self.server.engine.start().await.unwrap();
        self
    }

    /// Stops cleanly and starts on another port, with the settings as `change` leaves them.
    pub(crate) async fn restart(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        self.server.stop().await.unwrap();
        change(&mut self.settings);
        Self::listen(self.database, self.clock, self.settings).await.started().await
    }

    /// A second server on the same database and clock.
    pub(crate) async fn another_node(&self) -> Self {
        let database = Arc::clone(&self.database);
        Self::listen(database, self.clock.clone(), self.settings.clone()).await.started().await
    }

    /// Follow its changes with [`App::settle`].
    pub(crate) fn admin(&self) -> Admin {
        self.server.engine.admin()
    }

    /// Finishes the jobs that are due, and brings memory up to date with the database.
    pub(crate) async fn settle(&self) {
        self.server.engine.finish_due_jobs().await.unwrap();
        self.server.engine.catch_up().await.unwrap();
    }

    pub(crate) fn anonymous(&self) -> Client {
        Client::new(self.server.address)
    }

    /// A key of a new account that the operator made.
    pub(crate) async fn member(&self, role: Role) -> Client {
        self.member_on(Terms::new(role)).await
    }

    pub(crate) async fn member_on(&self, terms: Terms) -> Client {
        static ACCOUNTS: AtomicU32 = AtomicU32::new(0);
        let email = format!("member{}@example.org", ACCOUNTS.fetch_add(1, Ordering::Relaxed));
        let mut client = self.anonymous();
        client.email =
            Some(self.admin().add_account(&email.parse().unwrap(), terms).await.unwrap().email);
        self.another_key(&client).await
    }

    pub(crate) async fn another_key(&self, member: &Client) -> Client {
        let (_, key) = self.admin().create_key(member.email(), &Name::default()).await.unwrap();
        self.server.engine.catch_up().await.unwrap();
        member.with_key(key.expose())
    }

    pub(crate) async fn change(&self, member: &Client, change: TermsChange) {
        self.admin().change_account(member.email(), change).await.unwrap();
        self.settle().await;
    }

    /// Has that many new accounts of established standing report an address for SSH.
    pub(crate) async fn accuse(&self, address: &str, accounts: usize) {
        for _ in 0..accounts {
            self.member(Role::Free).await.report(address).await.data();
        }
    }

    /// Protects an address or a range as "Our office".
    pub(crate) async fn protect(&self, range: &str) {
        let range = ProtectedRange { range: network(range), reason: "Our office".parse().unwrap() };
        self.admin().protect(&range).await.unwrap();
        self.settle().await;
    }

    /// What `repute verify` finds, with or without `--repair`.
    pub(crate) async fn differences(&self, repair: bool) -> Vec<String> {
        let (store, mut found) = (self.database.open().await, Vec::new());
        let verifier = Verifier {
            store: &store,
            clock: self.clock.clone(),
            repair,
            on_difference: &mut |difference| found.push(difference.to_string()),
            on_progress: &|_| {},
        };
        verifier.run().await.unwrap();
        store.close().await;
        found
    }

    /// Every report in the database, by id.
    pub(crate) async fn stored_reports(&self) -> Vec<Report> {
        let store = self.database.open().await;
        let reports = store.read().await.unwrap().reports_after(ReportId(0), 100_000).await;
        store.close().await;
        reports.unwrap()
    }

    /// Imports addresses or ranges with their confidence, as port scans, for 14 days.
    pub(crate) async fn import(&self, source: &str, entries: &[(&str, u8)]) {
        let claim = |confidence| Claim {
            confidence,
            categories: CategorySet::of(&[14]),
            seen_at: self.clock.now(),
        };
        let mut entries = Vec::from_iter(
            entries.iter().map(|(range, confidence)| (network(range), claim(*confidence))),
        );
        entries.sort_by_key(|(range, _)| *range);
        self.admin()
            .import(&source.parse().unwrap(), None, &entries, Period::days(14), drop)
            .await
            .unwrap();
        self.settle().await;
    }
}
