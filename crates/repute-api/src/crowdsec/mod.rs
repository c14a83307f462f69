//! CrowdSec's bouncer protocol, under `/crowdsec/`.

mod decision;

use axum::extract::Request;
use axum::http::header::USER_AGENT;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use repute_core::{Address, Origin};
use repute_engine::{Caller, Delivery, Error, Metered};
use serde_json::json;

use self::decision::{Decision, Filter};
use crate::input::{BadInput, Payload, Query};
use crate::native::Failure;
use crate::output::{json, write_rate_headers};
use crate::{Api, streamed};

/// The path after the base, if the request is this dialect's.
pub(crate) fn endpoint(uri: &Uri) -> Option<&str> {
    uri.path().strip_prefix("/crowdsec").filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) async fn answer(api: &Api, origin: Origin, request: Request) -> Response {
    match dispatch(api, origin.address, request).await {
        Ok(response) => response,
        Err(Failure::Refused(Error::Unauthorized)) => {
            json(StatusCode::FORBIDDEN, &json!({"message": "access forbidden"}))
        }
        // Bouncers read the top-level `message`, which the native form has too.
        Err(failure) => failure.render(origin.request_id, api.engine.now()),
    }
}

async fn dispatch(api: &Api, address: Address, request: Request) -> Result<Response, Failure> {
    let query = Query(request.uri().clone());
    let path = endpoint(&query.0).unwrap_or_default();
    if path.ends_with("/health") {
        api.engine.ensure_loaded()?;
        return Ok(json(StatusCode::OK, &json!({"status": "up"})));
    }
    // Whatever stands before the version is a name that tells bouncers at one address apart.
    let (name, route) = path.rsplit_once("/v1/").ok_or(Failure::NotFound)?;
    let key = request.headers().get("x-api-key").ok_or(Error::Unauthorized)?;
    let caller =
        api.engine.identify(address, Some(&String::from_utf8_lossy(key.as_bytes()))).await?;

    let (method, agent) = (request.method().clone(), request.headers().get(USER_AGENT).cloned());
    match (method, route) {
        (Method::HEAD, "decisions" | "decisions/stream") => Ok(StatusCode::OK.into_response()),
        (Method::GET, "decisions/stream") => {
            let filter = Filter::read(&query)?;
            let starting = query.text("startup")?.is_some_and(|value| value == "true");
            let delivery =
                api.engine.feed_bouncer(&caller, (name, agent, filter), starting).await?;
            Ok(stream(api, delivery, filter))
        }
        (Method::GET, "decisions") => look_up(api, &caller, &query).await,
        (Method::POST, "usage-metrics") => {
            Payload::read(request, api.settings.most_body_bytes, api.settings.body_timeout).await?;
            Ok(StatusCode::CREATED.into_response())
        }
        (_, "decisions" | "decisions/stream" | "usage-metrics") => Err(Failure::MethodNotAllowed),
        _ => Err(Failure::NotFound),
    }
}

fn stream(api: &Api, Delivery { removed, added, confirm }: Delivery, filter: Filter) -> Response {
    let parts = vec![
        streamed::text(r#"{"deleted":["#),
        streamed::items(removed.filter(move |it| filter.admits(*it)).map(Decision::lifted)),
        streamed::text(r#"],"new":["#),
        streamed::items(added.filter(move |it| filter.admits(*it)).map(Decision::ban)),
        streamed::text("]}"),
    ];
    streamed::json(parts, api.settings.download_timeout, confirm)
}

async fn look_up(api: &Api, caller: &Caller, query: &Query) -> Result<Response, Failure> {
    let filter = Filter::read(query)?;
    let address = match query.optional("ip")? {
        Some(address) => address,
        // Bouncers ask about countries and networks too, and no decision has such a scope.
        None if filter.admits_nothing() => return Ok(json(StatusCode::OK, &())),
        None => query.optional("value")?.ok_or(BadInput::Missing { parameter: "ip" })?,
    };
    let Metered { answer, allowance } = api.engine.bans_on(caller, address).await?;
    let found =
        Vec::from_iter(answer.into_iter().filter(|it| filter.admits(*it)).map(Decision::ban));
    // Bouncers compare the body with `null`.
    let mut response = json(StatusCode::OK, &Some(found).filter(|found| !found.is_empty()));
    write_rate_headers(response.headers_mut(), allowance);
    Ok(response)
}
