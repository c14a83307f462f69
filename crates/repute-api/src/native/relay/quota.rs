//! `GET /relay-quota`.

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use repute_core::account::{Feature, Role};
use repute_core::relay::{Channel, Funds};
use repute_core::{Period, Timestamp};
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use crate::Api;
use crate::native::Failure;
use crate::native::verify_key::number;
use crate::output::json;

/// Read the relay's volumes
///
/// Answers any key, and costs nothing. A role without the relay has limits of 0.
#[utoipa::path(
    get, path = "/relay-quota", tag = "Relay",
    responses((status = 200, description = "This month's use, and the bundle balances", body = RelayQuota)),
)]
pub(in crate::native) async fn relay_quota(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
) -> Result<Response, Failure> {
    let (role, now) = (caller.member()?.account.terms.role, api.engine.now());
    let mail = api.engine.relay_funds(&caller, Channel::Mail).await?;
    let sms = api.engine.relay_funds(&caller, Channel::Sms).await?;
    let quota = RelayQuota {
        tier: role,
        role: api.settings.role_name(role),
        mail: ChannelQuota::new(mail, role.has(Feature::Relay), now),
        sms: ChannelQuota::new(sms, role.has(Feature::Relay), now),
        mail_bundle_balance: mail.balance,
        sms_bundle_balance: sms.balance,
        month: Month::of(now),
    };
    Ok(json(StatusCode::OK, &quota))
}

#[derive(Serialize, ToSchema)]
struct RelayQuota {
    #[schema(value_type = String, example = "professional")]
    tier: Role,
    #[schema(example = "service_professional")]
    role: String,
    mail: ChannelQuota,
    sms: ChannelQuota,
    mail_bundle_balance: i64,
    sms_bundle_balance: i64,
    #[serde(flatten)]
    month: Month,
}

/// One channel in this calendar month. -1 means unlimited.
#[derive(Serialize, ToSchema)]
pub(super) struct ChannelQuota {
    inclusive_limit: i64,
    inclusive_used: u64,
    inclusive_available: i64,
    /// Negative after a refund, which blocks sending until a new bundle covers it.
    bundle_balance: i64,
    /// 1 if the role can spend bundles, else 0.
    bundle_eligible: u8,
    /// The same as `inclusive_limit`.
    limit: i64,
    /// All that was accepted, whatever paid for it.
    queued_total: u64,
    /// Of those: still waiting, delivered, and given up.
    queued: u64,
    sent: u64,
    failed: u64,
    #[serde(flatten)]
    month: Month,
}

#[derive(Serialize, ToSchema)]
struct Month {
    #[schema(value_type = String, format = DateTime)]
    period_start: Timestamp,
    /// The month's last second.
    #[schema(value_type = String, format = DateTime)]
    period_end: Timestamp,
}

impl ChannelQuota {
    pub(super) fn new(
        Funds { included, usage, balance }: Funds,
        has_relay: bool,
        now: Timestamp,
    ) -> Self {
        Self {
            inclusive_limit: number(included),
            inclusive_used: usage.included,
            inclusive_available: number(included.less(usage.included)),
            bundle_balance: balance,
            bundle_eligible: has_relay.into(),
            limit: number(included),
            queued_total: usage.accepted(),
            queued: usage.waiting(),
            sent: usage.sent,
            failed: usage.failed,
            month: Month::of(now),
        }
    }
}

impl Month {
    fn of(now: Timestamp) -> Self {
        Self { period_start: now.month(), period_end: now.next_month().minus(Period::seconds(1)) }
    }
}
