//! `POST /report`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::{Address, CategorySet, ReportId};
use repute_engine::{Caller, Metered, Receipt};
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

/// Report an address
///
/// Costs one report. The answer comes once the report is on disk. A repeat within five minutes
/// joins the first report and gets its `reportId`.
#[utoipa::path(
    post, path = "/report", tag = "Report",
    request_body(content((ReportRequest = "application/json"), (ReportRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "The report is stored", body = Envelope<Reported>), (status = 429)),
)]
pub(super) async fn report(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<Reported> {
    let suspended = caller.member()?.account.terms.suspended;
    let draft = Fields::read(request, &api.settings).await?.draft(None)?;
    let report = api.engine.vet(&draft).map_err(BadInput::from)?;
    let (categories, echo) = (report.categories, report.comment.is_echo());

    let Metered { answer, allowance } = api.engine.report(&caller, report).await?;
    let reported = Reported {
        report_id: answer.id,
        ip: answer.check.address,
        ip_address: answer.check.address,
        categories,
        abuse_confidence_percentage: answer.check.assessment.score,
    };
    Ok(Reply::new(reported).saying(message(&answer, echo, suspended)).leaving(allowance))
}

/// One report.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, which Fields::draft reads more leniently")]
pub(super) struct ReportRequest {
    /// A public IPv4 or IPv6 address.
    #[schema(example = "203.0.113.7")]
    ip: String,
    /// Ids from `/categories`. A single id, or a string of ids or names with commas, is taken too.
    #[schema(min_items = 1, example = json!([18, 22]))]
    categories: Vec<u16>,
    /// Cut at 1,024 bytes. Mail addresses, passwords and tokens are removed.
    #[schema(example = "12 failed SSH logins")]
    comment: Option<String>,
    /// When it happened: up to 60 days ago, and in UTC unless it has a zone.
    #[schema(format = DateTime, example = json!(null))]
    timestamp: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reported {
    #[schema(value_type = i64)]
    report_id: ReportId,
    #[schema(value_type = String)]
    ip: Address,
    /// The same as `ip`.
    #[schema(value_type = String)]
    ip_address: Address,
    #[schema(value_type = Vec<u16>)]
    categories: CategorySet,
    /// The score with this report.
    #[schema(maximum = 100)]
    abuse_confidence_percentage: u8,
}

fn message(receipt: &Receipt, echo: bool, suspended: bool) -> String {
    if let Some(reason) = &receipt.check.protected_as {
        format!(
            "Report stored, but this address is protected ({reason}) and will not be listed. \
             You may be logging your proxy's address instead of your visitor's."
        )
    } else if suspended {
        "Report stored without weight, since the operator has suspended this account.".into()
    } else if echo {
        "Report stored without weight, since it only repeats this service's own score.".into()
    } else if receipt.merged {
        "Report merged with your earlier one on this address, and charged.".into()
    } else {
        "Report stored.".into()
    }
}
