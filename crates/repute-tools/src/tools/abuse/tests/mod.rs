mod lookups;
mod replies;

use itertools::Itertools;
use serde_json::{Value, json};

use super::reply::Registration;

fn read(body: &[u8]) -> Option<Registration> {
    Registration::read(body, &"https://rdap.example/ip/192.0.2.1".parse().unwrap())
}

/// The registry, block, holder and abuse mailbox.
pub(super) fn summary(body: &[u8]) -> String {
    let Some(found) = read(body) else { return "no network".into() };
    let block = found.block.cidrs.iter().join(" ");
    let mailbox = found.abuse.map(|(mailbox, _)| mailbox);
    let parts = [Some(found.registry), Some(block), found.holder, mailbox];
    parts.map(|part| part.unwrap_or("none".into())).join(" | ")
}

fn entity(handle: &str, roles: &[&str], name: &str, emails: &[(Value, &str)]) -> Value {
    let emails =
        emails.iter().map(|(parameters, email)| json!(["email", parameters, "text", email]));
    let card = Vec::from_iter(emails.chain([json!(["fn", {}, "text", name])]));
    json!({"handle": handle, "roles": roles, "vcardArray": ["vcard", card]})
}

/// A reply about 192.0.2.0/24, with `fields` laid over it.
fn reply(fields: Value) -> Vec<u8> {
    let mut reply =
        json!({"name": "NET", "startAddress": "192.0.2.0", "endAddress": "192.0.2.255"});
    reply.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    reply.to_string().into()
}
