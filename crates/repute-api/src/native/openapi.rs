//! The OpenAPI document: what the handlers declare, and what all of them have in common.

use utoipa::OpenApi;
use utoipa::openapi::header::HeaderBuilder;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, SecurityScheme};
use utoipa::openapi::{Content, Object, Ref, RefOr, Response, Type};

use super::failure::ErrorBody;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Repute API",
        version = "2.5.1",
        description = "Check addresses, report abuse and download blocklists.\n\n\
            Send your key in the header `X-Key`. Quotas belong to the account and end at 00:00 UTC; \
            every answer shows the relevant one in its `X-RateLimit` headers.",
        license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0"),
    ),
    servers((url = "/api/v2")),
    security(("key" = [])),
    components(schemas(ErrorBody)),
    tags((name = "Check"), (name = "Report"), (name = "Blacklist"), (name = "Bans"), (name = "Statistics"), (name = "Account"), (name = "Relay")),
)]
pub(super) struct Frame;

const REFUSALS: &[(&str, &str)] = &[
    ("400", "A parameter or the body is not valid. The message says which, and why"),
    ("401", "The key is missing or not valid"),
    ("402", "Nothing is left to pay with, or the site is beyond the account's limit"),
    ("403", "The key's role lacks this endpoint"),
    ("404", "There is no such path"),
    ("408", "The body came too slowly"),
    ("413", "The body is too large"),
    ("422", "The service sends no SMS to that country"),
    ("429", "A limit is reached. `Retry-After` says for how long"),
    (
        "503",
        "The service is starting, overloaded, or lacks its database or a transport. `Retry-After` says when to try again",
    ),
];

const RATE_HEADERS: &[(&str, &str)] = &[
    ("X-RateLimit-Limit", "The day's quota, or `unlimited`"),
    ("X-RateLimit-Remaining", "What is left of it, or `unlimited`"),
    ("X-RateLimit-Reset", "When it starts anew, in seconds since 1970"),
];

pub(super) fn complete(mut document: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let key = SecurityScheme::ApiKey(ApiKey::Header(ApiKeyValue::new("X-Key")));
    document.components.get_or_insert_default().add_security_scheme("key", key);
    let paths = document.paths.paths.values_mut();
    paths.flat_map(|path| [&mut path.get, &mut path.post]).flatten().for_each(complete_operation);
    document
}

/// A handler names only the statuses that are particular to it.
fn complete_operation(operation: &mut Operation) {
    let has_body = operation.request_body.is_some();
    let responses = &mut operation.responses.responses;
    for (status, description) in REFUSALS {
        let is_common = matches!(*status, "400" | "401" | "503")
            || has_body && matches!(*status, "408" | "413");
        if is_common || responses.contains_key(*status) {
            let mut refusal = Response::new(*description);
            refusal.content.insert(
                "application/json".into(),
                Content::new(Some(Ref::from_schema_name("Error"))).into(),
            );
            responses.insert((*status).into(), refusal.into());
        }
    }

    if let Some(RefOr::T(success)) = responses.get_mut("200") {
        for (name, description) in RATE_HEADERS {
            let header = HeaderBuilder::new()
                .schema(Some(Object::with_type(Type::String)))
                .description(Some(*description));
            success.headers.insert((*name).into(), header.build().into());
        }
    }
}
