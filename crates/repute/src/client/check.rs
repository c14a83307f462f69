//! `repute check`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use repute_core::Address;
use repute_formats::{address_cells, decode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::exit::{Exit, Refusal};
use super::field;
use super::remote::{Remote, Service};
use crate::{input, output};

/// What a service takes in one call, unless its operator has lowered that.
const BULK: usize = 1_000;

#[derive(Args)]
pub(crate) struct Check {
    /// Without any, or with -, they are read from standard input
    #[arg(value_name = "ADDRESS")]
    addresses: Vec<String>,
    /// A file with one address a line, or a table with a column of them
    #[arg(long, short)]
    file: Option<PathBuf>,
    /// Exit with 3 if any address scores this or more
    #[arg(long, value_name = "SCORE", value_parser = clap::value_parser!(u8).range(..=100))]
    fail_at: Option<u8>,
    #[command(flatten)]
    service: Service,
}

#[derive(Deserialize)]
struct Bulk {
    results: Vec<Value>,
}

impl Check {
    pub(super) async fn run(self) -> Result<Exit> {
        let (mut addresses, mut invalid) = (Vec::<Address>::new(), Vec::new());
        for input in self.inputs()? {
            match input.parse() {
                Ok(address) => addresses.push(address),
                Err(cause) => {
                    eprintln!("skipped: {cause}");
                    invalid.push(json!({"input": input, "message": cause.to_string()}));
                }
            }
        }

        // What has been paid for is printed even if the quota ends half-way.
        let mut results = Vec::new();
        let outcome = ask(&Remote::new(&self.service)?, &addresses, &mut results).await;
        if self.service.json && (outcome.is_ok() || !results.is_empty()) {
            output::line(json!({"results": results, "invalid": invalid}))?;
        } else if !results.is_empty() {
            print(&results)?;
        }
        outcome?;

        let worst = results
            .iter()
            .filter_map(|check| check.get("abuseConfidencePercentage")?.as_u64())
            .max();
        Ok(match worst.zip(self.fail_at) {
            Some((worst, threshold)) if worst >= threshold.into() => Exit::Listed,
            _ if !invalid.is_empty() => Exit::BadInput,
            _ => Exit::Done,
        })
    }

    fn inputs(&self) -> Result<Vec<String>> {
        let (dashes, mut inputs): (Vec<_>, Vec<_>) =
            self.addresses.iter().cloned().partition(|input| input == "-");
        let reads_input = !dashes.is_empty() || inputs.is_empty() && self.file.is_none();
        if reads_input && io::stdin().is_terminal() {
            eprintln!("Type one address a line, and end with Ctrl-D.");
        }
        for path in self.file.iter().cloned().chain(reads_input.then(|| "-".into())) {
            let bytes = input::read(&path).with_context(|| path.display().to_string())?;
            inputs.extend(address_cells(&decode(&bytes)));
        }
        // An export that failed must not read as clean.
        if inputs.is_empty() {
            return Err(Refusal {
                exit: Exit::BadInput,
                message: "the input has no address".into(),
            }
            .into());
        }
        Ok(inputs)
    }
}

async fn ask(
    remote: &Remote<'_>,
    addresses: &[Address],
    results: &mut Vec<Value>,
) -> Result<(), Refusal> {
    let mut in_bulk = remote.has_key() && addresses.len() > 1;
    for batch in addresses.chunks(BULK) {
        if in_bulk {
            match remote
                .call::<Bulk>(remote.post("bulk-check", &[]).json(&json!({"ips": batch})))
                .await
            {
                Ok(answer) => {
                    results.extend(answer.data.results);
                    continue;
                }
                // The role, the service's limit or what is left of the quota may allow single checks.
                Err(refusal)
                    if matches!(refusal.exit, Exit::Denied | Exit::BadInput | Exit::OverQuota) =>
                {
                    in_bulk = false
                }
                Err(refusal) => return Err(refusal),
            }
        }
        let path = if remote.has_key() { "check" } else { "check-public" };
        for address in batch {
            results.push(remote.call(remote.get(path, &[("ip", address.to_string())])).await?.data);
        }
    }
    Ok(())
}

fn print(results: &[Value]) -> io::Result<()> {
    let rows = results.iter().map(|check| {
        let note = match (check.get("whitelistReason"), field(check, "listedBy")) {
            (Some(reason), _) => format!("protected: {}", super::cell(reason)),
            (None, sources) if sources != "-" => format!("listed by {sources}"),
            _ => check
                .get("network")
                .map(|it| {
                    format!(
                        "{} hosts of {} reported",
                        field(it, "reportedHosts"),
                        field(it, "range")
                    )
                })
                .unwrap_or_default(),
        };
        let [ip, score, reports, last, categories, country, isp] = [
            "ip",
            "abuseConfidencePercentage",
            "totalReports",
            "lastReportedAt",
            "categories",
            "countryCode",
            "isp",
        ]
        .map(|name| field(check, name));
        [ip, score, reports, last, categories, country, isp, note]
    });
    output::table(
        [
            "ADDRESS",
            "SCORE",
            "REPORTS",
            "LAST REPORTED",
            "CATEGORIES",
            "COUNTRY",
            "PROVIDER",
            "NOTE",
        ],
        rows,
    )
}
