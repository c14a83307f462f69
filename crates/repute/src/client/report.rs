//! `repute report`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use repute_core::CategorySet;
use repute_formats::DateOrder;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::exit::Exit;
use super::field;
use super::remote::{Envelope, Remote, Service};
use crate::output::{counted, printable};
use crate::{input, output};

#[derive(Args)]
pub(crate) struct Report {
    #[arg(value_name = "ADDRESS", required_unless_present = "file")]
    addresses: Vec<String>,
    /// Ids or names, such as 18,22 or ssh
    #[arg(long, short, alias = "category", required_unless_present = "file")]
    categories: Option<CategorySet>,
    /// What happened; only you and the service's operator see it
    #[arg(long, short = 'm')]
    comment: Option<String>,
    /// When it happened, if not just now
    #[arg(long, value_name = "TIME")]
    timestamp: Option<String>,
    /// A CSV file of reports instead, or - for standard input; needs the enterprise or honeypot role
    #[arg(long, short, conflicts_with_all = ["addresses", "categories", "comment", "timestamp"])]
    file: Option<PathBuf>,
    /// How to read a date such as 03/04/2026 in the file: day-first or month-first
    #[arg(long, value_name = "ORDER", requires = "file")]
    dates: Option<DateOrder>,
    #[command(flatten)]
    service: Service,
}

#[derive(Serialize, Deserialize)]
struct Uploaded {
    accepted: usize,
    rejected: Vec<Value>,
}

impl Report {
    pub(super) async fn run(self) -> Result<Exit> {
        let remote = Remote::new(&self.service)?;
        let all_taken = match &self.file {
            Some(file) => self.upload(&remote, file).await?,
            None => self.report_each(&remote).await?,
        };
        Ok(if all_taken { Exit::Done } else { Exit::BadInput })
    }

    async fn report_each(&self, remote: &Remote<'_>) -> Result<bool> {
        let (mut stored, mut invalid, mut failure) =
            (Vec::<Envelope<Value>>::new(), Vec::new(), None);
        for address in &self.addresses {
            let report = json!({"ip": address, "categories": self.categories, "comment": self.comment, "timestamp": self.timestamp});
            match remote.call(remote.post("report", &[]).json(&report)).await {
                Ok(answer) => stored.push(answer),
                Err(refusal) if refusal.exit == Exit::BadInput => {
                    eprintln!("skipped: {refusal}");
                    invalid.push(json!({"input": address, "message": refusal.message}));
                }
                Err(refusal) => {
                    failure = Some(refusal);
                    break;
                }
            }
        }

        if self.service.json && (failure.is_none() || !stored.is_empty()) {
            output::line(
                json!({"results": Vec::from_iter(stored.iter().map(|answer| &answer.data)), "invalid": invalid}),
            )?;
        } else if !stored.is_empty() {
            let rows = stored.into_iter().map(|Envelope { meta, data }| {
                [
                    field(&data, "ip"),
                    field(&data, "abuseConfidencePercentage"),
                    field(&data, "reportId"),
                    meta.message,
                ]
            });
            output::table(["ADDRESS", "SCORE", "REPORT", "NOTE"], rows)?;
        }
        failure.map_or(Ok(invalid.is_empty()), |refusal| Err(refusal.into()))
    }

    async fn upload(&self, remote: &Remote<'_>, file: &Path) -> Result<bool> {
        let table = input::read(file).with_context(|| file.display().to_string())?;
        let query = Vec::from_iter(self.dates.map(|order| ("dates", order.to_string())));
        let request =
            remote.post("bulk-report", &query).header("Content-Type", "text/csv").body(table);
        let uploaded: Uploaded = remote.call(request).await?.data;

        if self.service.json {
            output::line(serde_json::to_string(&uploaded)?)?;
        } else {
            let (accepted, rejected) = (
                counted(uploaded.accepted, "report", "reports"),
                counted(uploaded.rejected.len(), "row", "rows"),
            );
            output::line(format_args!("Stored {accepted} and rejected {rejected}."))?;
            for row in &uploaded.rejected {
                output::line(printable(&format!(
                    "  row {}: {}",
                    field(row, "row"),
                    field(row, "message")
                )))?;
            }
        }
        Ok(uploaded.rejected.is_empty())
    }
}
