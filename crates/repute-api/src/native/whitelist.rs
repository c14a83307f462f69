//! `POST /whitelist`.

use axum::Extension;
use axum::extract::{Request, State};
use repute_core::{Address, PublicAddress};
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use super::envelope::Envelope;
use super::{Answer, Reply};
use crate::Api;
use crate::input::{BadInput, Fields};

/// Vouch for an address
///
/// Says that an address is harmless. The operator reviews it; it changes no score. Costs one
/// report, and replaces what the account said of the address before.
#[utoipa::path(
    post, path = "/whitelist", tag = "Report",
    request_body(content((VouchRequest = "application/json"), (VouchRequest = "application/x-www-form-urlencoded"))),
    responses((status = 200, description = "It is stored for review", body = Envelope<Vouched>), (status = 429)),
)]
pub(super) async fn whitelist(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Answer<Vouched> {
    caller.member()?;
    let fields = Fields::read(request, &api.settings).await?;
    let parameter = if fields.text("ip")?.is_some() { "ip" } else { "ipAddress" };
    let address: Address = fields.required(parameter, str::parse)?;
    let public =
        PublicAddress::try_from(address).map_err(|cause| BadInput::invalid(parameter, cause))?;

    let reason = fields.text("reason")?.unwrap_or_default();
    let allowance = api.engine.vouch(&caller, public, &reason).await?;
    Ok(Reply::new(Vouched { ip: address, ip_address: address })
        .saying("Stored for the operator to review. It changes no score.")
        .leaving(allowance))
}

#[derive(ToSchema)]
#[schema(rename_all = "camelCase")]
#[expect(dead_code, reason = "it describes the body, which is read more leniently")]
struct VouchRequest {
    /// A public address. `ip` is taken too.
    #[schema(example = "203.0.113.7")]
    ip_address: String,
    /// Cut and cleaned like a report's comment.
    #[schema(example = "Our payment provider")]
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Vouched {
    #[schema(value_type = String)]
    ip: Address,
    /// The same as `ip`.
    #[schema(value_type = String)]
    ip_address: Address,
}
