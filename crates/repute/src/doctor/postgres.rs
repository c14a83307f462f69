//! What Repute needs of a PostgreSQL server.

use repute_core::{Period, Timestamp};
use repute_store::{PostgresServer, PostgresSettings};

use super::Finding;

const OLDEST_VERSION: u32 = 13;
const MOST_SKEW: Period = Period::seconds(5);

pub(super) fn judge(
    server: &PostgresServer,
    ours: &PostgresSettings,
    now: Timestamp,
) -> Vec<Finding> {
    let PostgresServer { major_version, user, free_connections, .. } = server;
    let skew = now.since(server.now).max(server.now.since(now));
    let mut findings = vec![if *major_version < OLDEST_VERSION {
        Finding::problem(
            format!("PostgreSQL {major_version} is too old"),
            format!("Upgrade it to {OLDEST_VERSION} or later."),
        )
    } else {
        Finding::fine(format!("PostgreSQL {major_version} admits the user {user}"))
    }];

    if server.is_exposed {
        findings.push(Finding::warning(
            "the server's certificate is not checked, so others on the way could read everything",
            "Give the URL sslmode=verify-full, and sslrootcert=FILE for an authority of your own.",
        ));
    }
    if server.is_read_only {
        findings.push(Finding::problem("it is read-only", "Name the primary, not a standby."));
    }
    if !server.is_durable {
        findings.push(Finding::problem(
            "a crash of its machine could lose reports that were acknowledged",
            "Turn its setting fsync on.",
        ));
    }
    if !server.may_create_tables {
        findings.push(Finding::problem(
            format!("{user} cannot create tables, as the first start and upgrades do"),
            format!("Make it the database's owner: ALTER DATABASE … OWNER TO {user}"),
        ));
    }
    if !server.foreign_tables.is_empty() {
        findings.push(Finding::warning(
            format!("{user} does not own the tables {}", server.foreign_tables.join(", ")),
            format!("If they are Repute's, upgrades need: ALTER TABLE … OWNER TO {user}"),
        ));
    }
    // For one more node, and a command beside it.
    if *free_connections < 2 * i64::from(ours.connections) {
        findings.push(Finding::warning(
            format!("it has room for only {free_connections} more connections"),
            "Raise its max_connections before you add a node.",
        ));
    }
    if skew > MOST_SKEW {
        findings.push(Finding::warning(
            format!("its clock and this machine's are {skew} apart"),
            "Keep all clocks right with NTP: nodes agree on lists only if they agree on the time.",
        ));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doctor::finding::Level;

    #[test]
    fn each_shortcoming_has_its_own_finding() {
        type Spoil = fn(&mut PostgresServer);
        let cases: [(Spoil, Level, &str); 8] = [
            (|server| server.major_version = 12, Level::Problem, "13 or later"),
            (|server| server.is_exposed = true, Level::Warning, "verify-full"),
            (|server| server.is_read_only = true, Level::Problem, "primary"),
            (|server| server.is_durable = false, Level::Problem, "fsync"),
            (|server| server.may_create_tables = false, Level::Problem, "ALTER DATABASE"),
            (|server| server.foreign_tables = vec!["jobs".into()], Level::Warning, "ALTER TABLE"),
            (|server| server.free_connections = 3, Level::Warning, "max_connections"),
            (|server| server.now = Timestamp::from_unix(60), Level::Warning, "NTP"),
        ];
        for (spoil, level, words) in cases {
            let mut server = PostgresServer {
                major_version: 13,
                user: "repute".into(),
                now: Timestamp::EPOCH,
                is_exposed: false,
                is_read_only: false,
                is_durable: true,
                may_create_tables: true,
                foreign_tables: Vec::new(),
                free_connections: 90,
            };
            spoil(&mut server);
            let mut findings = judge(&server, &PostgresSettings::default(), Timestamp::EPOCH);
            findings.retain(|finding| finding.level != Level::Fine);
            assert_eq!((findings.len(), findings[0].level), (1, level), "{findings:?}");
            assert!(findings[0].remedy.as_ref().unwrap().contains(words), "{findings:?}");
        }
    }
}
