//! Where reports about a network go.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::entity::{Entity, mailbox, remarks};

const MOST_OTHERS: usize = 10;
/// The roles of RFC 9083 that tell a reporter something.
const ROLES: [&str; 5] = ["abuse", "noc", "technical", "administrative", "registrant"];

repute_core::words! {
    /// `abuse_contact`: a contact with the role `abuse`. `remarks`: a guess from free text.
    #[derive(ToSchema)]
    #[schema(rename_all = "snake_case")]
    pub enum AbuseSource {
        AbuseContact = "abuse_contact",
        Remarks = "remarks",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct AbuseOtherContact {
    pub email: String,
    #[schema(example = json!(["technical"]))]
    pub roles: Vec<&'static str>,
}

/// A contact that has no other role beats one that has, and then the less nested wins.
pub(super) fn abuse_mailbox(reply: &Value, entities: &[Entity]) -> Option<(String, AbuseSource)> {
    let desks = entities.iter().filter(|entity| entity.has_role("abuse"));
    let mut desks = desks.sorted_by_key(|entity| entity.roles().count() > 1);
    let registered = desks.find_map(|entity| entity.mailboxes().next());
    registered.map(|mailbox| (mailbox, AbuseSource::AbuseContact)).or_else(|| {
        let mut lines = remarks(reply).chain(entities.iter().flat_map(|entity| entity.remarks()));
        Some((lines.find_map(mentioned_for_abuse)?, AbuseSource::Remarks))
    })
}

fn mentioned_for_abuse(line: &str) -> Option<String> {
    let line = line.to_ascii_lowercase();
    if !line.contains("abuse") && !line.contains("spam") {
        return None;
    }
    let words = line.split(|c: char| c.is_whitespace() || "<>()[],;:\"'".contains(c));
    words.filter_map(mailbox).min_by_key(|mailbox| !mailbox.contains("abuse"))
}

/// Every mailbox but `chosen`: those of abuse desks first, then those of technicians.
pub(super) fn others(entities: &[Entity], chosen: Option<&str>) -> Vec<AbuseOtherContact> {
    let rank = |entity: &&Entity| ROLES.iter().take_while(|role| !entity.has_role(role)).count();
    let contacts = entities.iter().sorted_by_key(rank).flat_map(|entity| {
        let roles = Vec::from_iter(ROLES.into_iter().filter(|role| entity.has_role(role)));
        entity.mailboxes().map(move |email| AbuseOtherContact { email, roles: roles.clone() })
    });
    let others = contacts.filter(|contact| Some(contact.email.as_str()) != chosen);
    others.unique_by(|contact| contact.email.clone()).take(MOST_OTHERS).collect()
}
