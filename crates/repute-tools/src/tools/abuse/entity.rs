//! The people and organisations in an RDAP reply, and their jCards.
//!
//! Each registry bends the format in its own way, so whatever has another shape counts as absent.

use itertools::Itertools;
use repute_core::text::cut;
use serde_json::Value;

use crate::Domain;

const MOST_LEVELS: usize = 4;
const MOST_ENTITIES: usize = 100;
const MOST_TEXT_BYTES: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Entity<'r>(&'r Value);

impl<'r> Entity<'r> {
    pub(super) fn children_of(object: &'r Value) -> impl Iterator<Item = Self> {
        items(object, "entities").map(Self)
    }

    /// The nested ones too, level by level.
    pub(super) fn all_in(reply: &'r Value) -> Vec<Self> {
        let below = |level: &Vec<Self>| {
            Some(level.iter().flat_map(|entity| Self::children_of(entity.0)).collect())
        };
        let levels = std::iter::successors(Some(Self::children_of(reply).collect()), below);
        levels.take(MOST_LEVELS).flatten().take(MOST_ENTITIES).collect()
    }

    pub(super) fn handle(self) -> &'r str {
        text(self.0, "handle").unwrap_or_default()
    }

    pub(super) fn roles(self) -> impl Iterator<Item = &'r str> {
        items(self.0, "roles").flat_map(strings)
    }

    pub(super) fn has_role(self, role: &str) -> bool {
        self.roles().any(|held| held.eq_ignore_ascii_case(role))
    }

    pub(super) fn is_organisation(self) -> bool {
        self.handle().starts_with("ORG-") || self.property("kind").any(|(_, kind)| kind == "org")
    }

    /// `None` if the card only repeats the handle, as those of RIPE's maintainers do.
    pub(super) fn name(self) -> Option<&'r str> {
        let mut names = self.property("fn").map(|(_, name)| name);
        names.find(|name| !name.eq_ignore_ascii_case(self.handle()))
    }

    /// The best for reporting abuse first: RIPE marks it by its type, and APNIC as preferred.
    pub(super) fn mailboxes(self) -> impl Iterator<Item = String> {
        let ranked = self.property("email").filter_map(|(parameters, value)| {
            let mailbox = mailbox(value)?;
            let marked = parameters.get("type").into_iter().flat_map(strings).contains(&"abuse");
            let preferred = parameters.get("pref").is_some_and(|pref| pref == "1" || pref == 1);
            Some(((!marked, !preferred, !mailbox.contains("abuse")), mailbox))
        });
        ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, mailbox)| mailbox)
    }

    pub(super) fn remarks(self) -> impl Iterator<Item = &'r str> {
        remarks(self.0)
    }

    /// The parameters and each value of the properties with this name.
    fn property(self, name: &'static str) -> impl Iterator<Item = (&'r Value, &'r str)> {
        let properties = self.0.pointer("/vcardArray/1").and_then(Value::as_array);
        let named = properties.into_iter().flatten().filter_map(move |property| {
            match property.as_array()?.as_slice() {
                [key, parameters, _, value, ..] if key == name => Some((parameters, value)),
                _ => None,
            }
        });
        named.flat_map(|(parameters, value)| {
            strings(value).filter_map(tidy).map(move |value| (parameters, value))
        })
    }
}

pub(super) fn items<'r>(object: &'r Value, key: &'static str) -> impl Iterator<Item = &'r Value> {
    object.get(key).and_then(Value::as_array).into_iter().flatten()
}

/// Trimmed and cut short, and never empty.
pub(super) fn text<'r>(object: &'r Value, key: &str) -> Option<&'r str> {
    object.get(key).into_iter().flat_map(strings).find_map(tidy)
}

/// The lines of all remarks.
pub(super) fn remarks(object: &Value) -> impl Iterator<Item = &str> {
    items(object, "remarks").filter_map(|remark| remark.get("description")).flat_map(strings)
}

/// In lower case, and only if it is plain enough to put in a link.
pub(super) fn mailbox(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let (user, domain) = text.trim_start_matches("mailto:").split_once('@')?;
    let domain = Domain::exact(domain).filter(|domain| domain.parent().is_some())?;
    let is_plain =
        user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-=".contains(&byte));
    (is_plain && (1..=64).contains(&user.len())).then(|| format!("{user}@{domain}"))
}

/// A string, or the strings of an array.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}

fn tidy(text: &str) -> Option<&str> {
    Some(cut(text.trim(), MOST_TEXT_BYTES)).filter(|text| !text.is_empty())
}
