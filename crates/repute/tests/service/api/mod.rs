//! The API under `/api/v2`: a file for each route, and for each subject that spans routes.

mod abuseipdb;
mod access;
mod accounts;
mod backpressure;
pub(crate) mod bans;
mod blacklist;
mod bulk_check;
mod bulk_report;
mod bursts;
mod categories;
mod check;
mod client_address;
mod clients_in_the_field;
mod comments;
mod errors;
mod group_list;
mod limits;
mod networks;
mod nodes;
mod protection;
mod quotas;
mod recomputation;
mod reference;
mod report;
mod reports;
mod score;
mod search;
mod sources;
mod tidy;
mod tools;
mod tor_exits;
mod verify_key;
mod withdrawal;

use serde_json::Value;

use crate::harness::program::eventually;

/// The address that most tests accuse. The geo data puts it in NL.
const ATTACKER: &str = "203.0.113.7";

/// The end of the day on which every test begins, as `X-RateLimit-Reset` gives it.
const MIDNIGHT: &str = "1780358400";

/// Asserts that an object has the fields of `expected`, among any others.
#[track_caller]
fn assert_fields(found: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(name), Some(value), "{name} in {found}");
    }
}
