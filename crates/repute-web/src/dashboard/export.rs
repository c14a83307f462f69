//! All that is stored about an account, as one JSON document. Secrets and their hashes are left out.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use repute_core::AuditId;
use repute_core::audit::Event;
use repute_core::report::{Report, Vouch};
use repute_engine::{Error, Session};
use serde_json::{Value, json};

use super::reports::all_reports;
use crate::paging::all_rows;
use crate::{Answer, Failure, Visit, download};

pub(super) async fn export(visit: Visit) -> Answer {
    let session = visit.session()?;
    let head = short_parts(&visit, session).await?.to_string();
    let vouches = all_rows(
        Arc::clone(session),
        |vouch: &Vouch| vouch.id,
        |session, before, most| async move { session.vouches(before, most).await },
    );
    let events = all_rows(
        Arc::clone(session),
        |(id, _): &(AuditId, Event)| *id,
        |session, before, most| async move { session.events_to_export(before, most).await },
    );
    // The object is left open for the long lists.
    let document = piece(head.strip_suffix('}').unwrap_or_default().into())
        .chain(list("reports", all_reports(session), report))
        .chain(list(
            "vouches",
            vouches,
            |it| json!({"ip": it.address, "reason": it.reason, "at": it.at}),
        ))
        .chain(list("auditTrail", events, event))
        .chain(piece("}\n".into()));
    download::file("repute-account.json", "application/json", document)
}

async fn short_parts(visit: &Visit, session: &Session) -> Result<Value, Failure> {
    let (account, brand) = (session.account(), session.begin_export().await?);
    let (keys, security) = (session.keys().await?, session.security().await?);
    let allowlist = visit.engine().allowlist(&session.caller()).await?;
    let (watches, webhook) =
        (visit.engine().watches(&session.caller()).await?, session.webhook().await?);
    let kept_days = visit.engine().settings().reports.keep.as_seconds() / 86_400;
    let [checks, reports] = session.usage(kept_days + 1).await?.map(|usage| {
        let used = usage.days.into_iter().filter(|(_, used)| *used > 0);
        Value::from_iter(used.map(|(day, used)| (day.format("%F").to_string(), used)))
    });
    Ok(json!({
        "exportedAt": visit.now(),
        "account": {
            "email": account.email,
            "role": account.terms.role,
            "standing": account.terms.standing(),
            "licences": account.terms.licences.get(),
            "administrator": account.terms.administrator,
            "agreement": account.agreement,
            "hasAuthenticator": security.has_authenticator,
            "createdAt": account.created_at,
        },
        "keys": Value::from_iter(keys.into_iter().map(|key| json!({
            "id": key.id,
            "name": key.name,
            "begins": key.hint,
            "createdAt": key.created_at,
            "lastUsedAt": key.last_used_at,
            "revokedAt": key.revoked_at,
            "policy": key.policy,
        }))),
        "allowlist": Value::from_iter(allowlist.into_iter().map(|entry| json!({
            "ip": entry.range,
            "note": entry.note,
            "expiresAt": entry.expires_at,
        }))),
        "watches": Value::from_iter(watches.into_iter().map(|it| json!({
            "ip": it.watch.range,
            "note": it.watch.note,
            "mail": it.watch.mail,
        }))),
        "webhook": webhook.map(|it| it.url.to_string()),
        "sessions": Value::from_iter(security.sessions.into_iter().map(|sign_in| json!({
            "ip": sign_in.address,
            "createdAt": sign_in.created_at,
        }))),
        "sites": Value::from_iter(session.sites().iter().map(ToString::to_string)),
        "usage": {"checks": checks, "reports": reports},
        "bundles": Value::from_iter(session.bundles().await?.into_iter().map(|bundle| json!({
            "id": bundle.id,
            "channel": bundle.channel,
            "messages": bundle.messages,
            "creditedAt": bundle.credited_at,
            "refundedAt": bundle.refunded_at,
        }))),
        "brand": brand.map(|brand| json!({
            "name": brand.name,
            "sender": brand.sender,
            "colour": brand.colour.to_string(),
            "logo": brand.logo.map(|logo| {
                format!("data:{};base64,{}", logo.media_type, BASE64_STANDARD.encode(logo.bytes))
            }),
        })),
    }))
}

fn report(report: Report) -> Value {
    json!({
        "id": report.id,
        "ip": report.address,
        "categories": report.categories,
        "comment": report.comment,
        "reportedAt": report.reported_at,
        "key": (report.key != Report::FROM_THE_WEBSITE).then_some(report.key),
        "reporterCountry": report.reporter_country,
    })
}

fn event((_, Event { at, actor, address, action, detail }): (AuditId, Event)) -> Value {
    json!({"at": at, "actor": actor, "ip": address, "action": action, "detail": detail})
}

fn piece(text: String) -> impl Stream<Item = Result<Vec<u8>, Error>> {
    stream::iter([Ok(text.into_bytes())])
}

/// A further member of the open object, with a row on each line.
fn list<R>(
    name: &'static str,
    steps: impl Stream<Item = Result<Vec<R>, Error>>,
    shape: fn(R) -> Value,
) -> impl Stream<Item = Result<Vec<u8>, Error>> {
    let mut separator = "";
    let rows = steps.map_ok(move |rows| {
        let line = |row| format!("{}\n{}", std::mem::replace(&mut separator, ","), shape(row));
        rows.into_iter().map(line).collect::<String>().into_bytes()
    });
    piece(format!(",\n\"{name}\":[")).chain(rows).chain(piece("]".into()))
}
