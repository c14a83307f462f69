//! `POST /bulk-check`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::Address;
use repute_core::account::Feature;
use repute_engine::{Caller, Metered};
use repute_formats::{address_cells, decode};
use serde::Serialize;
use utoipa::ToSchema;

use super::check::FullCheck;
use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Payload, Query, excerpt, json_items, within_limit};

/// Check many addresses
///
/// Takes up to 1,000, as JSON or as text with one a line. Needs Professional or higher, and
/// costs one check for each valid address. A call that the quota cannot cover costs nothing.
#[utoipa::path(
    post, path = "/bulk-check", tag = "Check",
    params(("verbose" = Option<bool>, Query, description = "Adds `confidenceBreakdown`")),
    request_body(content((BulkCheckRequest = "application/json"), (String = "text/plain", example = "203.0.113.7\n2001:db8::1"))),
    responses((status = 200, description = "A check for each valid address", body = Envelope<BulkChecked>), (status = 403), (status = 429)),
)]
pub(super) async fn bulk_check(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    query: Query,
    request: Request,
) -> Answer<BulkChecked> {
    caller.member_with(Feature::BulkCheck)?;
    let (settings, verbose) = (&api.settings, query.flag("verbose")?);
    let payload = Payload::read(request, settings.most_body_bytes, settings.body_timeout)
        .await?
        .into_upload()
        .await?;

    let (mut addresses, mut invalid) = (Vec::<Address>::new(), Vec::new());
    for input in inputs(&payload, settings.most_bulk_checks)? {
        match input.parse() {
            Ok(address) => addresses.push(address),
            Err(cause) => {
                invalid.push(Invalid { input: excerpt(&input), message: cause.to_string() })
            }
        }
    }
    let Metered { answer, allowance } = api.engine.check_all(&caller, &addresses).await?;
    let results = answer.into_iter().map(|check| FullCheck::new(check, verbose)).collect();
    Ok(Reply::new(BulkChecked { results, invalid }).saying("Addresses checked.").leaving(allowance))
}

fn inputs(payload: &Payload, most: usize) -> Result<Vec<String>, BadInput> {
    match payload.json() {
        Some(json) => {
            let text = |item: &str| serde_json::from_str(item).unwrap_or_else(|_| item.to_owned());
            Ok(json_items(&json, "ips", most)?.into_iter().map(text).collect())
        }
        None => within_limit(address_cells(&decode(&payload.bytes)), "ips", most),
    }
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes the body, whose items are read one by one")]
struct BulkCheckRequest {
    #[schema(min_items = 1, max_items = 1_000, example = json!(["203.0.113.7", "2001:db8::1"]))]
    ips: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct BulkChecked {
    /// In the order asked.
    results: Vec<FullCheck>,
    invalid: Vec<Invalid>,
}

#[derive(Serialize, ToSchema)]
struct Invalid {
    input: String,
    message: String,
}
