//! Finds out when the server goes away, and when it is back.

use std::pin::pin;
use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::{Line, PostgresSettings, Reach};

const BEAT: Duration = Duration::from_millis(250);

pub(super) struct Pulse {
    pub(super) options: PgConnectOptions,
    pub(super) settings: PostgresSettings,
    pub(super) publisher: watch::Sender<Reach>,
}

impl Pulse {
    pub(super) async fn keep_taking(self, mut connection: PgConnection) {
        loop {
            let cause = self.until_failure(connection).await;
            if let Ok(line) = self.publisher.send_replace(Err(cause)) {
                line.sever();
            }
            connection = self.reconnect().await;
            let _ = self.publisher.send_replace(Ok(Line::new(&self.options, &self.settings)));
        }
    }

    /// A ping takes no lock and reads no table, so a server that is merely busy answers it.
    async fn until_failure(&self, mut connection: PgConnection) -> String {
        loop {
            sleep(BEAT).await;
            if let Err(cause) = self.in_time(connection.ping()).await {
                return cause;
            }
            if self.publisher.borrow().as_ref().is_ok_and(|line| line.cut.is_cancelled()) {
                return "a statement was never answered".into();
            }
        }
    }

    async fn reconnect(&self) -> PgConnection {
        loop {
            match self.in_time(self.options.connect()).await {
                Ok(connection) => return connection,
                Err(cause) => _ = self.publisher.send_replace(Err(cause)),
            }
            sleep(2 * BEAT).await;
        }
    }

    /// Counts beats instead of time, so that a pause of this process is not blamed on the server.
    async fn in_time<T>(&self, work: impl Future<Output = sqlx::Result<T>>) -> Result<T, String> {
        let mut work = pin!(work);
        for _ in 0..Duration::from(self.settings.timeout).as_millis() / BEAT.as_millis() {
            match timeout(BEAT, &mut work).await {
                Ok(Err(sqlx::Error::Io(error))) => return Err(error.to_string()),
                Ok(outcome) => return outcome.map_err(|error| error.to_string()),
                Err(_) => {}
            }
        }
        Err(format!("no answer within {}", self.settings.timeout))
    }
}
