//! How a connection is made, and what it asks of the server.

use std::io::ErrorKind;

use repute_core::is_this_machine;
use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::PostgresSettings;
use crate::pools::{CACHED_STATEMENTS, PATIENCE};
use crate::{Result, StoreError};

pub(crate) fn of(url: &str) -> Result<PgConnectOptions> {
    let options = url.parse::<PgConnectOptions>()?;
    let mode = tls_mode(url, &options, |variable| std::env::var_os(variable).is_some());
    Ok(options
        .ssl_mode(mode)
        .application_name("repute")
        .statement_cache_capacity(CACHED_STATEMENTS)
        .disable_statement_logging())
}

/// Left to itself the driver takes any certificate, or none, even when it is given a CA.
fn tls_mode(url: &str, options: &PgConnectOptions, is_set: impl Fn(&str) -> bool) -> PgSslMode {
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let is_given = |names: &[&str], variable| {
        let mut given = query.split('&').filter_map(|pair| pair.split_once('='));
        is_set(variable) || given.any(|(name, _)| names.contains(&name))
    };
    let has_mode = is_given(&["sslmode", "ssl-mode"], "PGSSLMODE");
    let has_ca = is_given(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");

    let is_loopback = is_this_machine(options.get_host()) && !is_given(&["hostaddr"], "PGHOSTADDR");
    match options.get_ssl_mode() {
        // As libpq does.
        PgSslMode::Require if has_ca => PgSslMode::VerifyCa,
        mode if has_mode || is_socket(options) || is_loopback && !has_ca => mode,
        _ => PgSslMode::VerifyFull,
    }
}

/// Whether others on the way could read or divert the connection.
pub(crate) fn is_exposed(options: &PgConnectOptions) -> bool {
    let is_verified = matches!(options.get_ssl_mode(), PgSslMode::VerifyCa | PgSslMode::VerifyFull);
    !is_verified && !is_socket(options) && !is_this_machine(options.get_host())
}

fn is_socket(options: &PgConnectOptions) -> bool {
    options.get_socket().is_some() || options.get_host().starts_with('/')
}

/// Tells a refused certificate from a server that is away.
pub(super) fn explain(error: sqlx::Error) -> StoreError {
    match error {
        sqlx::Error::Tls(cause) => StoreError::Untrusted(cause.to_string()),
        sqlx::Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => {
            StoreError::Untrusted(cause.to_string())
        }
        error => error.into(),
    }
}

/// Run on each new connection.
pub(super) fn session(settings: &PostgresSettings) -> String {
    let (idle, patience) = (settings.idle_transaction.as_seconds(), PATIENCE.as_secs());
    format!(
        "-- A plan that was cached while a table was small would go on scanning it as it grows.
         SET plan_cache_mode = force_custom_plan;
         SET default_transaction_isolation = 'read committed';
         SELECT set_config('synchronous_commit', 'on', false)
             WHERE current_setting('synchronous_commit') = 'off';
         SET lock_timeout = '{patience}s';
         -- A node that freezes or is cut off loses its locks, and then its connections.
         SET idle_in_transaction_session_timeout = '{idle}s';
         SET tcp_user_timeout = '{patience}s';
         SET tcp_keepalives_idle = 10;
         SET tcp_keepalives_interval = 5"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_another_machine_is_verified_unless_the_url_says_otherwise() {
        for (rest, expected) in [
            ("db.example/repute", "VerifyFull"),
            ("192.0.2.1/repute?sslmod=disable", "VerifyFull"),
            ("localhost/repute?host=db.example", "VerifyFull"),
            ("localhost/repute?hostaddr=192.0.2.1", "VerifyFull"),
            ("localhost/repute?sslrootcert=ca.pem", "VerifyFull"),
            ("db.example/repute?sslmode=require&sslrootcert=ca.pem", "VerifyCa"),
            ("db.example/repute?sslmode=require", "Require"),
            ("db.example/repute?sslmode=disable", "Disable"),
            ("localhost/repute", "Prefer"),
            ("127.0.0.1/repute", "Prefer"),
            ("[::1]/repute", "Prefer"),
            ("db.example/repute?host=/run/postgresql", "Prefer"),
        ] {
            let url = format!("postgres://repute@{rest}");
            let mode = tls_mode(&url, &url.parse().unwrap(), |_| false);
            assert_eq!(format!("{mode:?}"), expected, "{url}");
        }
    }

    #[test]
    fn only_an_unverified_connection_to_another_machine_is_exposed() {
        let is_exposed = |rest| is_exposed(&format!("postgres://{rest}").parse().unwrap());
        assert!(
            is_exposed("db.example?sslmode=require") && is_exposed("192.0.2.1?sslmode=disable")
        );
        let safe = ["db.example?sslmode=verify-full", "[::1]", "db.example?host=/run/postgresql"];
        assert!(!safe.into_iter().any(is_exposed));
    }
}
