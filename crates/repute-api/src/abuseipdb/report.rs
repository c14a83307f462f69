//! `POST /report`, `POST /bulk-report` and `DELETE /clear-address`.

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use repute_core::Withdrawal;
use repute_core::account::Feature;
use repute_core::report::DraftError;
use repute_engine::{Caller, Error, Rejected};
use repute_formats::{RowError, read_reports};
use serde::Serialize;
use serde_json::json;
use tokio::task::spawn_blocking;

use super::failure::refusal;
use super::{Answer, reply};
use crate::Api;
use crate::input::{BadInput, Fields, Payload, Query};

pub(super) async fn report(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    request: Request,
) -> Answer {
    let draft = fields(&api, &query, request).await?.draft(None)?;
    let report = match api.engine.vet(&draft) {
        // It is a valid address, so the fixed sentence would mislead.
        Err(cause @ DraftError::NotRoutable(_)) => {
            let detail = BadInput::from(cause).to_string();
            return Ok(refusal(StatusCode::UNPROCESSABLE_ENTITY, detail, Some("ip")));
        }
        report => report.map_err(BadInput::from)?,
    };
    let check = api.engine.report(&caller, report).await?.answer.check;
    reply(json!({"ipAddress": check.address, "abuseConfidenceScore": check.assessment.score}))
}

pub(super) async fn clear_address(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    request: Request,
) -> Answer {
    let address = fields(&api, &query, request).await?.required("ipAddress", str::parse)?;
    let withdrawn = api.engine.withdraw(&caller, Withdrawal::Address(address)).await?;
    reply(json!({"numReportsDeleted": withdrawn.reports}))
}

/// Clients put the parameters in a form, in JSON or in the query.
async fn fields(api: &Api, query: &Query, request: Request) -> Result<Fields, BadInput> {
    Ok(Fields::read(request, &api.settings).await?.or_from(query))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invalid {
    error: String,
    input: String,
    row_number: usize,
}

impl From<Rejected> for Invalid {
    /// Two causes have fixed words. The others speak for themselves.
    fn from(Rejected { row, input, cause }: Rejected) -> Self {
        let error = match cause {
            RowError::Address(_) | RowError::Refused(DraftError::NotRoutable(_)) => {
                "Invalid IP".into()
            }
            RowError::Categories(_) => "Invalid Category".into(),
            cause => cause.to_string(),
        };
        Self { error, input, row_number: row }
    }
}

pub(super) async fn bulk_report(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer {
    caller.member_with(Feature::BulkReport)?;
    let settings = &api.settings;
    let payload = Payload::read(request, settings.most_bulk_report_bytes, settings.body_timeout);
    let (file, context) = (payload.await?.into_upload().await?, Api::clone(&api));

    let vetting = spawn_blocking(move || {
        let rows = read_reports(&file.bytes, context.settings.most_bulk_reports, None);
        rows.map(|rows| context.engine.vet_rows(rows))
    });
    let (reports, rejected) =
        vetting.await.map_err(Error::from)?.map_err(|cause| BadInput::invalid("csv", cause))?;
    let invalid = Vec::from_iter(rejected.into_iter().map(Invalid::from));
    let saved = api.engine.report_all(&caller, reports).await?.answer;
    reply(json!({"savedReports": saved, "invalidReports": invalid}))
}
