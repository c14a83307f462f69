//! The relay for mail and SMS. Its answers have no envelope: clients in the field read the top level.

pub(super) mod mail;
pub(super) mod quota;
pub(super) mod sms;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::Response;
use repute_core::MessageId;
use repute_core::relay::{Channel, Message};
use repute_engine::Caller;
use serde::Serialize;
use utoipa::ToSchema;

use self::quota::ChannelQuota;
use super::Failure;
use crate::Api;
use crate::input::{BadInput, Fields, Payload};
use crate::output::json;

#[derive(Serialize, ToSchema)]
pub(super) struct Accepted {
    #[schema(value_type = i64)]
    queue_id: MessageId,
    remaining_quota: ChannelQuota,
}

async fn accept(
    api: &Api,
    caller: &Caller,
    channel: Channel,
    request: Request,
    read: fn(&Fields) -> Result<Message, BadInput>,
) -> Result<Response, Failure> {
    api.engine.ensure_relay(caller, channel)?;
    let payload =
        Payload::read(request, api.settings.most_relay_bytes, api.settings.body_timeout).await?;
    let fields = Fields::of(&payload).await?;
    let (message, site) = (read(&fields)?, fields.required("site_url", str::parse)?);

    let queued = api.engine.relay(caller, &site, message).await?;
    let remaining_quota = ChannelQuota::new(queued.funds, true, api.engine.now());
    Ok(json(StatusCode::OK, &Accepted { queue_id: queued.id, remaining_quota }))
}
