//! The OpenAPI document of the diagnostics, made from their catalogue.

use repute_tools::{DIAGNOSTICS, Diagnostic, Shape};
use serde_json::{Map, Value, json};

const DESCRIPTION: &str = "DNS, mail and web diagnostics. They need no key.\n\n\
    Each address has 30 checks a day, shared by all endpoints and shown in the `X-RateLimit` \
    headers. A malformed request costs one. The same question within 90 seconds is free.";

const REFUSALS: &[(&str, &str)] = &[
    ("400", "A parameter is missing or not valid, or the fetch rules refuse the target"),
    ("408", "The body came too slowly"),
    ("413", "The body is too large"),
    ("429", "The day's budget is used up"),
    ("500", "A look-up failed, so there is no verdict. The message says which"),
    ("503", "The service is starting, or too many checks are running"),
];

pub(super) fn document(base: &str) -> Value {
    let mut schemas = Map::new();
    let text = || json!({"type": "string"});
    let error = object(json!({"code": text(), "message": text()}));
    schemas
        .insert("ToolsError".into(), object(json!({"success": {"const": false}, "error": error})));

    let paths = Map::from_iter(
        DIAGNOSTICS
            .iter()
            .map(|diagnostic| (diagnostic.path.into(), path(diagnostic, &mut schemas))),
    );
    let mut groups =
        Vec::from_iter(DIAGNOSTICS.iter().map(|diagnostic| json!({"name": diagnostic.group})));
    groups.dedup();
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Repute diagnostics", "version": "1.0.0", "description": DESCRIPTION},
        "servers": [{"url": base}],
        "tags": groups,
        "paths": paths,
        "components": {"schemas": schemas},
    })
}

fn path(diagnostic: &Diagnostic, schemas: &mut Map<String, Value>) -> Value {
    let report = object(
        json!({"success": {"const": true}, "data": register((diagnostic.report)(), schemas)}),
    );
    let refusals = REFUSALS
        .iter()
        .map(|(status, description)| (*status, *description, reference("ToolsError")));
    let responses = refusals.chain([("200", "The verdict and its evidence", report)]).map(
        |(status, description, schema)| {
            (status.to_owned(), json!({"description": description, "content": as_json(schema)}))
        },
    );

    let mut operation = Map::new();
    operation.insert("operationId".into(), diagnostic.name.replace('-', "_").into());
    operation.insert("summary".into(), diagnostic.summary.into());
    operation.insert("tags".into(), json!([diagnostic.group]));
    operation.insert("responses".into(), responses.collect());
    if diagnostic.is_about_the_caller() {
        return json!({"get": operation});
    }
    let body = as_json(register((diagnostic.parameters)(), schemas));
    operation.insert("requestBody".into(), json!({"required": true, "content": body}));
    json!({"post": operation})
}

/// Files a shape among the components, and returns a reference to it.
fn register(shape: Shape, schemas: &mut Map<String, Value>) -> Value {
    let reference = reference(&shape.name);
    let named = shape.referenced.into_iter().chain([(shape.name, shape.schema)]);
    schemas.extend(named.map(|(name, schema)| (name, json!(schema))));
    reference
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

/// An object that has all of these properties.
fn object(properties: Value) -> Value {
    let required = Vec::from_iter(properties.as_object().into_iter().flat_map(Map::keys));
    json!({"type": "object", "required": required, "properties": properties})
}

fn as_json(schema: Value) -> Value {
    json!({"application/json": {"schema": schema}})
}
