//! `POST /bulk-report`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::account::Feature;
use repute_engine::{Caller, Error, Metered};
use repute_formats::{DateOrder, Row, RowError, read_reports};
use serde::Serialize;
use tokio::task::spawn_blocking;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::report::ReportRequest;
use super::{Answer, Reply};
use crate::input::{BadInput, Fields, Payload, Query, excerpt, json_items};
use crate::{Api, Context};

/// Report many addresses
///
/// Takes up to 10,000 reports and 16 MB: JSON, or CSV as the body or as an uploaded file. The
/// good rows are stored in one transaction, and each bad row is named. Needs Enterprise or
/// Honeypot, and costs one report for each good row. A call that the quota cannot cover stores
/// nothing.
#[utoipa::path(
    post, path = "/bulk-report", tag = "Report",
    params(("dates" = Option<String>, Query, description = "`day-first` or `month-first`, for dates such as 03/04/2026", pattern = "^(day|month)-first$")),
    request_body(content(
        (BulkReportRequest = "application/json"),
        (String = "text/csv", example = "IP,Categories,ReportDate,Comment\n203.0.113.7,\"18,22\",,Failed logins"),
        (Upload = "multipart/form-data"),
    )),
    responses((status = 200, description = "What was stored, and what was not", body = Envelope<BulkReported>), (status = 403), (status = 429)),
)]
pub(super) async fn bulk_report(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    request: Request,
) -> Answer<BulkReported> {
    caller.member_with(Feature::BulkReport)?;
    let (settings, dates) = (&api.settings, query.optional("dates")?);
    let payload = Payload::read(request, settings.most_bulk_report_bytes, settings.body_timeout)
        .await?
        .into_upload()
        .await?;

    let context = Api::clone(&api);
    let vetting = spawn_blocking(move || {
        rows(&context, &payload, dates).map(|rows| context.engine.vet_rows(rows))
    });
    let (reports, rejected) = vetting.await.map_err(Error::from)??;
    let rejected = Vec::from_iter(rejected.into_iter().map(Rejected::from));
    let Metered { answer: accepted, allowance } = api.engine.report_all(&caller, reports).await?;
    let message = format!("Stored {accepted} of {} reports.", accepted + rejected.len());
    Ok(Reply::new(BulkReported { accepted, rejected }).saying(message).leaving(allowance))
}

fn rows(api: &Context, payload: &Payload, dates: Option<DateOrder>) -> Result<Vec<Row>, BadInput> {
    let most = api.settings.most_bulk_reports;
    let Some(json) = payload.json() else {
        return read_reports(&payload.bytes, most, dates).map_err(BadInput::body);
    };
    let items = (1..).zip(json_items(&json, "reports", most)?);
    Ok(items.map(|(number, item)| json_row(api, number, item, dates)).collect())
}

fn json_row(api: &Context, number: usize, item: &str, dates: Option<DateOrder>) -> Row {
    // A row may be as large as a single report's body.
    let most_bytes = api.settings.most_body_bytes;
    let fields = if item.len() > most_bytes {
        Err(BadInput::TooLarge { most_bytes })
    } else {
        Fields::from_json(item)
    };
    let address = fields.as_ref().ok().and_then(|fields| fields.text("ip").ok()?);
    let input = excerpt(address.as_deref().unwrap_or(item));
    let draft = fields.and_then(|fields| fields.draft(dates));
    Row { number, input, report: draft.map_err(|bad| RowError::Item(bad.in_a_row())) }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, whose items are read one by one")]
struct BulkReportRequest {
    #[schema(min_items = 1, max_items = 10_000)]
    reports: Vec<ReportRequest>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the form, whose file may have any name")]
struct Upload {
    #[schema(format = Binary)]
    csv: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct BulkReported {
    accepted: usize,
    rejected: Vec<Rejected>,
}

#[derive(Serialize, ToSchema)]
struct Rejected {
    /// From 1: the place in `reports`, or the row as a spreadsheet shows it, header included.
    row: usize,
    /// The row's address, as written.
    input: String,
    message: String,
}

impl From<repute_engine::Rejected> for Rejected {
    fn from(repute_engine::Rejected { row, input, cause }: repute_engine::Rejected) -> Self {
        Self { row, input, message: cause.to_string() }
    }
}
