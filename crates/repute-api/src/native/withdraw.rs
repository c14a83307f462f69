//! `POST /withdraw`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::report::Report;
use repute_core::{KeyId, Withdrawal};
use repute_engine::Caller;
use repute_formats::parse_date;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

/// Withdraw reports
///
/// Takes back one of your account's reports, all of them on one address, or all that this key has
/// sent since a time. Scores and lists are then as if they had never been made. Costs nothing.
#[utoipa::path(
    post, path = "/withdraw", tag = "Report",
    request_body(content((WithdrawRequest = "application/json"), (WithdrawRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "The withdrawal is stored", body = Envelope<Withdrawn>)),
)]
pub(super) async fn withdraw(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<Withdrawn> {
    let key = caller.member()?.key.as_ref().map_or(Report::FROM_THE_WEBSITE, |key| key.id);
    let what = read_withdrawal(&Fields::read(request, &api.settings).await?, key)?;

    let done = api.engine.withdraw(&caller, what).await?;
    let message = match (done.reports, done.pending) {
        (0, _) => "You have no such reports.",
        (_, true) => "The reports are being withdrawn.",
        (_, false) => "Withdrawn.",
    };
    Ok(Reply::new(Withdrawn { withdrawn: done.reports, pending: done.pending }).saying(message))
}

fn read_withdrawal(fields: &Fields, key: KeyId) -> Result<Withdrawal, BadInput> {
    match (
        fields.optional("reportId", str::parse)?,
        fields.optional("ip", str::parse)?,
        fields.optional("since", |text| parse_date(text, None))?,
    ) {
        (Some(id), None, None) => Ok(Withdrawal::Report(id)),
        (None, Some(address), None) => Ok(Withdrawal::Address(address)),
        (None, None, Some(since)) => Ok(Withdrawal::Sent { key, since }),
        _ => Err(BadInput::body("exactly one of 'reportId', 'ip' and 'since' is expected")),
    }
}

/// Exactly one of these.
#[derive(ToSchema)]
#[schema(rename_all = "camelCase", example = json!({"ip": "203.0.113.7"}))]
#[expect(dead_code, reason = "it describes the body, which read_withdrawal reads more leniently")]
struct WithdrawRequest {
    /// As `/report` gave it.
    report_id: Option<i64>,
    /// All of your account's reports on this address.
    ip: Option<String>,
    /// All that arrived with this key from then on. In UTC unless it has a zone.
    #[schema(format = DateTime)]
    since: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Withdrawn {
    /// How many reports there were.
    withdrawn: u64,
    /// Whether some are still being removed, in the background.
    pending: bool,
}
